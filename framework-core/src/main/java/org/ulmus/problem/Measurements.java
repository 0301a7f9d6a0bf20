package org.ulmus.problem;

import java.util.OptionalDouble;
import org.ulmus.input.InputException;

/** Measured values of one unknown. Immutable, and all finite. */
public final class Measurements {
  private final String unknown;
  private final Samples samples;
  private final OptionalDouble noise;

  /**
   * Creates measurements from one point and one value each.
   *
   * @param noise the standard deviation of their errors; if absent, it is estimated from the data
   *     misfit
   */
  public Measurements(String unknown, double[][] points, double[] values, OptionalDouble noise) {
    if (noise.isPresent() && !(noise.getAsDouble() > 0 && Double.isFinite(noise.getAsDouble()))) {
      throw new InputException(
          "The noise is "
              + noise.getAsDouble()
              + ", but it is a standard deviation, so it must be finite and greater than 0. For"
              + " exact data, omit it.");
    }
    this.unknown = unknown;
    this.noise = noise;
    samples = new Samples(points, values);
  }

  /** Returns the name of the measured unknown. */
  public String unknown() {
    return unknown;
  }

  /** Returns the points, each with its measured value. */
  public Samples samples() {
    return samples;
  }

  /** Returns the standard deviation of the errors, if it is known. */
  public OptionalDouble noise() {
    return noise;
  }
}
