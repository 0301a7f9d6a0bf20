package org.ulmus.timestepping;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Deadline;
import org.ulmus.context.ResourceLimits;
import org.ulmus.model.TerminationReason;
import org.ulmus.numerics.Vectors;

/** One integration over the time span at one local tolerance. */
final class IntegrationRun {
  /**
   * The initial step size is the time span divided by one of these counts. Runs alternate between
   * them, because two runs with the same step would have the same error and not detect it.
   */
  private static final List<Integer> INITIAL_STEP_COUNTS = List.of(16, 23);

  /**
   * Relative perturbation of the initial values in alternate runs, so that the difference between
   * runs includes the sensitivity to rounding.
   */
  private static final double INITIAL_VALUE_PERTURBATION = 4 * Math.ulp(1.0);

  /**
   * Relative perturbation of a failed initial guess, with alternating sign in successive runs. A
   * term such as the speed in a drag force is not differentiable at zero velocity.
   */
  private static final double GUESS_PERTURBATION = 1e-14;

  /** The error ratio that the step size controller targets. */
  private static final double TARGET_ERROR_RATIO = 0.3;

  private static final double MAX_STEP_RATIO = 4;
  private static final double MIN_STEP_RATIO = 0.03;

  /** A reusable factorization is discarded only if the step size can grow by this factor. */
  private static final double REFACTORIZATION_STEP_RATIO = 1.3;

  private static final int STEP_INCREASE_DELAY = 3;

  /** An event within this many steps before a failure is reported as its probable cause. */
  private static final int RECENT_EVENT_STEPS = 10_000;

  /**
   * How far stage derivatives are extrapolated to predict the next step, in step sizes from the
   * start of their own step.
   */
  private static final double EXTRAPOLATION_LIMIT = 2.3;

  /**
   * The minimum step size relative to the elapsed time. At the start, the minimum is its square
   * times the time span.
   */
  private static final double MIN_RELATIVE_STEP_SIZE = 1e-11;

  /**
   * The number of consecutive attempts that may be below the minimum step size once an event has
   * occurred, because the error across a discontinuity is only first order.
   */
  private static final int MAX_UNDERFLOW_ATTEMPTS = 100;

  /**
   * A step across an event is accepted if its size relative to the elapsed time is below this:
   * rounding prevents a more accurate location.
   */
  private static final double EVENT_TIME_TOLERANCE = 1e-14;

  final ErrorWeights errorWeights;
  final SolutionHistory history;
  final LocalErrorEstimator errorEstimator;

  /** The cost so far, as {@link ResourceLimits#estimateStepOperationCount} counts it. */
  double operationCount;

  /** The reason why the run stopped before the final time, if it did. */
  Optional<TerminationReason> failure = Optional.empty();

  private final int runIndex;
  private final IntegrationContext context;
  private final OptionalInt fixedStepCount;

  /** The number of consecutive steps whose size could have been increased. */
  private int undersizedStepCount;

  /**
   * The first step size for a segment of each length. A periodic schedule repeats its lengths, and
   * so skips the rejected steps.
   */
  private final Map<Float, Double> restartStepSizes = new HashMap<>();

  private int underflowAttemptCount;
  private int lastEventStepIndex = -RECENT_EVENT_STEPS;

  /**
   * Prepares a run that compares each accepted step with {@code previousRun} if that is not null.
   */
  IntegrationRun(
      IntegrationContext context,
      double tolerance,
      OptionalInt fixedStepCount,
      @Nullable IntegrationRun previousRun) {
    runIndex = previousRun == null ? 0 : previousRun.runIndex + 1;
    this.context = context;
    this.fixedStepCount = fixedStepCount;
    errorWeights = new ErrorWeights(context, tolerance);
    history = new SolutionHistory(context, errorWeights, previousRun);
    errorEstimator = new LocalErrorEstimator(context, errorWeights);
  }

