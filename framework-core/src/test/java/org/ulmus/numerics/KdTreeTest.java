package org.ulmus.numerics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class KdTreeTest {
  @Test
  void agreesWithExhaustiveSearch() {
    SplittableRandom random = new SplittableRandom(1);
    for (int count = 1; count < 300; count++) {
      int dimensions = 1 + count % 4;
      double[][] points = new double[count][];
      // Integer coordinates give ties and duplicates.
      Arrays.setAll(points, _ -> random.ints(dimensions, 0, 20).asDoubleStream().toArray());
      double[] query = random.doubles(dimensions, -5, 25).toArray();
      double expected = Double.POSITIVE_INFINITY;
      for (int i = 0; i < count; i++) {
        double[] offset = Vectors.subtract(points[i], query);
        expected = Math.min(expected, Math.sqrt(Vectors.dot(offset, offset)));
      }
      assertThat(new KdTree(points).findDistance(query, 100)).isCloseTo(expected, within(1e-12));
    }
  }

  @Test
  void anEmptyTreeReturnsTheLimit() {
    assertThat(new KdTree(new double[0][]).findDistance(new double[] {1}, 7)).isEqualTo(7);
  }
}
