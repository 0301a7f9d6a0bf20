package org.ulmus.expr;

import java.util.List;

/**
 * Bounds on a function over a box of parameters.
 *
 * @param range contains every value in the box at which the function is defined
 * @param center contains the value at the center of the box, so its width bounds the rounding error
 *     there
 * @param gradient contains the derivative with respect to each parameter; unbounded if the function
 *     may be discontinuous
 */
public record Enclosure(Interval range, Interval center, List<Interval> gradient) {}
