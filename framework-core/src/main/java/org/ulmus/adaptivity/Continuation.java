package org.ulmus.adaptivity;

import java.util.Optional;
import org.ulmus.forms.FormSystem;

/**
 * Finds a solution that Newton's method cannot reach from the guess, by increasing a factor on the
 * nonlinear terms from 0 to 1. For a flow that starts from rest, this raises the Reynolds number.
 */
final class Continuation {
  private static final double INITIAL_STEP = 0.25;
  private static final double MIN_RELATIVE_STEP = 1e-3;
  private static final int MAX_STEPS = 80;

  /** The tolerance of intermediate solutions, which serve only as initial guesses. */
  private static final double TOLERANCE = 1e-2;

  private static final int MAX_REFINEMENTS = 6;

  /** The factor on the nonlinear terms at which {@code lastResult} was computed. */
  double nonlinearFraction;

  IterationResult lastResult;

  private final IterationRunner runner;

  Continuation(IterationRunner runner, FormSystem system) {
    this.runner = runner;
    lastResult = runner.solveInitialMesh(new FormSystem(system, 0));
    lastResult = refineToTolerance(lastResult).orElse(lastResult);
    double step = INITIAL_STEP;
    for (int stepCount = 0;
        nonlinearFraction < 1
            && lastResult.converged
            && stepCount < MAX_STEPS
            && step > MIN_RELATIVE_STEP * Math.max(nonlinearFraction, 1e-6)
            && runner.exceededLimit.isEmpty();
        stepCount++) {
      double next = Math.min(1, nonlinearFraction + step);
      Optional<IterationResult> result =
          runner
              .solveRefinedMesh(
                  lastResult,
                  next == 1 ? system : new FormSystem(system, next),
                  lastResult.space.mesh)
              .flatMap(this::refineToTolerance);
      step = (next - nonlinearFraction) * (result.isPresent() ? 2 : 0.25);
      lastResult = result.orElse(lastResult);
      nonlinearFraction = result.isPresent() ? next : nonlinearFraction;
    }
  }

  /** Refines to {@link #TOLERANCE}. Returns empty if Newton's method diverges. */
  private Optional<IterationResult> refineToTolerance(IterationResult first) {
    IterationResult iterate = first;
    for (int refinementCount = 0;
        iterate.converged && Double.isFinite(iterate.errorEstimate);
        refinementCount++) {
      if (iterate.residualErrorEstimate < TOLERANCE / IterationResult.SAFETY_FACTOR) {
        return Optional.of(iterate);
      }
      Optional<IterationResult> finer =
          refinementCount == MAX_REFINEMENTS
              ? Optional.empty()
              : runner.solveRefinedMesh(
                  iterate,
                  iterate.space.system,
                  runner.refineMesh(iterate, iterate, TOLERANCE, false).mesh);
      if (finer.isEmpty()) {
        return nonlinearFraction == 0
                || iterate.residualErrorEstimate < first.residualErrorEstimate / 3
            ? Optional.of(iterate)
            : Optional.empty();
      }
      iterate = finer.get();
    }
    return Optional.empty();
  }
}
