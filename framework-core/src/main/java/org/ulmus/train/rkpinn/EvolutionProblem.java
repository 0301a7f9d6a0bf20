package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.forms.ConditionCount;
import org.ulmus.forms.ConditionMismatch;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Face;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.input.InputException;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Problem;

/**
 * A problem in the form u_t = F(u, its space derivatives, x, t), with its conditions classified as
 * initial, Dirichlet or penalized.
 */
final class EvolutionProblem {
  /**
   * A condition on the plane where coordinate {@code axis} equals {@code position}.
   *
   * @param expression the prescribed value of a Dirichlet condition, or the residual of a penalized
   *     one
   */
  record BoundaryCondition(String text, Expr expression, Face face, int axis, double position) {}

  final Problem problem;
  final Box domain;
  final int timeAxis;
  final List<Expr> unknowns;
  final List<Expr> rates = new ArrayList<>();

  /** The initial value of each unknown that has one. */
  final Map<Expr, Expr> initialValues = new HashMap<>();

  /** The Dirichlet conditions of each unknown. Their {@code expression} is the prescribed value. */
  final Map<Expr, List<BoundaryCondition>> dirichletConditions = new HashMap<>();

  final List<BoundaryCondition> penalizedConditions = new ArrayList<>();

  EvolutionProblem(Problem problem) {
    this.problem = problem;
    domain = problem.domain();
    if (!problem.region().isBox()) {
      throw new InputException("Training requires a box domain. Remove region, or use solve.");
    }
    timeAxis = domain.names().indexOf(Box.TIME);
    if (timeAxis < 0) {
      throw new InputException(
          "Training requires a time coordinate. Add t to the domain, or use solve for a steady"
              + " problem.");
    }
    unknowns = problem.unknowns().stream().map(Expr::unknown).toList();
    Map<Expr, Expr> ratesByUnknown = new HashMap<>();
    problem.equations().forEach(equation -> addRate(equation, ratesByUnknown));
    for (Expr unknown : unknowns) {
      if (!ratesByUnknown.containsKey(unknown)) {
        throw new InputException(
            "No equation gives " + unknown + "_t. Training needs one for each unknown.");
      }
      rates.add(ratesByUnknown.get(unknown));
    }
    for (Constraint condition : problem.conditions()) {
      for (TrimmedSurface surface : condition.surfaces()) {
        if (!surface.isEntireFace()) {
          throw createUnsupportedConditionException(condition);
        }
        addCondition(condition, surface);
      }
    }
  }

  Box.Axis getTimeSpan() {
    return domain.axes().get(timeAxis);
  }

  int[] getSpaceAxes() {
    return IntStream.range(0, domain.dimensions()).filter(axis -> axis != timeAxis).toArray();
  }

  private void addRate(Constraint equation, Map<Expr, Expr> ratesByUnknown) {
    Expr residual = equation.residual();
    List<Expr> timeDerivatives =
        residual.find(Op.UNKNOWN).stream()
            .filter(field -> field.derivativeAxes().contains(Box.TIME))
            .toList();
    if (timeDerivatives.size() != 1
        || timeDerivatives.getFirst().derivativeAxes().size() != 1
        || residual.diff(timeDerivatives.getFirst()).nodes().contains(timeDerivatives.getFirst())) {
      throw new InputException(
          "'"
              + equation.text()
              + "' is not of the form u_t = F(u, its space derivatives, x, t). Write a higher order"
              + " in time as a system, such as u_t = v and v_t = u_xx.");
    }
    if (!residual.find(Op.JUMP).isEmpty()) {
      throw new InputException(
          "'"
              + equation.text()
              + "' differentiates across a jump, which a network cannot represent. Use a smooth"
              + " step such as tanh.");
    }
    if (ratesByUnknown.put(
            Expr.unknown(timeDerivatives.getFirst().name()),
            solveFor(timeDerivatives.getFirst(), residual))
        != null) {
      throw new InputException(
          "'"
              + equation.text()
              + "' is a second equation for "
              + timeDerivatives.getFirst()
              + ". Remove one.");
    }
  }

  private static Expr solveFor(Expr field, Expr linearResidual) {
    return linearResidual
        .substitute(Map.of(field, Expr.ZERO))
        .negate()
        .dividedBy(linearResidual.diff(field));
  }

  private static InputException createUnsupportedConditionException(Constraint condition) {
    return new InputException(
        "'"
            + condition.text()
            + "' is neither an initial value nor a condition on an entire boundary face. Training"
            + " supports only those; use solve for other conditions.");
  }

