/** Local tables and resources in the vendor's layout, changed only by atomic commits. */
@NullMarked
package org.odpskit.engine.warehouse;

import org.jspecify.annotations.NullMarked;
