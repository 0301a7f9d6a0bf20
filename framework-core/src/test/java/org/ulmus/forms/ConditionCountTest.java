package org.ulmus.forms;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.files.ProblemFile;
import org.ulmus.problem.Problem;

class ConditionCountTest {
  private static ConditionCount createConditionCount(String equation, String conditions) {
    Problem problem =
        ProblemFile.parse(
                "{domain: {x: [0, 1]}, unknowns: u, equations: [%s], conditions: [%s]}"
                    .formatted(equation, conditions))
            .problem();
    return new ConditionCount(new FormSystem(problem, ComputationalDomain.of(problem, true)));
  }

  @ParameterizedTest
  @CsvSource({"u_xx = 1, u = 0 on x = 0, 2, 1", "u_xxxx = 1, u = 0 on boundary, 4, 2"})
  void reportsFewerConditionsThanOrder(
      String equation, String conditions, int requiredCount, int givenCount) {
    ConditionCount count = createConditionCount(equation, conditions);

    assertThat(count.findDeficit())
        .contains(new ConditionMismatch.AlongAxis("x", requiredCount, givenCount));
    assertThat(count.countMissingConditions(0)).isEqualTo(requiredCount - givenCount);
  }

  @Test
  void reportsNoDeficitIfLeadingCoefficientVanishes() {
    assertThat(createConditionCount("x*u_xx + u_x = 1", "u = 0 on x = 1").findDeficit()).isEmpty();
  }

  @Test
  void distinguishesInitialValueFromBoundaryValueProblem() {
    ConditionCount initialValue =
        createConditionCount("u_xx = u", "u = 0 on x = 0, u_x = 1 on x = 0");
    ConditionCount boundaryValue = createConditionCount("u_xx = u", "u = x on boundary");

    assertThat(initialValue.isInitialValueProblem()).isTrue();
    assertThat(boundaryValue.isInitialValueProblem()).isFalse();
    assertThat(boundaryValue.findDeficit()).isEmpty();
  }
}
