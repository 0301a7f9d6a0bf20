/** The settings, progress reports and results of training a Runge-Kutta PINN. */
@NullMarked
package org.ulmus.train;

import org.jspecify.annotations.NullMarked;
