package org.ulmus.numerics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoldenRatioSubsamplerTest {
  @Test
  void selectsIndicesByFractionalPartOfGoldenRatioMultiples() {
    // The fractional parts are 0, .618, .236, .854, .472, .090, .708, .326, .944 and .562.
    assertThat(
            IntStream.range(0, 10)
                .filter(index -> GoldenRatioSubsampler.isSelected(index, 0.5))
                .toArray())
        .containsExactly(0, 2, 4, 5, 7);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 10})
  void selectsRequestedFractionOfEveryResidueClass(int period) {
    for (int residue = 0; residue < period; residue++) {
      long selectedCount =
          IntStream.iterate(residue, index -> index + period)
              .limit(10_000)
              .filter(index -> GoldenRatioSubsampler.isSelected(index, 0.2))
              .count();
      // Independent random selection would have a standard deviation of 40.
      assertThat(selectedCount).isCloseTo(2000, within(10L));
    }
  }

  @Test
  void fractionZeroSelectsNoneAndFractionOneSelectsAll() {
    assertThat(IntStream.range(0, 1000))
        .noneMatch(index -> GoldenRatioSubsampler.isSelected(index, 0))
        .allMatch(index -> GoldenRatioSubsampler.isSelected(index, 1));
  }
}
