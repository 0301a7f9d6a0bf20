package org.ulmus.space;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.spi.Basis;

class ConstantFeatureTest {
  private static final double[][] PARAMETERS = {{2, 0.1}, {-1, 0.7}, {3, -0.2}};

  private static double evaluate(Basis basis, int featureIndex, double x) {
    List<Expr> symbols =
        Stream.concat(basis.coordinates().stream(), basis.parameterSymbols().stream()).toList();
    return new Evaluator(basis.formula(), symbols)
        .evaluate(
            DoubleStream.concat(DoubleStream.of(x), Arrays.stream(basis.parameters()[featureIndex]))
                .toArray());
  }

  static List<Expr> formulas() {
    return List.of(
        Basis.affine(1).tanh(),
        Basis.coordinate(0).minus(Basis.parameter(0)).pow(2).negate().exp(),
        Basis.coordinate(0).times(Basis.parameter(0)).sin());
  }

  @ParameterizedTest
  @MethodSource("formulas")
  void onlyTheLastFeatureBecomesANonzeroConstant(Expr formula) {
    Basis original = new Basis(formula, 1, PARAMETERS);
    Basis changed = ConstantFeature.include(original);
    assertThat(evaluate(changed, 2, -0.4)).isEqualTo(evaluate(changed, 2, 0.9)).isNotZero();
    assertThat(evaluate(changed, 1, 0.3)).isEqualTo(evaluate(original, 1, 0.3));
  }
}
