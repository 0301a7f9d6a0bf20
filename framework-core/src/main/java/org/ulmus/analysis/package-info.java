/** The drivers of the fit pipeline: method selection, fixed-size fits, regression and scoring. */
@NullMarked
package org.ulmus.analysis;

import org.jspecify.annotations.NullMarked;
