package org.ulmus.analysis;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ulmus.features.builtin.SobolFeatures;
import org.ulmus.input.Options;
import org.ulmus.spi.Activation;
import org.ulmus.spi.Basis;
import org.ulmus.spi.FeatureMap;

/**
 * Features σ(w·x + b) to append to a basis of that form. They are {@link SobolFeatures}, whose
 * transitions cover the box evenly: random ones leave gaps, and need twice the count for the same
 * error.
 */
record FeatureBlock(Basis basis, int featureCount, Activation activation, long seed) {
  /** Appends features whose weights are uniform in a ball of radius {@code scale}. */
  Basis appendIsotropic(double scale) {
    return append(generateParameters(basis.dimensions(), scale, new SplittableRandom(seed)));
  }

  /**
   * Appends features with weights up to {@code scale} along {@code axis}, and up to {@code
   * transverseScale} along the others. A transverse scale of 0 represents an additive term, and one
   * of 1 a term that the other inputs modulate.
   */
  Basis appendAlongAxis(int axis, double scale, double transverseScale) {
    RandomGenerator random = new SplittableRandom(seed);
    double[][] parameters = generateParameters(1, scale, random);
    for (int j = 0; j < featureCount; j++) {
      double[] row =
          random
              .doubles(basis.dimensions() + 1, -1, 1)
              .map(weight -> transverseScale * weight)
              .toArray();
      row[axis] = parameters[j][0];
      row[basis.dimensions()] = parameters[j][1];
      parameters[j] = row;
    }
    return append(parameters);
  }

  private double[][] generateParameters(int dimensions, double scale, RandomGenerator random) {
    return new SobolFeatures()
        .draw(
            new FeatureMap.Request(
                dimensions, featureCount, scale, true, activation, random, Options.NONE))
        .parameters();
  }

  private Basis append(double[][] parameters) {
    return new Basis(
        basis.formula(),
        basis.dimensions(),
        Stream.concat(Arrays.stream(basis.parameters()), Arrays.stream(parameters))
            .toArray(double[][]::new));
  }
}
