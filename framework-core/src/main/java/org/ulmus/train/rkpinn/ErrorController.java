package org.ulmus.train.rkpinn;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.ulmus.compute.Deadline;
import org.ulmus.compute.Device;
import org.ulmus.input.InputException;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.model.Model;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;

/**
 * Estimates the error of a run whose residual is small, and continues training while that error is
 * too large.
 */
final class ErrorController {
  /**
   * The largest tolerance of the reference solution, as a fraction of the largest acceptable error.
   */
  private static final double MAX_REFERENCE_FRACTION = 0.1;

  private final TrainingRun run;
  private final ReferenceSolver referenceSolver;
  private final Device device;
  private final double tolerance;
  private final Deadline deadline;

  /** How a training ended, and the error estimate of its final network. */
  record Outcome(TerminationReason reason, OptionalDouble errorEstimate) {
    static Outcome withoutEstimate(TerminationReason reason) {
      return new Outcome(reason, OptionalDouble.empty());
    }
  }

  ErrorController(
      TrainingRun run,
      ReferenceSolver referenceSolver,
      Device device,
      double tolerance,
      Deadline deadline) {
    this.run = run;
    this.referenceSolver = referenceSolver;
    this.device = device;
    this.tolerance = tolerance;
    this.deadline = deadline;
  }

  Outcome controlError() {
    TerminationReason reason = run.determineReason();
    if (!(reason instanceof TerminationReason.Trained trained)) {
      return Outcome.withoutEstimate(reason);
    }
    try {
      return solveAndCompare(trained);
    } catch (CancellationException _) {
      // Clears the interrupt flag so that the checkpoint can be reported. The caller restores it.
      Thread.interrupted();
      return Outcome.withoutEstimate(new TerminationReason.Interrupted());
    }
  }

  private Outcome solveAndCompare(TerminationReason.Trained trained) {
    Model reference;
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      // The reference need not be much more accurate than the network, whose error is of the order
      // of the root of the loss.
      reference =
          referenceSolver.solve(
              Math.max(tolerance, Math.sqrt(trained.loss())) / 2,
              MAX_REFERENCE_FRACTION * getMaxError());
    } catch (InputException _) {
      return Outcome.withoutEstimate(new TerminationReason.ErrorNotEstimated("unsupported"));
    }
    if (reference.report().status() != Status.CONVERGED) {
      return Outcome.withoutEstimate(translateFailure(reference.report().reason()));
    }
    return estimateBeforeDeadline(() -> ErrorEstimator.sampleReference(reference, device))
        .map(this::trainUntilAccurate)
        .orElseGet(() -> Outcome.withoutEstimate(createTimeout()));
  }

  /** A problem that amplifies residuals needs a lower loss than the tolerance implies. */
  private Outcome trainUntilAccurate(ErrorEstimator estimator) {
    while (true) {
      TerminationReason reason = run.determineReason();
      if (run.findCancellation().isPresent()) {
        return Outcome.withoutEstimate(reason);
      }
      Optional<Double> estimate =
          estimateBeforeDeadline(() -> estimator.estimateError(run.solution, device, tolerance));
      if (estimate.isEmpty()) {
        return Outcome.withoutEstimate(createTimeout());
      }
      double error = estimate.get();
      if (error <= getMaxError()
          || !(reason instanceof TerminationReason.Trained(var stop, double loss))) {
        return new Outcome(reason, OptionalDouble.of(error));
      }
      if (stop != TerminationReason.OptimizerStop.LOSS_TARGET
          || loss == 0
          || !Double.isFinite(error)) {
        boolean undersampled =
            run.validator.computeResidualAt(estimator.points) > Status.MAX_FITTED_RESIDUAL;
        return new Outcome(
            new TerminationReason.ErrorTooLarge(
                error, undersampled ? "train.n_x_train" : TrainingValidator.suggestSetting(stop)),
            OptionalDouble.of(error));
      }
      run.reduceError(error);
    }
  }

  private <T> Optional<T> estimateBeforeDeadline(Supplier<T> computation) {
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      return deadline.tryRun(computation);
    }
  }

  /**
   * A defect of the problem also applies to the network; any other failure is only the reference's.
   */
  private TerminationReason translateFailure(TerminationReason reason) {
    return switch (reason) {
      case TerminationReason.NoSolution _,
          TerminationReason.NotUnique _,
          TerminationReason.BlowUp _ ->
          reason;
      case TerminationReason.Timeout _ when Double.isFinite(deadline.getMaxSeconds()) ->
          createTimeout();
      default -> new TerminationReason.ErrorNotEstimated(reason.code());
    };
  }

  private TerminationReason createTimeout() {
    return new TerminationReason.Timeout(deadline.getMaxSeconds());
  }

  private double getMaxError() {
    return Math.max(tolerance, Status.MAX_FITTED_RESIDUAL);
  }
}
