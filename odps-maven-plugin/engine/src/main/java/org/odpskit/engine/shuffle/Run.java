package org.odpskit.engine.shuffle;

import java.nio.file.Path;

/** Sorted records of one partition, between two offsets of a spill file. */
record Run(Path file, long start, long end, long records, int longestRecord) {}
