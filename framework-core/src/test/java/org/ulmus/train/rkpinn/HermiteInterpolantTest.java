package org.ulmus.train.rkpinn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class HermiteInterpolantTest {
  @Test
  void reproducesCubicInsideAndOutsideTheNodes() {
    HermiteInterpolant cubic =
        new HermiteInterpolant(
            new double[] {0, 1, 3}, new double[] {0, 1, 27}, new double[] {0, 3, 27});
    for (double x : new double[] {-0.5, 0, 0.3, 1, 2.2, 3, 3.5}) {
      assertThat(cubic.evaluate(x)).isCloseTo(x * x * x, within(1e-13));
    }
  }
}
