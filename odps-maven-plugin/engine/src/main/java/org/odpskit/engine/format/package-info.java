/** Cells as text, and the warehouse's CSV dialect, read and written as bytes. */
@NullMarked
package org.odpskit.engine.format;

import org.jspecify.annotations.NullMarked;
