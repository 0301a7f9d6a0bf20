package org.ulmus.train.rkpinn;

import java.util.Arrays;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;
import org.ulmus.input.InputException;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.numerics.Vectors;
import org.ulmus.train.Loss;

/**
 * Damped Gauss-Newton steps on fixed points, with Nielsen's damping update. Each step has a
 * second-order correction: Transtrum and Sethna's geodesic acceleration.
 */
final class LevenbergMarquardt extends Optimizer {
  private static final int MAX_REJECTIONS = 12;
  private static final double PROBE_STEP = 0.1;

  /**
   * A step is rejected if the norm of its acceleration exceeds this fraction of that of its
   * velocity.
   */
  private static final double MAX_ACCELERATION_RATIO = 0.75;

  private final Device device;
  private final Matrix gram;
  private final Matrix workspace;

  private double damping;

  LevenbergMarquardt(Objective objective, double[] initialParameters) {
    super(objective, initialParameters);

    device = objective.device;
    int parameterCount = initialParameters.length;
    if ((device.batching().taskCount() + 4.0) * Double.BYTES * parameterCount * parameterCount
            > 0.7 * Runtime.getRuntime().maxMemory()
        || parameterCount > 20_000) {
      throw new InputException(
          "train.optimizer: lm cannot hold the Gauss-Newton matrix of "
              + parameterCount
              + " parameters in memory. Lower width or depth, or choose adam or lbfgs.");
    }

    loss = objective.computeLoss(initialParameters);
    damping = 1e-1 * loss.total();
    gram = device.allocate(parameterCount + 1, parameterCount + 1);
    workspace = device.allocate(parameterCount, parameterCount + 1);
  }

  @Override
  boolean takeStep() {
    try (var _ = Profiler.enter(Phase.FACTORIZATION)) {
      int parameterCount = parameters.length;
      objective.computeGram(parameters, gram);
      double[] halfGradient = gram.view(0, parameterCount, parameterCount, 1).download();
      Matrix factor = workspace.columnRange(0, parameterCount);
      for (int rejectionCount = 0;
          rejectionCount < MAX_REJECTIONS;
          rejectionCount++, damping *= 1 << rejectionCount) {
        Cancellation.check();
        device.copy(gram.rowRange(0, parameterCount), workspace);
        MatrixScaling.addToDiagonal(factor, damping);
        if (device.cholesky(factor) < parameterCount) {
          continue;
        }
        double[] velocity = solve(factor, halfGradient);
        double[] next = Vectors.subtract(parameters, velocity);
        double[] acceleration = solve(factor, computeProjectedCurvature(velocity, halfGradient));
        if (!(Vectors.dot(acceleration, acceleration)
            <= MAX_ACCELERATION_RATIO * MAX_ACCELERATION_RATIO * Vectors.dot(velocity, velocity))) {
          continue;
        }
        Vectors.subtractScaled(next, 0.5, acceleration);
        Loss candidateLoss = objective.computeLoss(next);
        double gainRatio =
            (loss.total() - candidateLoss.total())
                / (Vectors.dot(velocity, halfGradient) + damping * Vectors.dot(velocity, velocity));
        if (candidateLoss.total() < loss.total()) {
          damping *= Math.max(1.0 / 3, 1 - Math.pow(2 * gainRatio - 1, 3));
          parameters = next;
          loss = candidateLoss;
          return true;
        }
      }
      return false;
    }
  }

  private double[] solve(Matrix factor, double[] rightHandSide) {
    Matrix column = workspace.column(rightHandSide.length);
    column.upload(rightHandSide);
    device.trsm(factor, Transpose.YES, column);
    device.trsm(factor, Transpose.NO, column);
    return column.download();
  }

  /**
   * Returns Jᵀ times the second derivative of the residuals along {@code velocity}, by a finite
   * difference.
   */
  private double[] computeProjectedCurvature(double[] velocity, double[] halfGradient) {
    double[] probe = parameters.clone();
    Vectors.subtractScaled(probe, PROBE_STEP, velocity);
    double[] projected = objective.projectResiduals(parameters, probe);
    // By the damped normal equations, JᵀJ · velocity = halfGradient - damping · velocity.
    Arrays.setAll(
        projected,
        i ->
            2
                / PROBE_STEP
                * ((projected[i] / 2 - halfGradient[i]) / PROBE_STEP
                    + halfGradient[i]
                    - damping * velocity[i]));
    return projected;
  }

  @Override
  public void close() {
    gram.close();
    workspace.close();
  }
}