  /**
   * Integrates until the final time, a failure or the deadline. The history is empty if the
   * deadline expires in the initial projection.
   */
  void integrate() {
    Deadline deadline = Deadline.getCurrent();
    if (deadline.tryRun(this::integrateSegments).isEmpty()) {
      failure = Optional.of(new TerminationReason.Timeout(deadline.getMaxSeconds()));
    }
  }

  private SolutionHistory integrateSegments() {
    List<Double> breakpoints = context.initialValueProblem.breakpoints;
    double stepSize =
        (breakpoints.getLast() - breakpoints.getFirst())
            / fixedStepCount.orElse(INITIAL_STEP_COUNTS.get(runIndex % 2));
    double perturbationFactor =
        runIndex % 2 == 0 && fixedStepCount.isEmpty() ? 1 + INITIAL_VALUE_PERTURBATION : 1;
    try (IntegratorState state =
            new IntegratorState(context, errorWeights, stepSize, perturbationFactor);
        StageSolver stageSolver = new StageSolver(context, errorWeights, errorEstimator)) {
      try {
        for (int index = 1; index < breakpoints.size() && failure.isEmpty(); index++) {
          integrateSegment(
              state, stageSolver, context.initialValueProblem.createSegment(index), stepSize);
        }
      } finally {
        history.finishRun(state, stageSolver.factorizationCount);
      }
    }
    return history;
  }

  private void integrateSegment(
      IntegratorState state, StageSolver stageSolver, TimeSegment segment, double defaultStepSize) {
    // Single precision makes lengths equal that differ only by rounding.
    float length = (float) segment.getRemainingTime();
    state.step =
        state.step.createNext(
            false,
            segment.adjustStepToBreakpoint(restartStepSizes.getOrDefault(length, defaultStepSize)),
            -1);
    for (boolean isFirstStep = true;
        !segment.isComplete() && failure.isEmpty();
        isFirstStep = false) {
      advanceStep(state, stageSolver, segment);
      if (isFirstStep && fixedStepCount.isEmpty()) {
        restartStepSizes.put(
            length,
            Math.copySign(
                Math.min(Math.abs(state.step.size), Math.abs(defaultStepSize)), defaultStepSize));
      }
    }
  }

  /** Returns the reason that describes the measured growth of rounding errors. */
  TerminationReason describeGrowth() {
    RoundingErrorEstimator estimator = errorEstimator.roundingErrorEstimator;
    return new TerminationReason.UnstableGrowth(
        estimator.errors.findMaximum().time(), estimator.maxAmplification);
  }

  /** Returns the largest relative error that amplified rounding errors cause. */
  double computeRoundingError() {
    return errorEstimator.roundingErrorEstimator.errors.findMaximum().relativeError();
  }

  /** Returns the relative L2 error that has accumulated in unresolved oscillations. */
  double computeOscillationError() {
    return errorEstimator.oscillationErrorEstimator.errors.computeRelativeRms(
        context.initialValueProblem.getDuration());
  }

