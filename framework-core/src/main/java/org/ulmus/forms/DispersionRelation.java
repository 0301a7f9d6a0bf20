package org.ulmus.forms;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.polynomials.PolynomialFunction;
import org.apache.commons.math3.exception.MathArithmeticException;
import org.apache.commons.math3.exception.MathIllegalStateException;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.ulmus.numerics.Vectors;

/**
 * The waves exp(λx) that equations with frozen coefficients admit along one axis: the roots of det
 * P(λ).
 */
public final class DispersionRelation {
  /** The determinant costs 2ⁿ products. A larger system is treated as decoupled. */
  private static final int MAX_COUPLED_UNKNOWNS = 10;

  private DispersionRelation() {}

  /**
   * Returns the largest |Im λ| among the roots that oscillate faster than they grow or decay, or 0
   * if there is none.
   *
   * @param equations for each equation, the coefficient of each field; there is one equation per
   *     unknown
   * @param length the unit of length, in whose inverse the result is
   */
  public static double findMaxWavenumber(
      List<Map<Derivative, Double>> equations, String axis, double length) {
    PolynomialFunction[][] symbol =
        equations.stream()
            .map(equation -> createRow(equation, equations.size(), axis, length))
            .toArray(PolynomialFunction[][]::new);
    return symbol.length <= MAX_COUPLED_UNKNOWNS
        ? findMaxWavenumber(computeDeterminant(symbol))
        : Arrays.stream(symbol)
            .flatMap(Arrays::stream)
            .mapToDouble(DispersionRelation::findMaxWavenumber)
            .max()
            .orElse(0);
  }

  private static PolynomialFunction[] createRow(
      Map<Derivative, Double> equation, int unknownCount, String axis, double length) {
    double[][] coefficients =
        new double[unknownCount]
            [1 + equation.keySet().stream().mapToInt(field -> field.axes().size()).max().orElse(0)];
    equation.forEach((field, coefficient) -> {
      if (Collections.frequency(field.axes(), axis) == field.axes().size()) {
        coefficients[field.functionIndex()][field.axes().size()] =
            coefficient / Math.pow(length, field.axes().size());
      }
    });
    return Arrays.stream(coefficients)
        .map(PolynomialFunction::new)
        .toArray(PolynomialFunction[]::new);
  }

  /** Laplace expansion: minors[columns] is the minor of the first rows and that set of columns. */
  private static PolynomialFunction computeDeterminant(PolynomialFunction[][] matrix) {
    PolynomialFunction[] minors = new PolynomialFunction[1 << matrix.length];
    minors[0] = new PolynomialFunction(new double[] {1});
    for (int columns = 1; columns < minors.length; columns++) {
      minors[columns] = new PolynomialFunction(new double[1]);
      for (int j = 0; j < matrix.length; j++) {
        if ((columns >> j & 1) == 1) {
          PolynomialFunction term =
              matrix[Integer.bitCount(columns) - 1][j].multiply(minors[columns ^ (1 << j)]);
          minors[columns] =
              Integer.bitCount(columns >> j) % 2 == 1
                  ? minors[columns].add(term)
                  : minors[columns].subtract(term);
        }
      }
    }
    return minors[minors.length - 1];
  }

  private static double findMaxWavenumber(PolynomialFunction polynomial) {
    // Roots at zero are no waves.
    double[] coefficients =
        Arrays.stream(polynomial.getCoefficients())
            .dropWhile(coefficient -> coefficient == 0)
            .toArray();
    int degree = coefficients.length - 1;
    if (degree < 2 || !Double.isFinite(Vectors.computeMaxNorm(coefficients))) {
      return 0;
    }
    // The roots are the eigenvalues of the companion matrix, scaled so that their geometric mean is
    // 1.
    double unit = Math.pow(Math.abs(coefficients[0] / coefficients[degree]), 1.0 / degree);
    double[][] companion = new double[degree][degree];
    for (int j = 0; j < degree; j++) {
      companion[j][degree - 1] =
          -coefficients[j] / coefficients[degree] / Math.pow(unit, degree - j);
      if (j > 0) {
        companion[j][j - 1] = 1;
      }
    }
    try {
      EigenDecomposition roots = new EigenDecomposition(MatrixUtils.createRealMatrix(companion));
      return unit
          * IntStream.range(0, degree)
              .filter(j -> roots.getImagEigenvalue(j) > Math.abs(roots.getRealEigenvalue(j)))
              .mapToDouble(roots::getImagEigenvalue)
              .max()
              .orElse(0);
    } catch (MathIllegalStateException | MathArithmeticException notConverged) {
      return unit;
    }
  }
}
