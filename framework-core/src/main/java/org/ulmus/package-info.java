/** The way in: {@link org.ulmus.Ulmus}. */
@NullMarked
package org.ulmus;

import org.jspecify.annotations.NullMarked;
