package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ulmus.expr.Enclosure;
import org.ulmus.expr.Interval;

/**
 * The coordinates, the normal and the fields at one spatial point, as polynomials in the fraction
 * of a step.
 */
final class StepTrajectory {
  /** The coefficients of each polynomial, in powers of 2 · fraction - 1. */
  private final double[][] polynomials;

  private StepTrajectory(double[][] polynomials) {
    this.polynomials = polynomials;
  }

  /**
   * Returns the trajectory of a point.
   *
   * @param point the coordinates and the normal at the start of the step
   * @param fields the Chebyshev series of each field over the step
   */
  static StepTrajectory of(double[] point, int timeAxis, double stepSize, double[][] fields) {
    double[][] polynomials = new double[point.length + fields.length][];
    for (int i = 0; i < polynomials.length; i++) {
      polynomials[i] =
          i >= point.length
              ? convertToPowers(fields[i - point.length])
              : i == timeAxis
                  ? new double[] {point[i] + stepSize / 2, stepSize / 2}
                  : new double[] {point[i]};
    }
    return new StepTrajectory(polynomials);
  }

  private static double[] convertToPowers(double[] series) {
    double[] powers = new double[series.length];
    for (int n = 0; n < series.length; n++) {
      // The terms of Tₙ, from the leading one down (Abramowitz and Stegun, 22.3.6).
      double coefficient = n == 0 ? 1 : Math.scalb(1.0, n - 1);
      for (int power = n, m = 1; power >= 0; power -= 2, m++) {
        powers[power] += series[n] * coefficient;
        coefficient = -coefficient * power * (power - 1) / (4.0 * m * Math.max(1, n - m));
      }
    }
    return powers;
  }

  double[] evaluate(double fraction) {
    double[] values = new double[polynomials.length];
    for (int i = 0; i < values.length; i++) {
      for (int n = polynomials[i].length - 1; n >= 0; n--) {
        values[i] = values[i] * (2 * fraction - 1) + polynomials[i][n];
      }
    }
    return values;
  }

  /** Encloses each polynomial by its Taylor expansion about the midpoint of {@code fractions}. */
  List<Enclosure> enclose(Interval fractions) {
    double center = fractions.low() + fractions.high() - 1;
    double radius = fractions.getWidth();
    List<Enclosure> enclosures = new ArrayList<>();
    for (double[] polynomial : polynomials) {
      double[] taylor = Arrays.copyOf(polynomial, Math.max(2, polynomial.length));
      double roundingError = 0;
      for (int k = 0; k < taylor.length; k++) {
        roundingError += k < polynomial.length ? polynomial.length * Math.ulp(polynomial[k]) : 0;
        for (int n = taylor.length - 2; n >= k; n--) {
          taylor[n] += center * taylor[n + 1];
        }
      }
      double valueRadius = 0;
      double slopeRadius = 0;
      for (int n = taylor.length - 1; n >= 1; n--) {
        valueRadius = (valueRadius + Math.abs(taylor[n])) * radius;
        slopeRadius = n > 1 ? (slopeRadius + n * Math.abs(taylor[n])) * radius : slopeRadius;
      }
      enclosures.add(
          new Enclosure(
              createInterval(taylor[0], valueRadius + roundingError),
              createInterval(taylor[0], roundingError),
              List.of(createInterval(2 * taylor[1], 2 * slopeRadius))));
    }
    return enclosures;
  }

  private static Interval createInterval(double center, double radius) {
    return new Interval(center - radius, center + radius);
  }
}
