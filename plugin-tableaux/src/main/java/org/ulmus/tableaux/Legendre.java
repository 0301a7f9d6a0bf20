package org.ulmus.tableaux;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ulmus.input.InputException;

/** Shifted Legendre polynomials on [0, 1], which define the nodes of each tableau family. */
final class Legendre {
  static final int MAX_STAGE_COUNT = 20;

  private Legendre() {}

  static double evaluatePolynomial(int degree, double t) {
    double previous = 0;
    double current = 1;
    for (int n = 0; n < degree; n++) {
      double next = ((2 * n + 1) * (2 * t - 1) * current - n * previous) / (n + 1);
      previous = current;
      current = next;
    }
    return current;
  }

  /** Returns the zeros of Pₛ. */
  static double[] computeGaussNodes(int stageCount) {
    return findZeros(t -> evaluatePolynomial(stageCount, t), stageCount);
  }

  /** Returns the zeros of {@code polynomial} in the closed interval [0, 1], in ascending order. */
  static double[] findZeros(DoubleUnaryOperator polynomial, int degree) {
    // The zeros are almost uniform in the angle acos(1 - 2t), so each interval has at most one.
    int intervalCount = 8 * degree + 1;
    double[] gridPoints =
        IntStream.rangeClosed(0, intervalCount)
            .mapToDouble(i -> (1 - Math.cos(Math.PI * i / intervalCount)) / 2)
            .toArray();
    DoubleStream.Builder zeros = DoubleStream.builder();
    for (int i = 0; i <= intervalCount; i++) {
      double value = polynomial.applyAsDouble(gridPoints[i]);
      if (value == 0) {
        zeros.add(gridPoints[i]);
      } else if (i < intervalCount && value * polynomial.applyAsDouble(gridPoints[i + 1]) < 0) {
        zeros.add(findZeroByBisection(polynomial, gridPoints[i], gridPoints[i + 1]));
      }
    }
    return zeros.build().toArray();
  }

  private static double findZeroByBisection(DoubleUnaryOperator function, double low, double high) {
    double sign = Math.signum(function.applyAsDouble(low));
    for (double middle = (low + high) / 2;
        low < middle && middle < high;
        middle = (low + high) / 2) {
      if (sign * function.applyAsDouble(middle) > 0) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return high;
  }

  static void requireStageCount(String name, int stageCount, int minStageCount) {
    if (stageCount < minStageCount || stageCount > MAX_STAGE_COUNT) {
      throw new InputException(
          "The tableau '"
              + name
              + "' has from "
              + minStageCount
              + " to "
              + MAX_STAGE_COUNT
              + " stages, not "
              + stageCount
              + ".");
    }
  }
}
