/** What every goal may ask of the place where tables and resources live. */
@NullMarked
package org.odpskit.core.target;

import org.jspecify.annotations.NullMarked;
