package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ulmus.adaptivity.FluxBalance;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;

/**
 * Estimates the local errors of steps, as ratios to the local tolerances of {@link ErrorWeights}.
 */
final class LocalErrorEstimator {
  /**
   * Safety factor for a step across a discontinuity, where the estimate's smoothness assumption
   * fails.
   */
  private static final double DISCONTINUITY_SAFETY_FACTOR = 30;

  private static final double MULTIPLIER_AMPLIFICATION = 15;

  /**
   * An unknown is undetermined if its response to a unit residual exceeds its scale by this factor.
   */
  private static final double SINGULARITY_THRESHOLD = 1e10;

  final RoundingErrorEstimator roundingErrorEstimator;
  final OscillationErrorEstimator oscillationErrorEstimator;

  private final IntegrationContext context;
  private final ErrorWeights errorWeights;
  private final GrowthRateLimiter growthRateLimiter;

  /**
   * The error of each unknown per unit residual. For a multiplier it is large and grows as the step
   * size decreases. A multiplier's error is therefore measured by the equivalent residual;
   * otherwise a smaller step would increase the error ratio.
   */
  private final double[] responses;

  LocalErrorEstimator(IntegrationContext context, ErrorWeights errorWeights) {
    this.context = context;
    this.errorWeights = errorWeights;
    growthRateLimiter = new GrowthRateLimiter(context, errorWeights);
    roundingErrorEstimator = new RoundingErrorEstimator(context, errorWeights);
    oscillationErrorEstimator = new OscillationErrorEstimator(errorWeights);
    responses = new double[context.system.unknowns.size()];
  }

  /** Measures the response of a new factorization to a random unit residual. */
  void calibrateResponses(StageFactorization factorization, long seed) {
    double[][] rmsValues =
        Arrays2D.transpose(
            factorization.discretization.fittingTabulation.computeRmsValues(
                factorization.computeRandomResponse(seed)));
    Arrays.setAll(responses, k -> Vectors.computeMaxNorm(rmsValues[k]));
  }

  /** Returns whether the most recently calibrated factorization leaves an unknown undetermined. */
  boolean isSingular(StageFactorization factorization) {
    return IntStream.range(0, responses.length)
        .anyMatch(k -> responses[k] > SINGULARITY_THRESHOLD * factorization.scales[k]);
  }

  /**
   * Returns the largest weighted ratio of {@code error} to the local tolerance, over patches and
   * unknowns.
   */
  double computeErrorRatio(
      SpatialDiscretization discretization, Step error, double[] spatialWeights) {
    double[][] rmsValues = discretization.fittingTabulation.computeRmsValues(error);
    double errorRatio = 0;
    for (int p = 0; p < rmsValues.length; p++) {
      for (int k = 0; k < responses.length; k++) {
        errorRatio =
            Math.max(
                errorRatio,
                spatialWeights[p]
                    * Vectors.computeRelativeError(
                        rmsValues[p][k],
                        Math.max(
                            errorWeights.getLocalTolerance(k),
                            errorWeights.tolerance * responses[k] / 3)));
      }
    }
    return errorRatio;
  }

