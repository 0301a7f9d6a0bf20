package org.ulmus.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MetricTest {
  @ParameterizedTest
  @CsvSource({"RELATIVE_L2, 0.5", "RMSE, 2.5", "MAE, 1.75", "R2, 0.5", "MAX_ERROR, 4"})
  void matchesHandComputedValue(Metric metric, double expected) {
    // The errors are 3, 0, 0 and -4. The reference has norm 10 and centered sum of squares 50.
    double[][] reference = {{0, 0}, {6, 8}};
    assertThat(metric.of(new double[][] {{3, 0}, {6, 4}}, reference))
        .isCloseTo(expected, within(1e-15));
  }

  @ParameterizedTest
  @EnumSource
  void propagatesNaN(Metric metric) {
    assertThat(metric.of(new double[][] {{1}, {Double.NaN}}, new double[][] {{1}, {2}})).isNaN();
  }
}
