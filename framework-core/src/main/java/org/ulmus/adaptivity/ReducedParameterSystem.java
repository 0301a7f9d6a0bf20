package org.ulmus.adaptivity;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.solvers.sparse.MultifrontalQr;

/** The parameters' trailing block of R: the least-squares problem after eliminating the fields. */
final class ReducedParameterSystem {
  /** A parameter is unidentifiable if its component in a null singular vector exceeds this. */
  private static final double NULL_COMPONENT_THRESHOLD = 1e-2;

  /**
   * A larger relative change of a parameter needs a projected residual of {@link
   * #SIGNIFICANCE_RATIO} times the noise.
   */
  private static final double LARGE_RELATIVE_STEP = 0.3;

  private static final double SIGNIFICANCE_RATIO = 4;

  /** The parameter update. It has no component along unidentifiable directions. */
  final double[] step;

  /** The standard errors for unit errors in the rows; infinite for an unidentifiable parameter. */
  final double[] unitStandardErrors;

  /**
   * Identifiability thresholds on the singular values of the column-normalized system.
   *
   * @param lower below this, a direction is unidentifiable
   * @param upper above this, it is identifiable. In between, it is unidentifiable if a large step
   *     along it would only fit the noise
   * @param measurementCount the number of measurements
   */
  record SingularValueThresholds(double lower, double upper, int measurementCount) {}

  /** Takes the parameter values, and the norms of their columns before elimination. */
  ReducedParameterSystem(
      MultifrontalQr factorization,
      double[] values,
      double[] norms,
      SingularValueThresholds thresholds) {
    step = new double[norms.length];
    unitStandardErrors = new double[norms.length];
    double[][] rows = norms.length == 0 ? new double[0][] : factorization.getTrailingBlock();
    if (rows.length == 0 || !Arrays2D.isFinite(rows)) {
      return;
    }
    double[] columnScales = Arrays.stream(norms).map(norm -> norm > 0 ? 1 / norm : 1).toArray();
    SingularValueDecomposition svd =
        new SingularValueDecomposition(
            MatrixUtils.createRealMatrix(
                Arrays.stream(rows)
                    .map(row ->
                        Vectors.multiplyElementwise(
                            Arrays.copyOfRange(row, 1, row.length), columnScales))
                    .toArray(double[][]::new)));
    double[] projected = svd.getUT().operate(Arrays2D.transpose(rows)[0]);
    double[] residual =
        Vectors.subtract(Arrays2D.transpose(rows)[0], svd.getU().operate(projected));
    double noise =
        Math.sqrt(Vectors.dot(residual, residual) / Math.max(1, thresholds.measurementCount));
    for (int k = 0; k < norms.length; k++) {
      double singularValue = svd.getSingularValues()[k];
      double[] update =
          Vectors.scale(
              Vectors.multiplyElementwise(columnScales, svd.getV().getColumn(k)),
              projected[k] / singularValue);
      boolean isLargeStep =
          IntStream.range(0, update.length)
              .anyMatch(j -> Math.abs(update[j]) > LARGE_RELATIVE_STEP * Math.abs(values[j]));
      boolean identifiable =
          singularValue > thresholds.lower
              && (singularValue > thresholds.upper
                  || !isLargeStep
                  || Math.abs(projected[k]) > SIGNIFICANCE_RATIO * noise);
      for (int j = 0; j < norms.length; j++) {
        double component = svd.getV().getEntry(j, k);
        if (identifiable) {
          step[j] += update[j];
          unitStandardErrors[j] =
              Math.hypot(unitStandardErrors[j], columnScales[j] * component / singularValue);
        } else if (Math.abs(component) > NULL_COMPONENT_THRESHOLD) {
          unitStandardErrors[j] = Double.POSITIVE_INFINITY;
        }
      }
    }
  }

  /**
   * Returns the coefficients of the right-hand sides whose solution corresponds to {@code step}.
   */
  double[] getRightHandSideCoefficients() {
    return DoubleStream.concat(DoubleStream.of(1), Arrays.stream(step).map(change -> -change))
        .toArray();
  }
}
