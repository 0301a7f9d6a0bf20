package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.forms.Form;
import org.ulmus.geometry.Box;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Problem;

/**
 * Differentiates each algebraic constraint in time until a multiplier occurs in it. Without this,
 * x² + y² = 1 would turn an error δ in one step into δ/h² in the next step's multiplier, so that
 * smaller steps would be less accurate.
 */
final class IndexReduction {
  /** The time derivative of an algebraic constraint, of this order. */
  record HiddenConstraint(String text, int derivativeOrder, Expr residual) {}

  /** The problem's equations after index reduction. */
  final List<Constraint> equations = new ArrayList<>();

  /**
   * The replaced constraints and their lower derivatives, which are invariants if the initial
   * values satisfy them.
   */
  final List<HiddenConstraint> hiddenConstraints = new ArrayList<>();

  private final List<String> unknowns;
  private final int[] orders;

  /**
   * An explicit expression for the highest time derivative of each unknown that has one without
   * multipliers.
   */
  private final Map<String, Expr> explicitDerivatives = new HashMap<>();

  IndexReduction(Problem problem, int[] orders) {
    this.orders = orders;
    unknowns = problem.unknowns();
    problem.equations().forEach(equation -> recordExplicitDerivative(equation.residual()));
    boolean hasMultiplier = Arrays.stream(orders).anyMatch(order -> order == 0);
    problem
        .equations()
        .forEach(equation -> equations.add(hasMultiplier ? reduceIndex(equation) : equation));
  }

  static int getTimeOrder(Expr field) {
    return Collections.frequency(field.derivativeAxes(), Box.TIME);
  }

  /** Applies the spatial derivatives of {@code field} to {@code function}. */
  static Expr applySpatialDerivatives(Expr field, Expr function) {
    return Form.removeImpulses(
        function.diff(
            field.derivativeAxes().stream().filter(axis -> !axis.equals(Box.TIME)).toList()));
  }

  /** Returns the fields that a step solves for: multipliers and highest time derivatives. */
  private List<Expr> findLeadingFields(Expr residual) {
    return residual.find(Op.UNKNOWN).stream()
        .filter(field -> getTimeOrder(field) == orders[unknowns.indexOf(field.name())])
        .toList();
  }

  private void recordExplicitDerivative(Expr residual) {
    List<Expr> leadingFields = findLeadingFields(residual);
    if (leadingFields.size() == 1 && residual.find(Op.SAMPLED).isEmpty()) {
      Expr highestDerivative = leadingFields.getFirst();
      Expr coefficient = residual.diff(highestDerivative);
      if (getTimeOrder(highestDerivative) > 0
          && getTimeOrder(highestDerivative) == highestDerivative.derivativeAxes().size()
          && findLeadingFields(coefficient).isEmpty()) {
        explicitDerivatives.put(
            highestDerivative.name(),
            residual
                .substitute(Map.of(highestDerivative, Expr.ZERO))
                .negate()
                .dividedBy(coefficient));
      }
    }
  }

  private Constraint reduceIndex(Constraint equation) {
    List<HiddenConstraint> lowerDerivatives = new ArrayList<>();
    Expr residual = equation.residual();
    while (findLeadingFields(residual).isEmpty()) {
      if (lowerDerivatives.size() > Arrays.stream(orders).sum()
          || !residual.find(Op.SAMPLED).isEmpty()) {
        return equation;
      }
      lowerDerivatives.add(
          new HiddenConstraint(equation.text(), lowerDerivatives.size(), residual));
      Expr derivative = residual.diff(Expr.coordinate(Box.TIME));
      if (!derivative.find(Op.JUMP).isEmpty()
          || derivative.nodes().stream().anyMatch(node -> node.op().isLogical())) {
        return equation;
      }
      Map<Expr, Expr> substitutions = new HashMap<>();
      for (Expr field : findLeadingFields(derivative)) {
        Expr highestDerivative = explicitDerivatives.get(field.name());
        substitutions.put(
            field,
            highestDerivative == null ? field : applySpatialDerivatives(field, highestDerivative));
      }
      residual = derivative.substitute(substitutions);
    }
    hiddenConstraints.addAll(lowerDerivatives);
    return new Constraint(equation.text(), residual, equation.surfaces(), equation.location());
  }
}
