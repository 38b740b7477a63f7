/** Local runs on samples of a cloud project, which is only ever read. */
@NullMarked
package org.odpskit.core.cloud.sample;

import org.jspecify.annotations.NullMarked;
