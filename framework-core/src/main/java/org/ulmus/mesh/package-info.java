/** Patches that cover a region, their basis orders and their interfaces. */
@NullMarked
package org.ulmus.mesh;

import org.jspecify.annotations.NullMarked;
