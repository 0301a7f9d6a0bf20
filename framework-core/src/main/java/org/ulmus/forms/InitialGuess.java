package org.ulmus.forms;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.numerics.Vectors;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Problem;

/** The formulas from which a nonlinear solve starts. */
public final class InitialGuess {
  private final Box domain;
  private final Map<String, Expr> formulas;
  private final Map<Expr, Expr> initialParameters = new HashMap<>();
  private final Map<Expr, Evaluator> evaluators = new ConcurrentHashMap<>();

  private InitialGuess(Problem problem) {
    domain = problem.domain();
    formulas = new HashMap<>(problem.guess());
    problem
        .parameters()
        .forEach((name, start) -> initialParameters.put(Expr.variable(name), Expr.constant(start)));
  }

  /**
   * Returns the problem's guess, which defaults to the mean of each unknown's prescribed values. If
   * an equation is undefined there, or its highest derivatives drop out, the default is an
   * asymmetric paraboloid instead.
   */
  static InitialGuess of(Problem problem, List<Constraint> constraints, List<Form> forms) {
    Box domain = problem.domain();
    InitialGuess constantGuess = new InitialGuess(problem);
    if (forms.stream().allMatch(form -> form.linear)) {
      return constantGuess;
    }
    InitialGuess quadraticGuess = new InitialGuess(problem);
    Expr paraboloid = Expr.ONE;
    for (int axis = 0; axis < domain.dimensions(); axis++) {
      Expr fraction =
          domain
              .coordinates()
              .get(axis)
              .minus(domain.axis(axis).low())
              .dividedBy(domain.axis(axis).width());
      paraboloid = paraboloid.plus(fraction.times(fraction.plus(1.5)).times(0.2));
    }
    for (String unknown : problem.unknowns()) {
      DoubleStream.Builder prescribedMeans = DoubleStream.builder();
      for (int i = problem.equations().size(); i < forms.size(); i++) {
        Form form = forms.get(i);
        if (form.linear && form.coefficients.keySet().equals(Set.of(Expr.unknown(unknown)))) {
          Arrays.stream(
                  new LinearizedConstraint(constraints.get(i), form, domain, constantGuess)
                      .sampleFunction(
                          form.source.dividedBy(form.coefficients.values().iterator().next())))
              .filter(Double::isFinite)
              .average()
              .ifPresent(prescribedMeans);
        }
      }
      problem.measurements().stream()
          .filter(measurements -> measurements.unknown().equals(unknown))
          .forEach(measurements ->
              Arrays.stream(measurements.samples().outputs())
                  .mapToDouble(row -> row[0])
                  .average()
                  .ifPresent(prescribedMeans));
      double[] values = prescribedMeans.build().toArray();
      double mean = Arrays.stream(values).average().orElse(0);
      constantGuess.formulas.putIfAbsent(unknown, Expr.constant(mean));
      quadraticGuess.formulas.putIfAbsent(
          unknown,
          paraboloid.times(
              Vectors.computeMaxNorm(values) > 0
                  ? Math.copySign(Vectors.computeMaxNorm(values) / 2, mean)
                  : 0.5));
    }
    return IntStream.range(0, forms.size())
            .allMatch(i -> constantGuess.isAdmissible(constraints.get(i), forms.get(i)))
        ? constantGuess
        : quadraticGuess;
  }

  private boolean isAdmissible(Constraint constraint, Form form) {
    if (form.linear) {
      return true;
    }
    LinearizedConstraint linearized = new LinearizedConstraint(constraint, form, domain, this);
    return linearized.getKnownFunctions().stream()
            .allMatch(function ->
                Double.isFinite(Vectors.computeMaxNorm(linearized.sampleFunction(function))))
        && linearized.rmsCoefficients.entrySet().stream()
            .anyMatch(term ->
                term.getKey().derivativeAxes().size() == form.getOrder() && term.getValue() > 0);
  }

  /** Returns {@code expr} with the guess substituted for the unknowns and parameters. */
  Expr substituteInto(Expr expr) {
    return Form.removeImpulses(
            expr.substituteUnknowns(name -> formulas.getOrDefault(name, Expr.ZERO)))
        .substitute(initialParameters);
  }

  /** Returns the values of each field at the points. */
  public double[][] evaluate(List<Expr> fields, double[][] points) {
    return fields.stream()
        .map(field ->
            evaluators.computeIfAbsent(
                field, _ -> new Evaluator(substituteInto(field), domain.coordinates())))
        .map(function -> Arrays.stream(points).mapToDouble(function::evaluate).toArray())
        .toArray(double[][]::new);
  }
}
