/** Common activation functions, each defined only by its formula. */
@NullMarked
package org.ulmus.activations;

import org.jspecify.annotations.NullMarked;
