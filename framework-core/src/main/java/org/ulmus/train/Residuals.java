package org.ulmus.train;

/**
 * The residuals of a time scheme on a known function. For an exact solution, these are the scheme's
 * consistency errors, and their rate of decay with the slab length is its order.
 *
 * @param stage the root mean square of the stage residuals, or of the interpolant's, weighted by b
 * @param update the root mean square of the update's residual; 0 for the interpolant
 */
public record Residuals(double stage, double update) {}
