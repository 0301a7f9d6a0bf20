package org.ulmus.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ulmus.geometry.regions.Integrand;
import org.ulmus.numerics.ChebyshevSeries;
import org.ulmus.numerics.Vectors;

/**
 * Locates the levels of a {@link SwitchingFunction} along a path, as the roots of piecewise
 * Chebyshev interpolants (Boyd, SIAM Review 55, 2013).
 */
final class SwitchLocator {
  /** Limits the bisections at a kink or a jump, where no interpolant converges. */
  private static final int MAX_BISECTIONS = 8;

  private static final double RELATIVE_TOLERANCE = 1e-10;

  private final SwitchingFunction function;
  private final Function<double[][], Integrand.Samples> field;

  /** Creates a locator. {@code field} evaluates the function, with its enclosure, at points. */
  SwitchLocator(SwitchingFunction function, Function<double[][], Integrand.Samples> field) {
    this.function = function;
    this.field = field;
  }

  /**
   * Returns the parameters in [low, high] at which the function crosses a level; and, if it is
   * sharp, the ends of each band in which its sign is uncertain.
   */
  List<Double> findCrossings(DoubleFunction<double[]> path, double low, double high) {
    List<Double> crossings = new ArrayList<>();
    collectCrossings(path, low, high, 0, crossings);
    return crossings;
  }

  private void collectCrossings(
      DoubleFunction<double[]> path, double low, double high, int depth, List<Double> crossings) {
    DoubleUnaryOperator toParameter = x -> low + (high - low) * (x + 1) / 2;
    Integrand.Samples samples =
        field.apply(
            IntStream.range(0, ChebyshevSeries.NODE_COUNT)
                .mapToObj(i -> path.apply(toParameter.applyAsDouble(ChebyshevSeries.getNode(i))))
                .toArray(double[][]::new));
    double[] values = samples.values;
    double uncertainty = Arrays.stream(samples.errors).filter(Double::isFinite).max().orElse(0);
    double tail = ChebyshevSeries.interpolate(values).computeTail();
    // The band is widened to a constant width, so that it contains the true one and is smooth.
    List<Double> levels =
        function.isSharp() && uncertainty > 0
            ? List.of(-uncertainty, 0.0, uncertainty)
            : function.getLevels();
    if (!(tail <= Math.max(uncertainty / 100, RELATIVE_TOLERANCE * Vectors.computeMaxNorm(values)))
        && depth < MAX_BISECTIONS
        && mayCross(values, levels)) {
      collectCrossings(path, low, (low + high) / 2, depth + 1, crossings);
      collectCrossings(path, (low + high) / 2, high, depth + 1, crossings);
      return;
    }
    for (double level : levels) {
      ChebyshevSeries.interpolate(Arrays.stream(values).map(value -> value - level).toArray())
          .findRoots()
          .forEach(root -> crossings.add(toParameter.applyAsDouble(root)));
    }
  }

  /** Returns whether one of {@code levels} is closer to the samples than they are to each other. */
  private static boolean mayCross(double[] values, List<Double> levels) {
    DoubleSummaryStatistics statistics =
        Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    double range = statistics.getMax() - statistics.getMin();
    return levels.stream()
        .anyMatch(
            level -> level >= statistics.getMin() - range && level <= statistics.getMax() + range);
  }
}
