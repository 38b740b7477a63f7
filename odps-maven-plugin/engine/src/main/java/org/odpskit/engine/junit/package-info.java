/** A JUnit 5 fixture that runs drivers on the embedded engine. This package is the engine's public API. */
@NullMarked
package org.odpskit.engine.junit;

import org.jspecify.annotations.NullMarked;
