/** Collocation points on a mesh, the weighted rows at those points, and their residuals. */
@NullMarked
package org.ulmus.assembly;

import org.jspecify.annotations.NullMarked;
