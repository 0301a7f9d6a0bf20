package org.ulmus.forms;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.problem.Problem;

class InterfaceConditionsTest {
  private static final Expr X = Expr.coordinate("x");
  private static final Expr U = Expr.unknown("u");

  private static FormSystem createSystem(String equation) {
    Problem problem =
        Problem.builder()
            .domain("x", 0, 1)
            .unknowns("u")
            .let("k", "if(x < 0.5, 2, 7)")
            .equation(equation)
            .build();
    return new FormSystem(problem, ComputationalDomain.of(problem, true));
  }

  @Test
  void patchConditionsAreDerivativesBelowEquationOrder() {
    assertThat(createSystem("u_xxx = 1").interfaceConditions.derivePatchConditions("x"))
        .containsExactly(U, U.diff(X), U.diff(X, 2));
  }

  /** The flux is evaluated at u = 3 and u_x = 5, with the left subdomain as the reference. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "diff(k*u_x, x) = 1 | 10 | 35",
        "diff(k*u_x + k*u, x) = 1 | 16 | 56",
        "k*u_xx = 1 | 10 | 10"
      })
  void materialConditionsAreValueAndNormalFlux(String equation, double leftFlux, double rightFlux) {
    FormSystem system = createSystem(equation);
    int left = system.subdomains.regions.getFirst().contains(new double[] {0.25}) ? 0 : 1;
    List<Expr> arguments = List.of(U, U.diff(X), system.domain.normal().getFirst());

    for (int subdomain = 0; subdomain < 2; subdomain++) {
      List<Expr> quantities =
          system.interfaceConditions.deriveMaterialConditions(left, subdomain, List.of("x"));
      assertThat(quantities).hasSize(2).startsWith(U);
      Evaluator flux = new Evaluator(quantities.getLast(), arguments);
      double expected = subdomain == left ? leftFlux : rightFlux;
      assertThat(flux.evaluate(3, 5, 1)).isEqualTo(expected);
      assertThat(flux.evaluate(3, 5, -1)).isEqualTo(-expected);
    }
  }
}
