package org.ulmus.train.rkpinn;

import java.util.random.RandomGenerator;
import org.ulmus.numerics.Vectors;

/** Adam (Kingma and Ba), with gradient norm clipping and resampled points at each step. */
final class Adam extends Optimizer {
  private static final double FIRST_MOMENT_DECAY = 0.9;
  private static final double SECOND_MOMENT_DECAY = 0.999;
  private static final double MAX_GRADIENT_NORM = 1;

  private final double learningRate;
  private final int maxStepCount;
  private final RandomGenerator random;
  private final double[] gradient;
  private final double[] mean;
  private final double[] meanSquare;

  private int stepCount;

  Adam(
      Objective objective,
      double[] initialParameters,
      double learningRate,
      int maxStepCount,
      RandomGenerator random) {
    super(objective, initialParameters);
    this.maxStepCount = maxStepCount;

    this.learningRate = learningRate;
    this.random = random;

    gradient = new double[initialParameters.length];
    mean = new double[initialParameters.length];
    meanSquare = new double[initialParameters.length];
    loss = objective.computeGradient(initialParameters, gradient);
  }

  @Override
  boolean takeStep() {
    stepCount++;
    double clipFactor = Math.min(1, MAX_GRADIENT_NORM / Math.sqrt(Vectors.dot(gradient, gradient)));
    double rate = learningRate / (1 - Math.pow(FIRST_MOMENT_DECAY, stepCount));
    double biasCorrection = 1 / (1 - Math.pow(SECOND_MOMENT_DECAY, stepCount));
    double[] next = new double[parameters.length];
    for (int i = 0; i < next.length; i++) {
      double clippedGradient = clipFactor * gradient[i];
      mean[i] += (1 - FIRST_MOMENT_DECAY) * (clippedGradient - mean[i]);
      meanSquare[i] +=
          (1 - SECOND_MOMENT_DECAY) * (clippedGradient * clippedGradient - meanSquare[i]);
      next[i] = parameters[i] - rate * mean[i] / (Math.sqrt(meanSquare[i] * biasCorrection) + 1e-8);
    }
    objective.resample(random);
    loss =
        stepCount == maxStepCount
            ? objective.computeLoss(next)
            : objective.computeGradient(next, gradient);
    parameters = next;
    return true;
  }
}
