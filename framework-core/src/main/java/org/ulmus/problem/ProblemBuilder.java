package org.ulmus.problem;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.expr.Tokens;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.Shape;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;
import org.ulmus.numerics.Arrays2D;

/**
 * Builds a {@link Problem} from text, {@link Expr} graphs and Java functions, in any combination.
 * Each part is checked as it is added, so a name must be declared before it is used, and the domain
 * must be declared first. A Java function receives the coordinates in the order of the domain.
 */
public final class ProblemBuilder {
  /**
   * The maximum number of unknowns in a problem.
   *
   * @hidden
   */
  public static final int MAX_UNKNOWNS = 100;

  private static final int MAX_NAMES = 1000;

  Box domain = Box.EMPTY;
  final List<String> unknowns = new ArrayList<>();
  final List<String> periodic = new ArrayList<>();
  final List<String> definitions = new ArrayList<>();
  final List<Constraint> equations = new ArrayList<>();
  final List<Constraint> conditions = new ArrayList<>();
  final Map<String, Expr> exact = new HashMap<>();
  final Map<String, Expr> guess = new HashMap<>();
  final Map<String, Double> parameters = new LinkedHashMap<>();
  final List<Measurements> measurements = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final List<String> shapeTexts = new ArrayList<>();
  Shape regionShape = Shape.domain();
  double tolerance = Problem.DEFAULT_TOLERANCE;
  private final Map<String, Expr> names = new LinkedHashMap<>();

  final Map<String, Shape> shapes = new LinkedHashMap<>();

  /** The region, created on first use. The domain and the region's shape are fixed from then on. */
  private @Nullable Region resolvedRegion;

  private @Nullable List<TrimmedSurface> boundary;

  ProblemBuilder() {}

  /** Adds a coordinate and its range. The one named {@code t} is time. */
  public ProblemBuilder domain(String coordinate, double low, double high) {
    if (!definitions.isEmpty() || !shapes.isEmpty() || resolvedRegion != null) {
      throw new InputException("Declare all coordinates first: lap, dn and boundary depend on it.");
    }
    Box extended = domain.with(coordinate, low, high);
    declare(coordinate, Expr.coordinate(coordinate));
    domain = extended;
    return this;
  }

  /** Makes a space coordinate periodic. Call this before adding any condition. */
  public ProblemBuilder periodic(String coordinate) {
    if (!domain.names().contains(coordinate)
        || coordinate.equals(Box.TIME)
        || periodic.contains(coordinate)
        || !conditions.isEmpty()) {
      throw new InputException(
          "'"
              + coordinate
              + "' cannot be made periodic. Name a space coordinate of "
              + domain
              + ", once, before any condition.");
    }
    periodic.add(coordinate);
    return this;
  }

  /** Names a shape, given as text such as {@code ball([0, 0], 1) - box([0, 0], [1, 1])}. */
  public ProblemBuilder shape(String name, String text) {
    return shape(name, parseShape(text));
  }

  /** Names a shape, for use in the region, after {@code on}, and in {@code inside}. */
  public ProblemBuilder shape(String name, Shape shape) {
    Parser.checkName(name);
    if (ShapeReader.isReserved(name) || names.containsKey(name) || shapes.containsKey(name)) {
      throw new InputException("'" + name + "' is already defined. Give the shape another name.");
    }
    Shape named = shape.named(name);
    named.inside(domain);
    shapes.put(name, named);
    shapeTexts.add(name + ": " + shape);
    return this;
  }

  /** Sets the part of the domain to solve in, given as text such as {@code domain - hole}. */
  public ProblemBuilder region(String text) {
    return region(parseShape(text));
  }

  /** Sets the part of the domain to solve in. Call this before adding any equation or condition. */
  public ProblemBuilder region(Shape shape) {
    if (resolvedRegion != null) {
      throw new InputException("Give the region once, before any equation or condition.");
    }
    regionShape = shape;
    findInterior();
    return this;
  }

