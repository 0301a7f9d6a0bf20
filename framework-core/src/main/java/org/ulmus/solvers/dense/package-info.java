/** Dense least squares on streamed rows: the built-in solvers and their factorizations. */
@NullMarked
package org.ulmus.solvers.dense;

import org.jspecify.annotations.NullMarked;
