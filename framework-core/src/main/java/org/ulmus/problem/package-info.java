/** Problem definitions: equations, conditions and data. */
@NullMarked
package org.ulmus.problem;

import org.jspecify.annotations.NullMarked;
