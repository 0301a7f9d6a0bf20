package org.ulmus.assembly;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.ulmus.compute.Matrix;
import org.ulmus.expr.Expr;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.Form;
import org.ulmus.forms.FormGroup;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureCalculus;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PointBatch;
import org.ulmus.space.PointProgram.Result;

/** Evaluates the coefficients of a group of forms at points, and writes their rows. */
public record FormEvaluator(FormGroup group) {
  /**
   * Returns each form's coefficients and source at {@code points}.
   *
   * @param values the field values followed by the parameter values; may be empty for a linear
   *     system
   */
  public List<FormValues> evaluateForms(
      KernelCache kernels, Expansion expansion, PointBatch points, double[][] values) {
    points.bindValues(
        group.parameters.isEmpty()
            ? group.fields
            : Stream.concat(group.fields.stream(), group.parameters.stream()).toList(),
        values);
    double[][] computed =
        group.varyingFunctions.isEmpty()
            ? new double[0][]
            : kernels
                .getOrCompile(
                    this,
                    expansion.space(),
                    _ -> group.varyingFunctions.stream().map(Result::perPoint).toList())
                .evaluateColumns(expansion, points);
    Function<Expr, double[]> valuesOf =
        function -> {
          if (!function.isConstant()) {
            return computed[group.varyingFunctions.indexOf(function)];
          }
          double[] constantValues = new double[points.getPointCount()];
          Arrays.fill(constantValues, function.value());
          return constantValues;
        };
    List<FormValues> formValues = new ArrayList<>();
    for (Form form : group.forms) {
      FormValues evaluated = new FormValues(valuesOf.apply(form.source));
      form.coefficients.forEach((field, coefficient) ->
          evaluated.addTerm(group.fields.indexOf(field), valuesOf.apply(coefficient)));
      for (int j = 0; j < group.parameters.size(); j++) {
        evaluated.addParameter(
            valuesOf.apply(form.sensitivities.getOrDefault(group.parameters.get(j), Expr.ZERO)),
            values[group.fields.size() + j][0]);
      }
      formValues.add(evaluated);
    }
    return formValues;
  }

  /** Binds the coefficients and row weights to {@code points}, as {@link #writeRows} requires. */
  public void bindCoefficients(PointBatch points, List<FormValues> formValues, double[][] weights) {
    points.bindValues(group.rowWeights, weights);
    for (int f = 0; f < group.forms.size(); f++) {
      points.bindValues(
          List.copyOf(group.operators.get(f).values()),
          formValues.get(f).coefficients.toArray(double[][]::new));
    }
  }

  /** Applies an operator on one unknown to a feature, once per column block of that unknown. */
  public interface Entries {
    List<Expr> applyOperator(FeatureCalculus calculus, int unknown, Map<Derivative, Expr> operator);
  }

  /**
   * Writes the left-hand sides into the zero-filled matrix {@code rows}, ordered by form.
   *
   * @param cacheKey a value that identifies {@code entries} in the kernel cache
   */
  public void writeRows(
      KernelCache kernels,
      Object cacheKey,
      Expansion features,
      PointBatch points,
      Matrix rows,
      Entries entries) {
    List<Matrix> outputs = new ArrayList<>();
    int featureCount = features.space().getFeatureCount();
    int columnBlockCount = rows.columns() / featureCount / group.unknowns.size();
    for (int f = 0; f < group.forms.size(); f++) {
      for (int k : group.unknownIndices.get(f)) {
        for (int columnBlock = k * columnBlockCount;
            columnBlock < (k + 1) * columnBlockCount;
            columnBlock++) {
          outputs.add(
              rows.view(
                  f * points.getPointCount(),
                  columnBlock * featureCount,
                  points.getPointCount(),
                  featureCount));
        }
      }
    }
    if (outputs.isEmpty()) {
      return;
    }
    kernels
        .getOrCompile(
            List.of(cacheKey, group.operators),
            features.space(),
            calculus -> {
              List<Result> results = new ArrayList<>();
              for (int f = 0; f < group.forms.size(); f++) {
                for (int k : group.unknownIndices.get(f)) {
                  Map<Derivative, Expr> operator = new LinkedHashMap<>();
                  for (Map.Entry<Expr, Expr> term : group.operators.get(f).entrySet()) {
                    if (term.getKey().name().equals(group.unknowns.get(k))) {
                      operator.put(
                          new Derivative(k, term.getKey().derivativeAxes()),
                          term.getValue().times(group.rowWeights.get(f)));
                    }
                  }
                  entries
                      .applyOperator(calculus, k, operator)
                      .forEach(entry -> results.add(Result.perFeature(entry)));
                }
              }
              return results;
            })
        .run(features, points, outputs);
  }
}
