package org.ulmus.geometry.regions;

import java.util.List;
import java.util.function.DoubleFunction;

/** A function to integrate over one surface, with its error and what is known of its features. */
public interface Integrand {
  /** Values at a batch of points, with a bound on the absolute error of each. */
  final class Samples {
    public final double[] values;
    public final double[] errors;

    /** Wraps the arrays without copying them. */
    public Samples(double[] values, double[] errors) {
      this.values = values;
      this.errors = errors;
    }
  }

  /** Evaluates the function at {@code points}. */
  Samples evaluate(double[][] points);

  /**
   * Returns the parameters in [low, high] at which the function changes abruptly along {@code
   * path}.
   */
  List<Double> findSwitches(DoubleFunction<double[]> path, double low, double high);

  /** Returns boxes of the surface's parameters around features that a coarse rule could miss. */
  List<BoundingBox> findIslands();
}
