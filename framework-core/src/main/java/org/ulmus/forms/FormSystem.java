package org.ulmus.forms;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Problem;

/** A problem's equations and conditions as forms, for each subdomain and interface. Thread-safe. */
public final class FormSystem {
  public final Problem problem;
  public final Box domain;
  public final List<String> unknowns;
  public final List<Expr> parameters;
  public final InitialGuess guess;
  public final ComputationalDomain computationalDomain;
  public final Subdomains subdomains;
  public final InterfaceConditions interfaceConditions;

  /** The equations, and then the conditions. */
  public final List<LinearizedConstraint> constraints;

  public final List<LinearizedConstraint> equations;
  public final List<LinearizedConstraint> conditions;
  public final boolean linear;

  /** The continuation parameter: the factor on the nonlinear terms, in [0, 1]. */
  private final double nonlinearFraction;

  private final double[] equilibratedScales;

  private final Map<List<Object>, FormGroup> groups = new ConcurrentHashMap<>();

  public FormSystem(Problem problem, ComputationalDomain computationalDomain) {
    this(problem, problem.equations(), computationalDomain);
  }

  /** Uses {@code replacementEquations}, which correspond one to one to the problem's equations. */
  public FormSystem(
      Problem problem,
      List<Constraint> replacementEquations,
      ComputationalDomain computationalDomain) {
    this.computationalDomain = computationalDomain;
    this.problem = problem;
    domain = problem.domain();
    unknowns = problem.unknowns();
    parameters = problem.parameters().keySet().stream().map(Expr::variable).toList();
    List<Constraint> sourceConstraints =
        Stream.concat(replacementEquations.stream(), problem.conditions().stream()).toList();
    List<Form> forms =
        sourceConstraints.stream().map(constraint -> new Form(constraint.residual())).toList();
    guess = InitialGuess.of(problem, sourceConstraints, forms);
    subdomains = computationalDomain.subdomains;
    interfaceConditions = new InterfaceConditions(problem, subdomains);
    constraints =
        IntStream.range(0, forms.size())
            .mapToObj(i ->
                new LinearizedConstraint(sourceConstraints.get(i), forms.get(i), domain, guess))
            .toList();
    equations = constraints.subList(0, problem.equations().size());
    conditions = constraints.subList(equations.size(), constraints.size());
    linear = forms.stream().allMatch(form -> form.linear);
    nonlinearFraction = 1;
    equilibratedScales = UnknownScaling.computeInitialScales(this);
  }

  /** Returns scales for the unknowns that equilibrate the terms of each form. */
  public double[] getEquilibratedScales() {
    return equilibratedScales.clone();
  }

  /** Copies {@code original}, with its nonlinear terms multiplied by {@code nonlinearFraction}. */
  public FormSystem(FormSystem original, double nonlinearFraction) {
    problem = original.problem;
    domain = original.domain;
    unknowns = original.unknowns;
    parameters = original.parameters;
    guess = original.guess;
    computationalDomain = original.computationalDomain;
    subdomains = original.subdomains;
    interfaceConditions = original.interfaceConditions;
    constraints = original.constraints;
    equations = original.equations;
    conditions = original.conditions;
    linear = original.linear;
    this.nonlinearFraction = nonlinearFraction;
    equilibratedScales = original.equilibratedScales;
  }

  /**
   * Throws if there are fewer equations than unknowns and no data, or if an unknown appears in no
   * equation.
   */
  public void requireEnoughEquations() {
    if (equations.size() < unknowns.size() && problem.measurements().isEmpty()) {
      throw new InputException(
          "Too few equations: "
              + equations.size()
              + " for the "
              + unknowns.size()
              + " unknowns "
              + unknowns
              + ". Add the missing ones under equations.");
    }
    for (String unknown : unknowns) {
      if (equations.stream()
          .allMatch(equation ->
              equation.form.linear
                  ? equation.getTermMagnitude(unknown) == 0
                  : equation.form.coefficients.keySet().stream()
                      .noneMatch(field -> field.name().equals(unknown)))) {
        throw new InputException(
            "The unknown "
                + unknown
                + " appears in no equation. Use it, or remove it from unknowns.");
      }
    }
  }

