package org.ulmus.forms;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.CriticalPointFinder;
import org.ulmus.geometry.regions.CriticalSet;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Vectors;
import org.ulmus.problem.Constraint;

/** An equation or a condition, with its linearization and the magnitudes of its coefficients. */
public final class LinearizedConstraint {
  private static final int PROBE_POINT_COUNT = 24;

  public final String text;
  public final List<TrimmedSurface> surfaces;
  public final Form form;

  /** The form linearized about the guess, whose coefficients and source are known functions. */
  public final Form linearized;

  /** For each field, the root mean square of its coefficient. */
  public final Map<Expr, Double> rmsCoefficients = new LinkedHashMap<>();

  private final Map<String, Double> termMagnitudes = new HashMap<>();
  private final Box domain;
  private double rmsSource = -1;
  private @Nullable CriticalSet criticalSet;

  public LinearizedConstraint(Constraint constraint, Form form, Box domain, InitialGuess guess) {
    text = constraint.text();
    surfaces = constraint.surfaces();
    this.form = form;
    this.domain = domain;
    linearized = form.linearizeAt(guess);
    linearized.coefficients.forEach(
        (field, coefficient) -> rmsCoefficients.put(field, computeRms(coefficient)));
    rmsCoefficients.forEach((field, magnitude) ->
        termMagnitudes.merge(
            field.name(), magnitude * estimateFieldMagnitude(field, domain), Double::sum));
  }

  /**
   * Returns the magnitude of {@code field} if its unknown has magnitude 1 and varies on the length
   * scale of {@code domain}.
   */
  public static double estimateFieldMagnitude(Expr field, Box domain) {
    double magnitude = 1;
    for (String axis : field.derivativeAxes()) {
      magnitude /= domain.axis(domain.names().indexOf(axis)).width();
    }
    return magnitude;
  }

  /**
   * Returns the magnitude of the terms in {@code unknown}, if it has magnitude 1 and varies on the
   * length scale of the domain.
   */
  double getTermMagnitude(String unknown) {
    return termMagnitudes.getOrDefault(unknown, 0.0);
  }

  /** Returns the known functions: the source, and then the coefficients. */
  List<Expr> getKnownFunctions() {
    return Stream.concat(Stream.of(linearized.source), linearized.coefficients.values().stream())
        .toList();
  }

  public Evaluator createEvaluator(Expr expr) {
    return new Evaluator(expr, domain.coordinatesAndNormal());
  }

  /** Throws if the source or a coefficient is infinite or NaN at one of these points. */
  public void requireDefined(Supplier<double[]> points, int pointCount) {
    List<Evaluator> functions = getKnownFunctions().stream().map(this::createEvaluator).toList();
    for (int i = 0; i < pointCount; i++) {
      double[] point = points.get();
      for (Evaluator function : functions) {
        function
            .findUndefinedSubexpression(point)
            .ifPresent(part -> {
              throw new InputException(
                  "'"
                      + text
                      + "': "
                      + part
                      + " is not a finite number at "
                      + domain.describe(point)
                      + ". Change the expression, "
                      + (form.linear ? "or the domain." : "the domain, or the guess."));
            });
      }
    }
  }

  /** Returns the values of a known function at a few points. */
  double[] sampleFunction(Expr function) {
    return function.isConstant()
        ? new double[] {function.value()}
        : surfaces.stream()
            .flatMap(surface ->
                Arrays.stream(
                    surface.samplePoints(
                        StandardSampler.SOBOL, PROBE_POINT_COUNT, new SplittableRandom(0))))
            .mapToDouble(createEvaluator(function)::evaluate)
            .toArray();
  }

  public double getRmsSource() {
    rmsSource = rmsSource < 0 ? computeRms(linearized.source) : rmsSource;
    return rmsSource;
  }

  private double computeRms(Expr function) {
    return Vectors.computeRms(
        Arrays.stream(sampleFunction(function)).filter(Double::isFinite).toArray());
  }

  /**
   * Returns the critical points of the formulas, and the peaks found by scanning Java functions at
   * {@code scanPointCount} points.
   */
  public List<double[]> findCriticalPoints(int scanPointCount) {
    return Stream.concat(
            getCriticalSet().getPoints().stream(),
            PeakScanner.findPeaks(this, domain, scanPointCount).stream())
        .toList();
  }

  /**
   * Returns the switches and peaks of the formulas, with any parameters at their guesses. The first
   * call searches for them.
   */
  public synchronized CriticalSet getCriticalSet() {
    if (criticalSet == null) {
      List<Expr> functions = new ArrayList<>(form.findKnownFunctions());
      functions.addAll(form.sensitivities.isEmpty() ? List.of() : getKnownFunctions());
      criticalSet = CriticalPointFinder.findCriticalSet(functions, surfaces, domain);
    }
    return criticalSet;
  }

  /** Returns whether {@link #getCriticalSet} has been called, and exhausted its budget. */
  public synchronized boolean isSearchIncomplete() {
    return criticalSet != null && !criticalSet.isComplete();
  }
}
