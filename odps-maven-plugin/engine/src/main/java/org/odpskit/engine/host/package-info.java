/** Hosts the cluster's own task classes. All that leans on the internals of odps-mapred-bridge is here. */
@NullMarked
package org.odpskit.engine.host;

import org.jspecify.annotations.NullMarked;
