package org.ulmus.numerics;

/** Norms and arithmetic of plain arrays. A NaN entry makes a norm NaN. */
public final class Vectors {
  private Vectors() {}

  /** Returns the maximum absolute value. */
  public static double computeMaxNorm(double[] values) {
    double maxNorm = 0;
    for (double value : values) {
      maxNorm = Math.max(maxNorm, Math.abs(value));
    }
    return maxNorm;
  }

  /** Returns the root mean square, scaled internally to avoid overflow and underflow. */
  public static double computeRms(double[] values) {
    double maxNorm = computeMaxNorm(values);
    if (maxNorm == 0 || !Double.isFinite(maxNorm)) {
      return maxNorm;
    }
    double sum = 0;
    for (double value : values) {
      sum += (value / maxNorm) * (value / maxNorm);
    }
    return maxNorm * Math.sqrt(sum / values.length);
  }

  /** Returns {@code first - second}, elementwise. */
  public static double[] subtract(double[] first, double[] second) {
    double[] difference = new double[first.length];
    for (int i = 0; i < difference.length; i++) {
      difference[i] = first[i] - second[i];
    }
    return difference;
  }

  /** Returns {@code first * second}, elementwise. */
  public static double[] multiplyElementwise(double[] first, double[] second) {
    double[] product = new double[first.length];
    for (int i = 0; i < product.length; i++) {
      product[i] = first[i] * second[i];
    }
    return product;
  }

  /** Returns the geometric mean. */
  public static double computeGeometricMean(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += Math.log(value);
    }
    return Math.exp(sum / values.length);
  }

  /** Returns the dot product. */
  public static double dot(double[] first, double[] second) {
    double sum = 0;
    for (int i = 0; i < first.length; i++) {
      sum += first[i] * second[i];
    }
    return sum;
  }

  /** Computes {@code target -= factor * source}, elementwise. */
  public static void subtractScaled(double[] target, double factor, double[] source) {
    for (int i = 0; i < target.length; i++) {
      target[i] -= factor * source[i];
    }
  }

  /** Returns the index of the first maximum. */
  public static int findMaxIndex(double[] values) {
    int maxIndex = 0;
    for (int i = 1; i < values.length; i++) {
      maxIndex = values[i] > values[maxIndex] ? i : maxIndex;
    }
    return maxIndex;
  }

  /** Returns {@code error / scale}, or 0 if {@code error} is 0, even if {@code scale} is 0. */
  public static double computeRelativeError(double error, double scale) {
    return error == 0 ? 0 : error / scale;
  }

  /** Returns {@code factor * values} in a new array. */
  public static double[] scale(double[] values, double factor) {
    double[] scaled = new double[values.length];
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] = factor * values[i];
    }
    return scaled;
  }
}