  private void addCondition(Constraint condition, TrimmedSurface surface) {
    Face face = surface.getFace().orElseThrow();
    int[] freeAxes = face.getFreeAxes();
    int[] fixedAxes =
        IntStream.range(0, domain.dimensions())
            .filter(axis -> Arrays.binarySearch(freeAxes, axis) < 0)
            .toArray();
    double[] point = surface.evaluatePoint(surface.getParameterBox().centre());
    Map<Expr, Expr> substitutions = new HashMap<>();
    IntStream.range(0, domain.dimensions())
        .forEach(i ->
            substitutions.put(
                domain.normal().get(i), Expr.constant(point[domain.dimensions() + i])));
    Arrays.stream(fixedAxes)
        .forEach(
            axis -> substitutions.put(domain.coordinates().get(axis), Expr.constant(point[axis])));
    Expr residual = condition.residual().substitute(substitutions);
    List<Expr> fields = residual.find(Op.UNKNOWN);
    boolean prescribesValue =
        fields.size() == 1
            && unknowns.contains(fields.getFirst())
            && residual.diff(fields.getFirst()).find(Op.UNKNOWN).isEmpty();
    int axis = fixedAxes[0];
    if (fixedAxes.length > 1
        || (axis == timeAxis
            ? !prescribesValue || point[timeAxis] != getTimeSpan().low()
            : !surface.isBoundary())) {
      throw createUnsupportedConditionException(condition);
    }
    if (axis == timeAxis) {
      if (initialValues.put(fields.getFirst(), solveFor(fields.getFirst(), residual)) != null) {
        throw new InputException(
            "'"
                + condition.text()
                + "' is a second initial value for "
                + fields.getFirst()
                + ". Remove one.");
      }
    } else if (prescribesValue
        && residual.find(Op.SAMPLED).isEmpty()
        && findDirichletCondition(fields.getFirst(), axis, point[axis]).isEmpty()) {
      dirichletConditions
          .computeIfAbsent(fields.getFirst(), _ -> new ArrayList<>())
          .add(
              new BoundaryCondition(
                  condition.text(),
                  solveFor(fields.getFirst(), residual),
                  face,
                  axis,
                  point[axis]));
    } else {
      // A Java function cannot be part of the lift, which is differentiated symbolically.
      penalizedConditions.add(
          new BoundaryCondition(condition.text(), residual, face, axis, point[axis]));
    }
  }

  Stream<BoundaryCondition> streamBoundaryConditions() {
    return Stream.concat(
        penalizedConditions.stream(), dirichletConditions.values().stream().flatMap(List::stream));
  }

  Optional<BoundaryCondition> findDirichletCondition(Expr unknown, int axis, double position) {
    return dirichletConditions.getOrDefault(unknown, List.of()).stream()
        .filter(condition -> condition.axis() == axis && condition.position() == position)
        .findAny();
  }

  /** Returns the order of the highest derivative of {@code unknown} along {@code axis}. */
  int getOrder(Expr unknown, int axis) {
    return Expr.nodes(rates).stream()
        .filter(node -> node.op() == Op.UNKNOWN && node.name().equals(unknown.name()))
        .mapToInt(field -> Collections.frequency(field.derivativeAxes(), domain.names().get(axis)))
        .max()
        .orElse(0);
  }

  /**
   * Throws if a space axis has too few conditions for any solution. {@link TrainingValidator}
   * checks the cases that depend on the solution.
   */
  void requireBoundaryConditions() {
    ConditionCount conditionCount =
        new ConditionCount(new FormSystem(problem, ComputationalDomain.of(problem, false)));
    for (int axis : getSpaceAxes()) {
      Optional<ConditionMismatch.AlongAxis> deficit = conditionCount.findDeficitAlongAxis(axis);
      if (deficit.isPresent() && !isQuasilinear(axis)) {
        throw new InputException(
            "The problem has too few conditions: the derivatives by "
                + deficit.get().coordinate()
                + " require "
                + deficit.get().requiredCount()
                + ", and "
                + deficit.get().givenCount()
                + " are given. Add the missing ones, or make "
                + deficit.get().coordinate()
                + " periodic.");
      }
    }
  }

  /**
   * Returns whether a highest derivative along an axis has a coefficient that depends on the
   * unknowns.
   */
  private boolean isQuasilinear(int axis) {
    return unknowns.stream()
        .map(unknown -> unknown.diff(domain.coordinates().get(axis), getOrder(unknown, axis)))
        .filter(highest -> !unknowns.contains(highest))
        .flatMap(highest -> rates.stream().map(rate -> rate.diff(highest)))
        .anyMatch(coefficient -> !coefficient.find(Op.UNKNOWN).isEmpty());
  }

  /**
   * Returns the magnitude of a condition's terms, if each unknown varies about its entry of {@code
   * lifts} by its entry of {@code scales} across the domain.
   */
  double estimateTermMagnitude(BoundaryCondition condition, List<Expr> lifts, double[] scales) {
    double[] center =
        condition.face().samplePoints(StandardSampler.GRID, 1, new SplittableRandom(0))[0];
    List<Expr> state =
        IntStream.range(0, scales.length).mapToObj(k -> lifts.get(k).plus(scales[k])).toList();
    double sum = 0;
    for (Expr field : condition.expression().find(Op.UNKNOWN)) {
      double magnitude =
          scales[problem.unknowns().indexOf(field.name())]
              * LinearizedConstraint.estimateFieldMagnitude(field, domain);
      sum +=
          magnitude
              * Math.abs(
                  new Evaluator(
                          substituteUnknowns(state, condition.expression().diff(field)),
                          domain.coordinates())
                      .evaluate(center));
    }
    return sum > 0 && Double.isFinite(sum) ? sum : 1;
  }

  /** Returns an expression with each unknown, and its derivatives, replaced by a formula. */
  Expr substituteUnknowns(List<Expr> formulas, Expr expr) {
    return expr.substituteUnknowns(name -> formulas.get(problem.unknowns().indexOf(name)));
  }
}
