/** Runs one MapReduce job on the warehouse: plans it, drives its stages, commits and reports. */
@NullMarked
package org.odpskit.engine.job;

import org.jspecify.annotations.NullMarked;
