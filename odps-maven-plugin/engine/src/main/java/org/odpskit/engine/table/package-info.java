/** What tables are called and what they hold, on either target. A row is an array of the SDK's Writables. */
@NullMarked
package org.odpskit.engine.table;

import org.jspecify.annotations.NullMarked;