  /** Attempts a step until it is accepted or the run fails. */
  private void advanceStep(IntegratorState state, StageSolver stageSolver, TimeSegment segment) {
    double previousStepSize = Double.NaN;
    double previousErrorRatio = Double.NaN;
    for (int refinementCount = 0; canContinue(state, segment); ) {
      operationCount +=
          ResourceLimits.estimateStepOperationCount(state.discretization.eliminationTree);
      Optional<StepResult> attempt =
          stageSolver.attemptStep(state.discretization, state.step, segment);
      double stepSize = state.step.size;
      if (stageSolver.singular) {
        failure = Optional.of(new TerminationReason.SingularOperator());
        return;
      }
      if (attempt.isEmpty()) {
        requireDefined(state, segment);
        if (fixedStepCount.isPresent()) {
          failure = Optional.of(new TerminationReason.StageSolveFailure(segment.getCurrentTime()));
          return;
        }
        state.step = state.step.createNext(false, segment.adjustStepToBreakpoint(stepSize / 4), -1);
        if (history.stepCount == 0) {
          state.step =
              state.step.shiftStageDerivatives(
                  Vectors.scale(
                      errorWeights.getScales(),
                      runIndex % 2 == 0 ? GUESS_PERTURBATION : -GUESS_PERTURBATION));
        }
        continue;
      }
      StepResult result = attempt.get();
      lastEventStepIndex = result.crossesDiscontinuity ? history.stepCount : lastEventStepIndex;

      double spatialErrorRatio = Vectors.computeMaxNorm(result.spatialErrorRatios);
      double temporalErrorRatio = fixedStepCount.isPresent() ? 0 : result.temporalErrorRatio;
      boolean isEventLocated =
          result.crossesDiscontinuity
              && Math.abs(stepSize) < EVENT_TIME_TOLERANCE * Math.abs(segment.elapsed);
      if ((temporalErrorRatio <= 1 || isEventLocated) && spatialErrorRatio <= 1) {

        acceptStep(state, result, segment, stageSolver.isReusable());
        return;
      }
      // The spatial and temporal error estimates are coupled. With nonsmooth initial values, the
      // observed order of the error is below the method's order.
      double observedOrder =
          Math.log(previousErrorRatio / temporalErrorRatio) / Math.log(previousStepSize / stepSize);
      double errorOrder =
          observedOrder < context.scheme.errorOrder
                  && spatialErrorRatio <= 1
                  && previousStepSize != stepSize
              ? Math.max(0.5, observedOrder)
              : context.scheme.errorOrder;
      // If a smaller step did not reduce the error, attribute it to patches near their tolerance.
      boolean isStagnating =
          observedOrder < 0.2 && previousStepSize != stepSize && spatialErrorRatio > 0.3;
      previousStepSize = stepSize;
      previousErrorRatio = temporalErrorRatio;
      boolean reducesStepSize =
          temporalErrorRatio > 1
              && !isStagnating
              && (spatialErrorRatio <= 1 || temporalErrorRatio > 3 * spatialErrorRatio);
      state.step =
          result.step.createNext(
              false,
              reducesStepSize
                  ? segment.adjustStepToBreakpoint(
                      stepSize * Math.min(0.8, computeStepRatio(temporalErrorRatio, errorOrder)))
                  : stepSize,
              temporalErrorRatio * errorWeights.tolerance < 1e-2 ? 1 : -1);
      if ((isStagnating || (spatialErrorRatio > 1 && spatialErrorRatio > temporalErrorRatio / 100))
          && !state.refineMesh(result, ++refinementCount > 2)) {
        if (fixedStepCount.isPresent()) {
          failure =
              Optional.of(
                  classifyFailure(
                      segment,
                      new TerminationReason.PatchSizeUnderflow(
                          context.system.nameCoordinates(
                              result
                                  .validation
                                  .maxResidualPoints[
                                  Vectors.findMaxIndex(result.spatialErrorRatios)]))));
          return;
        }
        state.step = state.step.createNext(false, segment.adjustStepToBreakpoint(stepSize / 2), -1);
      }
    }
  }

  private static double computeStepRatio(double temporalErrorRatio, double errorOrder) {
    return Math.clamp(
        Math.pow(TARGET_ERROR_RATIO / temporalErrorRatio, 1 / errorOrder),
        MIN_STEP_RATIO,
        MAX_STEP_RATIO);
  }

