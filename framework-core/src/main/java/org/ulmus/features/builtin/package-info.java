/** The built-in feature maps and activations. */
@NullMarked
package org.ulmus.features.builtin;

import org.jspecify.annotations.NullMarked;
