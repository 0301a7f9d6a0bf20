package org.ulmus.timestepping;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.SolverAssertions;

/** An offset changes neither the accuracy nor the cost of marching. */
class ErrorWeightsTest {
  static List<String> problems() {
    return List.of(
        """
        domain: {t: [0, 30]}
        unknowns: u
        let: {c: 0}
        equations: u_tt = -9*(u - c)
        conditions: [u = c + 1 on t = 0, u_t = 0 on t = 0]
        exact: {u: c + cos(3*t)}
        tolerance: 1e-4
        """,
        """
        # Initial values that need refinement
        domain: {x: [0, 1], t: [0, 0.01]}
        unknowns: u
        let: {c: 0}
        equations: u_t = u_xx
        conditions: [u = c on boundary, u = c + sin(9*pi*x) on t = 0]
        exact: {u: c + sin(9*pi*x)*exp(-81*pi^2*t)}
        tolerance: 1e-4
        """,
        """
        # Uniform at the start
        domain: {x: [0, 1], t: [0, 1]}
        unknowns: u
        let: {c: 0}
        equations: u_t = u_xx + 9*pi^2*sin(3*pi*x)
        conditions: [u = c on boundary, u = c on t = 0]
        exact: {u: c + sin(3*pi*x)*(1 - exp(-9*pi^2*t))}
        tolerance: 1e-4
        """);
  }

  @ParameterizedTest
  @MethodSource("problems")
  void offsetChangesNeitherAccuracyNorCost(String text) {
    double operationCount = SolverAssertions.assertMeetsTolerance(text).effort().operationCount();
    for (String offset : List.of("let.c=293.15", "let.c=1e6")) {
      assertThat(SolverAssertions.assertMeetsTolerance(text, offset).effort().operationCount())
          .isLessThan(2 * operationCount);
    }
  }
}