  private Shape parseShape(String text) {
    Tokens tokens = new Tokens(text);
    Shape shape = new ShapeReader(tokens, createScope(), shapes).parseShape();
    tokens.expect("", "Combine shapes with +, - and &.");
    return shape;
  }

  Region getRegion() {
    if (resolvedRegion == null) {
      resolvedRegion = new Region(domain, regionShape.inside(domain));
    }
    return resolvedRegion;
  }

  private List<TrimmedSurface> findInterior() {
    return List.of(
        getRegion()
            .findInterior(domain)
            .orElseThrow(() ->
                new InputException(
                    "The region "
                        + regionShape
                        + " is empty, or covers less than 0.1% of the domain "
                        + domain
                        + ". Correct it, or shrink the domain.")));
  }

  /** Returns the spatial boundary, excluding periodic faces. */
  List<TrimmedSurface> getBoundary() {
    if (boundary == null) {
      boundary = getRegion().findBoundary(periodic);
    }
    return boundary;
  }

  /** Declares unknown functions. */
  public ProblemBuilder unknowns(String... unknownNames) {
    for (String name : unknownNames) {
      if (unknowns.size() == MAX_UNKNOWNS) {
        throw new InputException(
            "A problem has at most " + MAX_UNKNOWNS + " unknowns. Split it into smaller problems.");
      }
      declare(name, Expr.unknown(name));
      unknowns.add(name);
    }
    return this;
  }

  /** Declares a parameter to estimate, starting from {@code initialValue}. */
  public ProblemBuilder parameter(String name, double initialValue) {
    if (!Double.isFinite(initialValue)) {
      throw new InputException(
          "The parameter " + name + " requires a finite initial value, not " + initialValue + ".");
    }
    declare(name, Expr.variable(name));
    parameters.put(name, initialValue);
    return this;
  }

  /**
   * Adds measurements of an unknown. The points must lie in the region, so set the region first.
   */
  public ProblemBuilder data(Measurements measurementSet) {
    requireUnknown(measurementSet.unknown());
    double[][] points = measurementSet.samples().inputs();
    Arrays2D.requireColumnCount(points, domain.dimensions(), "points");
    for (double[] point : points) {
      if (!getRegion().contains(point)) {
        throw new InputException(
            "The measurement of "
                + measurementSet.unknown()
                + " at "
                + domain.describe(point)
                + " lies outside the region. Remove it, or enlarge the domain.");
      }
    }
    measurements.add(measurementSet);
    return this;
  }

  /**
   * Adds the measurements in a table, whose columns are named after the coordinates and any of the
   * unknowns. Cells of the unknowns may be empty.
   *
   * @param noise the standard deviation for each unknown; where absent, it is estimated from the
   *     data misfit
   */
  public ProblemBuilder data(Path table, Map<String, Double> noise) throws IOException {
    noise.keySet().forEach(this::requireUnknown);
    for (Measurements measurementSet :
        MeasurementFile.read(
            table,
            domain.names(),
            unknowns,
            name ->
                noise.containsKey(name)
                    ? OptionalDouble.of(noise.get(name))
                    : OptionalDouble.empty(),
            warnings::add)) {
      try {
        data(measurementSet);
      } catch (InputException e) {
        // A warning, such as one about the length unit, may be the cause.
        throw new InputException(
                String.join(
                    " ", Stream.concat(Stream.of(e.getMessage()), warnings.stream()).toList()),
                e)
            .at(table.toString());
      }
    }
    return this;
  }

  /** Names an expression, given as text. */
  public ProblemBuilder let(String name, String text) {
    return define(name, expression(text), text);
  }

  /** Names a number. */
  public ProblemBuilder let(String name, double value) {
    return let(name, Expr.constant(value));
  }

  /** Names an expression. */
  public ProblemBuilder let(String name, Expr expr) {
    return define(name, requireDeclared(expr), expr.toString());
  }

  /** Names a Java function, for use as a source, a coefficient or a boundary value. */
  public ProblemBuilder let(String name, ToDoubleFunction<double[]> function) {
    return define(name, Expr.sampled(name, function), "(a Java function)");
  }

