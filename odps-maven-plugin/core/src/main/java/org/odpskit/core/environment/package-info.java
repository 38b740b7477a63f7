/** Which of the two targets a goal works on. */
@NullMarked
package org.odpskit.core.environment;

import org.jspecify.annotations.NullMarked;
