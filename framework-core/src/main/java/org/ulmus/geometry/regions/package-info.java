/** Regions, their trimmed boundary surfaces, spatial indexing and quadrature. */
@NullMarked
package org.ulmus.geometry.regions;

import org.jspecify.annotations.NullMarked;
