/** JobClient loads its local runner by name, so ours has to stand in the SDK's package. */
@NullMarked
package com.aliyun.odps.mapred;

import org.jspecify.annotations.NullMarked;
