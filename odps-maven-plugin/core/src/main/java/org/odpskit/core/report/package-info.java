/** The page that a run leaves behind: one HTML file, with no script and nothing to fetch. */
@NullMarked
package org.odpskit.core.report;

import org.jspecify.annotations.NullMarked;
