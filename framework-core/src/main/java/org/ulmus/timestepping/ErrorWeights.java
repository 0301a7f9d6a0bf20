package org.ulmus.timestepping;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.forms.UnknownScaling;
import org.ulmus.mesh.Cell;
import org.ulmus.mesh.Mesh;
import org.ulmus.numerics.ErrorScale;
import org.ulmus.numerics.Vectors;

/**
 * The scales of the unknowns and the local tolerances of a time step, which track the solution's
 * magnitude. As in {@link ErrorScale}, no scale exceeds the unknown's range, so an offset does not
 * enlarge it.
 */
final class ErrorWeights {
  /**
   * For an unknown that has been constant up to the start of the step, the local tolerance is
   * multiplied by max(1, {@code ONSET_FRACTION} · {@code initialLayerWidth}² · duration / abs(h)).
   */
  private static final double ONSET_FRACTION = 1e-2;

  private static final double MAX_DECAY_TRACKING_STEPS = 2000;
  private static final double DECAY_RELAXATION_FACTOR = 1e3;
  private static final double NEGLIGIBLE_DECAY_RATIO = 1e-80;

  /** The fraction of the time span over which a velocity error is assumed to propagate. */
  private static final double PROPAGATION_FRACTION = 1.0 / 16;

  /** The smallest local tolerances that rounding allows: with spatial dimensions, and without. */
  private static final double MIN_LOCAL_TOLERANCE = 3e-13;

  static final double MIN_ODE_LOCAL_TOLERANCE = 5e-15;

  /** The relative local tolerance of one step. */
  final double tolerance;

  /** The largest per-patch RMS value of each unknown, in the most recently measured step. */
  final double[] peaks;

  private final IntegrationContext context;
  private final double[] scales;
  private final double[] referenceScales;
  private final double[] localTolerances;

  /** The RMS value of each unknown over the time span, accumulated over the accepted steps. */
  private final double[] accumulatedRms;

  /** The range of each unknown over the initial values and the accepted steps. */
  private final ValueRange[] ranges;

  /** The fraction of the time span that the accepted steps cover. */
  private double coveredFraction;

  ErrorWeights(IntegrationContext context, double tolerance) {
    this.context = context;
    this.tolerance = tolerance;
    scales = context.system.getEquilibratedScales();
    peaks = new double[scales.length];
    referenceScales = new double[scales.length];
    localTolerances = new double[scales.length];
    accumulatedRms = new double[scales.length];
    ranges = new ValueRange[scales.length];
    Arrays.fill(ranges, ValueRange.EMPTY);
  }

  void updateScales(SpatialDiscretization discretization, Step step) {
    ValueRange[] currentRanges = ranges.clone();
    Arrays.fill(peaks, 0);
    for (double[][] patchValues : discretization.fittingTabulation.computeStageValues(step)) {
      for (int k = 0; k < peaks.length; k++) {
        peaks[k] = Math.max(peaks[k], Vectors.computeRms(patchValues[k]));
        currentRanges[k] = currentRanges[k].include(patchValues[k]);
      }
    }
    double[] meanRms =
        Vectors.scale(accumulatedRms, coveredFraction == 0 ? 0 : 1 / Math.sqrt(coveredFraction));
    // A decayed unknown may grow again. It is therefore tracked, with a relaxed tolerance, as long
    // as that does not require small steps.
    boolean hasSpace = context.system.computationalDomain.domain.dimensions() > 0;
    boolean tracksDecay =
        Math.abs(step.size) * (hasSpace ? MAX_DECAY_TRACKING_STEPS / 10 : MAX_DECAY_TRACKING_STEPS)
                > context.initialValueProblem.getDuration()
            && !(hasSpace
                && IntStream.range(0, meanRms.length)
                    .anyMatch(k -> DECAY_RELAXATION_FACTOR * peaks[k] > meanRms[k]));
    Arrays.setAll(
        referenceScales,
        k ->
            Math.max(
                peaks[k],
                tracksDecay && peaks[k] > NEGLIGIBLE_DECAY_RATIO * meanRms[k]
                    ? Math.min(meanRms[k], DECAY_RELAXATION_FACTOR * peaks[k])
                    : meanRms[k]));
    double[] balanced = computeErrorScales(referenceScales, currentRanges);
    double onsetFactor =
        Math.max(
            1,
            ONSET_FRACTION
                * context.initialLayerWidth
                * context.initialLayerWidth
                * context.initialValueProblem.getDuration()
                / Math.abs(step.size));
    Arrays.setAll(
        referenceScales,
        k -> balanced[k] * (onsetFactor > 1 && hasBeenConstant(k) ? onsetFactor : 1));
    Arrays.setAll(referenceScales, k -> Math.max(referenceScales[k], context.minScales[k]));
    Arrays.setAll(
        scales,
        k ->
            referenceScales[k] > 0 && Double.isFinite(referenceScales[k])
                ? referenceScales[k]
                : scales[k]);
    Arrays.setAll(
        localTolerances,
        k -> tolerance * (hasSpace ? referenceScales[k] : computeScaleWithVelocity(step, k)));
  }

