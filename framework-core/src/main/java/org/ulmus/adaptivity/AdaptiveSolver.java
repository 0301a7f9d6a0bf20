package org.ulmus.adaptivity;

import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.Deadline;
import org.ulmus.context.FitResult;
import org.ulmus.context.ResourceLimits;
import org.ulmus.context.SolveContext;
import org.ulmus.fit.Progress;
import org.ulmus.forms.BoundaryConditionCheck;
import org.ulmus.forms.ConditionCount;
import org.ulmus.forms.ConditionMismatch;
import org.ulmus.forms.FormSystem;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.model.solution.Solution;

/** Runs the solve, estimate and refine loop until it converges or has a reason to terminate. */
public final class AdaptiveSolver {
  /**
   * The iterations allowed without error reduction, once another stagnation criterion also holds.
   */
  private static final int STALL_LIMIT = 3;

  /**
   * The solve stagnates if the operation count grows by this factor without error reduction, and
   * exceeds {@link #MIN_STAGNATION_OPERATIONS}.
   */
  private static final double MAX_STALLED_WORK_RATIO = 12;

  private static final double MIN_STAGNATION_OPERATIONS = 5e10;
  private static final int MAX_STALLED_ITERATIONS = 25;

  private static final int MAX_NEWTON_FAILURES = 8;

  /** Above this relative residual or error, the solution is considered unresolved. */
  private static final double UNRESOLVED_THRESHOLD = 0.1;

  /** A residual below this is attributed to rounding, not to inconsistent constraints. */
  private static final double CONSISTENCY_THRESHOLD = 1e-7;

  /** Below this residual, parameters that appear unidentifiable are reported as such. */
  private static final double IDENTIFIABILITY_RESIDUAL = 1e-11;

  private final SolveContext context;
  private final FormSystem system;
  private final double tolerance;
  private final IterationRunner runner;

  private @Nullable ConditionEstimate cachedProbe;
  private int newtonFailureCount;

  /** The iterate to report if the solve ends without converging. */
  private @Nullable IterationResult best;

  public AdaptiveSolver(SolveContext context, double tolerance, Consumer<Progress> listener) {
    this.context = context;
    this.tolerance = tolerance;
    system = context.system;

    runner = new IterationRunner(context, tolerance, listener);
  }

  public FitResult run() {
    Deadline deadline = Deadline.getCurrent();
    IterationResult first = runner.solveInitialMesh(system);
    best = first;
    return deadline
        .tryRun(() -> solveFrom(first))
        .orElseGet(() ->
            reportLimit(
                Objects.requireNonNull(best),
                new TerminationReason.Timeout(deadline.getMaxSeconds())));
  }

  private FitResult solveFrom(IterationResult first) {
    Optional<ConditionMismatch> missingConditions = new ConditionCount(system).findDeficit();
    if (missingConditions.isPresent() && runner.iterationFactory.data.sets.isEmpty()) {
      return createResult(first, FixedFitValidator.toReason(missingConditions.get()), 1);
    }
    Optional<FitResult> direct = refineFrom(first);
    if (direct.isPresent()) {
      return direct.get();
    }
    if (!system.parameters.isEmpty()) {
      return createResult(
          first, runner.exceededLimit.orElseGet(TerminationReason.ParameterSearchFailure::new), 1);
    }
    newtonFailureCount = 0;
    Continuation continuation = new Continuation(runner, system);
    return (continuation.nonlinearFraction == 1
            ? refineFrom(continuation.lastResult)
            : Optional.<FitResult>empty())
        .orElseGet(() ->
            createResult(
                continuation.lastResult,
                continuation.lastResult.conditionEstimate.indicatesNonUniqueness(system)
                        && continuation.nonlinearFraction == 0
                    ? new TerminationReason.SingularOperator()
                    : runner.exceededLimit.orElse(
                        new TerminationReason.ContinuationFailure(continuation.nonlinearFraction)),
                1));
  }

