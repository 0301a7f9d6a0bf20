package org.ulmus.timestepping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.ulmus.expr.Enclosure;
import org.ulmus.expr.Interval;
import org.ulmus.numerics.Chebyshev;
import org.ulmus.numerics.Vectors;

class StepTrajectoryTest {
  @Test
  void evaluatesAndEnclosesAChebyshevSeries() {
    SplittableRandom random = new SplittableRandom(1);
    double[] series = random.doubles(10, -1, 1).toArray();
    StepTrajectory trajectory = StepTrajectory.of(new double[] {5}, 0, -2, new double[][] {series});
    for (int trial = 0; trial < 200; trial++) {
      double fraction = random.nextDouble();
      double radius = Math.pow(10, random.nextDouble(-4, 0));
      double expected =
          Vectors.dot(series, Chebyshev.evaluateDerivatives(2 * fraction - 1, series.length, 0));
      double expectedSlope =
          2
              * Vectors.dot(
                  series, Chebyshev.evaluateDerivatives(2 * fraction - 1, series.length, 1));
      assertThat(trajectory.evaluate(fraction))
          .containsExactly(new double[] {5 - 2 * fraction, expected}, within(1e-12));
      Enclosure enclosure =
          trajectory
              .enclose(new Interval(fraction * (1 - radius), fraction + (1 - fraction) * radius))
              .getLast();
      assertThat(enclosure.range().contains(expected)).isTrue();
      assertThat(enclosure.gradient().getFirst().contains(expectedSlope)).isTrue();
    }
  }
}
