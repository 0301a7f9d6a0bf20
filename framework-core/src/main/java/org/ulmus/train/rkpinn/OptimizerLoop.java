package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Deadline;
import org.ulmus.train.Loss;
import org.ulmus.train.TrainingStep;

/**
 * Runs an optimizer until the loss reaches its target, the step limit is reached, the loss
 * stagnates, or the deadline expires.
 */
final class OptimizerLoop {
  /**
   * The loss has stagnated if it decreased by less than 10% in the last max(this, step / 4) steps.
   */
  private static final int MIN_STAGNATION_WINDOW = 50;

  /** The criterion that ended the loop. */
  enum StopReason {
    LOSS_TARGET,
    STEP_LIMIT,
    STAGNATION,
    NOT_FINITE,
    TIMEOUT,
    INTERRUPTED
  }

  final List<Double> lossHistory = new ArrayList<>();

  /** The last parameters whose loss was finite or, after a timeout, those with the lowest loss. */
  double[] parameters;

  /** The last loss, which is non-finite if the loop stopped for that reason. */
  Loss loss = Loss.ZERO;

  final StopReason stopReason;

  private double[] bestParameters;
  private double bestLoss = Double.POSITIVE_INFINITY;

  /**
   * If {@code stochastic} is true, as when points are resampled at each step, stagnation is not
   * tested.
   */
  OptimizerLoop(
      Supplier<Optimizer> optimizerFactory,
      double[] initialParameters,
      int maxStepCount,
      double targetLoss,
      boolean stochastic,
      Deadline deadline,
      Consumer<TrainingStep> listener) {
    parameters = initialParameters;
    bestParameters = initialParameters;
    StopReason reason;
    try {
      reason =
          deadline
              .tryRun(() -> {
                try (Optimizer optimizer = optimizerFactory.get()) {
                  loss = optimizer.loss;
                  return runSteps(optimizer, maxStepCount, targetLoss, stochastic, listener);
                }
              })
              .orElse(StopReason.TIMEOUT);
    } catch (CancellationException e) {
      reason = StopReason.INTERRUPTED;
    }
    stopReason = reason;
    if (stopReason == StopReason.TIMEOUT) {
      parameters = bestParameters;
    }
  }

  private StopReason runSteps(
      Optimizer optimizer,
      int maxStepCount,
      double targetLoss,
      boolean stochastic,
      Consumer<TrainingStep> listener) {
    for (int step = 0; Double.isFinite(loss.total()); step++) {
      parameters = optimizer.parameters;
      lossHistory.add(loss.total());
      if (loss.total() < bestLoss) {
        bestLoss = loss.total();
        bestParameters = parameters;
      }
      if (step > 0) {
        listener.accept(new TrainingStep(step, maxStepCount, loss));
      }
      if (loss.total() <= targetLoss || step == maxStepCount) {
        return loss.total() <= targetLoss ? StopReason.LOSS_TARGET : StopReason.STEP_LIMIT;
      }
      Cancellation.check();
      int stagnationWindow = Math.max(MIN_STAGNATION_WINDOW, step / 4);
      if ((!stochastic
              && step > 4 * MIN_STAGNATION_WINDOW
              && loss.total() > 0.9 * lossHistory.get(step - stagnationWindow))
          || !optimizer.takeStep()) {
        return StopReason.STAGNATION;
      }
      loss = optimizer.loss;
    }
    return StopReason.NOT_FINITE;
  }
}