  /** Returns the result, or empty if Newton's method diverges during refinement. */
  private Optional<FitResult> refineFrom(IterationResult first) {
    IterationResult previous = first;
    IterationResult latest = first;
    best = first;
    IterationResult lastImproved = first;
    boolean refinedEverywhere = false;
    double minResidual = Double.POSITIVE_INFINITY;
    double operationsAtImprovement = runner.operationCount;
    boolean dataDetermineFunctions = runner.iterationFactory.data.determinesFunctions;
    for (int stalledCount = 0,
            residualPlateauCount = 0,
            unidentifiableCount = 0,
            parameterDriftCount = 0;
        shouldRefine(latest); ) {
      if (!latest.parameterEstimates.unidentifiable.isEmpty() && latest.converged) {
        // Weakly identifiable parameters become identifiable as the residual decreases.
        if (latest.maxResidual < IDENTIFIABILITY_RESIDUAL
            || (latest.maxResidual < tolerance && ++unidentifiableCount == STALL_LIMIT)) {
          return Optional.of(
              createResult(
                  latest,
                  new TerminationReason.UnidentifiableParameters(
                      latest.parameterEstimates.unidentifiable),
                  latest.errorEstimate));
        }
      } else if (latest.converged && latest.conditionEstimate.indicatesNonUniqueness(system)) {
        // An inconsistency persists as the basis grows, while discretization error decreases.
        double residualFraction = latest.validation.residualToSourceRatio;
        if (!latest.equals(first)
            && (residualFraction < CONSISTENCY_THRESHOLD
                || (previous.conditionEstimate.isSingular()
                    && residualFraction > previous.validation.residualToSourceRatio / 2))) {
          return Optional.of(reportSingularity(latest));
        }
      } else if (refinedEverywhere
          && latest.converged
          && latest.errorEstimate <= tolerance
          && (latest.parameterEstimates.converged || ++parameterDriftCount > STALL_LIMIT)) {
        // Iterations can agree on a non-smooth function that hides an inconsistency. So a residual
        // above the tolerance is accepted only while it decreases, as near a corner.
        if (latest.validation.relativeResidual
            <= Math.min(
                UNRESOLVED_THRESHOLD,
                Math.max(Math.max(tolerance, CONSISTENCY_THRESHOLD), 0.8 * minResidual))) {
          Optional<FitResult> result = confirmConvergence(latest);
          if (result.isPresent()) {
            return result;
          }
        } else if (++residualPlateauCount == STALL_LIMIT) {
          return Optional.of(
              reportNonConvergence(
                  latest,
                  new TerminationReason.Stagnation(residualPlateauCount, latest.findWorstPoint())));
        }
      }
      minResidual = Math.min(minResidual, latest.validation.relativeResidual);
      // The small residual of a basis that misses the free waves sets no standard for later ones.
      best =
          !best.resolvesWaves
                  || (latest.residualErrorEstimate < best.residualErrorEstimate
                      && !dataDetermineFunctions)
                  || latest.errorEstimate < best.errorEstimate
              ? latest
              : best;
      if ((latest.residualErrorEstimate < lastImproved.residualErrorEstimate / 2
              && !(dataDetermineFunctions && lastImproved.maxResidual < tolerance / 100))
          || latest.errorEstimate < lastImproved.errorEstimate / 2
          || (!latest.conditionEstimate.isWellConditioned()
              && latest.maxResidual < lastImproved.maxResidual / 2)
          || (latest.resolvesWaves && !lastImproved.resolvesWaves)
          || latest.equals(first)) {
        lastImproved = latest;
        operationsAtImprovement = runner.operationCount;
        stalledCount = 0;
      } else if (++stalledCount >= STALL_LIMIT
          && dataDetermineFunctions
          && latest.maxResidual < latest.errorEstimate / 100) {
        // Discard an estimate that later iterations did not confirm.
        double estimate =
            best.errorEstimate > tolerance
                ? best.errorEstimate
                : Math.max(latest.errorEstimate, best.errorEstimate);
        return Optional.of(createResult(best, new TerminationReason.InsufficientData(), estimate));
      } else if (stalledCount >= STALL_LIMIT
          && latest.maxResidual < 100 * IterationResult.ROUNDING_RESIDUAL) {
        return Optional.of(
            reportNonConvergence(
                best,
                classifyStagnation(
                    best, new TerminationReason.Stagnation(stalledCount, best.findWorstPoint()))));
      } else if (stalledCount >= MAX_STALLED_ITERATIONS
          || (stalledCount >= STALL_LIMIT
              && runner.operationCount
                  > Math.max(
                      MIN_STAGNATION_OPERATIONS,
                      MAX_STALLED_WORK_RATIO * operationsAtImprovement))) {
        return Optional.of(
            reportNonConvergence(
                best,
                classifyStagnation(
                    best, new TerminationReason.Stagnation(stalledCount, best.findWorstPoint()))));
      }
      if (latest.validation.relativeResidual > Status.MAX_FITTED_RESIDUAL
          && runner.operationCount > ResourceLimits.CHEAP_OPERATION_COUNT / 5
          && latest.validation.relativeResidual > first.validation.relativeResidual / 10) {
        Optional<ConditionMismatch.AtPoint> surplus = new BoundaryConditionCheck(system).surplus;
        if (surplus.isPresent()) {
          return Optional.of(
              createResult(
                  best,
                  new TerminationReason.SurplusConditions(
                      surplus.get().point(),
                      surplus.get().requiredCount(),
                      surplus.get().givenCount()),
                  Math.max(1, best.errorEstimate)));
        }
      }
      MarkingStrategy marking =
          runner.refineMesh(
              latest,
              previous,
              tolerance,
              stalledCount >= system.domain.dimensions()
                  && latest.maxResidual > 100 * IterationResult.ROUNDING_RESIDUAL);
      Optional<IterationResult> refined =
          marking.refinesWorstPatch
              ? runner.solveRefinedMesh(latest, system, marking.mesh)
              : Optional.empty();
      if (refined.isEmpty()) {
        return Optional.of(
            marking.refinesWorstPatch
                ? reportLimit(best, runner.exceededLimit.orElseThrow())
                : reportNonConvergence(
                    best,
                    classifyStagnation(
                        best, new TerminationReason.PatchSizeUnderflow(best.findWorstPoint()))));
      }
      if (marking.sourcesUnresolved) {
        lastImproved = latest;
        operationsAtImprovement = runner.operationCount;
        stalledCount = 0;
      }
      refinedEverywhere = marking.refinesAllSignificantPatches;
      previous = latest;
      latest = runner.tuneBandwidth(refined.get(), previous, tolerance);
    }
    return Optional.empty();
  }

