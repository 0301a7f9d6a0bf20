/** Plots of a model, as PNG or SVG. */
@NullMarked
package org.ulmus.plot;

import org.jspecify.annotations.NullMarked;
