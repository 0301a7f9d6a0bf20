package org.ulmus.model;

import java.util.List;
import java.util.Map;

/**
 * Why a solve or a training ended. Each case carries the values behind it; {@link Report#message}
 * is the same in words. A {@code point} maps each coordinate's name to its value.
 *
 * <p>Later releases may add cases, so a host's switch should have a default.
 */
public sealed interface TerminationReason {
  /** Returns the status that this reason implies. */
  default Status status() {
    return Status.NOT_CONVERGED;
  }

  /** Returns the stable code under {@code reason} in the JSON report, such as {@code blow_up}. */
  default String code() {
    return StoredReason.getTypeName(getClass());
  }

  /** The error estimate is within the tolerance. */
  record Converged(double errorEstimate, double tolerance) implements TerminationReason {
    @Override
    public Status status() {
      return Status.CONVERGED;
    }
  }

  /** The user fixed the feature count or the step count, and the residual is small. */
  record FixedSize() implements TerminationReason {
    @Override
    public Status status() {
      return Status.FITTED;
    }
  }

  /**
   * The optimizer stopped, the network's residual is small, and its error estimate is within the
   * tolerance or 1e-2.
   */
  record Trained(OptimizerStop stop, double loss) implements TerminationReason {
    @Override
    public Status status() {
      return Status.FITTED;
    }
  }

  /** The stopping criterion that ended a training. */
  enum OptimizerStop {
    /** The loss reached the target that the tolerance implies. */
    LOSS_TARGET,
    /** The step count reached {@code train.steps}. */
    STEP_LIMIT,
    /** The loss stopped decreasing. */
    STAGNATION
  }

  /** The next iteration or time step would have ended after {@code max_seconds}. */
  record Timeout(double maxSeconds) implements TerminationReason {}

  /**
   * The next iteration or time step needs more memory than {@code max_megabytes} or the heap
   * allows.
   */
  record MemoryLimit(double requiredMegabytes, double maxMegabytes) implements TerminationReason {}

  /**
   * The next mesh would have more features, in total or on one patch, than {@code max_hidden_dim}
   * allows.
   */
  record FeatureLimit(int featureCount, int maxFeatureCount) implements TerminationReason {}

  /**
   * The error estimate did not halve in this many iterations. The residual is largest at {@code
   * point}.
   */
  record Stagnation(int iterationCount, Map<String, Double> point) implements TerminationReason {}

  /** The patch at {@code point} needs refinement, but is as small as float64 coordinates allow. */
  record PatchSizeUnderflow(Map<String, Double> point) implements TerminationReason {}

  /**
   * The residual or the local tolerance is at rounding level, and the error is still above the
   * tolerance.
   */
  record RoundingLimit() implements TerminationReason {}

  /** The problem amplifies residuals and rounding errors by at least this factor. */
  record IllConditioned(double amplification) implements TerminationReason {}

  /**
   * A result of fixed size does not satisfy an equation or a condition.
   *
   * @param constraint its text; empty if the residual is that of all of them
   * @param setting the key of the problem file that is most likely to lower the residual
   */
  record ResidualTooLarge(String constraint, double residual, String setting)
      implements TerminationReason {}

  /**
   * A trained network's error estimate is above both the tolerance and 1e-2. {@code setting} is as
   * in {@link ResidualTooLarge}.
   */
  record ErrorTooLarge(double errorEstimate, String setting) implements TerminationReason {}

  /**
   * A trained network's residual is small, but the reference solve that estimates its error failed.
   *
   * @param cause the {@link #code} of that solve's reason, or {@code unsupported} if it rejected
   *     the problem
   */
  record ErrorNotEstimated(String cause) implements TerminationReason {}

  /**
   * The sources and boundary fluxes differ by this fraction of their magnitude. The largest part is
   * lost near {@code point}.
   */
  record FluxImbalance(double relativeImbalance, Map<String, Double> point)
      implements TerminationReason {}

