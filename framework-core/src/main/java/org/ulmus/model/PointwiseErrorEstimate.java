package org.ulmus.model;

import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.BoundingBox;
import org.ulmus.geometry.regions.BoundingVolumeHierarchy;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.ErrorScale;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.KernelCache;

/**
 * Estimates the absolute error of a solution and its derivatives at any point. On each patch it is
 * the sum of a smooth part, from the solver's estimate and from singular patches nearby, and a
 * local part from {@link LocalErrorIndicator}. Inverse inequalities give the growth of each under
 * differentiation.
 */
final class PointwiseErrorEstimate {
  /** The ratio of an error's maximum to its RMS value, or to its maximum over samples. */
  private static final double MAX_TO_RMS_RATIO = 3;

  /** Refinement removes a relative local error above this, unless the solution is discontinuous. */
  private static final double DISCONTINUITY_LEVEL = 1e-3;

  /** A local error above this multiple of the mean may be that of a singularity. */
  private static final double CONCENTRATION_RATIO = 10;

  private final List<PatchResolution> patches;
  private final BoundingVolumeHierarchy tree;

  /** By patch and unknown. */
  private final double[][] smoothErrors;

  private final double[][] localErrors;

  /** For each unknown, the local error above which its derivatives are unbounded. */
  private final double[] discontinuityLevels;

  /** The patches that touch one on which the local error is concentrated. */
  private final BitSet singularPatches;

  private final Box domain;

  private final Map<List<Derivative>, double[][]> boundsByDerivatives = new HashMap<>();

  private PointwiseErrorEstimate(
      List<PatchResolution> patches,
      BoundingVolumeHierarchy tree,
      double[][] smoothErrors,
      double[][] localErrors,
      double[] discontinuityLevels,
      BitSet singularPatches,
      Box domain) {
    this.singularPatches = singularPatches;
    this.domain = domain;
    this.patches = patches;
    this.tree = tree;
    this.smoothErrors = smoothErrors;
    this.localErrors = localErrors;
    this.discontinuityLevels = discontinuityLevels;
  }

  /**
   * Analyzes a solution of {@code equations} whose relative L2 error is at most {@code
   * relativeError}.
   */
  static PointwiseErrorEstimate of(
      Solution solution, List<Expr> equations, double relativeError, KernelCache kernels) {
    List<PatchResolution> patches = PatchResolution.listPatches(solution);
    LocalErrorIndicator indicator = new LocalErrorIndicator(solution, kernels);
    int unknownCount = solution.outputs().size();
    List<double[][]> points = patches.stream().map(indicator::samplePoints).toList();
    List<double[][]> values =
        points.stream()
            .map(patchPoints ->
                patchPoints.length == 0
                    ? new double[unknownCount][0]
                    : solution.evaluate(
                        kernels, Derivative.createZerothDerivatives(unknownCount), patchPoints))
            .toList();
    double[] weights =
        IntStream.range(0, patches.size())
            .mapToDouble(p ->
                patches.get(p).box().axes().stream()
                    .mapToDouble(Box.Axis::width)
                    .reduce(points.get(p).length, (a, b) -> a * b))
            .toArray();
    double[] scales = new double[unknownCount];
    double[] ranges = new double[unknownCount];
    double[][] smoothErrors = new double[patches.size()][unknownCount];
    for (int unknown = 0; unknown < unknownCount; unknown++) {
      int k = unknown;
      DoubleSummaryStatistics statistics =
          values.stream()
              .flatMapToDouble(patchValues -> Arrays.stream(patchValues[k]))
              .summaryStatistics();
      ranges[k] = statistics.getMax() - statistics.getMin();
      double rms =
          Math.sqrt(
              computeMean(
                  weights,
                  p ->
                      values.get(p)[k].length == 0
                          ? 0
                          : Math.pow(Vectors.computeRms(values.get(p)[k]), 2)));
      scales[k] = rms == 0 ? 0 : ErrorScale.compute(rms, ranges[k], relativeError);
      for (int p = 0; p < patches.size(); p++) {
        // Within a peak, the solver's error is relative to the peak's height.
        double magnitude = Vectors.computeMaxNorm(values.get(p)[k]);
        smoothErrors[p][k] =
            MAX_TO_RMS_RATIO
                * (relativeError * Math.max(scales[k], Math.min(magnitude, ranges[k]))
                    + Math.ulp(magnitude));
      }
    }
    double[][] localErrors =
        IntStream.range(0, patches.size())
            .mapToObj(p -> indicator.measureJumps(patches.get(p), points.get(p)))
            .toArray(double[][]::new);
    indicator.includeResiduals(equations, patches, points, localErrors);
    addPollution(patches, localErrors, smoothErrors);
    Map<Integer, Box> boxes = new LinkedHashMap<>();
    IntStream.range(0, patches.size()).forEach(p -> boxes.put(p, patches.get(p).box()));
    BoundingVolumeHierarchy tree = new BoundingVolumeHierarchy(solution.getDomain(), boxes);
    BitSet singularPatches = new BitSet();
    double[] discontinuityLevels = new double[unknownCount];
    for (int unknown = 0; unknown < unknownCount; unknown++) {
      int k = unknown;
      double singularLevel = CONCENTRATION_RATIO * computeMean(weights, p -> localErrors[p][k]);
      discontinuityLevels[k] = Math.max(DISCONTINUITY_LEVEL * scales[k], singularLevel);
      for (int p = 0; p < patches.size(); p++) {
        if (localErrors[p][k] > singularLevel) {
          tree.findOverlapping(BoundingBox.of(patches.get(p).box())).forEach(singularPatches::set);
        }
        // The value at a discontinuity may be anything in the unknown's range.
        smoothErrors[p][k] += localErrors[p][k] > discontinuityLevels[k] ? ranges[k] : 0;
      }
    }
    return new PointwiseErrorEstimate(
        patches,
        tree,
        smoothErrors,
        localErrors,
        discontinuityLevels,
        singularPatches,
        solution.getDomain());
  }

