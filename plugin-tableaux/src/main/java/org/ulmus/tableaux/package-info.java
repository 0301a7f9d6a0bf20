/** Implicit Runge-Kutta methods, each derived from its collocation nodes. */
@NullMarked
package org.ulmus.tableaux;

import org.jspecify.annotations.NullMarked;
