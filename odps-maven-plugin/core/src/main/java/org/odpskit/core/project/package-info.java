/** A job project as plain values: its jobs, tables, resources, samples and libraries. */
@NullMarked
package org.odpskit.core.project;

import org.jspecify.annotations.NullMarked;
