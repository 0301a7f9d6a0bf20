package org.ulmus.numerics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SobolSequenceTest {
  private static double[][] samplePoints(int dimensions, int count) {
    return Stream.generate(new SobolSequence(dimensions, new SplittableRandom(3)))
        .limit(count)
        .toArray(double[][]::new);
  }

  @Test
  void unshiftedFirstAxisIsVanDerCorputSequenceInGrayCodeOrder() {
    SobolSequence sequence = new SobolSequence(1, () -> 0);
    for (int index = 0; index < 1024; index++) {
      double expected = Integer.toUnsignedLong(Integer.reverse(index ^ (index >> 1))) * 0x1p-32;
      assertThat(sequence.get()[0]).isStrictlyBetween(0.0, 1.0).isCloseTo(expected, within(1e-15));
    }
  }

  @Test
  void shiftedPointsAreStratifiedAlongEveryAxis() {
    for (double[] coordinates :
        Arrays2D.transpose(samplePoints(SobolSequence.MAX_DIMENSIONS, 256))) {
      assertThat(Arrays.stream(coordinates).mapToInt(x -> (int) (256 * x)).sorted().toArray())
          .isEqualTo(IntStream.range(0, 256).toArray());
    }
  }

  /** The first two axes form a (0, 8, 2)-net: each dyadic box of area 2⁻⁸ contains one point. */
  @ParameterizedTest
  @ValueSource(ints = {2, 16, 64})
  void shiftedPointsFormNetInFirstTwoAxes(int columnCount) {
    int rowCount = 256 / columnCount;
    assertThat(
            Arrays.stream(samplePoints(2, 256))
                .map(point ->
                    rowCount * (int) (columnCount * point[0]) + (int) (rowCount * point[1])))
        .doesNotHaveDuplicates();
  }
}
