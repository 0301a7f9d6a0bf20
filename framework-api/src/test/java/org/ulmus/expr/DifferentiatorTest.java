package org.ulmus.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.math3.analysis.differentiation.DerivativeStructure;
import org.apache.commons.math3.special.Erf;
import org.junit.jupiter.api.Test;
import org.ulmus.input.InputException;

class DifferentiatorTest {
  private static final Expr X = Expr.coordinate("x");
  private static final Expr Y = Expr.coordinate("y");
  private static final Expr U = Expr.unknown("u");

  @Test
  void matchesTaylorArithmeticUpToTheFourthOrder() {
    for (int seed = 0; seed < 400; seed++) {
      Expr expr = RandomExprs.generateExpr(new SplittableRandom(seed), X, Y);
      DerivativeStructure oracle = computeTaylorExpansion(expr);
      for (int[] order : new int[][] {{1, 0}, {0, 2}, {2, 1}, {1, 3}, {4, 0}}) {
        double expected = oracle.getPartialDerivative(order);
        assertThat(
                new Evaluator(expr.diff(X, order[0]).diff(Y, order[1]), List.of(X, Y))
                    .evaluate(0.4, -0.7))
            .as("%s", expr)
            .isCloseTo(expected, within(1e-9 * (1 + Math.abs(expected))));
      }
    }
  }

  @Test
  void boundsNodeCountOfHighOrderDerivatives() {
    Expr twelfthDerivative = X.tanh().diff(X, 12);
    assertThat(twelfthDerivative.nodes()).hasSizeLessThan(3000);
    // The Taylor coefficient of x¹¹ in tanh is -1382/155925.
    assertThat(new Evaluator(X.tanh().diff(X, 11), List.of(X)).evaluate(0)).isEqualTo(-353_792);
  }

  @Test
  void linearizesInUnknownAndItsDerivatives() {
    Expr flux = X.times(U).times(U.diff(X));
    assertThat(flux.diff(U.diff(X))).isEqualTo(X.times(U));
    assertThat(U.diff(X).diff(Y)).isEqualTo(U.diff(Y).diff(X));
  }

  @Test
  void insertsJumpNodeAtDiscontinuity() {
    Expr step = X.lessThan(Expr.ONE).select(Expr.constant(2), Expr.ONE);
    assertThat(step.diff(X).find(Op.JUMP)).isNotEmpty();
    assertThat(step.diff(Y)).isEqualTo(Expr.ZERO);
    assertThat(X.abs().diff(X).find(Op.JUMP)).isEmpty();
    assertThat(X.abs().diff(X, 2).find(Op.JUMP)).isNotEmpty();
  }

  @Test
  void differentiatesActiveBranch() {
    Expr expr = Expr.of(Op.MIN, X.times(X), Y).plus(X.max(Y.times(3))).plus(X.abs());
    Evaluator derivative = new Evaluator(expr.diff(X), List.of(X, Y));
    assertThat(derivative.evaluate(-1, 2)).isEqualTo(-2 + 0 - 1);
    assertThat(derivative.evaluate(4, 1)).isEqualTo(0 + 1 + 1);
  }

  @Test
  void rejectsDerivativeOfJavaFunction() {
    assertThatThrownBy(() -> Expr.sampled("k", _ -> 1).times(U).diff(X))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("'k'");
  }

  @Test
  void computesErfToMachinePrecision() {
    for (int i = -700; i <= 700; i++) {
      double x = i * 0.01003;
      assertThat(Op.ERF.apply(x, 0, 0)).isCloseTo(Erf.erf(x), within(4e-15));
    }
    assertThat(Op.ERF.apply(1, 0, 0)).isCloseTo(0.8427007929497149, within(3e-16));
  }

  @Test
  void findsUndefinedSubexpression() {
    Expr logarithm = X.minus(1).log();
    Expr guarded = X.lessThan(Expr.ZERO).select(X.sqrt(), logarithm.plus(2));
    assertThat(new Evaluator(guarded, List.of(X)).findUndefinedSubexpression(0.5))
        .contains(logarithm);
    assertThat(new Evaluator(guarded, List.of(X)).findUndefinedSubexpression(3)).isEmpty();
  }

  private static DerivativeStructure computeTaylorExpansion(Expr expr) {
    if (expr.isConstant()) {
      return new DerivativeStructure(2, 4, expr.value());
    }
    if (expr.op() == Op.COORDINATE) {
      return expr.equals(X)
          ? new DerivativeStructure(2, 4, 0, 0.4)
          : new DerivativeStructure(2, 4, 1, -0.7);
    }
    DerivativeStructure a = computeTaylorExpansion(expr.operands().get(0));
    Expr last = expr.operands().getLast();
    DerivativeStructure b = expr.op().arity() == 2 ? computeTaylorExpansion(last) : a;
    return switch (expr.op()) {
      case ADD -> a.add(b);
      case SUBTRACT -> a.subtract(b);
      case MULTIPLY -> a.multiply(b);
      case DIVIDE -> a.divide(b);
      case POWER -> last.isConstant() ? a.pow(last.value()) : a.pow(b);
      case NEGATE -> a.negate();
      case SIN -> a.sin();
      case COS -> a.cos();
      case TAN -> a.tan();
      case ASIN -> a.asin();
      case ACOS -> a.acos();
      case ATAN -> a.atan();
      case ATAN2 -> a.atan2(b);
      case SINH -> a.sinh();
      case COSH -> a.cosh();
      case TANH -> a.tanh();
      case EXP -> a.exp();
      case LOG -> a.log();
      case SQRT -> a.sqrt();
      case SIGMOID -> a.negate().exp().add(1).reciprocal();
      case SOFTPLUS -> a.exp().log1p();
      case ERF -> {
        double z = a.getValue();
        double gaussian = 2 / Math.sqrt(Math.PI) * Math.exp(-z * z);
        yield a.compose(
            Erf.erf(z),
            gaussian,
            -2 * z * gaussian,
            (4 * z * z - 2) * gaussian,
            (12 * z - 8 * z * z * z) * gaussian);
      }
      default -> throw new AssertionError(expr);
    };
  }
}
