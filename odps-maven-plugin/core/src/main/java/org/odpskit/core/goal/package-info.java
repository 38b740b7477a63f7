/** One class for each goal. */
@NullMarked
package org.odpskit.core.goal;

import org.jspecify.annotations.NullMarked;
