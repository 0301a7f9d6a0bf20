package org.ulmus.geometry;

import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Generates collocation points one at a time, so memory use is independent of their count. */
@FunctionalInterface
public interface Sampler {
  /**
   * Returns a supplier that will be called for {@code count} points in {@code box}. The points must
   * be a deterministic function of the numbers from {@code random}.
   */
  Supplier<double[]> sample(Box box, int count, RandomGenerator random);
}
