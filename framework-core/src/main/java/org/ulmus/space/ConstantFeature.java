package org.ulmus.space;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.spi.Basis;

/**
 * Puts the constant function into a basis. Random features match a constant only to their
 * approximation accuracy, so an offset such as 293 K would otherwise cost the solution's variation
 * as many digits.
 */
public final class ConstantFeature {
  /**
   * The bias of the constant is the best of this many, as an activation may be near 0 at any one.
   */
  private static final int CANDIDATE_COUNT = 8;

  private ConstantFeature() {}

  /** Returns {@code basis} with its last feature replaced by a nonzero constant. */
  public static Basis include(Basis basis) {
    int dimensions = basis.dimensions();
    List<Expr> symbols = basis.parameterSymbols();
    if (symbols.size() < dimensions) {
      return include(basis, 1);
    }
    // In σ(w·x + b), zero weights give a constant without a change to the formula or its kernels.
    Map<Expr, Expr> zeroWeights = new HashMap<>();
    symbols.subList(0, dimensions).forEach(symbol -> zeroWeights.put(symbol, Expr.ZERO));
    Expr constant = basis.formula().substitute(zeroWeights);
    if (!constant.find(Op.COORDINATE).isEmpty()) {
      return include(basis, 1);
    }
    Evaluator evaluator = new Evaluator(constant, symbols);
    double[][] parameters = basis.parameters();
    double[] best =
        Arrays.stream(parameters)
            .limit(CANDIDATE_COUNT)
            .max(Comparator.comparingDouble(row -> Math.abs(evaluator.evaluate(row))))
            .orElseThrow()
            .clone();
    if (!(Math.abs(evaluator.evaluate(best)) > 0)) {
      return include(basis, 1);
    }
    Arrays.fill(best, 0, dimensions, 0);
    parameters[parameters.length - 1] = best;
    return new Basis(basis.formula(), dimensions, parameters);
  }

  /**
   * Returns {@code basis} with its last feature replaced by {@code value}, through a factor and a
   * summand in the formula.
   */
  public static Basis include(Basis basis, double value) {
    int count = basis.parameterSymbols().size();
    double[][] parameters = basis.parameters();
    for (int j = 0; j < parameters.length; j++) {
      parameters[j] = Arrays.copyOf(parameters[j], count + 2);
      if (j < parameters.length - 1) {
        parameters[j][count] = 1;
      } else {
        parameters[j][count + 1] = value;
      }
    }
    return new Basis(
        basis.formula().times(Basis.parameter(count)).plus(Basis.parameter(count + 1)),
        basis.dimensions(),
        parameters);
  }
}
