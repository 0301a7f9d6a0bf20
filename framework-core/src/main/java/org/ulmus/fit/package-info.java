/**
 * The settings and the progress of the fit pipeline: frozen random features, collocation, and least
 * squares.
 */
@NullMarked
package org.ulmus.fit;

import org.jspecify.annotations.NullMarked;
