package org.ulmus.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;
import org.ulmus.context.SolveContext;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.forms.Form;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.numerics.TiledRows;
import org.ulmus.problem.Constraint;

/** The collocation points and weights of all constraints of a fixed-size fit, excluding data. */
final class FixedCollocationSet {
  private static final int MAX_POINTS = 1_000_000_000;

  /**
   * The weight of equations and conditions relative to data, so that noise does not violate them.
   */
  private static final double CONSTRAINT_TO_DATA_WEIGHT_RATIO = 1e6;

  private final FormSystem system;
  private final Options options;
  private final List<ConstraintPoints> equations;
  private final List<ConstraintPoints> conditions;
  private final List<ConstraintPoints> periodic;
  private final List<ConstraintPoints> penalty;

  FixedCollocationSet(SolveContext context, BasisOrder basisOrder) {
    system = context.system;
    options = context.settings.options;
    int points =
        options.count("points", Math.max(100, 4 * basisOrder.getFeatureCount()), MAX_POINTS);
    OptionalInt boundaryPointCount =
        options.has("boundary_points")
            ? OptionalInt.of(options.count("boundary_points", 1, MAX_POINTS))
            : OptionalInt.empty();
    equations =
        ConstraintPoints.createInterior(
            system.equations, points, context.settings.sampler, context.random);
    conditions =
        ConstraintPoints.createBoundary(
            system, system.conditions, basisOrder, boundaryPointCount, context.random);
    periodic =
        ConstraintPoints.createBoundary(
            system, createPeriodicConstraints(), basisOrder, OptionalInt.empty(), context.random);
    List<LinearizedConstraint> penalized =
        options.has("penalty")
            ? List.of(InputException.withSourceLocation("fit.penalty", this::readPenalty))
            : List.of();
    penalized.forEach(context.settings::requireSmoothEnough);
    penalty =
        ConstraintPoints.createInterior(
            penalized, points, context.settings.sampler, context.random);
  }

  private LinearizedConstraint createConstraint(
      String text, Expr residual, List<TrimmedSurface> parts) {
    return new LinearizedConstraint(
        new Constraint(text, residual, parts, Optional.empty()),
        new Form(residual),
        system.domain,
        system.guess);
  }

  private List<LinearizedConstraint> createPeriodicConstraints() {
    List<LinearizedConstraint> constraints = new ArrayList<>();
    for (String name : system.problem.periodic()) {
      int axis = system.domain.names().indexOf(name);
      List<TrimmedSurface> lowerFaces =
          system.problem.region().findOuterBoundary().stream()
              .filter(part -> part.getFace().orElseThrow().getBoundarySign(axis) < 0)
              .toList();
      for (Expr field :
          lowerFaces.isEmpty()
              ? List.<Expr>of()
              : system.interfaceConditions.derivePatchConditions(name)) {
        constraints.add(createConstraint("periodic: " + name, field, lowerFaces));
      }
    }
    return constraints;
  }

  private LinearizedConstraint readPenalty() {
    String text = options.text("penalty", "");
    Expr expr = system.problem.expression(text);
    if (expr.find(Op.UNKNOWN).isEmpty()
        || !expr.find(Op.VARIABLE).isEmpty()
        || !new Form(expr).linear) {
      throw new InputException(
          "'"
              + text
              + "' must be a linear expression of the unknowns "
              + system.unknowns
              + ", without dn.");
    }
    return createConstraint(
        text, expr, system.problem.region().findInterior(system.domain).stream().toList());
  }

  /** Returns the number of points that the equations share. */
  int countInteriorPoints() {
    return equations.isEmpty() ? 0 : equations.getFirst().countPoints();
  }

  int countBoundaryPoints() {
    return conditions.stream().mapToInt(ConstraintPoints::countPoints).sum();
  }

  double countRows() {
    return (double) equations.size() * countInteriorPoints() + countBoundaryPoints();
  }

  /** Returns the weighted rows. Their default weight is proportional to {@code dataWeight}. */
  List<TiledRows.Block> createBlocks(FixedFitAssembly assembly, Optional<Double> dataWeight) {
    double defaultWeight =
        dataWeight.map(weight -> CONSTRAINT_TO_DATA_WEIGHT_RATIO * weight).orElse(1.0);
    ToDoubleBiFunction<ConstraintPoints, String> factor =
        (points, key) ->
            assembly.computeBalancingFactor(points.constraint())
                * Math.sqrt(options.positive(key, defaultWeight));
    List<TiledRows.Block> blocks = new ArrayList<>();
    equations.forEach(points ->
        blocks.add(
            assembly.createWeightedBlock(points, factor.applyAsDouble(points, "equation_weight"))));
    conditions.forEach(points ->
        blocks.add(
            assembly.createWeightedBlock(
                points, factor.applyAsDouble(points, "condition_weight"))));
    periodic.forEach(points ->
        blocks.add(
            assembly.createPeriodicBlock(
                points, factor.applyAsDouble(points, "condition_weight"))));
    return blocks;
  }

  List<TiledRows.Block> createPenaltyBlocks(FixedFitAssembly assembly) {
    return penalty.stream().map(points -> assembly.createWeightedBlock(points, 1)).toList();
  }

  /** Throws if a coefficient or source is undefined at one of the points. */
  void requireDefined() {
    Stream.of(equations, conditions, penalty)
        .flatMap(List::stream)
        .forEach(ConstraintPoints::requireDefined);
  }
}
