/**
 * The interface to hardware: device-resident matrices, element-wise programs and dense linear
 * algebra.
 */
@NullMarked
package org.ulmus.compute;

import org.jspecify.annotations.NullMarked;
