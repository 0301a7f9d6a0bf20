/** The Runge-Kutta loss, its optimizers, and the validation of a trained network. */
@NullMarked
package org.ulmus.train.rkpinn;

import org.jspecify.annotations.NullMarked;