  /** Newton's method may diverge on a coarse mesh, so refinement continues while it is cheap. */
  private boolean shouldRefine(IterationResult iterate) {
    return Double.isFinite(iterate.errorEstimate)
        && (iterate.converged
            || (++newtonFailureCount <= MAX_NEWTON_FAILURES
                && runner.operationCount
                    < ResourceLimits.CHEAP_OPERATION_COUNT / GaussNewtonSolver.MAX_STEPS));
  }

  private TerminationReason classifyStagnation(IterationResult best, TerminationReason reason) {
    if (!system.parameters.isEmpty()
        && best.validation.relativeResidual > Status.MAX_FITTED_RESIDUAL) {
      return new TerminationReason.ParameterSearchFailure();
    }
    if (best.errorEstimate < CONSISTENCY_THRESHOLD
        && best.maxResidual < 100 * IterationResult.ROUNDING_RESIDUAL) {
      return new TerminationReason.RoundingLimit();
    }
    FluxBalance.Result balance = best.fluxBalance;
    return balance.relativeImbalance() >= best.residualErrorEstimate
            && balance.relativeImbalance() > 0
        ? new TerminationReason.FluxImbalance(balance.relativeImbalance(), balance.point())
        : reason;
  }

  /**
   * Reports a resource limit as itself. An unfinished solve supports no claim about the problem.
   */
  private FitResult reportLimit(IterationResult iterate, TerminationReason limit) {
    return createResult(iterate, limit, iterate.errorEstimate);
  }