  /**
   * Returns the reference scale of an unknown of second or higher order. In a very small step, as
   * at an event or an impact, a velocity error barely affects the position. It must therefore be
   * small relative to the velocity, or when propagated over {@code PROPAGATION_FRACTION} of the
   * time span.
   */
  private double computeScaleWithVelocity(Step step, int unknown) {
    int order = step.orders[unknown] - 1;
    if (order < 1) {
      return referenceScales[unknown];
    }
    double velocity =
        Math.max(
            Vectors.computeMaxNorm(step.weights[0][step.getFunctionOffset(unknown) + order]),
            Vectors.computeMaxNorm(
                step.computeDerivativeWeights(0, unknown, order, step.scheme.atEnd, 0)));
    double propagatedScale =
        referenceScales[unknown]
            * Math.pow(
                Math.abs(step.size)
                    / (PROPAGATION_FRACTION * context.initialValueProblem.getDuration()),
                order);
    return Math.min(referenceScales[unknown], Math.max(velocity, propagatedScale));
  }

  private boolean hasBeenConstant(int unknown) {
    ValueRange range = ranges[unknown];
    // At a tolerance of 1, the limit is the rounding level itself.
    return context.initialValueProblem.orders[unknown] > 0
        && range.getWidth() <= ErrorScale.limitRange(Math.abs(range.max()), 0, 1);
  }

  /**
   * Limits each magnitude by its range, and gives an unknown that is zero up to rounding the scale
   * of the others.
   */
  private double[] computeErrorScales(double[] magnitudes, ValueRange[] valueRanges) {
    double[] limited = new double[magnitudes.length];
    Arrays.setAll(limited, k -> limitMagnitude(magnitudes[k], valueRanges[k]));
    return UnknownScaling.computeReferenceMagnitudes(context.system, limited, magnitudes);
  }

  /**
   * Returns the {@link ErrorScale}, raised to where the local tolerance is above the rounding error
   * of an offset.
   */
  private double limitMagnitude(double magnitude, ValueRange range) {
    return Math.max(
        ErrorScale.compute(magnitude, range.getWidth(), context.system.problem.tolerance()),
        magnitude * Math.min(1, computeMinTolerance(context) / tolerance));
  }

  /** Returns the denominator of an error where an unknown has the RMS value {@code magnitude}. */
  double computeLocalScale(int unknown, double magnitude) {
    return limitMagnitude(magnitude, ranges[unknown]);
  }

  /** Returns the smallest local tolerance that rounding allows. */
  static double computeMinTolerance(IntegrationContext context) {
    return Math.max(
        context.system.computeRoundingFloor(),
        context.system.computationalDomain.domain.dimensions() == 0
            ? MIN_ODE_LOCAL_TOLERANCE
            : MIN_LOCAL_TOLERANCE);
  }

  /**
   * Adds samples of an unknown's initial values to its range. Patches are projected in parallel.
   */
  synchronized void recordInitialValues(int unknown, double[] values) {
    ranges[unknown] = ranges[unknown].include(values);
  }

  /** Adds an accepted step to the accumulated RMS values and ranges. */
  void recordStep(ResidualEvaluation validation, double stepSize) {
    Arrays.setAll(ranges, k -> ranges[k].include(validation.minima[k], validation.maxima[k]));

    coveredFraction += Math.abs(stepSize) / context.initialValueProblem.getDuration();
    Arrays.setAll(
        accumulatedRms,
        k ->
            Math.hypot(
                accumulatedRms[k],
                validation.rmsValues[k]
                    * Math.sqrt(Math.abs(stepSize) / context.initialValueProblem.getDuration())));
  }

  /** Returns the reference scale of each unknown's error over the whole time span. */
  double[] computeGlobalScales() {
    return computeErrorScales(accumulatedRms, ranges);
  }

  double[] getScales() {
    return scales.clone();
  }

  double getLocalTolerance(int unknown) {
    return localTolerances[unknown];
  }

  /**
   * Returns the largest factor by which the ratio of two unknowns' scales differs from that in
   * {@code previousScales}.
   */
  double computeScaleDrift(double[] previousScales) {
    DoubleSummaryStatistics ratios =
        IntStream.range(0, scales.length)
            .mapToDouble(k -> scales[k] / previousScales[k])
            .summaryStatistics();
    return ratios.getMax() / ratios.getMin();
  }

  /**
   * Returns the weight of each patch's error. Initial values that are discontinuous or incompatible
   * with the boundary conditions cause an error that no step size removes. It is confined to a
   * shrinking space-time region and a step conserves mass, so its weight decays quadratically.
   */
  double[] computeSpatialWeights(Mesh mesh, TimeSegment segment, double stepSize) {
    double[] spatialWeights = mesh.computeErrorWeights(context.initialLayerWidth);
    Arrays.setAll(
        spatialWeights,
        p ->
            Math.min(
                spatialWeights[p],
                Math.pow(
                    computeSpatialWeight(mesh.getCell(p), Math.abs(segment.elapsed + stepSize)),
                    2)));
    return spatialWeights;
  }

  double computeSpatialWeight(Cell cell, double elapsed) {
    double relativeWidth =
        IntStream.range(0, cell.box.dimensions())
            .mapToDouble(cell::getRelativeWidth)
            .min()
            .orElse(1);
    return Math.min(
        1,
        Math.max(relativeWidth, Math.sqrt(elapsed / context.initialValueProblem.getDuration()))
            / (context.initialLayerWidth / 3));
  }
}
