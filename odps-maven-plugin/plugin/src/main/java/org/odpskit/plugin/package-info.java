/** The goals. Each mojo turns its parameters into plain values and makes one call into odps-core. */
@NullMarked
package org.odpskit.plugin;

import org.jspecify.annotations.NullMarked;
