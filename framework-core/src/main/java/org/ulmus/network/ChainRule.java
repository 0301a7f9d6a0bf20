package org.ulmus.network;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;

/**
 * Propagates the derivative channels of a pre-activation z through the activation σ. By Faà di
 * Bruno's formula, each channel of σ(z) is Σ σ⁽ᵏ⁾(z) Bₖ for polynomials Bₖ in the derivatives of z.
 * This form takes half the operations of differentiating σ(z) repeatedly.
 */
final class ChainRule {
  /** σ(z), saved by the forward pass so that the reverse pass does not recompute it. */
  static final Expr VALUE = Expr.variable("$activated");

  /** The channels of z. */
  final List<Expr> inputs;

  private final Expr activation;

  /** The polynomials Bₖ, indexed by channel and then by k. */
  private final List<List<Expr>> polynomials;

  ChainRule(Expr activation, List<List<String>> channels) {
    this.activation = activation;
    inputs = channels.stream().map(Architecture.ARGUMENT::diff).toList();
    polynomials = channels.stream().map(ChainRule::computePolynomials).toList();
  }

  private static List<Expr> computePolynomials(List<String> axes) {
    List<Expr> terms = List.of(Expr.ONE);
    for (String axis : axes) {
      Expr coordinate = Expr.coordinate(axis);
      List<Expr> next = new ArrayList<>(List.of(Expr.ZERO));
      for (int k = 0; k < terms.size(); k++) {
        next.set(k, next.get(k).plus(terms.get(k).diff(coordinate)));
        next.add(terms.get(k).times(Architecture.ARGUMENT.diff(coordinate)));
      }
      terms = next;
    }
    return terms;
  }

  /** Returns the channels of σ(z). */
  List<Expr> deriveForward() {
    return polynomials.stream().map(terms -> combineWithDerivatives(terms, 0)).toList();
  }

  /** Returns the adjoints of the channels of z, given those of σ(z). */
  List<Expr> deriveBackward(List<Expr> adjoints) {
    List<Expr> adjointsByOrder = new ArrayList<>();
    for (int channel = 0; channel < adjoints.size(); channel++) {
      List<Expr> terms = polynomials.get(channel);
      for (int k = 0; k < terms.size(); k++) {
        if (k == adjointsByOrder.size()) {
          adjointsByOrder.add(Expr.ZERO);
        }
        adjointsByOrder.set(
            k, adjointsByOrder.get(k).plus(adjoints.get(channel).times(terms.get(k))));
      }
    }
    return inputs.stream()
        .map(input ->
            input.equals(Architecture.ARGUMENT)
                ? combineWithDerivatives(adjointsByOrder, 1)
                : combineWithDerivatives(
                    adjointsByOrder.stream().map(term -> term.diff(input)).toList(), 0))
        .map(adjoint -> adjoint.substitute(Map.of(activation, VALUE)))
        .toList();
  }

  /** Returns the sum over k of {@code terms[k]} times derivative {@code firstOrder + k} of σ. */
  private Expr combineWithDerivatives(List<Expr> terms, int firstOrder) {
    return NetworkProgram.dot(
        IntStream.range(0, terms.size())
            .mapToObj(k -> activation.diff(Architecture.ARGUMENT, firstOrder + k))
            .toList(),
        terms);
  }
}
