package org.ulmus.assembly;

import java.util.ArrayList;
import java.util.List;
import org.ulmus.numerics.Vectors;

/** The values of one form, Σ coefficient · field = source, at a batch of points. */
public final class FormValues {
  public final double[] source;
  public final List<double[]> coefficients = new ArrayList<>();

  /** The index of each coefficient's field in its form group. */
  public final List<Integer> fieldIndices = new ArrayList<>();

  /** The derivative with respect to each parameter, at the linearization point. */
  public final List<double[]> sensitivities = new ArrayList<>();

  private final List<Double> parameterValues = new ArrayList<>();

  public FormValues(double[] source) {
    this.source = source;
  }

  public void addTerm(int fieldIndex, double[] coefficient) {
    fieldIndices.add(fieldIndex);
    coefficients.add(coefficient);
  }

  public void addParameter(double[] sensitivity, double parameterValue) {
    sensitivities.add(sensitivity);
    parameterValues.add(parameterValue);
  }

  /**
   * Returns the left-hand side minus the source. {@code values} holds the field values followed by
   * the parameter values.
   */
  public double[] computeResidual(double[][] values) {
    double[] residual = computeLeftHandSide(values);
    for (int j = 0; j < parameterValues.size(); j++) {
      Vectors.subtractScaled(
          residual,
          parameterValues.get(j) - values[values.length - parameterValues.size() + j][0],
          sensitivities.get(j));
    }
    Vectors.subtractScaled(residual, 1, source);
    return residual;
  }

  /** Returns the left-hand side for the given field values. */
  public double[] computeLeftHandSide(double[][] values) {
    double[] sum = new double[source.length];
    for (int j = 0; j < fieldIndices.size(); j++) {
      double[] coefficient = coefficients.get(j);
      double[] field = values[fieldIndices.get(j)];
      for (int i = 0; i < sum.length; i++) {
        sum[i] += coefficient[i] * field[i];
      }
    }
    return sum;
  }

  /** Returns Σ abs(coefficient) · {@code fieldScales[field]} at each point. */
  public double[] computeRowNorms(double[] fieldScales) {
    double[] sum = new double[source.length];
    for (int j = 0; j < fieldIndices.size(); j++) {
      double[] coefficient = coefficients.get(j);
      double scale = fieldScales[fieldIndices.get(j)];
      for (int i = 0; i < sum.length; i++) {
        sum[i] += Math.abs(coefficient[i]) * scale;
      }
    }
    return sum;
  }
}
