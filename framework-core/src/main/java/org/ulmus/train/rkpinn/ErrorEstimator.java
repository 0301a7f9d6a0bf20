package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import org.ulmus.compute.Device;
import org.ulmus.geometry.Box;
import org.ulmus.model.Model;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.ErrorScale;
import org.ulmus.numerics.SobolSequence;
import org.ulmus.numerics.Vectors;

/**
 * Bounds a network's error by its distance from a reference solution plus that solution's error
 * estimate. The distance is integrated by sampling stratified over the reference's patches, which
 * resolve every peak and time window.
 */
final class ErrorEstimator {
  private static final int UNIFORM_POINT_COUNT = 1024;
  private static final int MIN_POINTS_PER_PATCH = 32;

  /** The quadrature points, in patch order. */
  final double[][] points;

  private final List<Stratum> strata;
  private final double[][] referenceValues;
  private final double referenceError;

  /** The points of one patch, from {@code fromIndex} to before {@code toIndex}. */
  private record Stratum(int fromIndex, int toIndex, double volumeFraction) {
    double computeRms(double[] values) {
      return Vectors.computeRms(Arrays.copyOfRange(values, fromIndex, toIndex));
    }
  }

  private ErrorEstimator(
      double[][] points, List<Stratum> strata, double[][] referenceValues, double referenceError) {
    this.points = points;
    this.strata = strata;
    this.referenceValues = referenceValues;
    this.referenceError = referenceError;
  }

  /** Samples {@code reference}, which must have converged. */
  static ErrorEstimator sampleReference(Model reference, Device device) {
    Box domain = reference.domain();
    SobolSequence sequence = new SobolSequence(domain.dimensions(), new SplittableRandom(0));
    List<double[]> pointList = new ArrayList<>();
    List<Stratum> strata = new ArrayList<>();
    for (Box patch : reference.patches()) {
      double volumeFraction = 1;
      for (int axis = 0; axis < domain.dimensions(); axis++) {
        volumeFraction *= patch.axis(axis).width() / domain.axis(axis).width();
      }
      int pointCount = Math.max(MIN_POINTS_PER_PATCH, (int) (volumeFraction * UNIFORM_POINT_COUNT));
      strata.add(new Stratum(pointList.size(), pointList.size() + pointCount, volumeFraction));
      for (int i = 0; i < pointCount; i++) {
        double[] point = sequence.get();
        Arrays.setAll(point, axis -> patch.axis(axis).at(point[axis]));
        pointList.add(point);
      }
    }
    double[][] points = pointList.toArray(double[][]::new);
    return new ErrorEstimator(
        points,
        strata,
        Arrays2D.transpose(reference.predict(points, device)),
        reference.report().accuracy().errorEstimate().orElseThrow());
  }

  /**
   * Returns the maximum over the unknowns of the L2 error relative to {@link ErrorScale}, and of
   * the RMS error on any one patch relative to the range. The second keeps a narrow peak from
   * vanishing in the average.
   */
  double estimateError(Solution solution, Device device, double tolerance) {
    double[][] values = solution.evaluateValues(device, points);
    double maxError = 0;
    for (int k = 0; k < values.length; k++) {
      double[] errors = Vectors.subtract(values[k], referenceValues[k]);
      double rms = computeGlobalRms(referenceValues[k]);
      DoubleSummaryStatistics statistics = Arrays.stream(referenceValues[k]).summaryStatistics();
      double range =
          ErrorScale.limitRange(rms, statistics.getMax() - statistics.getMin(), tolerance);
      double globalError = computeGlobalRms(errors);
      double localError =
          strata.stream().mapToDouble(stratum -> stratum.computeRms(errors)).max().orElseThrow();
      // The relative error is undefined if the solution is zero.
      maxError =
          Math.max(
              maxError,
              rms == 0
                  ? globalError
                  : Math.max(
                      globalError / ErrorScale.compute(rms, range, tolerance), localError / range));
    }
    return maxError + referenceError;
  }

  private double computeGlobalRms(double[] values) {
    return Math.sqrt(strata.size())
        * Vectors.computeRms(
            strata.stream()
                .mapToDouble(
                    stratum -> Math.sqrt(stratum.volumeFraction()) * stratum.computeRms(values))
                .toArray());
  }
}
