/** Carries rows between stages: serialized once, sorted as bytes in a bounded buffer, spilled and merged. */
@NullMarked
package org.odpskit.engine.shuffle;

import org.jspecify.annotations.NullMarked;
