package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;

/**
 * One time step as functions of space: for each unknown, its time derivatives at the start,
 * followed by its stage derivatives. A derivative of order m is multiplied by h^m. Immutable.
 */
final class Step {
  final int[] orders;
  final RungeKuttaScheme scheme;

  /** The step size h; negative for backward integration. */
  final double size;

  /** Indexed by patch, function and feature. */
  final double[][][] weights;

  Step(int[] orders, RungeKuttaScheme scheme, double size, double[][][] weights) {
    this.orders = orders;
    this.scheme = scheme;
    this.size = size;
    this.weights = weights;
  }

  Step withWeights(double[][][] newWeights) {
    return new Step(orders, scheme, size, newWeights);
  }

  /**
   * Returns the index of an unknown's first function, or the function count if {@code unknown} is
   * the unknown count.
   */
  int getFunctionOffset(int unknown) {
    int offset = 0;
    for (int k = 0; k < unknown; k++) {
      offset += orders[k] + scheme.stageCount;
    }
    return offset;
  }

  /**
   * Returns the feature weights of an unknown's time derivative times h^order, at time {@code
   * timeIndex} of {@code matrices}.
   */
  double[] computeDerivativeWeights(
      int patch,
      int unknown,
      int order,
      RungeKuttaScheme.IntegrationMatrices matrices,
      int timeIndex) {
    double[][] patchWeights = weights[patch];
    int offset = getFunctionOffset(unknown);
    int integrationCount = orders[unknown] - order;
    double[] sum =
        combineStageDerivatives(patch, unknown, matrices.stageWeights[integrationCount][timeIndex]);
    for (int e = 0; e < integrationCount; e++) {
      Vectors.subtractScaled(
          sum, -matrices.startWeights[e][timeIndex], patchWeights[offset + order + e]);
    }
    return sum;
  }

  private double[] combineStageDerivatives(int patch, int unknown, double[] coefficients) {
    int offset = getFunctionOffset(unknown) + orders[unknown];
    double[] sum = new double[weights[patch][0].length];
    for (int j = 0; j < coefficients.length; j++) {
      Vectors.subtractScaled(sum, -coefficients[j], weights[patch][offset + j]);
    }
    return sum;
  }

  /** Returns a patch's feature weights for each unknown at each time of {@code matrices}. */
  List<double[]> computeValueWeights(int patch, RungeKuttaScheme.IntegrationMatrices matrices) {
    List<double[]> values = new ArrayList<>();
    for (int k = 0; k < orders.length; k++) {
      for (int i = 0; i < matrices.times.length; i++) {
        values.add(computeDerivativeWeights(patch, k, 0, matrices, i));
      }
    }
    return values;
  }

  /**
   * Returns the initial guess for a step of {@code newSize} from this step's end, or from its start
   * if {@code fromEnd} is false.
   *
   * @param extrapolationLimit how far the stage derivatives may be extrapolated, in units of this
   *     step's size; a negative value disables extrapolation
   */
  Step createNext(boolean fromEnd, double newSize, double extrapolationLimit) {
    double ratio = newSize / size;
    double[][] predictorWeights =
        Arrays.stream(scheme.atStages.times)
            .mapToObj(node ->
                extrapolationLimit < 0
                    ? new double[scheme.stageCount]
                    : scheme.computeDenseOutputWeights(
                        0, Math.min(extrapolationLimit, (fromEnd ? 1 : 0) + ratio * node)))
            .toArray(double[][]::new);
    double[][][] nextWeights = new double[weights.length][getFunctionOffset(orders.length)][];
    for (int p = 0; p < nextWeights.length; p++) {
      for (int k = 0; k < orders.length; k++) {
        for (int f = 0; f < orders[k] + scheme.stageCount; f++) {
          double[] function =
              f >= orders[k]
                  ? combineStageDerivatives(
                      p,
                      k,
                      extrapolationLimit < 0 && orders[k] == 0
                          ? scheme.computeDenseOutputWeights(0, fromEnd ? 1 : 0)
                          : predictorWeights[f - orders[k]])
                  : fromEnd
                      ? computeDerivativeWeights(p, k, f, scheme.atEnd, 0)
                      : weights[p][getFunctionOffset(k) + f];
          nextWeights[p][getFunctionOffset(k) + f] =
              Vectors.scale(function, Math.pow(ratio, Math.min(f, orders[k])));
        }
      }
    }
    return new Step(orders, scheme, newSize, nextWeights);
  }

  /**
   * Returns a patch's stage derivatives in the column order of the stage system, divided by {@code
   * scales}.
   */
  double[] toSolutionVector(int patch, double[] scales) {
    int featureCount = weights[patch][0].length;
    double[] solution = new double[orders.length * scheme.stageCount * featureCount];
    for (int columnBlock = 0; columnBlock < orders.length * scheme.stageCount; columnBlock++) {
      int k = columnBlock / scheme.stageCount;
      System.arraycopy(
          Vectors.scale(
              weights[patch][getFunctionOffset(k) + orders[k] + columnBlock % scheme.stageCount],
              1 / scales[k]),
          0,
          solution,
          columnBlock * featureCount,
          featureCount);
    }
    return solution;
  }

  /**
   * Returns the step with zero start values and the stage derivatives of a least-squares solution.
   */
  Step fromSolutionVectors(double[][] solution, double[] scales) {
    double[][][] newWeights = new double[weights.length][][];
    for (int p = 0; p < newWeights.length; p++) {
      int featureCount = weights[p][0].length;
      newWeights[p] = new double[weights[p].length][featureCount];
      for (int columnBlock = 0; columnBlock < orders.length * scheme.stageCount; columnBlock++) {
        int k = columnBlock / scheme.stageCount;
        newWeights[p][getFunctionOffset(k) + orders[k] + columnBlock % scheme.stageCount] =
            Vectors.scale(
                Arrays.copyOfRange(
                    solution[p], columnBlock * featureCount, (columnBlock + 1) * featureCount),
                scales[k]);
      }
    }
    return withWeights(newWeights);
  }

  Step minus(Step other) {
    return withWeights(Arrays2D.addScaled(weights, other.weights, -1));
  }

  /**
   * Returns this step with {@code offsets[k]} added to the stage-derivative weights of each unknown
   * k.
   */
  Step shiftStageDerivatives(double[] offsets) {
    double[][][] shiftedWeights = new double[weights.length][][];
    for (int p = 0; p < shiftedWeights.length; p++) {
      shiftedWeights[p] = weights[p].clone();
      for (int k = 0; k < orders.length; k++) {
        double offset = offsets[k];
        for (int f = getFunctionOffset(k) + orders[k]; f < getFunctionOffset(k + 1); f++) {
          shiftedWeights[p][f] =
              Arrays.stream(shiftedWeights[p][f]).map(weight -> weight + offset).toArray();
        }
      }
    }
    return withWeights(shiftedWeights);
  }

  boolean hasAlgebraicUnknown() {
    return Arrays.stream(orders).anyMatch(order -> order == 0);
  }
}
