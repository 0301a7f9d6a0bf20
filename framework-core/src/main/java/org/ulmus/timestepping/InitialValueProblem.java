package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.forms.Form;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.CriticalPointFinder;
import org.ulmus.geometry.regions.CriticalSet;
import org.ulmus.geometry.regions.Face;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.model.TerminationReason;
import org.ulmus.numerics.Vectors;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Problem;

/** A problem whose conditions hold either at one end of its time span, or at all times. */
final class InitialValueProblem {
  final Problem problem;

  /** The spatial domain. The initial conditions have no boundary parts in it. */
  final ComputationalDomain computationalDomain;

  /** The highest order of each unknown's time derivatives; 0 for an algebraic unknown. */
  final int[] orders;

  /**
   * The initial time, each switch of an equation or condition, cuts that resolve its narrow peaks,
   * and the final time.
   */
  final List<Double> breakpoints;

  /** The initial value of each unknown and of its time derivatives. */
  final Map<Expr, Expr> initialValues = new HashMap<>();

  final IndexReduction reduction;

  /** Thrown if time stepping does not apply to a problem. The message gives the reason. */
  static final class NotAnInitialValueProblemException extends Exception {
    private static final long serialVersionUID = 1;

    NotAnInitialValueProblemException(String reason) {
      super(reason);
    }
  }

  InitialValueProblem(Problem problem) throws NotAnInitialValueProblemException {
    this.problem = problem;
    Box domain = problem.domain();
    if (!domain.names().contains(Box.TIME)) {
      throw new NotAnInitialValueProblemException("The domain has no time coordinate t.");
    }
    Box.Axis span = domain.axis(domain.names().indexOf(Box.TIME));
    List<Constraint> initialConditions =
        problem.conditions().stream().filter(InitialValueProblem::isAtFixedTime).toList();
    List<Constraint> persistentConstraints =
        Stream.concat(
                problem.equations().stream(),
                problem.conditions().stream().filter(condition -> !isAtFixedTime(condition)))
            .toList();
    for (Constraint constraint : persistentConstraints) {
      requireStationaryGeometry(constraint, domain);
    }
    List<Expr> residuals = persistentConstraints.stream().map(Constraint::residual).toList();
    orders =
        problem.unknowns().stream()
            .mapToInt(name ->
                Expr.nodes(residuals).stream()
                    .filter(node -> node.op() == Op.UNKNOWN && node.name().equals(name))
                    .mapToInt(IndexReduction::getTimeOrder)
                    .max()
                    .orElse(0))
            .toArray();
    breakpoints =
        findBreakpoints(domain, persistentConstraints, findInitialTime(initialConditions, span));
    for (Constraint condition : initialConditions) {
      addInitialCondition(condition);
    }
    requireAllInitialValues();
    reduction = new IndexReduction(problem, orders);
    Region region = new Region(domain.space(), problem.region().getCondition());
    List<TrimmedSurface> boundary = region.findBoundary(problem.periodic());
    // A discontinuity of the initial values also separates subdomains.
    List<Expr> partitionExpressions =
        Stream.concat(
                problem.equations().stream().map(Constraint::residual),
                initialValues.values().stream())
            .toList();
    computationalDomain =
        new ComputationalDomain(
            problem,
            region,
            partitionExpressions,
            condition ->
                isAtFixedTime(condition)
                    ? List.of()
                    : condition.location().orElseThrow().findSurfaces(region, () -> boundary));
  }

  static boolean isAtFixedTime(Constraint condition) {
    return condition.location().orElseThrow().planes().containsKey(Box.TIME);
  }

  /** Returns an unknown's time derivative of the given order. */
  Expr getTimeDerivative(int unknown, int order) {
    return Expr.unknown(problem.unknowns().get(unknown)).diff(Expr.coordinate(Box.TIME), order);
  }

  double getDuration() {
    return Math.abs(breakpoints.getLast() - breakpoints.getFirst());
  }

