package org.ulmus.train.rkpinn;

import java.util.Arrays;

/**
 * The piecewise cubic with given values and derivatives at increasing nodes. The end pieces
 * extrapolate.
 */
final class HermiteInterpolant {
  private final double[] nodes;
  private final double[] values;
  private final double[] derivatives;

  HermiteInterpolant(double[] nodes, double[] values, double[] derivatives) {
    this.nodes = nodes;
    this.values = values;
    this.derivatives = derivatives;
  }

  double evaluate(double x) {
    int searchResult = Arrays.binarySearch(nodes, x);
    int i = Math.clamp(searchResult >= 0 ? searchResult : -searchResult - 2, 0, nodes.length - 2);
    double width = nodes[i + 1] - nodes[i];
    double s = (x - nodes[i]) / width;
    double increment = values[i + 1] - values[i];
    return values[i]
        + s * increment
        + s
            * (1 - s)
            * ((1 - s) * (width * derivatives[i] - increment)
                - s * (width * derivatives[i + 1] - increment));
  }
}
