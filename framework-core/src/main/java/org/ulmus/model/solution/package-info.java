/** The representations of a solution that a model can hold. */
@NullMarked
package org.ulmus.model.solution;

import org.jspecify.annotations.NullMarked;
