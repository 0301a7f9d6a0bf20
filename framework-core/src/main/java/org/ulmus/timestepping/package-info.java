/** Implicit Runge-Kutta integration of initial-value problems on adaptive patches. */
@NullMarked
package org.ulmus.timestepping;

import org.jspecify.annotations.NullMarked;
