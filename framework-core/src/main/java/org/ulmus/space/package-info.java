/** Feature spaces, expansions in them, and the kernels that evaluate those. */
@NullMarked
package org.ulmus.space;

import org.jspecify.annotations.NullMarked;
