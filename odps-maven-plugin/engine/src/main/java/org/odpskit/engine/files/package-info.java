/** Users' CSV and TSV files: read as people save them, and written so that they read back the same. */
@NullMarked
package org.odpskit.engine.files;

import org.jspecify.annotations.NullMarked;
