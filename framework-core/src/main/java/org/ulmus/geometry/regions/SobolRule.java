package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;

/**
 * A quasi-Monte Carlo quadrature rule on a surface. It suits integrands that are needed to a digit
 * or two.
 */
public final class SobolRule {
  /** The nodes, each with its coordinates and then its normal. There may be none on a sliver. */
  public final double[][] points;

  /** The length, area or volume that each node stands for. */
  public final double[] weights;

  private SobolRule(double[][] points, double[] weights) {
    this.points = points;
    this.weights = weights;
  }

  /** Returns a rule with about {@code pointCount} nodes, or one node if the surface is a point. */
  public static SobolRule of(TrimmedSurface surface, int pointCount) {
    Box box = surface.getParameterBox();
    int candidateCount =
        box.dimensions() == 0 ? 1 : (int) Math.ceil(pointCount / surface.getFillFraction());
    double volume = box.axes().stream().mapToDouble(Box.Axis::width).reduce(1, (a, b) -> a * b);
    Supplier<double[]> candidates =
        StandardSampler.SOBOL.sample(box, candidateCount, new SplittableRandom(0));
    List<double[]> points = new ArrayList<>();
    DoubleStream.Builder weights = DoubleStream.builder();
    for (int i = 0; i < candidateCount; i++) {
      double[] parameters = candidates.get();
      double[] point = surface.evaluateIfInside(parameters);
      if (point != null) {
        points.add(point);
        weights.add(surface.computeJacobian(parameters) * volume / candidateCount);
      }
    }
    return new SobolRule(points.toArray(double[][]::new), weights.build().toArray());
  }
}
