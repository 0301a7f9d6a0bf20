/**
 * Array arithmetic, Chebyshev polynomials, root finding, low-discrepancy sequences and row tiling.
 */
@NullMarked
package org.ulmus.numerics;

import org.jspecify.annotations.NullMarked;