  private static void requireStationaryGeometry(Constraint constraint, Box domain)
      throws NotAnInitialValueProblemException {
    Expr time = Expr.coordinate(Box.TIME);
    if (constraint
        .location()
        .filter(location -> location.filter().nodes().contains(time))
        .isPresent()) {
      throw new NotAnInitialValueProblemException(
          "The location of '" + constraint.text() + "' depends on t.");
    }
    for (Expr node : constraint.residual().nodes()) {
      boolean isComparison = node.op() == Op.LESS || node.op() == Op.LESS_EQUAL;
      boolean isMovingInterface =
          isComparison
              && constraint.location().isEmpty()
              && node.nodes().contains(time)
              && node.find(Op.COORDINATE).size() > 1
              && Region.canBeBoundedBy(node, domain);
      if (isMovingInterface || (node.op() == Op.JUMP && node.operands().get(1).equals(time))) {
        throw new NotAnInitialValueProblemException(
            "'" + constraint.text() + "' has a moving interface.");
      }
    }
  }

  private static double findInitialTime(List<Constraint> initialConditions, Box.Axis span)
      throws NotAnInitialValueProblemException {
    Set<Double> times = new HashSet<>();
    for (Constraint condition : initialConditions) {
      Face face = condition.surfaces().getFirst().getFace().orElseThrow();
      if (face.getNormalAxis() < 0 || face.getBoundarySign(face.getNormalAxis()) == 0) {
        throw new NotAnInitialValueProblemException(
            "'"
                + condition.text()
                + "' is not imposed on the whole spatial domain at the initial or final time.");
      }
      times.add(face.getBoundarySign(face.getNormalAxis()) < 0 ? span.low() : span.high());
    }
    if (times.size() != 1) {
      throw new NotAnInitialValueProblemException(
          times.isEmpty()
              ? "There is no initial condition."
              : "There are conditions at several times: the initial and the final time.");
    }
    return times.iterator().next();
  }

  private static List<Double> findBreakpoints(
      Box domain, List<Constraint> constraints, double initialTime) {
    Box.Axis span = domain.axis(domain.names().indexOf(Box.TIME));
    List<CriticalSet> sets = new ArrayList<>();
    for (Constraint constraint : constraints) {
      if (constraint.residual().find(Op.COORDINATE).contains(Expr.coordinate(Box.TIME))) {
        sets.add(
            CriticalPointFinder.findCriticalSet(
                new Form(constraint.residual()).findKnownFunctions(),
                constraint.surfaces(),
                domain));
      }
    }
    CriticalSet criticalSet = CriticalSet.merge(sets);
    List<Double> breakpoints = new ArrayList<>(List.of(span.low()));
    breakpoints.addAll(criticalSet.addPeakCuts(span, criticalSet.findSwitches(span, true)));
    breakpoints.add(span.high());
    if (initialTime != span.low()) {
      Collections.reverse(breakpoints);
    }
    return breakpoints;
  }

  private void addInitialCondition(Constraint condition) throws NotAnInitialValueProblemException {
    Form form = new Form(condition.residual());
    Expr field = form.coefficients.keySet().stream().findFirst().orElse(Expr.ZERO);
    if (!form.linear
        || form.coefficients.size() != 1
        || !field.derivativeAxes().stream().allMatch(Box.TIME::equals)) {
      throw new NotAnInitialValueProblemException(
          "'"
              + condition.text()
              + "' is not a linear condition on a single unknown or time derivative.");
    }
    Expr filter = condition.location().orElseThrow().filter();
    Expr value = form.source.dividedBy(Objects.requireNonNull(form.coefficients.get(field)));
    Expr previousValue = initialValues.getOrDefault(field, Expr.constant(Double.NaN));
    boolean isRedundant =
        field.derivativeAxes().size()
            >= Math.max(1, orders[problem.unknowns().indexOf(field.name())]);
    if (isRedundant || overlapsExistingCondition(field, filter, condition)) {
      throw new NotAnInitialValueProblemException(
          "'" + condition.text() + "' is a redundant initial condition.");
    }
    initialValues.put(field, filter.equals(Expr.ONE) ? value : filter.select(value, previousValue));
  }

