package org.ulmus.geometry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.random.SobolSequenceGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.geometry.regions.Face;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.SobolSequence;

class StandardSamplerTest {
  private static final Box LINE = Box.EMPTY.with("x", -1, 1);
  private static final Box BOX = LINE.with("y", 10, 14).with("z", 0, 1e-3);

  private static double[][] samplePoints(Sampler sampler, Box box, int count) {
    return Face.ofInterior(box).samplePoints(sampler, count, new SplittableRandom(5));
  }

  @ParameterizedTest
  @EnumSource
  void pointsAreDistinctReproducibleAndCentered(StandardSampler sampler) {
    double[][] points = samplePoints(sampler, BOX, 3001);
    assertThat(Arrays.asList(points)).allMatch(BOX::contains);
    assertThat(Arrays.stream(points).map(Arrays::toString).distinct()).hasSize(3001);
    assertThat(samplePoints(sampler, BOX, 3001)).isDeepEqualTo(points);
    assertThat(Arrays.stream(points).mapToDouble(point -> point[1]).average().orElseThrow())
        .isCloseTo(12, within(0.1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 64, 1000})
  void latinHypercubeHasOnePointPerStratum(int count) {
    double[][] columns =
        Arrays2D.transpose(samplePoints(StandardSampler.LATIN_HYPERCUBE, BOX, count));
    assertThat(
            Arrays.stream(columns[1])
                .mapToInt(y -> (int) ((y - 10) / 4 * count))
                .sorted()
                .toArray())
        .containsExactly(IntStream.range(0, count).toArray());
    if (count == 1000) {
      assertThat(
              IntStream.range(0, count)
                  .mapToDouble(i -> columns[0][i] * (columns[1][i] - 12))
                  .average()
                  .orElseThrow())
          .as("covariance")
          .isCloseTo(0, within(0.07));
    }
  }

  @Test
  void chebyshevPointsIn1dArePolynomialRoots() {
    for (double[] point : samplePoints(StandardSampler.CHEBYSHEV, LINE, 9)) {
      assertThat(Math.cos(9 * Math.acos(point[0]))).isCloseTo(0, within(1e-13));
    }
  }

  @Test
  void fullGridIsRegular() {
    assertThat(samplePoints(StandardSampler.GRID, LINE.with("y", 0, 4), 4))
        .isDeepEqualTo(new double[][] {{-0.5, 1}, {-0.5, 3}, {0.5, 1}, {0.5, 3}});
  }

  @Test
  void unshiftedSobolMatchesReferenceImplementation() {
    SobolSequence actual = new SobolSequence(7, () -> 0);
    SobolSequenceGenerator expected = new SobolSequenceGenerator(7);
    for (int i = 0; i < 3000; i++) {
      assertThat(actual.get()).containsExactly(expected.nextVector(), within(1e-15));
    }
  }
}
