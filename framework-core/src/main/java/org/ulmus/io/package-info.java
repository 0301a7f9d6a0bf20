/** Atomic file writing, JSON, and numeric table input and output. */
@NullMarked
package org.ulmus.io;

import org.jspecify.annotations.NullMarked;
