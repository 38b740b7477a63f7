/** Builds the job jar: a project's classes and its libraries, without the SDK, the same bytes every time. */
@NullMarked
package org.odpskit.core.packaging;

import org.jspecify.annotations.NullMarked;
