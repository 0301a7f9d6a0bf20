/** Boxes, constructive shapes and point samplers. */
@NullMarked
package org.ulmus.geometry;

import org.jspecify.annotations.NullMarked;