  /** Parses an expression in the names declared so far; it may use {@code lap} and {@code dn}. */
  public Expr expression(String text) {
    return Parser.parse(text, createScope());
  }

  /** Adds an equation, such as {@code u_t = lap(u)}. */
  public ProblemBuilder equation(String text) {
    ParsedEquation statement = ParsedEquation.parseEquation(text, createScope());
    equations.add(createConstraint(text, statement, findInterior()));
    return this;
  }

  /** Adds the equation {@code left = right}. */
  public ProblemBuilder equation(Expr left, Expr right) {
    equations.add(
        createConstraint(
            left + " = " + right, new ParsedEquation(left, right, null), findInterior()));
    return this;
  }

  /** Adds a condition, such as {@code dn(u) + 2*u = 1 on x = 0}. */
  public ProblemBuilder condition(String text) {
    return condition(text, ParsedEquation.parseCondition(text, createScope(), shapes));
  }

  /** Adds the condition that {@code left = right} at {@code location}. */
  public ProblemBuilder condition(Expr left, Expr right, Location location) {
    return condition(
        left + " = " + right + " on " + location, new ParsedEquation(left, right, location));
  }

  private ProblemBuilder condition(String text, ParsedEquation statement) {
    conditions.add(
        createConstraint(
            text,
            statement,
            Objects.requireNonNull(statement.parseLocation())
                .findSurfaces(getRegion(), this::getBoundary)));
    return this;
  }

  /** Adds the condition u = value. */
  public ProblemBuilder dirichlet(
      String unknown, Location location, ToDoubleFunction<double[]> value) {
    return condition(expression(unknown), Expr.sampled("value", value), location);
  }

  /** Adds the condition dn(u) = value. */
  public ProblemBuilder neumann(
      String unknown, Location location, ToDoubleFunction<double[]> value) {
    return robin(unknown, 0, location, value);
  }

  /** Adds the condition dn(u) + coefficient·u = value. */
  public ProblemBuilder robin(
      String unknown, double coefficient, Location location, ToDoubleFunction<double[]> value) {
    Expr u = expression(unknown);
    return condition(
        DifferentialOperators.createNormalDerivative(domain, u).plus(u.times(coefficient)),
        Expr.sampled("value", value),
        location);
  }

  /**
   * Adds the condition that an unknown, or a derivative such as {@code u_t}, equals {@code value}
   * at the initial time.
   */
  public ProblemBuilder initial(String unknown, ToDoubleFunction<double[]> value) {
    int timeAxis = domain.names().indexOf(Box.TIME);
    if (timeAxis < 0) {
      throw new InputException(
          "An initial condition needs time. Add the coordinate t to the domain.");
    }
    return dirichlet(unknown, Location.at(Box.TIME, domain.axes().get(timeAxis).low()), value);
  }

  /** Sets an unknown's exact solution from text. It is used only to report the error. */
  public ProblemBuilder exact(String unknown, String text) {
    return exact(unknown, expression(text));
  }

  /** Sets an unknown's exact solution. It is used only to report the error. */
  public ProblemBuilder exact(String unknown, Expr solution) {
    exact.put(unknown, validateFormula(unknown, solution, "exact solution"));
    return this;
  }

  /** Sets the initial guess of a nonlinear solve from text. It selects among multiple solutions. */
  public ProblemBuilder guess(String unknown, String text) {
    return guess(unknown, expression(text));
  }

  /** Sets the initial guess of a nonlinear solve. It selects among multiple solutions. */
  public ProblemBuilder guess(String unknown, Expr initialGuess) {
    guess.put(unknown, validateFormula(unknown, initialGuess, "guess"));
    return this;
  }

  private void requireUnknown(String name) {
    if (!unknowns.contains(name)) {
      throw new InputException(
          "'" + name + "' is not an unknown. " + NameSuggestions.suggest(name, unknowns));
    }
  }

