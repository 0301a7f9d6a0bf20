package org.ulmus.space;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;

/**
 * Applies linear differential operators to a feature, symbolically. Not thread-safe.
 *
 * <p>A feature is a function G(z₁, ..., zₘ) of arguments that are affine in the coordinates,
 * usually with m = 1. Any operator therefore reduces to a few derivatives of G, with coefficients
 * built from the gradients of the z. The Laplacian of σ(w·x + b) is |w|² σ″ in any dimension, and a
 * backend computes |w|² once per feature.
 */
public final class FeatureCalculus {
  private final Map<Expr, Expr> arguments = new HashMap<>();
  private final List<Expr> argumentSymbols = new ArrayList<>();
  private final Map<String, List<Expr>> argumentDerivatives = new HashMap<>();

  /** Cached derivatives of G, keyed by the sorted indices of the differentiation arguments. */
  private final Map<List<Integer>, Expr> derivatives = new HashMap<>();

  /** Creates the calculus for the features of {@code space}. */
  public FeatureCalculus(FeatureSpace space) {
    Expr formula = space.createFormula();
    Map<Expr, Expr> symbols = new HashMap<>();
    for (Expr argument : findAffineArguments(formula)) {
      Expr symbol = Expr.variable("$z" + argumentSymbols.size());
      argumentSymbols.add(symbol);
      arguments.put(symbol, argument);
      symbols.put(argument, symbol);
    }
    derivatives.put(List.of(), formula.substitute(symbols));
  }

  /**
   * Returns the derivative of a feature with respect to {@code axes}, which has one entry per
   * order.
   */
  public Expr differentiate(List<String> axes) {
    return applyOperator(Map.of(axes, Expr.ONE));
  }

  /** Returns Σ coefficient · derivative of a feature, over the terms of the operator. */
  public Expr applyOperator(Map<List<String>, Expr> operator) {
    Map<List<Integer>, Expr> collected = new LinkedHashMap<>();
    operator.forEach((axes, coefficient) ->
        applyChainRule(axes)
            .forEach((multiIndex, chainFactor) ->
                collected.merge(multiIndex, coefficient.times(chainFactor), Expr::plus)));
    Expr sum = Expr.ZERO;
    for (Map.Entry<List<Integer>, Expr> term : collected.entrySet()) {
      sum = sum.plus(term.getValue().times(differentiateOuterFunction(term.getKey())));
    }
    return sum.substitute(arguments);
  }

  /**
   * Applies the chain rule: returns the coefficient of each derivative of G in the derivative with
   * respect to {@code axes}.
   */
  private Map<List<Integer>, Expr> applyChainRule(List<String> axes) {
    Map<List<Integer>, Expr> terms = Map.of(List.of(), Expr.ONE);
    for (String axis : axes) {
      List<Expr> partials = argumentDerivatives.computeIfAbsent(axis, this::differentiateArguments);
      Map<List<Integer>, Expr> next = new LinkedHashMap<>();
      terms.forEach((multiIndex, factor) -> {
        for (int k = 0; k < partials.size(); k++) {
          if (!partials.get(k).equals(Expr.ZERO)) {
            List<Integer> higher = new ArrayList<>(multiIndex);
            higher.add(k);
            Collections.sort(higher);
            next.merge(higher, factor.times(partials.get(k)), Expr::plus);
          }
        }
      });
      terms = next;
    }
    return terms;
  }

  private List<Expr> differentiateArguments(String axis) {
    return argumentSymbols.stream()
        .map(symbol -> Objects.requireNonNull(arguments.get(symbol)).diff(Expr.coordinate(axis)))
        .toList();
  }

  private Expr differentiateOuterFunction(List<Integer> multiIndex) {
    Expr derivative = derivatives.get(multiIndex);
    if (derivative == null) {
      int last = multiIndex.size() - 1;
      derivative =
          differentiateOuterFunction(multiIndex.subList(0, last))
              .diff(argumentSymbols.get(multiIndex.get(last)));
      derivatives.put(multiIndex, derivative);
    }
    return derivative;
  }

  /** Returns the largest subexpressions that are affine in the coordinates. */
  private static Set<Expr> findAffineArguments(Expr formula) {
    Set<Expr> varying = new HashSet<>();
    Set<Expr> affine = new HashSet<>();
    Set<Expr> maximal = new LinkedHashSet<>();
    for (Expr node : formula.nodes()) {
      List<Expr> varyingOperands = new ArrayList<>(node.operands());
      varyingOperands.retainAll(varying);
      if (varyingOperands.isEmpty() && node.op() != Op.COORDINATE) {
        continue;
      }
      varying.add(node);
      boolean preservesAffinity =
          switch (node.op()) {
            case COORDINATE, ADD, SUBTRACT, NEGATE -> true;
            case MULTIPLY -> varyingOperands.size() == 1;
            case DIVIDE -> !varying.contains(node.operands().get(1));
            default -> false;
          };
      if (preservesAffinity && affine.containsAll(varyingOperands)) {
        affine.add(node);
      } else {
        varyingOperands.retainAll(affine);
        maximal.addAll(varyingOperands);
      }
    }
    return affine.contains(formula) ? Set.of(formula) : maximal;
  }
}
