package org.ulmus.timestepping;

import java.util.Arrays;
import java.util.List;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.FormValues;
import org.ulmus.expr.Expr;
import org.ulmus.forms.FormGroup;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.Box;
import org.ulmus.numerics.Vectors;

/**
 * Measures how well the stages resolve coefficients that depend explicitly on time. Where the
 * solution is at an equilibrium, its local error does not show their variation, which still drives
 * perturbations, as in parametric resonance.
 */
final class CoefficientResolution {
  private CoefficientResolution() {}

  /**
   * Returns whether any coefficient of the linearized equations and conditions depends explicitly
   * on time.
   */
  static boolean hasTimeDependentCoefficient(FormSystem system) {
    return system.constraints.stream()
        .flatMap(constraint -> constraint.form.coefficients.values().stream())
        .anyMatch(CoefficientResolution::dependsOnTime);
  }

  private static boolean dependsOnTime(Expr coefficient) {
    return coefficient.nodes().contains(Expr.coordinate(Box.TIME));
  }

  /**
   * Returns the largest ratio of a coefficient's interpolation error at the check times to its
   * limit. Gaussian quadrature squares that error, so the limit is √{@code tolerance} times the
   * coefficient's variation, or {@code tolerance} times the terms of its row.
   */
  static double computeErrorRatio(
      StageSystem atStages,
      StageSystem atCheckTimes,
      RungeKuttaScheme.IntegrationMatrices checkMatrices,
      double tolerance) {
    double errorRatio = 0;
    List<CollocationSet.CollocationBlock> blocks = atStages.linearization.collocation.blocks;
    for (int s = 0; s < blocks.size(); s++) {
      FormGroup group = blocks.get(s).group();
      double[] fieldScales =
          new StageSpace(atStages.discretization, atStages.step, atStages.scales)
              .computeFieldScales(blocks.get(s).patch(), group);
      // The spatial derivatives of a smooth mode are far below their scales.
      double[] smoothScales = new double[fieldScales.length];
      Arrays.setAll(
          smoothScales,
          j -> group.derivatives.get(j).getSpatialAxes().isEmpty() ? fieldScales[j] : 0);
      for (int f = 0; f < group.forms.size(); f++) {
        FormValues form = atStages.linearization.formValues.get(s).get(f);
        double rowNorm = Vectors.computeMaxNorm(form.computeRowNorms(smoothScales));
        for (int j = 0; j < form.fieldIndices.size(); j++) {
          int field = form.fieldIndices.get(j);
          if (dependsOnTime(
              group.forms.get(f).coefficients.getOrDefault(group.fields.get(field), Expr.ZERO))) {
            double[] values = form.coefficients.get(j);
            double[] checkValues =
                atCheckTimes.linearization.formValues.get(s).get(f).coefficients.get(j);
            double minLimit =
                tolerance * Math.max(Vectors.computeMaxNorm(values), rowNorm / fieldScales[field]);
            errorRatio =
                Math.max(
                    errorRatio,
                    computeInterpolationErrorRatio(
                        values,
                        checkValues,
                        checkMatrices.stageWeights[0],
                        Math.sqrt(tolerance),
                        minLimit));
          }
        }
      }
    }
    return errorRatio;
  }

  /**
   * The values are ordered by spatial point and then by time; {@code weights} interpolates from the
   * stages to each check time.
   */
  static double computeInterpolationErrorRatio(
      double[] values,
      double[] checkValues,
      double[][] weights,
      double relativeLimit,
      double minLimit) {
    double maxError = 0;
    double maxVariation = 0;
    for (int offset = 0; offset < values.length; offset += weights.length) {
      double[] stageValues = Arrays.copyOfRange(values, offset, offset + weights.length);
      maxVariation = Math.max(maxVariation, ValueRange.EMPTY.include(stageValues).getWidth());
      for (int i = 0; i < weights.length; i++) {
        maxError =
            Math.max(
                maxError, Math.abs(Vectors.dot(weights[i], stageValues) - checkValues[offset + i]));
      }
    }
    return Vectors.computeRelativeError(maxError, Math.max(minLimit, relativeLimit * maxVariation));
  }
}
