/** The solve, estimate, mark and refine loop on patches, for forward and inverse problems. */
@NullMarked
package org.ulmus.adaptivity;

import org.jspecify.annotations.NullMarked;
