package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.model.Report;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.DenseOutput;

/** The accepted steps of a run, and the data for its global error estimate. */
final class SolutionHistory {
  /**
   * A blow-up is reported if the solution grew by this factor in the last 0.1% of the integrated
   * time.
   */
  private static final double BLOW_UP_GROWTH_FACTOR = 10;

  /** Chattering is reported if this many events occur within 0.1% of the time span. */
  static final int CHATTERING_EVENT_COUNT = 200;

  int stepCount;
  int factorizationCount;
  double storedBytes;

  /** The sizes of the step that had the most features. */
  Report.Sizes sizes = new Report.Sizes(0, 0, 0, 0, OptionalInt.empty());

  /** The largest relative error of any one step. */
  double maxLocalError;

  /** The largest relative difference from the previous run; 0 if there is none. */
  double maxRunDifference;

  /** A point of the patch and step with that difference. */
  double[] maxDifferencePoint;

  private final IntegrationContext context;
  private final ErrorWeights errorWeights;
  private final Optional<DenseOutput> previousOutput;
  private final double[] previousScales;
  private final List<DenseOutput.Slab> slabs = new ArrayList<>();
  private final List<Double> peaks = new ArrayList<>();

  /**
   * The time intervals of the small first steps after nonsmooth starts, as a map from lower to
   * upper bound.
   */
  private final NavigableMap<Double, Double> startupIntervals = new TreeMap<>();

  private final NavigableMap<Double, Double> previousStartupIntervals;
  private final List<Double> eventTimes = new ArrayList<>();
  private double weightedResidualSum;
  private double weightSum;
  private double previousStepSize;
  private double previousErrorRatio;

  SolutionHistory(
      IntegrationContext context, ErrorWeights errorWeights, @Nullable IntegrationRun previousRun) {
    this.context = context;
    this.errorWeights = errorWeights;
    maxDifferencePoint =
        context.system.domain.axes().stream().mapToDouble(Box.Axis::high).toArray();
    this.previousOutput =
        Optional.ofNullable(previousRun)
            .filter(run -> run.failure.isEmpty())
            .map(run -> run.history.createDenseOutput());
    previousStartupIntervals =
        previousRun == null ? new TreeMap<>() : previousRun.history.startupIntervals;
    previousScales =
        previousRun == null ? new double[0] : previousRun.errorWeights.computeGlobalScales();
  }

  void addStep(
      SpatialDiscretization discretization,
      StepResult result,
      double startTime,
      double endTime,
      boolean startsAtBreakpoint) {
    // The errors before a discontinuity do not predict those after it.
    previousErrorRatio = startsAtBreakpoint ? 0 : previousErrorRatio;
    Step step = result.step;
    stepCount++;
    errorWeights.recordStep(result.validation, step.size);
    if (result.crossesDiscontinuity) {
      eventTimes.add(startTime);
    }
    if (startTime != endTime) {
      slabs.add(
          new DenseOutput.Slab(
              startTime,
              endTime,
              discretization.createExpansion(
                  p -> step.computeValueWeights(p, context.scheme.chebyshevSeries))));
      peaks.add(Vectors.computeMaxNorm(errorWeights.peaks));
      storedBytes +=
          (double) Double.BYTES
              * discretization.mesh.getFeatureCount()
              * (step.weights[0].length + 8);
    }
    if (discretization.mesh.getFeatureCount() > sizes.features()) {
      sizes = computeSizes(discretization);
    }
    maxLocalError =
        Math.max(
            maxLocalError,
            errorWeights.tolerance
                * Math.max(
                    result.temporalErrorRatio, Vectors.computeMaxNorm(result.spatialErrorRatios)));
    double weight = Math.abs(step.size) * Vectors.computeMaxNorm(result.validation.rmsValues);
    weightedResidualSum += weight == 0 ? 0 : weight * result.relativeResidual;
    weightSum += weight;
    if (startsAtBreakpoint
        && Math.abs(step.size)
            < context.initialLayerWidth
                * context.initialLayerWidth
                * context.initialValueProblem.getDuration()) {
      startupIntervals.put(Math.min(startTime, endTime), Math.max(startTime, endTime));
    }
    // Skip the previous run's startup step: its local error may be large, and no global error has
    // accumulated yet.
    Map.Entry<Double, Double> startupInterval =
        previousStartupIntervals.floorEntry(Math.min(startTime, endTime));
    if (startupInterval == null || startupInterval.getValue() <= Math.min(startTime, endTime)) {
      previousOutput.ifPresent(denseOutput -> updateRunDifference(denseOutput, result.validation));
    }
  }

  private static Report.Sizes computeSizes(SpatialDiscretization discretization) {
    return new Report.Sizes(
        discretization.mesh.getPatchCount(),
        discretization.mesh.getFeatureCount(),
        discretization.fittingTabulation.collocation.countPoints(true),
        discretization.fittingTabulation.collocation.countPoints(false),
        OptionalInt.empty());
  }

