/** User-supplied options, and the exception for invalid input. */
@NullMarked
package org.ulmus.input;

import org.jspecify.annotations.NullMarked;
