/** Failures that a user can mend, and the wording that helps them do it. */
@NullMarked
package org.odpskit.engine.error;

import org.jspecify.annotations.NullMarked;