  /**
   * The search for the switches and peaks of an equation or condition ended at its limit of {@code
   * boxCount} boxes.
   */
  record SearchLimit(String constraint, int boxCount) implements TerminationReason {}

  /**
   * Perturbations grow by at least this factor up to {@code time}, which amplifies rounding errors
   * above the tolerance.
   */
  record UnstableGrowth(double time, double amplification) implements TerminationReason {}

  /**
   * Newton's method diverged from the guess, and continuation reached only this fraction of the
   * nonlinear terms.
   */
  record ContinuationFailure(double nonlinearFraction) implements TerminationReason {}

  /**
   * The operator, linearized if need be, is singular; the residual does not show whether the
   * problem is consistent.
   */
  record SingularOperator() implements TerminationReason {}

  /** The problem has no solution. */
  sealed interface NoSolution extends TerminationReason {
    @Override
    default String code() {
      return "no_solution";
    }
  }

  /** The operator is singular, and this fraction of the right-hand side is outside its range. */
  record IncompatibleSources(double relativeResidual) implements NoSolution {}

  /** A boundary point has more conditions than the equations' order allows. */
  record SurplusConditions(Map<String, Double> point, int requiredCount, int givenCount)
      implements NoSolution {}

  /** The initial values violate an algebraic constraint, or its time derivative of this order. */
  record InconsistentInitialValues(String constraint, int derivativeOrder) implements NoSolution {}

  /** The problem has a continuum of solutions. */
  sealed interface NotUnique extends TerminationReason {
    @Override
    default String code() {
      return "not_unique";
    }
  }

  /** A nonzero function satisfies the homogeneous equations and conditions. */
  record NullSpace() implements NotUnique {}

  /**
   * There are fewer conditions at fixed values of a coordinate than the derivatives along it
   * require.
   */
  record MissingAxisConditions(String coordinate, int requiredCount, int givenCount)
      implements NotUnique {}

  /** A boundary point, or a whole side if {@code point} has one entry, has too few conditions. */
  record MissingBoundaryConditions(Map<String, Double> point, int requiredCount, int givenCount)
      implements NotUnique {}

  /** Other values of these parameters fit the data equally well. */
  record UnidentifiableParameters(List<String> names) implements NotUnique {}

  /** The Gauss-Newton iteration for the parameters did not converge. */
  record ParameterSearchFailure() implements TerminationReason {}

  /** The data replace conditions, and do not determine the solution to the tolerance. */
  record InsufficientData() implements TerminationReason {}

  /** The solution becomes unbounded near this time. */
  record BlowUp(double time) implements TerminationReason {}

  /**
   * The solution crossed a discontinuity this many times within 0.1% of the time span (a sliding
   * mode).
   */
  record Chattering(double time, int eventCount) implements TerminationReason {}

  /** The step size fell below its minimum. */
  record StepSizeUnderflow(double time, double stepSize, ProbableCause cause)
      implements TerminationReason {}

  /** What preceded a {@link StepSizeUnderflow}. */
  enum ProbableCause {
    /** No step was accepted. */
    INITIAL_VALUES,
    /** A recent step crossed a discontinuity. */
    DISCONTINUITY,
    /** Neither, which suggests a shock or a singularity. */
    SINGULARITY
  }

  /** Newton's method diverged in the step from this time, whose size {@code fit.steps} fixed. */
  record StageSolveFailure(double time) implements TerminationReason {}

  /**
   * A trained network has this relative residual in the initial values, which its loss does not
   * penalize.
   */
  record InitialValuesNotEnforced(double residual, double initialWeight)
      implements TerminationReason {}

  /**
   * The loss became infinite or NaN.
   *
   * @param term {@code equations}, {@code initial values} or {@code boundary conditions}
   */
  record NonFiniteLoss(int step, String term) implements TerminationReason {}

  /** The training thread was interrupted. */
  record Interrupted() implements TerminationReason {}

  /** The model was saved with a status but without a reason. */
  record Unrecorded(Status status) implements TerminationReason {}
}