  private Expr validateFormula(String unknown, Expr formula, String role) {
    requireUnknown(unknown);
    if (!requireDeclared(formula).find(Op.UNKNOWN).isEmpty()
        || !formula.find(Op.VARIABLE).isEmpty()) {
      throw new InputException("The " + role + " must be an expression of the coordinates alone.");
    }
    return formula;
  }

  /** Sets the relative error tolerance. */
  public ProblemBuilder tolerance(double relativeError) {
    if (!(relativeError > 0 && relativeError < 1)) {
      throw new InputException(
          "The tolerance is "
              + relativeError
              + ", but it is a relative error, so it must lie between 0 and 1.");
    }
    tolerance = relativeError;
    return this;
  }

  /** Returns the problem. */
  public Problem build() {
    if (domain.dimensions() == 0) {
      throw new InputException("The problem has no domain. Give one, such as domain: {x: [0, 1]}.");
    }
    if (unknowns.isEmpty()) {
      throw new InputException("The problem has no unknowns. Name them, as in unknowns: [u].");
    }
    for (String name : parameters.keySet()) {
      if (Stream.concat(equations.stream(), conditions.stream())
          .noneMatch(constraint -> constraint.residual().nodes().contains(Expr.variable(name)))) {
        throw new InputException(
                "The parameter "
                    + name
                    + " appears in no equation or condition. Use it, or remove it.")
            .withKey("parameters." + name);
      }
    }
    return new Problem(this);
  }

  Scope createScope() {
    return DifferentialOperators.createScope(domain, names, shapes);
  }

  private ProblemBuilder define(String name, Expr expr, String text) {
    declare(name, expr);
    definitions.add(name + ": " + text);
    return this;
  }

  private void declare(String name, Expr expr) {
    Parser.checkName(name);
    if (names.size() == MAX_NAMES) {
      throw new InputException(
          "A problem defines at most " + MAX_NAMES + " names. Remove the unused definitions.");
    }
    if (shapes.containsKey(name) || names.putIfAbsent(name, expr) != null) {
      throw new InputException(
          "'"
              + name
              + "' is already defined. Coordinates, unknowns and definitions must have distinct"
              + " names.");
    }
  }

  private Constraint createConstraint(
      String text, ParsedEquation statement, List<TrimmedSurface> surfaces) {
    Expr residual = requireDeclared(statement.left().minus(statement.right()));
    if (residual.find(Op.UNKNOWN).isEmpty()) {
      throw new InputException(
          "'"
              + text
              + "' does not depend on the unknowns "
              + unknowns
              + ". Correct it or remove it.");
    }
    if (residual.nodes().stream()
        .anyMatch(node ->
            node.op().isLogical()
                && node.find(Op.UNKNOWN).isEmpty()
                && !Constraint.findParameters(node).isEmpty())) {
      throw new InputException(
          "'"
              + text
              + "' has a discontinuity whose position depends on a parameter, so the parameter"
              + " cannot be estimated by differentiation. Use a smooth step function, such as"
              + " tanh.");
    }
    DifferentialOperators.requireNormal(text, residual, surfaces, domain);
    return new Constraint(text, residual, surfaces, Optional.ofNullable(statement.parseLocation()));
  }

  /**
   * Returns {@code expr}, and throws if it uses an undeclared symbol. Only graphs built in Java
   * can, because the parser rejects undeclared names.
   */
  private Expr requireDeclared(Expr expr) {
    for (Expr node : expr.nodes()) {
      boolean isDeclared =
          switch (node.op()) {
            case COORDINATE -> domain.names().contains(node.name());
            case VARIABLE -> domain.normal().contains(node) || parameters.containsKey(node.name());
            case UNKNOWN ->
                unknowns.contains(node.name()) && domain.names().containsAll(node.derivativeAxes());
            default -> true;
          };
      if (!isDeclared) {
        throw new InputException(
            "'"
                + node
                + "' is not defined in terms of the coordinates "
                + domain.names()
                + " and the unknowns "
                + unknowns
                + ". Declare it first.");
      }
    }
    return expr;
  }
}
