package org.ulmus.timestepping;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ulmus.context.FitResult;
import org.ulmus.context.ResourceLimits;
import org.ulmus.fit.Progress;
import org.ulmus.input.Options;
import org.ulmus.model.ParameterEstimation;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.Vectors;

/**
 * Repeats the integration with decreasing local tolerances until two runs agree. Their difference
 * estimates the global error, which local error estimates cannot.
 */
final class TimeIntegrator {
  /**
   * The ratio of the second run's local tolerance to the first's. Later ratios are at most {@code
   * MAX_TOLERANCE_RATIO}.
   */
  private static final double INITIAL_TOLERANCE_RATIO = 0.02;

  private static final double MAX_TOLERANCE_RATIO = 0.15;

  /** Safety factor on the error extrapolated from the ratio of two runs' tolerances. */
  private static final double SAFETY_FACTOR = 3;

  /** Lower bound on the ratio of the error estimate to the difference between two runs. */
  private static final double MIN_EXTRAPOLATION_FACTOR = 0.1;

  /**
   * That bound with algebraic unknowns, whose error decreases more slowly than the local tolerance.
   */
  private static final double MIN_DAE_EXTRAPOLATION_FACTOR = 0.5;

  /**
   * The first run is only a reference for the second, so its local tolerance exceeds the global one
   * by this factor.
   */
  private static final double FIRST_RUN_TOLERANCE_FACTOR = 4;

  /** The largest local tolerance at which a run is still a useful reference. */
  private static final double MAX_LOCAL_TOLERANCE = 1e-3;

  /** Rounding errors reach this multiple of their size by accumulation alone. */
  private static final double MAX_ROUNDING_ACCUMULATION = 1e4;

  private final IntegrationContext context;
  private final double tolerance;
  private final Consumer<Progress> listener;
  private int runCount;

  TimeIntegrator(IntegrationContext context, Consumer<Progress> listener) {
    this.context = context;
    this.listener = listener;
    tolerance = context.system.problem.tolerance();
  }

  FitResult integrate() {
    Options options = context.solveContext.settings.options;
    double minTolerance = ErrorWeights.computeMinTolerance(context);

    if (options.has("steps")) {
      IntegrationRun run =
          executeRun(
              Math.max(minTolerance, tolerance * INITIAL_TOLERANCE_RATIO),
              OptionalInt.of(options.count("steps", 1, 1_000_000)),
              null);

      return createResult(
          run,
          run.failure.orElse(
              run.history.computeRelativeResidual() > Status.MAX_FITTED_RESIDUAL
                  ? new TerminationReason.ResidualTooLarge(
                      "", run.history.computeRelativeResidual(), "fit.steps")
                  : new TerminationReason.FixedSize()),
          OptionalDouble.empty());
    }
    IntegrationRun bestRun =
        executeRun(
            Math.max(
                minTolerance / INITIAL_TOLERANCE_RATIO,
                Math.min(MAX_LOCAL_TOLERANCE, FIRST_RUN_TOLERANCE_FACTOR * tolerance)),
            OptionalInt.empty(),
            null);
    double estimate = 1;
    while (true) {

      if (bestRun.failure.isPresent() && (runCount > 1 || !isWorthRepeating(bestRun))) {
        return createResult(bestRun, bestRun.failure.get(), OptionalDouble.of(1));
      }
      double toleranceRatio =
          runCount == 1
              ? INITIAL_TOLERANCE_RATIO
              : Math.clamp(0.5 * tolerance / estimate, 1e-4, MAX_TOLERANCE_RATIO);
      IntegrationRun nextRun =
          executeRun(
              Math.max(minTolerance, toleranceRatio * bestRun.errorWeights.tolerance),
              OptionalInt.empty(),
              bestRun);
      if (nextRun.history.isEmpty()
          || (nextRun.failure.isPresent()
              && bestRun.failure.isEmpty()
              && !overridesFirstRun(nextRun))) {
        return createResult(bestRun, nextRun.failure.orElseThrow(), OptionalDouble.of(estimate));
      }
      estimate = bestRun.failure.isEmpty() ? estimateGlobalError(nextRun, bestRun) : 1;
      IntegrationRun previousRun = bestRun;
      bestRun = nextRun;
      if (nextRun.failure.isEmpty() && estimate <= tolerance) {
        return createResult(
            bestRun,
            new TerminationReason.Converged(estimate, tolerance),
            OptionalDouble.of(estimate));
      }

      if (nextRun.failure.isEmpty()
          && (nextRun.errorWeights.tolerance <= 3 * minTolerance
              || isLimitedByRounding(nextRun, previousRun))) {
        return createResult(
            bestRun,
            classifyAccuracyLimit(bestRun, previousRun, estimate),
            OptionalDouble.of(estimate));
      }
    }
  }

  /**
   * Returns whether a failure of the second run overrides the first run's result. At its loose
   * tolerance, the first run may have stepped over a blow-up or missed a singular operator. Two
   * completed runs rule that out.
   */
  private boolean overridesFirstRun(IntegrationRun failedRun) {
    return runCount == 2
        && !(failedRun.failure.orElseThrow() instanceof TerminationReason.Timeout)
        && (failedRun.history.isBlowingUp()
            || failedRun.failure.equals(Optional.of(new TerminationReason.SingularOperator())));
  }

