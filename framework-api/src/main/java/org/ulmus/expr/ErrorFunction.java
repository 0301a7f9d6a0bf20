package org.ulmus.expr;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.IntStream;

/** The error function, which the JDK lacks, by Taylor series about equally spaced centers. */
final class ErrorFunction {
  /** For abs(x) at or above this value, erf rounds to ±1. */
  private static final int SATURATION_THRESHOLD = 6;

  private static final int CENTERS_PER_UNIT = 8;
  private static final int TERM_COUNT = 14;
  private static final double[][] SERIES =
      IntStream.rangeClosed(0, SATURATION_THRESHOLD * CENTERS_PER_UNIT)
          .mapToObj(index -> computeTaylorSeries((double) index / CENTERS_PER_UNIT))
          .toArray(double[][]::new);

  private ErrorFunction() {}

  static double erf(double x) {
    double magnitude = Math.abs(x);
    if (!(magnitude < SATURATION_THRESHOLD)) {
      return Math.signum(x);
    }
    int centerIndex = (int) (magnitude * CENTERS_PER_UNIT + 0.5);
    double offset = magnitude - (double) centerIndex / CENTERS_PER_UNIT;
    double[] series = SERIES[centerIndex];
    double sum = 0;
    for (int n = TERM_COUNT - 1; n >= 0; n--) {
      sum = sum * offset + series[n];
    }
    return Math.copySign(Math.min(sum, 1), x);
  }

  private static double[] computeTaylorSeries(double x) {
    double[] series = new double[TERM_COUNT];
    series[1] = 2 / Math.sqrt(Math.PI) * Math.exp(-x * x);
    series[0] = computeHighPrecisionValue(x);
    // The higher coefficients follow from erf'' = -2x erf'.
    for (int n = 0; n + 2 < TERM_COUNT; n++) {
      series[n + 2] = -2 * (x * (n + 1) * series[n + 1] + n * series[n]) / ((n + 1) * (n + 2));
    }
    return series;
  }

  /** Sums the Maclaurin series in extended precision, because terms of up to 1e14 cancel. */
  private static double computeHighPrecisionValue(double x) {
    MathContext precision = new MathContext(36);
    BigDecimal minusSquare = BigDecimal.valueOf(-x * x);
    BigDecimal power = BigDecimal.valueOf(x);
    BigDecimal sum = BigDecimal.ZERO;
    for (int n = 0; n < 30 + 4 * x * x; n++) {
      sum = sum.add(power.divide(BigDecimal.valueOf(2L * n + 1), precision), precision);
      power = power.multiply(minusSquare).divide(BigDecimal.valueOf(n + 1L), precision);
    }
    return sum.multiply(new BigDecimal("1.12837916709551257389615890312")).doubleValue(); // 2/√π
  }
}
