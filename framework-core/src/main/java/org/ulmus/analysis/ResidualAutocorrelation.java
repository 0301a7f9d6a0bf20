package org.ulmus.analysis;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ulmus.compute.Cancellation;
import org.ulmus.numerics.Vectors;

/**
 * Tests a regression for lack of fit. Noise is uncorrelated between nearest neighbors, while an
 * unresolved signal is positively correlated, even where a slightly larger basis would not yet
 * reduce the error. The statistic is Moran's I (1950), which generalizes Durbin and Watson's to
 * several inputs.
 */
final class ResidualAutocorrelation {
  /** The z-score above which a correlation is significant. */
  static final double CRITICAL_Z_SCORE = 3;

  /** Bounds the cost of the neighbor search, which is quadratic for many inputs. */
  private static final int MAX_PAIR_COUNT = 2000;

  private ResidualAutocorrelation() {}

  /**
   * Returns the largest z-score of any output's correlation between nearest neighbors, or 0.
   *
   * @param points the inputs, with comparable scales
   * @param residuals for each output, a value at each point
   */
  static double computeZScore(double[][] points, List<double[]> residuals) {
    if (points.length < 2 || residuals.isEmpty()) {
      return 0;
    }
    int[] order =
        IntStream.range(0, points.length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> points[i][0]))
            .mapToInt(i -> i)
            .toArray();
    double[][] sortedPoints =
        Arrays.stream(order).mapToObj(i -> points[i]).toArray(double[][]::new);
    int pairCount = Math.min(points.length, MAX_PAIR_COUNT);
    double[] productSums = new double[residuals.size()];
    for (int pair = 0; pair < pairCount; pair++) {
      Cancellation.check();
      int index = (int) ((long) pair * points.length / pairCount);
      int neighborIndex = findNearestNeighbor(sortedPoints, index);
      Arrays.setAll(
          productSums,
          k ->
              productSums[k]
                  + residuals.get(k)[order[index]] * residuals.get(k)[order[neighborIndex]]);
    }
    // Mutual neighbors count twice, so for noise the sum has a variance of at most 2 n σ⁴.
    return IntStream.range(0, productSums.length)
        .mapToDouble(k ->
            productSums[k]
                / Math.pow(Vectors.computeRms(residuals.get(k)), 2)
                / Math.sqrt(2.0 * pairCount))
        .reduce(0, Math::max);
  }

  /** {@code points} is sorted by the first coordinate, whose difference bounds the distance. */
  private static int findNearestNeighbor(double[][] points, int index) {
    double[] point = points[index];
    double minSquaredDistance = Double.POSITIVE_INFINITY;
    int nearestIndex = index;
    for (int step = -1; step <= 1; step += 2) {
      for (int i = index + step;
          i >= 0 && i < points.length && Math.pow(points[i][0] - point[0], 2) < minSquaredDistance;
          i += step) {
        double squaredDistance = 0;
        for (int axis = 0; axis < point.length && squaredDistance < minSquaredDistance; axis++) {
          squaredDistance += Math.pow(points[i][axis] - point[axis], 2);
        }
        if (squaredDistance < minSquaredDistance) {
          minSquaredDistance = squaredDistance;
          nearestIndex = i;
        }
      }
    }
    return nearestIndex;
  }
}
