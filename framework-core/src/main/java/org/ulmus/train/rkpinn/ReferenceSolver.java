package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ulmus.analysis.FitPipeline;
import org.ulmus.compute.Deadline;
import org.ulmus.fit.FitSettings;
import org.ulmus.model.Model;
import org.ulmus.model.Status;
import org.ulmus.problem.Constraint;
import org.ulmus.train.TrainSettings;

/**
 * Solves a training's problem adaptively, for the error estimate. That is independent of the
 * network and of its points, and unlike the linearized error equation it remains valid when the
 * error is large.
 */
final class ReferenceSolver {
  private final FitPipeline fitPipeline;
  private final EvolutionProblem evolutionProblem;
  private final TrainSettings settings;
  private final Deadline deadline;

  ReferenceSolver(
      FitPipeline fitPipeline,
      EvolutionProblem evolutionProblem,
      TrainSettings settings,
      Deadline deadline) {
    this.fitPipeline = fitPipeline;
    this.evolutionProblem = evolutionProblem;
    this.settings = settings;
    this.deadline = deadline;
  }

  /**
   * Solves to {@code tolerance} or, if that fails, to {@code fallbackTolerance}. The result may
   * have any status.
   */
  Model solve(double tolerance, double fallbackTolerance) {
    Model model = solve(Math.min(tolerance, fallbackTolerance));
    return model.report().status() == Status.CONVERGED || tolerance >= fallbackTolerance
        ? model
        : solve(fallbackTolerance);
  }

  private Model solve(double tolerance) {
    List<Constraint> conditions = new ArrayList<>(evolutionProblem.problem.conditions());
    settings
        .initialSamples()
        .ifPresent(samples ->
            conditions.addAll(InitialValues.createConditions(evolutionProblem, samples)));
    FitSettings fitSettings =
        FitSettings.defaults()
            .seed(settings.seed())
            .device(settings.placement().device())
            .threads(settings.placement().threads());
    double remainingSeconds = deadline.getRemainingSeconds();
    if (Double.isFinite(remainingSeconds)) {
      fitSettings = fitSettings.with("max_seconds", Math.max(Double.MIN_NORMAL, remainingSeconds));
    }
    return fitPipeline.fit(
        evolutionProblem.problem.createVariant(tolerance, conditions),
        Optional.empty(),
        fitSettings);
  }
}
