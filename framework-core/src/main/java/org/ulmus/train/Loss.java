package org.ulmus.train;

/**
 * The components of the loss. Each is dimensionless: values are divided by their unknown's scale,
 * and lengths and times by the extent of the domain.
 *
 * @param equations from the time scheme
 * @param initial from the initial values, times {@code ic_weight}
 * @param boundary from the conditions that do not hold by construction
 */
public record Loss(double equations, double initial, double boundary) {
  /** The loss whose components are all zero. */
  public static final Loss ZERO = new Loss(0, 0, 0);

  /** Returns the sum of the components. */
  public double total() {
    return equations + initial + boundary;
  }

  /** Returns the componentwise sum. */
  public Loss plus(Loss other) {
    return new Loss(
        equations + other.equations, initial + other.initial, boundary + other.boundary);
  }
}
