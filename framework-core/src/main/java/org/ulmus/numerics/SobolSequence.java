package org.ulmus.numerics;

import java.util.Arrays;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.apache.commons.math3.random.SobolSequenceGenerator;

/**
 * The Sobol sequence in the open unit cube, with a random digital shift. The direction numbers are
 * read from Commons Math once, because it parses its table again for every generator.
 */
public final class SobolSequence implements Supplier<double[]> {
  /** The maximum number of dimensions. */
  public static final int MAX_DIMENSIONS = 102;

  private static final int BIT_COUNT = 31;

  /** For each bit of the index, the direction number of each dimension. */
  private static final long[][] DIRECTIONS = loadDirectionNumbers(MAX_DIMENSIONS);

  private final long[] state;
  private int index;

  /** Starts a sequence of up to {@link #MAX_DIMENSIONS} dimensions. */
  public SobolSequence(int dimensions, RandomGenerator random) {
    state = new long[dimensions];
    Arrays.setAll(state, _ -> (random.nextLong() >>> 12) | 1);
  }

  @Override
  public double[] get() {
    long[] step = DIRECTIONS[Integer.numberOfTrailingZeros(++index)];
    double[] point = new double[state.length];
    for (int axis = 0; axis < point.length; axis++) {
      point[axis] = (double) state[axis] * 0x1p-52;
      state[axis] ^= step[axis];
    }
    return point;
  }

  /** The Gray code of 2ᵏ⁺¹ - 1 has only bit k set, so that point is the k-th direction number. */
  private static long[][] loadDirectionNumbers(int dimensions) {
    SobolSequenceGenerator generator = new SobolSequenceGenerator(dimensions);
    long[][] directions = new long[BIT_COUNT][dimensions];
    for (int bit = 0; bit < BIT_COUNT; bit++) {
      double[] point = generator.skipTo((int) ((2L << bit) - 1));
      Arrays.setAll(directions[bit], axis -> (long) (point[axis] * 0x1p52));
    }
    return directions;
  }
}
