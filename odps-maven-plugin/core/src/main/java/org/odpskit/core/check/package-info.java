/** Finds in a job jar's bytecode what MaxCompute would refuse. */
@NullMarked
package org.odpskit.core.check;

import org.jspecify.annotations.NullMarked;