  private boolean overlapsExistingCondition(Expr field, Expr filter, Constraint condition) {
    return initialValues.containsKey(field)
        && (filter.equals(Expr.ONE)
            || Arrays.stream(sampleAtInitialTime(initialValues.get(field), condition.surfaces()))
                .anyMatch(Double::isFinite));
  }

  private void requireAllInitialValues() throws NotAnInitialValueProblemException {
    List<TrimmedSurface> interior =
        problem.region().findInterior(problem.domain()).stream().toList();
    for (int k = 0; k < orders.length; k++) {
      for (int order = 0; order < orders[k]; order++) {
        Expr value = initialValues.get(getTimeDerivative(k, order));
        if (value == null
            || Arrays.stream(sampleAtInitialTime(value, interior)).anyMatch(Double::isNaN)) {
          throw new NotAnInitialValueProblemException(
              getTimeDerivative(k, order) + " has no initial value on all or part of the domain.");
        }
      }
    }
    if (Arrays.stream(orders).sum() == 0) {
      throw new NotAnInitialValueProblemException("No equation has a time derivative.");
    }
  }

  private double[] sampleAtInitialTime(Expr value, List<TrimmedSurface> surfaces) {
    Evaluator function = new Evaluator(value, problem.domain().coordinatesAndNormal());
    return surfaces.stream()
        .flatMap(surface ->
            Arrays.stream(surface.samplePoints(StandardSampler.SOBOL, 64, new SplittableRandom(0))))
        .mapToDouble(point -> {
          point[problem.domain().names().indexOf(Box.TIME)] = breakpoints.getFirst();
          return function.evaluate(point);
        })
        .toArray();
  }

  /**
   * Returns a termination reason if the initial values violate a hidden constraint beyond the
   * tolerance.
   */
  Optional<TerminationReason> findInconsistentInitialValues() {
    List<TrimmedSurface> interior =
        problem.region().findInterior(problem.domain()).stream().toList();
    for (IndexReduction.HiddenConstraint hiddenConstraint : reduction.hiddenConstraints) {
      Map<Expr, Expr> values = new HashMap<>();
      for (Expr field : hiddenConstraint.residual().find(Op.UNKNOWN)) {
        Expr value =
            Objects.requireNonNull(
                initialValues.get(
                    getTimeDerivative(
                        problem.unknowns().indexOf(field.name()),
                        IndexReduction.getTimeOrder(field))));
        values.put(field, IndexReduction.applySpatialDerivatives(field, value));
      }
      // First-order bound on the residual if each unknown has a relative error of the tolerance.
      double residualBound = 0;
      for (Expr field : values.keySet()) {
        double magnitude = 0;
        for (Expr otherField : values.keySet()) {
          magnitude =
              otherField.derivativeAxes().size() == field.derivativeAxes().size()
                  ? Math.max(
                      magnitude,
                      Vectors.computeRms(sampleAtInitialTime(values.get(otherField), interior)))
                  : magnitude;
        }
        residualBound +=
            problem.tolerance()
                * magnitude
                * Vectors.computeRms(
                    sampleAtInitialTime(
                        hiddenConstraint.residual().diff(field).substitute(values), interior));
      }
      if (Vectors.computeRms(
              sampleAtInitialTime(hiddenConstraint.residual().substitute(values), interior))
          > residualBound) {
        return Optional.of(
            new TerminationReason.InconsistentInitialValues(
                hiddenConstraint.text(), hiddenConstraint.derivativeOrder()));
      }
    }
    return Optional.empty();
  }
}
