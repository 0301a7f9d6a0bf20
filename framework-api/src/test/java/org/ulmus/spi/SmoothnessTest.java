package org.ulmus.spi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;

class SmoothnessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          z*tanh(z) + z^3            | 2147483647
          sqrt(1 + z^2)              | 2147483647
          if(z < 0.3, 0, 1)          | -1
          max(z, 0)                  | 0
          sqrt(z^2)                  | 0
          min(max(z + 0.123, 0), 6)  | 0
          if(z < 0, exp(z) - 1, z)   | 1
          abs(z)*z                   | 1
          abs(z)^1.5                 | 1
          max(z - 1/3, 0)^3          | 2
          """)
  void countsContinuousDerivatives(String formula, int expected) {
    assertThat(
            Activation.of("f", z -> Parser.parse(formula, Scope.EMPTY.with("z", z))).smoothness())
        .isEqualTo(expected);
  }
}
