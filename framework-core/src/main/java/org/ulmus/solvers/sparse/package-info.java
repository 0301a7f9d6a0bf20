/** Multifrontal QR for block-sparse least squares, and its elimination tree. */
@NullMarked
package org.ulmus.solvers.sparse;

import org.jspecify.annotations.NullMarked;
