package org.ulmus.train.rkpinn;

import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.ulmus.analysis.FitPipeline;
import org.ulmus.compute.Deadline;
import org.ulmus.discovery.SelectedDevice;
import org.ulmus.discovery.registry.Components;
import org.ulmus.discovery.registry.Devices;
import org.ulmus.input.InputException;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.model.Model;
import org.ulmus.model.Provenance;
import org.ulmus.model.TerminationReason;
import org.ulmus.problem.Problem;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.train.Residuals;
import org.ulmus.train.TrainSettings;
import org.ulmus.train.TrainingCancelledException;
import org.ulmus.train.TrainingStep;

/**
 * Assembles a Runge-Kutta PINN from the registered components, trains it, and builds its report.
 */
public final class TrainPipeline {

  private final Components components;
  private final Devices devices;
  private final Consumer<TrainingStep> listener;

  /** Creates a pipeline that notifies {@code listener} after each step. */
  public TrainPipeline(Components components, Devices devices, Consumer<TrainingStep> listener) {
    this.components = components;
    this.devices = devices;
    this.listener = listener;
  }

  /** Returns the residuals of the settings' time scheme on the problem's exact solution. */
  public Residuals computeResiduals(Problem problem, TrainSettings settings) {
    if (!problem.exact().keySet().containsAll(problem.unknowns())) {
      throw new InputException(
          "Computing the scheme's residuals requires the exact solution. Give it for each of "
              + problem.unknowns()
              + ".");
    }
    EvolutionProblem evolutionProblem = new EvolutionProblem(problem);
    return SchemeResiduals.compute(
        evolutionProblem,
        new ResolvedTrainSettings(evolutionProblem, settings, components),
        problem.unknowns().stream().map(problem.exact()::get).toList());
  }

  /** Throws if {@code settings} has an unknown key. */
  public void requireKnownKeys(TrainSettings settings) {
    ResolvedTrainSettings.requireKnownKeys(
        settings.options(), components.getOptionKeys(ButcherTableau.class));
  }

  /** Trains a network on the problem. */
  public Model train(Problem problem, TrainSettings settings) {
    return Profiler.profile(profiler -> train(problem, settings, profiler));
  }

  private Model train(Problem problem, TrainSettings settings, Profiler profiler) {
    if (!problem.parameters().isEmpty() || !problem.measurements().isEmpty()) {
      throw new InputException(
          "Training does not support parameters or data. Use solve for an inverse problem.");
    }
    Deadline deadline =
        Deadline.after(settings.options().positive("max_seconds", Double.POSITIVE_INFINITY));
    EvolutionProblem evolutionProblem = new EvolutionProblem(problem);
    evolutionProblem.requireBoundaryConditions();
    ResolvedTrainSettings resolvedSettings =
        new ResolvedTrainSettings(evolutionProblem, settings, components);
    SelectedDevice selectedDevice =
        devices.selectDevice(settings.placement(), resolvedSettings.estimateOperationCount());
    TrainingRun trainingRun =
        new TrainingRun(
            selectedDevice.device(), evolutionProblem, resolvedSettings, false, deadline, listener);
    Optional<TerminationReason> retryCancellation = Optional.empty();
    if (trainingRun.shouldRetry()) {
      TrainingRun retry =
          new TrainingRun(
              selectedDevice.device(),
              evolutionProblem,
              new ResolvedTrainSettings(
                  evolutionProblem, resolvedSettings.createEnlargedSettings(), components),
              true,
              deadline,
              listener);
      retryCancellation = retry.findCancellation();
      trainingRun = retry.validator.residual < trainingRun.validator.residual ? retry : trainingRun;
    }
    ErrorController.Outcome outcome =
        retryCancellation.isPresent()
            ? ErrorController.Outcome.withoutEstimate(retryCancellation.get())
            : new ErrorController(
                    trainingRun,
                    new ReferenceSolver(
                        new FitPipeline(components, devices, _ -> {}),
                        evolutionProblem,
                        settings,
                        deadline),
                    selectedDevice.device(),
                    problem.tolerance(),
                    deadline)
                .controlError();
    Model model =
        new Model(
            trainingRun.solution,
            problem.createDefinitions(Map.of()),
            trainingRun.createReport(outcome, selectedDevice, profiler),
            Provenance.ofCurrentRuntime(problem.toString(), trainingRun.resolvedSettings.toMap()),
            devices.createCpuDeviceFactory(settings.placement()));
    if (outcome.reason() instanceof TerminationReason.Interrupted) {
      Thread.currentThread().interrupt();
      throw new TrainingCancelledException(model);
    }
    return model;
  }
}
