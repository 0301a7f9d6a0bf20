package org.ulmus.numerics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChebyshevSeriesTest {
  private static ChebyshevSeries interpolate(DoubleUnaryOperator function) {
    return ChebyshevSeries.interpolate(
        IntStream.range(0, ChebyshevSeries.NODE_COUNT)
            .mapToDouble(ChebyshevSeries::getNode)
            .map(function)
            .toArray());
  }

  @Test
  void findsPairOfRootsBetweenNodes() {
    double[] roots =
        interpolate(x -> (x + 0.9) * (x - 0.3) * (x - 0.30001)).findRoots().stream()
            .mapToDouble(root -> root)
            .sorted()
            .toArray();
    assertThat(roots).containsExactly(new double[] {-0.9, 0.3, 0.30001}, within(1e-9));
  }

  @Test
  void findsNoRootsWithoutSignChange() {
    assertThat(interpolate(x -> x * x + 1e-10).findRoots()).isEmpty();
    assertThat(interpolate(_ -> 0).findRoots()).isEmpty();
    assertThat(interpolate(_ -> Double.NaN).findRoots()).isEmpty();
  }

  @Test
  void tailShowsUnresolvedFunction() {
    assertThat(interpolate(Math::exp).computeTail()).isLessThan(1e-13);
    assertThat(interpolate(Math::abs).computeTail()).isGreaterThan(1e-4);
  }
}