  private void acceptStep(
      IntegratorState state, StepResult result, TimeSegment segment, boolean reusable) {
    double startTime = segment.getCurrentTime();
    double stepSize = result.step.size;
    boolean startsAtBreakpoint = segment.elapsed == 0;
    segment.elapsed += stepSize;
    history.addStep(
        state.discretization, result, startTime, segment.getCurrentTime(), startsAtBreakpoint);
    double stepRatio =
        fixedStepCount.isPresent()
            ? 1
            : Math.min(
                computeStepRatio(result.temporalErrorRatio, context.scheme.errorOrder),
                history.predictStepRatio(result, TARGET_ERROR_RATIO));
    // The local error of a wave oscillates, and each change of step size costs a factorization.
    undersizedStepCount = stepRatio < REFACTORIZATION_STEP_RATIO ? 0 : undersizedStepCount + 1;
    boolean keepsStepSize =
        context.hasConstantMatrix
            ? result.temporalErrorRatio < 0.8
                && undersizedStepCount < (stepRatio > 2 ? 1 : STEP_INCREASE_DELAY)
            : reusable && stepRatio > 0.9 && stepRatio < REFACTORIZATION_STEP_RATIO;
    undersizedStepCount = keepsStepSize ? undersizedStepCount : 0;
    state.step =
        result.step.createNext(
            true,
            segment.isComplete()
                ? stepSize
                : segment.adjustStepToBreakpoint(keepsStepSize ? stepSize : stepRatio * stepSize),
            context.hasConstantMatrix ? -1 : EXTRAPOLATION_LIMIT);
    state.adaptMesh(result, Math.abs(segment.elapsed));
  }

  private boolean canContinue(IntegratorState state, TimeSegment segment) {
    Cancellation.check();
    if (errorEstimator.roundingErrorEstimator.failure.isPresent() && fixedStepCount.isEmpty()) {
      failure = errorEstimator.roundingErrorEstimator.failure;
      return false;
    }
    if (history.isChattering()) {
      failure =
          Optional.of(
              new TerminationReason.Chattering(
                  segment.getCurrentTime(), SolutionHistory.CHATTERING_EVENT_COUNT));
      return false;
    }
    Optional<TerminationReason> violation =
        detectStepSizeUnderflow(state.step.size, segment)
            ? Optional.of(
                new TerminationReason.StepSizeUnderflow(
                    segment.getCurrentTime(), state.step.size, findProbableCause()))
            : context.limits.checkStepLimits(
                state.discretization.mesh,
                state.discretization.eliminationTree,
                history.storedBytes);
    failure = violation.map(reason -> classifyFailure(segment, reason));
    return failure.isEmpty();
  }

  private boolean detectStepSizeUnderflow(double stepSize, TimeSegment segment) {
    double relativeStepSize =
        Math.abs(stepSize)
            / Math.max(
                Math.abs(segment.elapsed),
                MIN_RELATIVE_STEP_SIZE * context.initialValueProblem.getDuration());
    underflowAttemptCount =
        relativeStepSize < MIN_RELATIVE_STEP_SIZE ? underflowAttemptCount + 1 : 0;
    return underflowAttemptCount
        > (context.eventDetector.hasCrossedDiscontinuity ? MAX_UNDERFLOW_ATTEMPTS : 0);
  }

  private TerminationReason classifyFailure(TimeSegment segment, TerminationReason reason) {
    return !(reason instanceof TerminationReason.Timeout) && history.isBlowingUp()
        ? new TerminationReason.BlowUp(segment.getCurrentTime())
        : reason;
  }

  private TerminationReason.ProbableCause findProbableCause() {
    if (history.stepCount == 0) {
      return TerminationReason.ProbableCause.INITIAL_VALUES;
    }
    return history.stepCount - lastEventStepIndex < RECENT_EVENT_STEPS
        ? TerminationReason.ProbableCause.DISCONTINUITY
        : TerminationReason.ProbableCause.SINGULARITY;
  }

  /** An undefined source term is an input error, which a smaller step cannot avoid. */
  private void requireDefined(IntegratorState state, TimeSegment segment) {
    if (context.system.linear) {
      state
          .discretization
          .fittingTabulation
          .collocation
          .extendInTime(segment.computeTimes(context.scheme.atStages, state.step.size))
          .requireDefined();
    }
  }
}
