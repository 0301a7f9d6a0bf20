package org.ulmus.forms;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.problem.Constraint;

/**
 * A residual in the form Σ coefficient · field = source, where a field is an unknown or one of its
 * derivatives. If the residual is nonlinear, the coefficients and the source depend on the fields,
 * and solving with them frozen is a Newton step.
 */
public final class Form {
  public final Expr residual;
  public final Map<Expr, Expr> coefficients = new LinkedHashMap<>();
  public final Expr source;
  public final boolean linear;

  /**
   * The derivative of the residual with respect to each parameter in it. A form with a parameter is
   * treated as nonlinear.
   */
  public final Map<Expr, Expr> sensitivities = new LinkedHashMap<>();

  /**
   * Omits the Dirac impulses of differentiated jumps; {@link InterfaceConditions} accounts for
   * them.
   */
  public Form(Expr residualWithImpulses) {
    residual = removeImpulses(residualWithImpulses);
    Map<Expr, Expr> zeros = new HashMap<>();
    Expr leftHandSide = Expr.ZERO;
    for (Expr field : residual.find(Op.UNKNOWN)) {
      Expr coefficient = residual.diff(field);
      coefficients.put(field, coefficient);
      zeros.put(field, Expr.ZERO);
      leftHandSide = leftHandSide.plus(coefficient.times(field));
    }
    Constraint.findParameters(residual)
        .forEach(parameter -> sensitivities.put(parameter, residual.diff(parameter)));
    Stream<Expr> predicates = residual.nodes().stream().filter(node -> node.op().isLogical());
    linear =
        sensitivities.isEmpty()
            && Expr.nodes(Stream.concat(coefficients.values().stream(), predicates).toList())
                .stream()
                .noneMatch(node -> node.op() == Op.UNKNOWN);
    source = linear ? residual.substitute(zeros).negate() : leftHandSide.minus(residual);
  }

  public static Expr removeImpulses(Expr expr) {
    Map<Expr, Expr> zeros = new HashMap<>();
    expr.find(Op.JUMP).forEach(impulse -> zeros.put(impulse, Expr.ZERO));
    return zeros.isEmpty() ? expr : expr.substitute(zeros);
  }

  public int getOrder() {
    return coefficients.keySet().stream()
        .mapToInt(field -> field.derivativeAxes().size())
        .max()
        .orElse(0);
  }

  /** Returns the linearization of this form about {@code guess}. */
  Form linearizeAt(InitialGuess guess) {
    return linear ? this : new Form(computeLinearizedResidual(guess));
  }

  /**
   * Returns the homotopy between the linearization about {@code guess} ({@code nonlinearFraction} =
   * 0) and this form (1).
   */
  Form scaleNonlinearTerms(double nonlinearFraction, InitialGuess guess) {
    return linear || nonlinearFraction == 1
        ? this
        : new Form(
            residual
                .times(nonlinearFraction)
                .plus(computeLinearizedResidual(guess).times(1 - nonlinearFraction)));
  }

  private Expr computeLinearizedResidual(InitialGuess guess) {
    Expr sum = guess.substituteInto(source).negate();
    for (Map.Entry<Expr, Expr> term : coefficients.entrySet()) {
      sum = sum.plus(guess.substituteInto(term.getValue()).times(term.getKey()));
    }
    return sum;
  }

  /**
   * Returns the functions of the coordinates alone: the source and the coefficients if the form is
   * linear, and otherwise the largest subexpressions without unknowns and parameters.
   */
  public List<Expr> findKnownFunctions() {
    List<Expr> functions = new ArrayList<>();
    if (linear) {
      functions.add(source);
      functions.addAll(coefficients.values());
      return functions;
    }
    Set<Expr> dependent = new HashSet<>(sensitivities.keySet());
    for (Expr node : residual.nodes()) {
      if (node.op() == Op.UNKNOWN || node.operands().stream().anyMatch(dependent::contains)) {
        dependent.add(node);
        node.operands().stream()
            .filter(operand -> !dependent.contains(operand))
            .forEach(functions::add);
      }
    }
    return functions;
  }
}