  private static double computeMean(double[] weights, IntToDoubleFunction value) {
    return IntStream.range(0, weights.length)
            .mapToDouble(p -> weights[p] * value.applyAsDouble(p))
            .sum()
        / Arrays.stream(weights).sum();
  }

  /**
   * Spreads each local error that the solver's estimate omits. From a patch of width h, it decays
   * as h/(h + distance).
   */
  private static void addPollution(
      List<PatchResolution> patches, double[][] localErrors, double[][] smoothErrors) {
    for (int unknown = 0; unknown < localErrors[0].length; unknown++) {
      int k = unknown;
      for (int source :
          IntStream.range(0, patches.size())
              .filter(p -> localErrors[p][k] > smoothErrors[p][k])
              .toArray()) {
        for (int p = 0; p < patches.size(); p++) {
          double decay = 1;
          for (int axis = 0; axis < patches.get(p).box().dimensions(); axis++) {
            Box.Axis from = patches.get(source).box().axis(axis);
            Box.Axis to = patches.get(p).box().axis(axis);
            double distance = Math.max(0, Math.max(from.low() - to.high(), to.low() - from.high()));
            decay = Math.min(decay, from.width() / (from.width() + distance));
          }
          smoothErrors[p][k] =
              Math.max(smoothErrors[p][k], MAX_TO_RMS_RATIO * decay * localErrors[source][k]);
        }
      }
    }
  }

  /**
   * Returns the error of each of {@code derivatives} at each point; infinite for a derivative at a
   * discontinuity.
   */
  double[][] estimateErrors(List<Derivative> derivatives, double[][] points) {
    double[][] bounds =
        boundsByDerivatives.computeIfAbsent(
            derivatives,
            _ ->
                IntStream.range(0, patches.size())
                    .mapToObj(p ->
                        derivatives.stream()
                            .mapToDouble(derivative -> estimateError(derivative, p))
                            .toArray())
                    .toArray(double[][]::new));
    double[][] errors = new double[derivatives.size()][points.length];
    for (int i = 0; i < points.length; i++) {
      List<Integer> indices = tree.findOverlapping(BoundingBox.of(points[i], domain.dimensions()));
      for (int p : indices.isEmpty() ? List.of(tree.findNearest(points[i])) : indices) {
        double distance =
            singularPatches.get(p) ? measureCornerDistance(patches.get(p), points[i]) : 1;
        for (int j = 0; j < errors.length; j++) {
          // The derivatives of √r, the singularity of a crack, outgrow those of any polynomial.
          int order = derivatives.get(j).axes().size();
          errors[j][i] =
              Math.max(
                  errors[j][i],
                  bounds[p][j] * (order > 0 && distance < 1 ? Math.pow(distance, 0.5 - order) : 1));
        }
      }
    }
    return errors;
  }

  /**
   * Returns the distance to where two faces of {@code patch} meet, in units of its resolution h/p²
   * there.
   */
  private double measureCornerDistance(PatchResolution patch, double[] point) {
    double nearest = Double.POSITIVE_INFINITY;
    double secondNearest = Double.POSITIVE_INFINITY;
    for (int axis = 0; axis < domain.dimensions(); axis++) {
      Box.Axis range = patch.box().axis(axis);
      // In time, only the initial values can be singular.
      double gap =
          domain.isTime(axis)
              ? point[axis] - domain.axis(axis).low()
              : Math.min(point[axis] - range.low(), range.high() - point[axis]);
      double distance = Math.abs(gap) * Math.pow(patch.degrees().get(axis), 2) / range.width();
      secondNearest = Math.min(secondNearest, Math.max(nearest, distance));
      nearest = Math.min(nearest, distance);
    }
    return secondNearest;
  }

  private double estimateError(Derivative derivative, int patchIndex) {
    int k = derivative.functionIndex();
    PatchResolution patch = patches.get(patchIndex);
    if (!derivative.axes().isEmpty() && localErrors[patchIndex][k] > discontinuityLevels[k]) {
      return Double.POSITIVE_INFINITY;
    }
    return smoothErrors[patchIndex][k] * patch.computeInteriorGrowth(derivative)
        + MAX_TO_RMS_RATIO * localErrors[patchIndex][k] * patch.computeMaxGrowth(derivative);
  }

  /**
   * Returns the patches at discontinuities, which a quadrature must sample however small they are.
   */
  List<BoundingBox> findDiscontinuousPatches() {
    return IntStream.range(0, patches.size())
        .filter(p ->
            IntStream.range(0, discontinuityLevels.length)
                .anyMatch(k -> localErrors[p][k] > discontinuityLevels[k]))
        .mapToObj(p -> BoundingBox.of(patches.get(p).box()))
        .toList();
  }
}
