package org.ulmus.numerics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorScaleTest {
  @ParameterizedTest
  @CsvSource({"0.5, 2, 1e-6, 0.5", "293, 2, 1e-6, 2", "1e6, 0, 1e-6, 10", "3, 0, 1e-13, 3"})
  void isTheSmallerOfRmsAndRangeAboveRounding(
      double rms, double range, double tolerance, double expected) {
    assertThat(ErrorScale.compute(rms, range, tolerance))
        .isCloseTo(expected, withinPercentage(1e-9));
  }
}
