/** The CPU backend: cache-blocked, multithreaded algorithms built on a few kernels. */
@NullMarked
package org.ulmus.simd;

import org.jspecify.annotations.NullMarked;
