package org.ulmus.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.ulmus.compute.Device;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.input.Options;
import org.ulmus.reference.ReferenceBackend;
import org.ulmus.spi.Basis;

/** Compares symbolic derivatives of features with closed forms. */
class FeatureCalculusTest {
  /** The transform to [-1, 1]² is ξ = (x - 2)/2 and η = 2y - 1. */
  private static final Box DOMAIN = Box.EMPTY.with("x", 0, 4).with("y", 0, 1);

  private static final double[] POINT = {3, 0.9};
  private static final double XI = 0.5;
  private static final double ETA = 0.8;

  /** sin(3ξ + 5η + 0.25), whose argument has the gradient (1.5, 10) in x and y. */
  private static final Basis SINE =
      new Basis(Basis.affine(2).sin(), 2, new double[][] {{3, 5, 0.25}});

  private static final double PHASE = 3 * XI + 5 * ETA + 0.25;

  @Test
  void mixedDerivativeIncludesTheScaleFactorOfEachAxis() {
    assertThat(applyOperator(SINE, Map.of(List.of("x", "y", "x"), Expr.ONE)))
        .isCloseTo(-1.5 * 1.5 * 10 * Math.cos(PHASE), within(1e-12));
  }

  @Test
  void operatorSumsTermsWithVariableCoefficients() {
    Map<List<String>, Expr> operator =
        Map.of(
            List.of("x", "x"),
            Expr.ONE,
            List.of("y", "y"),
            Expr.coordinate("x"),
            List.of(),
            Expr.constant(7));

    assertThat(applyOperator(SINE, operator))
        .isCloseTo((7 - 1.5 * 1.5 - POINT[0] * 10 * 10) * Math.sin(PHASE), within(1e-11));
  }

  @Test
  void chainRuleHandlesSeveralAffineArguments() {
    Expr exponent = Basis.coordinate(0).times(Basis.coordinate(1)).times(Basis.parameter(0));
    Basis basis = new Basis(exponent.exp(), 2, new double[][] {{3}});

    // ∂ξ∂η exp(3ξη) = (3 + 9ξη) exp(3ξη), and the product of the scale factors is 1.
    assertThat(applyOperator(basis, Map.of(List.of("x", "y"), Expr.ONE)))
        .isCloseTo((3 + 9 * XI * ETA) * Math.exp(3 * XI * ETA), within(1e-12));
  }

  private static double applyOperator(Basis basis, Map<List<String>, Expr> operator) {
    FeatureSpace space = FeatureSpace.of(DOMAIN, basis, _ -> 1);
    Expr expression = new FeatureCalculus(space).applyOperator(operator);
    try (Device device = new ReferenceBackend().open(Options.NONE)) {
      return new PointProgram(device, space, List.of(PointProgram.Result.sum(expression)))
          .evaluateColumns(
              new Expansion(space, PointProgram.NO_WEIGHTS),
              new PointBatch(DOMAIN, new double[][] {POINT}))[0][0];
    }
  }
}