  /** Completes the history. A run without accepted steps stores its initial values. */
  void finishRun(IntegratorState state, int totalFactorizationCount) {
    factorizationCount = totalFactorizationCount;
    if (slabs.isEmpty()) {
      double start = context.initialValueProblem.breakpoints.getFirst();
      Step initialStep = state.step.createNext(false, state.step.size, -1);
      slabs.add(
          new DenseOutput.Slab(
              start,
              start
                  + Math.copySign(
                      Math.ulp(Math.abs(start) + context.initialValueProblem.getDuration()),
                      initialStep.size),
              state.discretization.createExpansion(
                  p -> initialStep.computeValueWeights(p, context.scheme.chebyshevSeries))));
      sizes = computeSizes(state.discretization);
    }
  }

  /** Updates the maximum difference over patches and steps; a mean would miss a localized front. */
  private void updateRunDifference(DenseOutput denseOutput, ResidualEvaluation validation) {
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      int stageCount = context.scheme.stageCount;
      List<double[]> points = new ArrayList<>();
      List<int[]> selectedIndices = new ArrayList<>();
      for (int p = 0; p < validation.values.length; p++) {
        double[][] interiorPoints = validation.collocation.getInteriorBlock(p).points().getPoints();
        // Select one stage per spatial point, or all stages if there is a single point.
        selectedIndices.add(
            IntStream.range(0, interiorPoints.length)
                .filter(i ->
                    interiorPoints.length == stageCount
                        || i % stageCount == i / stageCount % stageCount)
                .toArray());
        Arrays.stream(selectedIndices.get(p)).forEach(i -> points.add(interiorPoints[i]));
      }
      double[][] previousValues =
          denseOutput.evaluate(
              context.kernels,
              Derivative.createZerothDerivatives(previousScales.length),
              points.toArray(double[][]::new));
      for (int p = 0, offset = 0;
          p < selectedIndices.size();
          offset += selectedIndices.get(p++).length) {
        for (int k = 0; k < previousValues.length; k++) {
          double[] values = validation.values[p][k];
          double[] currentValues =
              Arrays.stream(selectedIndices.get(p)).mapToDouble(i -> values[i]).toArray();
          double difference =
              Vectors.computeRms(
                  Vectors.subtract(
                      currentValues,
                      Arrays.copyOfRange(
                          previousValues[k], offset, offset + currentValues.length)));
          double relative =
              validation.errorWeights[p]
                  * Vectors.computeRelativeError(
                      difference,
                      Math.max(
                          previousScales[k],
                          errorWeights.computeLocalScale(k, Vectors.computeRms(currentValues))));
          maxDifferencePoint =
              relative > maxRunDifference ? points.get(offset) : maxDifferencePoint;
          maxRunDifference = Math.max(maxRunDifference, relative);
        }
      }
    }
  }

  /**
   * Returns the step size ratio of Gustafsson's predictive controller, which anticipates an
   * increasing error.
   */
  double predictStepRatio(StepResult result, double targetErrorRatio) {
    double errorRatio = Math.max(result.temporalErrorRatio, 1e-2);
    double stepRatio =
        previousErrorRatio == 0
            ? Double.POSITIVE_INFINITY
            : result.step.size
                / previousStepSize
                * Math.pow(
                    targetErrorRatio * previousErrorRatio / (errorRatio * errorRatio),
                    1.0 / context.scheme.errorOrder);
    previousStepSize = result.step.size;
    previousErrorRatio = errorRatio;
    return result.temporalErrorRatio < 1e-2 ? Double.POSITIVE_INFINITY : Math.max(0.3, stepRatio);
  }

  boolean isChattering() {
    int eventCount = eventTimes.size();
    return eventCount >= CHATTERING_EVENT_COUNT
        && Math.abs(
                eventTimes.get(eventCount - 1)
                    - eventTimes.get(eventCount - CHATTERING_EVENT_COUNT))
            < 1e-3 * context.initialValueProblem.getDuration();
  }

  boolean isBlowingUp() {
    if (peaks.isEmpty()) {
      return false;
    }
    double end = slabs.getLast().to();
    double window = 1e-3 * Math.abs(end - slabs.getFirst().from());
    return IntStream.range(0, peaks.size())
                .filter(i -> Math.abs(end - slabs.get(i).to()) >= window)
                .mapToDouble(peaks::get)
                .filter(peak -> peak > 0)
                .max()
                .orElse(Double.NaN)
            * BLOW_UP_GROWTH_FACTOR
        < peaks.getLast();
  }

  boolean isEmpty() {
    return slabs.isEmpty();
  }

  double computeRelativeResidual() {
    return Vectors.computeRelativeError(weightedResidualSum, weightSum);
  }

  DenseOutput createDenseOutput() {
    return new DenseOutput(context.system.domain, context.system.unknowns.size(), slabs);
  }

  double getEndTime() {
    return stepCount == 0 ? slabs.getFirst().from() : slabs.getLast().to();
  }
}
