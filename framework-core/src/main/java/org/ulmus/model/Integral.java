package org.ulmus.model;

import java.util.OptionalDouble;

/**
 * An integral of a model.
 *
 * @param value the integral
 * @param quadratureError the estimated absolute error of the quadrature alone
 * @param errorEstimate the estimated absolute error, of the quadrature and the model together. It
 *     is absent if no bound can be given: the model did not converge or has no estimate, or the
 *     integrand is unbounded within the model's error
 */
public record Integral(double value, double quadratureError, OptionalDouble errorEstimate) {}