  /**
   * Estimates the temporal and spatial errors of a step. The defect of the dense output between the
   * stages is used as the right-hand side of the stage system, which converts it to an error and
   * damps stiff components. A step within the tolerance is always accepted, so it is added to the
   * propagated errors.
   */
  StepResult estimateLocalError(
      Step step,
      StageSystem stageSystem,
      StageFactorization factorization,
      TimeSegment segment,
      double[] spatialWeights) {
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      SpatialDiscretization discretization = factorization.discretization;
      StageSpace space = new StageSpace(discretization, step, errorWeights.getScales());
      ResidualEvaluation atStages =
          evaluateResiduals(
              space,
              discretization.validationTabulation,
              step,
              context.scheme.atStages,
              segment,
              spatialWeights);
      EventDetector.DetectedEvents events =
          context.eventDetector.detectEvents(discretization, step, segment.getCurrentTime());
      RungeKuttaScheme.IntegrationMatrices checkMatrices =
          selectCheckMatrices(segment, step.size, events.fractions());
      ResidualEvaluation betweenStages =
          evaluateResiduals(
              space,
              discretization.fittingTabulation,
              step,
              checkMatrices,
              segment,
              spatialWeights);
      double[] spatialErrorRatios =
          Vectors.scale(
              Vectors.multiplyElementwise(atStages.patchResiduals, spatialWeights),
              1 / errorWeights.tolerance);

      // Interfaces are fixed, so their residuals are inherited and independent of the step size.
      for (CollocationSet.InterfaceBlockPair interfacePair :
          betweenStages.collocation.interfacePairs) {
        Arrays.stream(betweenStages.pointResiduals[interfacePair.first()])
            .forEach(residuals -> Arrays.fill(residuals, 0));
      }
      Step error = factorization.computeError(betweenStages.pointResiduals);
      boolean crossesDiscontinuity =
          events.crossesDiscontinuity()
              && context.system.computationalDomain.domain.dimensions() == 0;
      double temporalErrorRatio =
          computeErrorRatio(discretization, error, spatialWeights)
              * (crossesDiscontinuity ? DISCONTINUITY_SAFETY_FACTOR : 1);
      if (step.hasAlgebraicUnknown()) {
        // A multiplier amplifies the spatial error, and a smaller step does not reduce that part.
        temporalErrorRatio =
            Math.max(
                temporalErrorRatio / MULTIPLIER_AMPLIFICATION,
                temporalErrorRatio
                    - MULTIPLIER_AMPLIFICATION * Vectors.computeMaxNorm(spatialErrorRatios));
      }
      if (crossesDiscontinuity) {
        roundingErrorEstimator.restart();
        oscillationErrorEstimator.restart();
      }
      // These analyses are expensive, so run them only for an otherwise acceptable step.
      if (temporalErrorRatio <= 1 && Vectors.computeMaxNorm(spatialErrorRatios) <= 1) {
        addFluxImbalance(discretization, step, segment, spatialErrorRatios);
      }
      double growthErrorRatio = 0;
      if (temporalErrorRatio <= 1 && Vectors.computeMaxNorm(spatialErrorRatios) <= 1) {
        GrowthRateLimiter.StabilityResult stability =
            growthRateLimiter.analyzeStep(stageSystem, factorization, checkMatrices, segment);
        growthErrorRatio = stability.errorRatio();
        if (growthErrorRatio <= 1 && !crossesDiscontinuity) {
          roundingErrorEstimator.addStep(
              step, stageSystem, factorization, stability.spectrum(), segment, spatialWeights);
          oscillationErrorEstimator.addStep(
              step, error, factorization, stability.spectrum(), segment, spatialWeights);
        }
      }
      return new StepResult(
          step,
          atStages,
          Math.max(temporalErrorRatio, growthErrorRatio),
          spatialErrorRatios,
          Math.max(atStages.relativeResidual, betweenStages.relativeResidual),
          crossesDiscontinuity);
    }
  }

  /**
   * Raises the error ratio of the patch that loses the most flux. A lost flux changes the solution
   * everywhere, so the patch's error weight does not apply.
   */
  private void addFluxImbalance(
      SpatialDiscretization discretization,
      Step step,
      TimeSegment segment,
      double[] spatialErrorRatios) {
    FluxBalance.Result balance =
        FluxBalance.compute(
            context.system,
            discretization.mesh,
            context.kernels.getDevice(),
            new LastStageSampler(context.system.domain, discretization, step, segment),
            errorWeights.getScales());
    int patch = balance.patch();
    spatialErrorRatios[patch] =
        Math.max(spatialErrorRatios[patch], balance.relativeImbalance() / errorWeights.tolerance);
  }

  private ResidualEvaluation evaluateResiduals(
      StageSpace space,
      Tabulation tabulation,
      Step step,
      RungeKuttaScheme.IntegrationMatrices matrices,
      TimeSegment segment,
      double[] spatialWeights) {
    return new ResidualEvaluation(
        context.system,
        space,
        tabulation.collocation.extendInTime(segment.computeTimes(matrices, step.size)),
        tabulation.evaluateFields(step, matrices),
        spatialWeights);
  }

  /**
   * Returns the integration matrices at the default check times, with the nearest one moved to each
   * event or critical time.
   */
  private RungeKuttaScheme.IntegrationMatrices selectCheckMatrices(
      TimeSegment segment, double stepSize, List<Double> eventFractions) {
    List<Double> fractions = new ArrayList<>(eventFractions);
    double[] defaultTimes = context.scheme.atCheckTimes.times;
    double[] checkTimes = defaultTimes.clone();
    for (double criticalTime :
        context.criticalTimes.subSet(
            segment.getCurrentTime() + Math.min(0, stepSize),
            segment.getCurrentTime() + Math.max(0, stepSize))) {
      fractions.add((criticalTime - segment.getCurrentTime()) / stepSize);
    }
    // Later entries have priority. Nearby events get separate check times, until half of the check
    // times have been moved.
    BitSet assigned = new BitSet();
    for (int s = fractions.size() - 1; s >= 0; s--) {
      double fraction = fractions.get(s);
      boolean skipsAssigned = 2 * assigned.cardinality() < defaultTimes.length;
      int nearestIndex =
          IntStream.range(0, defaultTimes.length)
              .filter(i -> !(skipsAssigned && assigned.get(i)))
              .boxed()
              .min(Comparator.comparingDouble(i -> Math.abs(defaultTimes[i] - fraction)))
              .orElseThrow();
      if (!assigned.get(nearestIndex)) {
        assigned.set(nearestIndex);
        checkTimes[nearestIndex] = fraction;
      }
    }
    return Arrays.equals(defaultTimes, checkTimes)
        ? context.scheme.atCheckTimes
        : context.scheme.createMatrices(checkTimes);
  }
}
