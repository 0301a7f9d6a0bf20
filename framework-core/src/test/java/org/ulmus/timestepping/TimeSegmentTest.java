package org.ulmus.timestepping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.spi.Coefficients;

class TimeSegmentTest {
  @ParameterizedTest
  @CsvSource({
    "1, 2, 0.3, 0.25",
    "1, 2, 0.1, 0.1",
    "1, 2, 5, 1",
    "2, 1, 0.3, -0.25",
    "2, 1, 0.1, -0.1"
  })
  void adjustedStepDividesRemainingTime(
      double startTime, double endTime, double stepSize, double expected) {
    assertThat(new TimeSegment(startTime, endTime).adjustStepToBreakpoint(stepSize))
        .isEqualTo(expected);
  }

  @Test
  void endsExactlyAtBreakpointDespiteRounding() {
    TimeSegment segment = new TimeSegment(0, 1);
    for (int step = 0; step < 10; step++) {
      assertThat(segment.isComplete()).isFalse();
      segment.elapsed += 0.1;
    }

    assertThat(segment.getRemainingTime()).isPositive();
    assertThat(segment.isComplete()).isTrue();
    assertThat(segment.getCurrentTime()).isEqualTo(1);
  }

  @Test
  void stageTimesExcludeBreakpoints() {
    Coefficients trapezoidal =
        new Coefficients(
            new double[][] {{0, 0}, {0.5, 0.5}}, new double[] {0.5, 0.5}, new double[] {0, 1});
    double[] times =
        new TimeSegment(1, 2).computeTimes(new RungeKuttaScheme(trapezoidal, 1).atStages, 1);

    assertThat(times).containsExactly(new double[] {1, 2}, within(1e-14));
    assertThat(times[0]).isGreaterThan(1);
    assertThat(times[1]).isLessThan(2);
  }
}
