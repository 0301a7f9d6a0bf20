package org.ulmus.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.SolverAssertions;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;

/** The error estimates of integrals, against closed forms. */
class FieldIntegratorTest {
  private static final String DOME =
      "{domain: {x: [0, 1], y: [0, 1]}, unknowns: u, equations: lap(u) = -4, conditions: u = 1 - (x"
          + " - 0.37)^2 - (y - 0.61)^2 on boundary}";
  private static final Map<String, Model> MODELS =
      Map.of(
          "dome", SolverAssertions.solve(DOME),
          "layer",
              SolverAssertions.solve(
                  "{domain: {x: [0, 1]}, unknowns: u, equations: 1e-4*u_xx + u_x = 0, conditions:"
                      + " [u = 293 on x = 0, u = 294 on x = 1]}"),
          "jump",
              SolverAssertions.solve(
                  "{domain: {x: [0, 1], y: [0, 1]}, unknowns: u, equations: lap(u) = 0, conditions:"
                      + " [u = 0 on y = 0, u = 1 on x = 0, u = 2/pi*atan(y) on x = 1, u = 1 -"
                      + " 2/pi*atan(x) on y = 1], tolerance: 1e-2}"),
          "wave",
              SolverAssertions.solve(
                  "{domain: {t: [0, 10*pi]}, unknowns: u, equations: u_tt + u = 0, conditions: [u ="
                      + " 0 on t = 0, u_t = 1 on t = 0]}"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dome  | if(u > 0.999, 1, 0)              | pi*1e-3                                 | 1e-5
          dome  | if(u > 1, 1, 0)                  | 0                                       | 1e-5
          dome  | max(u - 0.9999, 0)               | pi*1e-8/2                               | 1e-9
          dome  | exp(1e5*(u - 1))                 | pi*1e-5                                 | 1e-5
          dome  | if(u > 0.96 and y > 0.809, 1, 0) | 0.04*acos(0.995) - 0.199*sqrt(0.000399) | 1e-6
          dome  | if(u > 0.863099, 1, 0) on x = 0  | 2e-3                                    | 2e-3
          dome  | dn(u) on boundary                | -4                                      | 1e-3
          dome  | x^2 on boundary                  | 5/3                                     | 1e-8
          layer | u_x on x = 0                     | 1e4                                     | 100
          layer | if(u < 293.5, 1, 0)              | 1e-4*log(2)                             | 1e-8
          layer | exp(-((u - 293.5)/1e-3)^2)*u_x   | 1e-3*sqrt(pi)                           | 1e-4
          jump  | u                                | 0.5                                     | 2e-2
          jump  | dn(u) on x = 1                   | -log(2)/pi                              | 1
          jump  | u on x = 1e-7, y = 3e-7          | 2/pi*atan(3)                            | 2
          wave  | if(u > 0.9999, 1, 0)             | 10*acos(0.9999)                         | 1e-2
          """)
  void errorEstimateBoundsTrueError(String model, String text, String exact, double maxEstimate) {
    Integral integral = MODELS.get(model).integrate(text);
    double estimate = integral.errorEstimate().orElseThrow();
    assertThat(integral.value())
        .isCloseTo(Parser.parseNumber(exact, Scope.EMPTY), within(estimate));
    assertThat(estimate).isBetween(integral.quadratureError(), maxEstimate);
  }

  @Test
  void divergentIntegralHasNoErrorEstimate() {
    assertThat(MODELS.get("jump").integrate("dn(u) on y = 0").errorEstimate()).isEmpty();
    assertThat(MODELS.get("jump").integrate("u_x^2 + u_y^2").errorEstimate()).isEmpty();
  }

  @Test
  void modelThatDidNotConvergeBoundsOnlyKnownIntegrands() {
    Model model =
        SolverAssertions.solve(
            "{domain: {x: [0, 1]}, unknowns: u, equations: u_xx = 1, conditions: u_x = 0 on"
                + " boundary}");
    assertThat(model.report().status()).isEqualTo(Status.NOT_CONVERGED);
    assertThat(model.integrate("u").errorEstimate()).isEmpty();
    assertThat(model.integrate("x").errorEstimate().orElseThrow()).isLessThan(1e-12);
  }

  @Test
  void fixedSizeFitHasNoErrorEstimate() {
    assertThat(SolverAssertions.solve(DOME, "fit.hidden_dim=100").integrate("u").errorEstimate())
        .isEmpty();
  }
}
