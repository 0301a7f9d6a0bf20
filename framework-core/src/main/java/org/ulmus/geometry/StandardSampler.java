package org.ulmus.geometry;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.ulmus.numerics.SobolSequence;

/** The built-in samplers. Their points lie inside the box, never on its boundary. */
public enum StandardSampler implements Sampler {
  /** Independent, uniformly random points. */
  UNIFORM,
  /** The cell centers of a regular grid, evenly subsampled if it has over {@code count} cells. */
  GRID,
  /** Points with the Chebyshev (arcsine) density along each axis; in 1-D, the Chebyshev nodes. */
  CHEBYSHEV,
  /** Sobol's low-discrepancy sequence, with a random digital shift. */
  SOBOL,
  /** Random points, one in each of {@code count} equal strata of every axis. */
  LATIN_HYPERCUBE;

  @Override
  public Supplier<double[]> sample(Box box, int count, RandomGenerator random) {
    Supplier<double[]> unitPoints = sampleUnitCube(box.dimensions(), count, random);
    return () -> {
      double[] point = unitPoints.get();
      for (int i = 0; i < point.length; i++) {
        double fraction = this == CHEBYSHEV ? (1 - Math.cos(Math.PI * point[i])) / 2 : point[i];
        point[i] = box.axes().get(i).at(fraction);
      }
      return point;
    };
  }

  private Supplier<double[]> sampleUnitCube(int dimensions, int count, RandomGenerator random) {
    return switch (this) {
      case UNIFORM -> () -> createPoint(dimensions, _ -> random.nextDouble());
      case GRID -> sampleGrid(dimensions, count);
      case CHEBYSHEV ->
          dimensions == 1 ? sampleGrid(1, count) : new SobolSequence(dimensions, random);
      case SOBOL -> new SobolSequence(dimensions, random);
      case LATIN_HYPERCUBE -> sampleLatinHypercube(dimensions, count, random);
    };
  }

  private static Supplier<double[]> sampleGrid(int dimensions, int count) {
    int[] cellCounts = new int[dimensions];
    Arrays.fill(cellCounts, Math.max(1, (int) Math.pow(count, 1.0 / dimensions)));
    long total = Arrays.stream(cellCounts).asLongStream().reduce(1, (a, b) -> a * b);
    for (int axis = 0; total < count; axis = (axis + 1) % dimensions) {
      total += total / cellCounts[axis]++;
    }
    long totalCellCount = total;
    AtomicLong nextIndex = new AtomicLong();
    return () -> {
      long cellIndex = nextIndex.getAndIncrement() * totalCellCount / count;
      double[] point = new double[dimensions];
      for (int axis = dimensions - 1; axis >= 0; axis--) {
        point[axis] = (cellIndex % cellCounts[axis] + 0.5) / cellCounts[axis];
        cellIndex /= cellCounts[axis];
      }
      return point;
    };
  }

  private static Supplier<double[]> sampleLatinHypercube(
      int dimensions, int count, RandomGenerator random) {
    long[] keys = random.longs(dimensions).toArray();
    AtomicInteger nextIndex = new AtomicInteger();
    return () -> {
      int index = nextIndex.getAndIncrement();
      return createPoint(
          dimensions,
          axis -> (permuteIndex(index, count, keys[axis]) + random.nextDouble()) / count);
    };
  }

  /**
   * Permutes [0, {@code count}) without a table, by cycle walking: each mixing round is a bijection
   * on the enclosing power of two, and is repeated while the value is out of range.
   */
  private static double permuteIndex(int index, int count, long key) {
    int bitCount = 32 - Integer.numberOfLeadingZeros(count);
    long mask = (1L << bitCount) - 1;
    long value = index;
    do {
      for (int round = 0; round < 4; round++) {
        value = ((value + Long.rotateLeft(key, 16 * round)) * 0x9e3779b97f4a7c15L) & mask;
        value ^= value >>> (bitCount / 2 + 1);
      }
    } while (value >= count);
    return (double) value;
  }

  private static double[] createPoint(int dimensions, IntToDoubleFunction value) {
    double[] point = new double[dimensions];
    Arrays.setAll(point, value);
    return point;
  }
}