  /** Returns a converged result, unless the condition probe contradicts the error estimate. */
  private Optional<FitResult> confirmConvergence(IterationResult iterate) {
    boolean needsProbe =
        runner.amplificationDetected || !iterate.conditionEstimate.coversResonances();
    if (needsProbe && probeCondition(iterate).indicatesNonUniqueness(system)) {
      return Optional.of(reportSingularity(iterate));
    }
    double estimate = needsProbe ? estimateWithProbe(iterate) : iterate.errorEstimate;
    return estimate <= tolerance
        ? Optional.of(
            createResult(iterate, new TerminationReason.Converged(estimate, tolerance), estimate))
        : Optional.empty();
  }

  private ConditionEstimate probeCondition(IterationResult iterate) {
    if (cachedProbe == null) {
      cachedProbe =
          runner.iterationFactory.data.determinesFunctions
              ? iterate.conditionEstimate
              : ConditionEstimate.probe(
                  runner.iterationFactory,
                  system,
                  new IterationFactory.InitialState(
                      iterate.getFields(),
                      iterate.parameterEstimates.inverseState.withDataWeight(1),
                      iterate.space.scales,
                      1),
                  context.random);
    }
    return cachedProbe;
  }

  /** Includes the amplification by growing modes that the iterate's basis cannot represent. */
  private double estimateWithProbe(IterationResult iterate) {
    return Math.max(
        iterate.errorEstimate,
        iterate.residualErrorEstimate
            * probeCondition(iterate).computeExcessOver(iterate.conditionEstimate));
  }

  /**
   * Terminates with {@code defaultReason}, unless the probe finds singularity or ill-conditioning.
   */
  private FitResult reportNonConvergence(IterationResult iterate, TerminationReason defaultReason) {
    ConditionEstimate probe = probeCondition(iterate);
    if (probe.indicatesNonUniqueness(system)) {
      return reportSingularity(iterate);
    }
    double estimate = estimateWithProbe(iterate);
    return createResult(
        iterate,
        !(defaultReason instanceof TerminationReason.FluxImbalance)
                && probe.isIllConditioned()
                && iterate.validation.relativeResidual < Status.MAX_FITTED_RESIDUAL
            ? new TerminationReason.IllConditioned(probe.factor())
            : defaultReason,
        estimate);
  }

  /** Without a unique solution, agreement between iterations does not bound the error. */
  private FitResult reportSingularity(IterationResult iterate) {
    TerminationReason reason =
        iterate.validation.residualToSourceRatio < 100 * CONSISTENCY_THRESHOLD
            ? new TerminationReason.NullSpace()
            : iterate.conditionEstimate.isSingular()
                ? new TerminationReason.IncompatibleSources(
                    iterate.validation.residualToSourceRatio)
                : new TerminationReason.SingularOperator();
    return createResult(iterate, reason, Math.max(1, iterate.errorEstimate));
  }

  private FitResult createResult(
      IterationResult iterate, TerminationReason reason, double estimate) {
    context.settings.notes.addAll(iterate.parameterEstimates.createWarnings());
    return new FitResult(
        new Solution.Linear(system.unknowns, iterate.solution, true, Optional.empty()),
        reason,
        OptionalDouble.of(estimate),
        OptionalDouble.of(iterate.validation.relativeResidual),
        iterate.sizes,
        runner.iterationCount,
        Optional.empty(),
        iterate.parameterEstimates.toEstimation(
            reason.status() == Status.CONVERGED || estimate < UNRESOLVED_THRESHOLD));
  }
}
