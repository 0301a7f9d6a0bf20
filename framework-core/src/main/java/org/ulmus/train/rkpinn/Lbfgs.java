package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ulmus.numerics.Vectors;
import org.ulmus.train.Loss;

/** Limited-memory BFGS with backtracking (Nocedal and Wright, chapter 7), on fixed points. */
final class Lbfgs extends Optimizer {
  private static final int HISTORY_SIZE = 50;
  private static final int MAX_HALVINGS = 40;
  private static final double SUFFICIENT_DECREASE = 1e-4;

  private final List<double[]> parameterChanges = new ArrayList<>();
  private final List<double[]> gradientChanges = new ArrayList<>();

  private double[] gradient;

  Lbfgs(Objective objective, double[] initialParameters) {
    super(objective, initialParameters);

    gradient = new double[initialParameters.length];
    loss = objective.computeGradient(initialParameters, gradient);
  }

  @Override
  boolean takeStep() {
    double[] ascentDirection = applyInverseHessian();
    double directionalDerivative = Vectors.dot(ascentDirection, gradient);
    double stepLength =
        parameterChanges.isEmpty() ? Math.min(1, 1 / Math.sqrt(directionalDerivative)) : 1;
    double[] nextGradient = new double[gradient.length];
    for (int halving = 0; halving < MAX_HALVINGS; halving++, stepLength /= 2) {
      double[] next = parameters.clone();
      Vectors.subtractScaled(next, stepLength, ascentDirection);
      Loss candidateLoss = objective.computeGradient(next, nextGradient);
      if (candidateLoss.total()
          < loss.total() - SUFFICIENT_DECREASE * stepLength * directionalDerivative) {
        updateHistory(Vectors.subtract(next, parameters), Vectors.subtract(nextGradient, gradient));
        parameters = next;
        gradient = nextGradient;
        loss = candidateLoss;
        return true;
      }
    }
    return false;
  }

  /** Skips a pair without positive curvature, which could produce an ascent direction. */
  private void updateHistory(double[] parameterChange, double[] gradientChange) {
    if (Vectors.dot(parameterChange, gradientChange) > 0) {
      parameterChanges.add(parameterChange);
      gradientChanges.add(gradientChange);
    }
    if (parameterChanges.size() > HISTORY_SIZE) {
      parameterChanges.removeFirst();
      gradientChanges.removeFirst();
    }
  }

  private double[] applyInverseHessian() {
    double[] direction = gradient.clone();
    int lastIndex = parameterChanges.size() - 1;
    double[] curvatures = new double[parameterChanges.size()];
    double[] alphas = new double[parameterChanges.size()];
    for (int i = lastIndex; i >= 0; i--) {
      curvatures[i] = Vectors.dot(parameterChanges.get(i), gradientChanges.get(i));
      alphas[i] = Vectors.dot(parameterChanges.get(i), direction) / curvatures[i];
      Vectors.subtractScaled(direction, alphas[i], gradientChanges.get(i));
    }
    double scale =
        lastIndex < 0
            ? 1
            : curvatures[lastIndex]
                / Vectors.dot(gradientChanges.get(lastIndex), gradientChanges.get(lastIndex));
    Arrays.setAll(direction, i -> scale * direction[i]);
    for (int i = 0; i <= lastIndex; i++) {
      Vectors.subtractScaled(
          direction,
          Vectors.dot(gradientChanges.get(i), direction) / curvatures[i] - alphas[i],
          parameterChanges.get(i));
    }
    return direction;
  }
}
