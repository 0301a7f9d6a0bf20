package org.ulmus.problem;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;

/** Differential equations, their conditions, and the error tolerance. Immutable. */
public final class Problem {
  /** The default relative error tolerance. */
  public static final double DEFAULT_TOLERANCE = 1e-6;

  private final Box domain;
  private final Region region;
  private final List<TrimmedSurface> boundary;
  private final String regionText;
  private final Map<String, Expr> shapes = new LinkedHashMap<>();
  private final Map<String, Expr> guess;
  private final Map<String, Double> parameters;
  private final List<Measurements> measurements;
  private final List<String> warnings;
  private final List<String> periodic;
  private final List<String> unknowns;
  private final List<Constraint> equations;
  private final List<Constraint> conditions;
  private final Map<String, Expr> exact;
  private final double tolerance;
  private final Scope scope;
  private final List<String> definitions;

  Problem(ProblemBuilder builder) {
    domain = builder.domain;
    region = builder.getRegion();
    boundary = builder.getBoundary();
    builder.shapes.forEach((name, shape) -> shapes.put(name, shape.inside(domain)));
    regionText =
        formatSection("shapes:", "  ", builder.shapeTexts)
            + (region.isBox() ? "" : "\nregion: " + builder.regionShape);
    guess = Collections.unmodifiableMap(new TreeMap<>(builder.guess));
    parameters = Collections.unmodifiableMap(new LinkedHashMap<>(builder.parameters));
    measurements = List.copyOf(builder.measurements);
    warnings = List.copyOf(builder.warnings);
    periodic = List.copyOf(builder.periodic);
    unknowns = List.copyOf(builder.unknowns);
    equations = List.copyOf(builder.equations);
    conditions = List.copyOf(builder.conditions);
    exact = Map.copyOf(builder.exact);
    tolerance = builder.tolerance;
    scope = builder.createScope();
    definitions = List.copyOf(builder.definitions);
  }

  private Problem(Problem original, double tolerance, List<Constraint> conditions) {
    domain = original.domain;
    region = original.region;
    boundary = original.boundary;
    regionText = original.regionText;
    shapes.putAll(original.shapes);
    guess = original.guess;
    parameters = original.parameters;
    measurements = original.measurements;
    periodic = original.periodic;
    unknowns = original.unknowns;
    equations = original.equations;
    this.conditions = List.copyOf(conditions);
    exact = Map.of();
    this.tolerance = tolerance;
    scope = original.scope;
    definitions = original.definitions;
    warnings = original.warnings;
  }

  /**
   * Returns the same equations with another tolerance and other conditions, and no exact solution.
   *
   * @hidden
   */
  public Problem createVariant(double newTolerance, List<Constraint> newConditions) {
    return new Problem(this, newTolerance, newConditions);
  }

  /** Starts a problem. */
  public static ProblemBuilder builder() {
    return new ProblemBuilder();
  }

  /** Returns the coordinates and their ranges. */
  public Box domain() {
    return domain;
  }

  /**
   * Returns the subset of the domain on which the equations apply.
   *
   * @hidden
   */
  public Region region() {
    return region;
  }

  /**
   * Returns the region's spatial boundary, excluding periodic faces.
   *
   * @hidden
   */
  public List<TrimmedSurface> boundary() {
    return boundary;
  }

  /** Returns the initial guesses of a nonlinear solve, keyed by unknown. */
  public Map<String, Expr> guess() {
    return guess;
  }

  /** Returns the parameters to estimate, with their initial values. */
  public Map<String, Double> parameters() {
    return parameters;
  }

  /** Returns the measurements, which determine parameters or replace missing conditions. */
  public List<Measurements> measurements() {
    return measurements;
  }

  /** Returns the warnings from reading the measurement tables, such as about skipped rows. */
  public List<String> warnings() {
    return warnings;
  }

  /** Returns the periodic coordinates. */
  public List<String> periodic() {
    return periodic;
  }

  /** Returns the names of the unknown functions. */
  public List<String> unknowns() {
    return unknowns;
  }

  /** Returns the equations, which apply in the interior of the region. */
  public List<Constraint> equations() {
    return equations;
  }

  /** Returns the conditions, which apply on the boundary, on planes or at points. */
  public List<Constraint> conditions() {
    return conditions;
  }

  /** Returns the exact solutions, keyed by unknown. They are used only to report the error. */
  public Map<String, Expr> exact() {
    return exact;
  }

  /** Returns the relative error tolerance. */
  public double tolerance() {
    return tolerance;
  }

  /** Parses an expression in this problem's coordinates, unknowns and definitions. */
  public Expr expression(String text) {
    return Parser.parse(text, scope);
  }

  /**
   * Returns the problem's symbol table, with the parameters bound to {@code parameterValues}.
   *
   * @hidden
   */
  public Definitions createDefinitions(Map<String, Double> parameterValues) {
    Map<Expr, Expr> substitutions = new HashMap<>();
    parameterValues.forEach(
        (name, value) -> substitutions.put(Expr.variable(name), Expr.constant(value)));
    Map<String, Expr> formulas = new LinkedHashMap<>();
    scope.names().forEach((name, expr) -> formulas.put(name, expr.substitute(substitutions)));
    formulas.keySet().removeIf(name -> domain.names().contains(name) || unknowns.contains(name));
    Map<String, Expr> residuals = new LinkedHashMap<>();
    equations.forEach(
        equation -> residuals.put(equation.text(), equation.residual().substitute(substitutions)));
    return new Definitions(
        periodic, region.getCondition(), shapes, formulas, residuals, new TreeMap<>(exact));
  }

  /** Returns the problem in problem file syntax. */
  @Override
  public String toString() {
    return "domain: "
        + domain
        + regionText
        + (periodic.isEmpty() ? "" : "\nperiodic: " + periodic)
        + "\nunknowns: "
        + unknowns
        + formatSection(
            "parameters:",
            "  ",
            parameters.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue())
                .toList())
        + formatSection("let:", "  ", definitions)
        + formatSection("equations:", "  - ", equations.stream().map(Constraint::text).toList())
        + formatSection("conditions:", "  - ", conditions.stream().map(Constraint::text).toList())
        + formatSection(
            "guess:",
            "  ",
            guess.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue())
                .toList())
        + measurements.stream()
            .map(set -> "\n# data: " + set.samples().count() + " values of " + set.unknown())
            .collect(Collectors.joining())
        + "\ntolerance: "
        + tolerance
        + "\n";
  }

  private static String formatSection(String title, String linePrefix, List<String> lines) {
    return lines.isEmpty()
        ? ""
        : "\n" + title + "\n" + linePrefix + String.join("\n" + linePrefix, lines);
  }
}
