package org.ulmus.numerics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class BisectionTest {
  @Test
  void findsRootOfIncreasingAndDecreasingFunctions() {
    assertThat(Bisection.findSignChange(x -> x * x - 2, 0, 2))
        .isCloseTo(Math.sqrt(2), within(1e-15));
    assertThat(Bisection.findSignChange(Math::cos, 0, 3)).isCloseTo(Math.PI / 2, within(1e-15));
  }

  @Test
  void returnsFirstPointPastDiscontinuityInEitherDirection() {
    assertThat(Bisection.findSignChange(x -> x < 0.3 ? -1 : 1, 0, 1)).isEqualTo(0.3);
    assertThat(Bisection.findSignChange(x -> x < 0.3 ? -1 : 1, 1, 0)).isEqualTo(Math.nextDown(0.3));
  }
}