  /**
   * Returns the lower bound on the relative error due to rounding. It grows with the distance from
   * the origin, because the coordinates are rounded too.
   */
  public double computeRoundingFloor() {
    return domain.axes().stream()
        .mapToDouble(axis -> Math.ulp(Math.max(-axis.low(), axis.high())) / axis.width() / 16)
        .reduce(Math.ulp(1.0), Math::max);
  }

  /** Returns whether an unknown appears undifferentiated in an equation. */
  public boolean hasUndifferentiatedTerm(int unknownIndex) {
    return equations.stream()
        .anyMatch(equation ->
            equation.form.coefficients.containsKey(Expr.unknown(unknowns.get(unknownIndex))));
  }

  /** Returns the highest order of a derivative in the equations. */
  public int getOrder() {
    return equations.stream().mapToInt(equation -> equation.form.getOrder()).max().orElse(0);
  }

  public FormGroup getInteriorForms(int subdomainIndex) {
    return getOrCreateGroup(
        List.of("interior", subdomainIndex),
        () ->
            equations.stream().map(equation -> restrictToSubdomain(subdomainIndex, equation.form)));
  }

  public FormGroup getConditionForms(int conditionIndex, int subdomainIndex) {
    return getOrCreateGroup(
        List.of("condition", conditionIndex, subdomainIndex),
        () -> Stream.of(restrictToSubdomain(subdomainIndex, conditions.get(conditionIndex).form)));
  }

  public FormGroup getPatchInterfaceForms(String axis) {
    return getOrCreateGroup(
        List.of("patchInterface", axis),
        () -> interfaceConditions.derivePatchConditions(axis).stream().map(Form::new));
  }

  public FormGroup getMaterialInterfaceForms(
      int referenceSubdomain, int sideSubdomain, List<String> axes) {
    return getOrCreateGroup(
        List.of("materialInterface", referenceSubdomain, sideSubdomain, axes),
        () ->
            interfaceConditions
                .deriveMaterialConditions(referenceSubdomain, sideSubdomain, axes)
                .stream()
                .map(Form::new));
  }

  private Form restrictToSubdomain(int subdomainIndex, Form form) {
    return subdomains.getCount() == 1
        ? form
        : new Form(subdomains.restrictExpression(subdomainIndex, form.residual));
  }

  private FormGroup getOrCreateGroup(List<Object> key, Supplier<Stream<Form>> forms) {
    return groups.computeIfAbsent(
        key,
        _ ->
            new FormGroup(
                forms
                    .get()
                    .map(form -> form.scaleNonlinearTerms(nonlinearFraction, guess))
                    .toList(),
                unknowns,
                parameters));
  }

  /** Returns a point's coordinates by name, in the domain's order. */
  public Map<String, Double> nameCoordinates(double[] point) {
    return nameCoordinates(domain, point);
  }

  /** Does the same for a point of any domain, such as the spatial one. */
  public static Map<String, Double> nameCoordinates(Box domain, double[] point) {
    Map<String, Double> coordinatesByName = new LinkedHashMap<>();
    domain.names().forEach(name -> coordinatesByName.put(name, point[coordinatesByName.size()]));
    return Collections.unmodifiableMap(coordinatesByName);
  }

  /**
   * Warns of each equation in which a coefficient of a second derivative jumps in space, outside
   * any flux.
   */
  public List<String> createWarnings() {
    List<String> warnings = new ArrayList<>();
    for (int i = 0; i < equations.size(); i++) {
      Constraint equation = problem.equations().get(i);
      if (hasDiscontinuousDiffusivity(equations.get(i).form)
          && equation.residual().find(Op.JUMP).isEmpty()) {
        warnings.add(
            "In '"
                + equation.text()
                + "', the coefficient of a second derivative jumps, so the gradient is continuous"
                + " across the jump and the flux is not. For two materials, the flux form is"
                + " probably meant: diff(k*u_x, x) + diff(k*u_y, y) in place of k*lap(u).");
      }
    }
    return List.copyOf(warnings);
  }

  private static boolean hasDiscontinuousDiffusivity(Form form) {
    return form.coefficients.keySet().stream()
        .filter(field ->
            field.derivativeAxes().size() == 2 && !field.derivativeAxes().contains(Box.TIME))
        .flatMap(field -> Objects.requireNonNull(form.coefficients.get(field)).nodes().stream())
        .filter(node -> node.op().isLogical())
        .flatMap(node -> node.find(Op.COORDINATE).stream())
        .anyMatch(coordinate -> !coordinate.name().equals(Box.TIME));
  }
}
