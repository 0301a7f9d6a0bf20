/** The reference backend: short textbook code, and the oracle for the fast backends. */
@NullMarked
package org.ulmus.reference;

import org.jspecify.annotations.NullMarked;
