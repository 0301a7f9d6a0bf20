/** Inputs to least squares that an application assembles itself. */
@NullMarked
package org.ulmus.solvers;

import org.jspecify.annotations.NullMarked;
