package org.ulmus.forms;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Problem;

/**
 * Derives the quantities that must be continuous across an interface for the equations to hold
 * there.
 */
public final class InterfaceConditions {
  private final Box domain;
  private final List<String> unknowns;
  private final List<Constraint> equations;
  private final Subdomains subdomains;
  private final List<Expr> fields;

  /** Throws {@link InputException} if an equation has an unsupported jump. */
  InterfaceConditions(Problem problem, Subdomains subdomains) {
    domain = problem.domain();
    unknowns = problem.unknowns();
    equations = problem.equations();
    this.subdomains = subdomains;
    fields =
        Expr.nodes(equations.stream().map(Constraint::residual).toList()).stream()
            .filter(node -> node.op() == Op.UNKNOWN)
            .toList();
    equations.forEach(this::requireSupportedJumps);
  }

  private void requireSupportedJumps(Constraint equation) {
    for (Expr impulse : equation.residual().find(Op.JUMP)) {
      Expr flux = impulse.operands().get(0);
      String cause = "";
      if (subdomains.restrictExpression(0, flux).nodes().stream()
          .anyMatch(node -> node.op().isLogical())) {
        cause =
            "An interface must be a plane or a shape, as in y < 0.5 or inside(core), and needs a"
                + " fit without hidden_dim. A smooth step such as tanh can replace it.";
      } else if (!flux.find(Op.JUMP).isEmpty()
          || getMaxOrder() > 2
          || !computeImpulseCoefficient(equation.residual(), impulse).find(Op.JUMP).isEmpty()) {
        cause =
            "Only a flux may jump, as in diff(k*u_x, x), in equations of up to second order. Write"
                + " a higher order as a system, or use a smooth step such as tanh.";
      }
      if (!cause.isEmpty()) {
        throw new InputException(
            "'" + equation.text() + "' differentiates across a jump in " + flux + ". " + cause);
      }
    }
  }

  private int getMaxOrder() {
    return fields.stream().mapToInt(field -> field.derivativeAxes().size()).max().orElse(0);
  }

  private static Expr computeImpulseCoefficient(Expr residual, Expr impulse) {
    Expr symbol = Expr.variable("$impulse");
    return residual
        .substitute(Map.of(impulse, symbol))
        .diff(symbol)
        .substitute(Map.of(symbol, impulse));
  }

  /**
   * Returns the highest order of differentiation of {@code unknown} with respect to {@code axes}.
   */
  public int getOrder(String unknown, List<String> axes) {
    return fields.stream()
        .filter(field -> field.name().equals(unknown))
        .mapToInt(field -> (int) field.derivativeAxes().stream().filter(axes::contains).count())
        .max()
        .orElse(0);
  }

  /**
   * Returns the derivatives of each unknown along {@code axis} of order 0 to n - 1, where n is its
   * order in the equations.
   */
  public List<Expr> derivePatchConditions(String axis) {
    List<Expr> continuousQuantities = new ArrayList<>();
    for (String unknown : unknowns) {
      for (int n = 0; n < getOrder(unknown, List.of(axis)); n++) {
        continuousQuantities.add(Expr.unknown(unknown).diff(Expr.coordinate(axis), n));
      }
    }
    return continuousQuantities;
  }

  /**
   * Returns the quantities that are continuous across a material interface, as evaluated on one
   * side.
   *
   * @param referenceSubdomain the subdomain whose coefficients weight the terms of both sides
   * @param sideSubdomain the subdomain on this side
   * @param axes the coordinates in which the normal has a nonzero component
   */
  List<Expr> deriveMaterialConditions(
      int referenceSubdomain, int sideSubdomain, List<String> axes) {
    List<Expr> continuousQuantities = new ArrayList<>();
    boolean matchesFlux = getMaxOrder() <= 2;
    for (String unknown : unknowns) {
      Expr derivative = Expr.unknown(unknown);
      for (int n = matchesFlux ? 1 : 0; n < getOrder(unknown, axes); n++) {
        continuousQuantities.add(derivative);
        Expr lowerDerivative = derivative;
        derivative =
            axes.stream()
                .map(axis ->
                    getNormalComponent(axis).times(lowerDerivative.diff(Expr.coordinate(axis))))
                .reduce(Expr.ZERO, Expr::plus);
      }
    }
    if (matchesFlux) {
      equations.forEach(equation ->
          continuousQuantities.add(
              computeNormalFlux(equation.residual(), referenceSubdomain, sideSubdomain, axes)));
    }
    return continuousQuantities;
  }

  /**
   * Returns the normal flux: the quantity whose jump would add a Dirac impulse to {@code residual}.
   */
  private Expr computeNormalFlux(
      Expr residual, int referenceSubdomain, int sideSubdomain, List<String> axes) {
    Expr flux = Expr.ZERO;
    Expr remainder =
        subdomains.restrictExpression(referenceSubdomain, Form.removeImpulses(residual));
    for (Expr impulse : residual.find(Op.JUMP)) {
      Expr jumpOperand = impulse.operands().get(0);
      Expr coordinate = impulse.operands().get(1);
      Expr factor =
          subdomains.restrictExpression(
              referenceSubdomain, computeImpulseCoefficient(residual, impulse));
      flux =
          axes.contains(coordinate.name())
              ? flux.plus(
                  factor
                      .times(getNormalComponent(coordinate.name()))
                      .times(subdomains.restrictExpression(sideSubdomain, jumpOperand)))
              : flux;
      remainder =
          remainder.minus(
              factor.times(
                  subdomains.restrictExpression(referenceSubdomain, jumpOperand).diff(coordinate)));
    }
    for (Expr field : remainder.find(Op.UNKNOWN)) {
      List<String> remainingAxes = new ArrayList<>(field.derivativeAxes());
      Optional<String> normalAxis = remainingAxes.stream().filter(axes::contains).findFirst();
      // The first derivative of a continuous unknown has no impulse.
      if (normalAxis.isPresent()
          && (axes.containsAll(remainingAxes)
              ? remainingAxes.size() == 2 || getOrder(field.name(), axes) < 2
              : getOrder(field.name(), axes) < 2)) {
        remainingAxes.remove(normalAxis.get());
        Expr discontinuousField =
            remainingAxes.isEmpty()
                ? Expr.unknown(field.name())
                : Expr.unknown(field.name()).diff(Expr.coordinate(remainingAxes.get(0)));
        flux =
            flux.plus(
                remainder
                    .diff(field)
                    .times(getNormalComponent(normalAxis.get()))
                    .times(discontinuousField));
      }
    }
    return flux;
  }

  private Expr getNormalComponent(String axis) {
    return domain.normal().get(domain.names().indexOf(axis));
  }
}
