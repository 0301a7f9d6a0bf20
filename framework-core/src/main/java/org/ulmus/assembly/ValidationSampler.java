package org.ulmus.assembly;

import java.util.Arrays;
import org.ulmus.geometry.Sampler;
import org.ulmus.numerics.SobolSequence;

/** Samples validation points, which are distinct from the fitting points. */
final class ValidationSampler {
  /**
   * Clusters points at the faces, where errors are largest. The sequence is randomly shifted, also
   * in 1-D.
   */
  static final Sampler SAMPLER =
      (box, count, random) -> {
        SobolSequence sequence = new SobolSequence(box.dimensions(), random);
        return () -> {
          double[] point = sequence.get();
          Arrays.setAll(point, i -> box.axes().get(i).at((1 - Math.cos(Math.PI * point[i])) / 2));
          return point;
        };
      };

  private ValidationSampler() {}
}