  /**
   * Returns whether a failed first run was cheap, and may have failed only because of its loose
   * tolerance.
   */
  private boolean isWorthRepeating(IntegrationRun failedRun) {
    TerminationReason reason = failedRun.failure.orElseThrow();
    boolean dependsOnTolerance =
        !(reason instanceof TerminationReason.Timeout
            || (reason instanceof TerminationReason.UnstableGrowth && context.hasConstantMatrix));
    return dependsOnTolerance && failedRun.operationCount <= ResourceLimits.CHEAP_OPERATION_COUNT;
  }

  /**
   * Returns whether two runs agree that amplified rounding errors, which no local tolerance
   * reduces, exceed the tolerance. In a PDE, the smaller patches of a later run may reduce them.
   */
  private boolean isLimitedByRounding(IntegrationRun run, IntegrationRun previousRun) {
    double error = run.computeRoundingError();
    return context.system.computationalDomain.domain.dimensions() == 0
        && error > tolerance
        && Math.abs(Math.log10(previousRun.computeRoundingError() / error)) < 1;
  }

  /**
   * Returns why a smaller local tolerance cannot reduce {@code estimate}. It names growth only if
   * that was measured.
   */
  private TerminationReason classifyAccuracyLimit(
      IntegrationRun run, IntegrationRun previousRun, double estimate) {
    if (estimate <= MAX_ROUNDING_ACCUMULATION * ErrorWeights.computeMinTolerance(context)) {
      return new TerminationReason.RoundingLimit();
    }
    if (run.errorEstimator.roundingErrorEstimator.maxAmplification > MAX_ROUNDING_ACCUMULATION) {
      return run.describeGrowth();
    }
    // Without amplification, two runs differ by at most the sum of their local errors.
    double amplification =
        run.history.maxRunDifference
            / (previousRun.errorWeights.tolerance * previousRun.history.stepCount);
    return amplification > SAFETY_FACTOR
        ? new TerminationReason.IllConditioned(amplification)
        : new TerminationReason.Stagnation(
            runCount, context.system.nameCoordinates(run.history.maxDifferencePoint));
  }

  private IntegrationRun executeRun(
      double localTolerance, OptionalInt fixedStepCount, @Nullable IntegrationRun previousRun) {
    IntegrationRun run = new IntegrationRun(context, localTolerance, fixedStepCount, previousRun);
    run.integrate();
    SolutionHistory history = run.history;
    listener.accept(
        new Progress(
            ++runCount,
            history.stepCount,
            history.sizes.patches(),
            history.sizes.features(),
            history.computeRelativeResidual(),
            previousRun == null || previousRun.failure.isPresent() || run.failure.isPresent()
                ? 1
                : estimateGlobalError(run, previousRun)));
    return run;
  }

  /**
   * Estimates the global error from two runs. The extrapolation factor is 1 if their relative
   * difference exceeds 0.1, and at least 1 if an event occurred, because the error is then not
   * proportional to the tolerance.
   */
  private double estimateGlobalError(IntegrationRun run, IntegrationRun previousRun) {
    double ratio = run.errorWeights.tolerance / previousRun.errorWeights.tolerance;
    double extrapolationFactor =
        run.history.maxRunDifference > 0.1
            ? 1
            : Math.max(
                context.eventDetector.hasDetectedEvent
                    ? 1
                    : Arrays.stream(context.initialValueProblem.orders)
                            .anyMatch(order -> order == 0)
                        ? MIN_DAE_EXTRAPOLATION_FACTOR
                        : MIN_EXTRAPOLATION_FACTOR,
                SAFETY_FACTOR * ratio / (1 - ratio));
    // The part of the difference that the steps' rounding errors can explain is not extrapolated.
    double roundingDifference =
        Math.min(
            run.history.maxRunDifference,
            run.history.stepCount * ErrorWeights.MIN_ODE_LOCAL_TOLERANCE);
    return Vectors.computeMaxNorm(
        new double[] {
          context.system.computeRoundingFloor(),
          roundingDifference,
          run.history.maxLocalError,
          extrapolationFactor * run.history.maxRunDifference,
          SAFETY_FACTOR * run.computeRoundingError(),
          run.computeOscillationError()
        });
  }

  private FitResult createResult(
      IntegrationRun run, TerminationReason reason, OptionalDouble estimate) {
    SolutionHistory history = run.history;
    if (history.isEmpty()) {
      return FitResult.createEmpty(
          context.system.problem.region(), context.system.unknowns, reason);
    }
    Optional<TerminationReason> inconsistency =
        context.initialValueProblem.findInconsistentInitialValues();
    return new FitResult(
        new Solution.TimeStepped(context.system.unknowns, history.createDenseOutput()),
        inconsistency.orElse(reason),
        inconsistency.isPresent() ? OptionalDouble.of(1) : estimate,
        OptionalDouble.of(history.computeRelativeResidual()),
        history.sizes,
        runCount,
        Optional.of(
            new Report.Marching(
                history.stepCount,
                history.factorizationCount,
                run.failure.isPresent()
                    ? OptionalDouble.of(history.getEndTime())
                    : OptionalDouble.empty())),
        ParameterEstimation.NONE);
  }
}
