/** The expression graph: one representation for activations, features, equations and conditions. */
@NullMarked
package org.ulmus.expr;

import org.jspecify.annotations.NullMarked;
