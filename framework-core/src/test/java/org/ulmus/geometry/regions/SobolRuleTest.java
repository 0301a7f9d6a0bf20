package org.ulmus.geometry.regions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.Shape;

class SobolRuleTest {
  private static final Box BOX = Box.EMPTY.with("x", -1, 3).with("y", -1, 1);
  private static final Region DISK =
      new Region(BOX, Shape.ball(new double[] {0, 0}, 0.5).inside(BOX));

  @Test
  void weightsSumToTheAreaOfATrimmedRegion() {
    assertThat(
            Arrays.stream(SobolRule.of(DISK.findInterior(BOX).orElseThrow(), 1000).weights).sum())
        .isCloseTo(Math.PI / 4, withinPercentage(2));
  }

  @Test
  void weightsSumToTheLengthOfACurve() {
    assertThat(
            DISK.findInnerBoundary().stream()
                .flatMapToDouble(arc -> Arrays.stream(SobolRule.of(arc, 8).weights))
                .sum())
        .isCloseTo(Math.PI, within(1e-9));
  }
}
