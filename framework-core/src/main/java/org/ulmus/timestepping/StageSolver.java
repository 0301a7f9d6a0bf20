package org.ulmus.timestepping;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.compute.Cancellation;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.numerics.Vectors;

/**
 * Solves the stage equations by a simplified Newton iteration, reusing the factorization across
 * steps.
 */
final class StageSolver implements AutoCloseable {
  private static final int MAX_ITERATIONS = 12;
  private static final int MAX_FULL_NEWTON_ITERATIONS = 60;

  /** The allowed remaining Newton error, as a fraction of the local tolerance. */
  private static final double NEWTON_TOLERANCE = 0.02;

  private static final double STAGNATION_RATIO = 0.1;

  /**
   * Contraction rates above which the system is refactorized: immediately, and at the next step.
   */
  private static final double MAX_CONTRACTION_RATE = 0.1;

  private static final double MAX_REUSE_CONTRACTION_RATE = 0.003;

  /**
   * The system is also refactorized if the unknowns' relative scales have changed by this factor.
   */
  private static final double MAX_SCALE_DRIFT = 30;

  int factorizationCount;

  /** Whether the first factorization left an unknown undetermined. */
  boolean singular;

  private final IntegrationContext context;
  private final ErrorWeights errorWeights;
  private final LocalErrorEstimator errorEstimator;
  private @Nullable StageFactorization cachedFactorization;
  private boolean previousAttemptFailed;

  StageSolver(
      IntegrationContext context, ErrorWeights errorWeights, LocalErrorEstimator errorEstimator) {
    this.context = context;
    this.errorWeights = errorWeights;
    this.errorEstimator = errorEstimator;
  }

  /** Returns whether another step of the same size could reuse the factorization. */
  boolean isReusable() {
    return cachedFactorization != null;
  }

  /** Solves one step. Returns an empty result if the Newton iteration fails. */
  Optional<StepResult> attemptStep(
      SpatialDiscretization discretization, Step guess, TimeSegment segment) {
    try (var _ = Profiler.enter(Phase.ASSEMBLY)) {
      if (cachedFactorization != null
          && !cachedFactorization.isReusableFor(discretization, guess)) {
        close();
      }
      CollocationSet collocation =
          discretization.fittingTabulation.collocation.extendInTime(
              segment.computeTimes(context.scheme.atStages, guess.size));
      double[] spatialWeights =
          errorWeights.computeSpatialWeights(discretization.mesh, segment, guess.size);
      Step step = guess;
      errorWeights.updateScales(discretization, step);
      double previousNorm = Double.POSITIVE_INFINITY;
      // A smaller step does not improve the initial guess of an algebraic unknown, so after a
      // failure use full Newton with a higher iteration limit.
      boolean useFullNewton = previousAttemptFailed && guess.hasAlgebraicUnknown();
      previousAttemptFailed = false;
      for (int iterationIndex = 0;
          iterationIndex < (useFullNewton ? MAX_FULL_NEWTON_ITERATIONS : MAX_ITERATIONS);
          iterationIndex++) {
        Cancellation.check();
        StageSystem stageSystem =
            new StageSystem(discretization, collocation, step, errorWeights.getScales());
        boolean isNewFactorization = cachedFactorization == null;
        StageFactorization factorization =
            cachedFactorization == null ? factorizeSystem(stageSystem) : cachedFactorization;
        double[][][] residuals = stageSystem.computeResiduals();
        Step correction = factorization.computeCorrection(step, residuals);
        step = step.minus(correction);
        errorWeights.updateScales(discretization, step);
        double correctionNorm =
            errorEstimator.computeErrorRatio(discretization, correction, spatialWeights);
        Iteration iteration =
            new Iteration(
                iterationIndex,
                correctionNorm,
                correctionNorm / previousNorm,
                stageSystem.linearization.computeMaxResidual(residuals, spatialWeights)
                    / errorWeights.tolerance);
        if (!Double.isFinite(correctionNorm)
            || (isNewFactorization && !useFullNewton && iteration.isDiverging())) {
          break;
        }
        boolean drifted = errorWeights.computeScaleDrift(factorization.scales) > MAX_SCALE_DRIFT;
        boolean exact = context.hasConstantMatrix || (context.system.linear && isNewFactorization);
        boolean converged = (exact && !drifted) || iteration.hasConverged();
        Optional<StepResult> result =
            converged
                ? Optional.of(
                    errorEstimator.estimateLocalError(
                        step, stageSystem, factorization, segment, spatialWeights))
                : Optional.empty();
        if (drifted
            || (!exact && !isNewFactorization && iteration.needsRefactorization(converged))
            || (useFullNewton && !converged)) {
          close();
        }
        if (converged) {
          return result.filter(candidate ->
              Double.isFinite(
                  candidate.temporalErrorRatio
                      + Vectors.computeMaxNorm(candidate.spatialErrorRatios)));
        }
        previousNorm = correctionNorm;
      }
      close();
      previousAttemptFailed = true;
      return Optional.empty();
    }
  }

  /**
   * The convergence data of one Newton iteration. Norms are relative to the local tolerance.
   *
   * @param index the zero-based iteration index
   * @param correctionNorm the norm of the correction
   * @param contractionRate the ratio of that norm to the previous one
   * @param residualNorm the residual norm before the correction
   */
  private record Iteration(
      int index, double correctionNorm, double contractionRate, double residualNorm) {
    /** A correction much smaller than the residual cannot remove it: the mesh is too coarse. */
    boolean isStagnating() {
      return index > 0
          && correctionNorm < STAGNATION_RATIO * residualNorm
          && contractionRate > MAX_REUSE_CONTRACTION_RATE;
    }

    boolean isDiverging() {
      return contractionRate > 1 && correctionNorm > 1 && !isStagnating();
    }

    boolean hasConverged() {
      double remainingError =
          correctionNorm
              * (contractionRate < 0.5
                  ? contractionRate / (1 - contractionRate)
                  : NEWTON_TOLERANCE);
      return isStagnating()
          || correctionNorm < NEWTON_TOLERANCE
          || (index > 0 && remainingError < NEWTON_TOLERANCE);
    }

    /**
     * Returns whether to refactorize: for the next step if {@code converged}, otherwise
     * immediately.
     */
    boolean needsRefactorization(boolean converged) {
      return converged
          ? (contractionRate > MAX_REUSE_CONTRACTION_RATE && correctionNorm > 1) || index > 2
          : contractionRate > MAX_CONTRACTION_RATE;
    }
  }

  private StageFactorization factorizeSystem(StageSystem stageSystem) {
    StageFactorization factorization = new StageFactorization(stageSystem);
    cachedFactorization = factorization;
    factorizationCount++;
    if (stageSystem.step.hasAlgebraicUnknown()) {
      errorEstimator.calibrateResponses(factorization, factorizationCount);
      singular |= factorizationCount == 1 && errorEstimator.isSingular(factorization);
    }
    return factorization;
  }

  @Override
  public void close() {
    if (cachedFactorization != null) {
      cachedFactorization.close();
      cachedFactorization = null;
    }
  }
}
