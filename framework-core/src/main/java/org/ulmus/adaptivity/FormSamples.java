package org.ulmus.adaptivity;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ulmus.assembly.FormEvaluator;
import org.ulmus.assembly.FormValues;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.FormGroup;
import org.ulmus.space.Expansion;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PointBatch;

/** The forms of a group, evaluated for a solution at some points of one patch. */
public final class FormSamples {
  /** Evaluates the forms of a solution. */
  public interface Source {
    /** {@code points} are in the coordinates of the mesh, each followed by its normal. */
    FormSamples sample(int patch, FormGroup group, double[][] points);
  }

  private final FormGroup group;
  private final double[][] fields;
  private final List<FormValues> forms;

  private FormSamples(FormGroup group, double[][] fields, List<FormValues> forms) {
    this.group = group;
    this.fields = fields;
    this.forms = forms;
  }

  /**
   * Takes the solution's {@code fields} at the points, indexed [field][point], and any expansion in
   * the patch's features.
   */
  public static FormSamples evaluate(
      KernelCache kernels,
      Expansion features,
      FormGroup group,
      PointBatch points,
      double[][] fields) {
    return new FormSamples(
        group, fields, new FormEvaluator(group).evaluateForms(kernels, features, points, fields));
  }

  int getFormCount() {
    return forms.size();
  }

  /** Returns the value of a form at each point. */
  double[] computeResiduals(int formIndex) {
    return forms.get(formIndex).computeResidual(fields);
  }

  /** Returns the coefficients of the linearized form at one point, by field. */
  Map<Derivative, Double> getCoefficients(int formIndex, int pointIndex) {
    FormValues form = forms.get(formIndex);
    Map<Derivative, Double> coefficients = new LinkedHashMap<>();
    for (int j = 0; j < form.fieldIndices.size(); j++) {
      coefficients.put(
          group.derivatives.get(form.fieldIndices.get(j)), form.coefficients.get(j)[pointIndex]);
    }
    return coefficients;
  }

  double getFieldValue(Derivative field, int pointIndex) {
    return fields[group.derivatives.indexOf(field)][pointIndex];
  }
}
