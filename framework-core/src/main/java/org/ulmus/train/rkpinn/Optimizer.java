package org.ulmus.train.rkpinn;

import org.ulmus.train.Loss;

/**
 * A stateful iterative minimizer. A subclass's constructor sets {@code loss} at the initial
 * parameters.
 */
abstract class Optimizer implements AutoCloseable {
  final Objective objective;

  /** The current parameters. A step replaces the array, and never changes it. */
  double[] parameters;

  /** The loss at the current parameters. */
  Loss loss = Loss.ZERO;

  Optimizer(Objective objective, double[] initialParameters) {
    this.objective = objective;
    parameters = initialParameters;
  }

  /** Takes a step, and returns false if no acceptable step was found. */
  abstract boolean takeStep();

  @Override
  public void close() {}
}
