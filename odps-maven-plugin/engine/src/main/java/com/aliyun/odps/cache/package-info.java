/** The bridge reads resources through a class of this name, of which its own jar holds only a stub. */
@NullMarked
package com.aliyun.odps.cache;

import org.jspecify.annotations.NullMarked;
