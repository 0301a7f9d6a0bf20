package org.ulmus.features.builtin;

import java.util.Arrays;
import java.util.Set;
import org.ulmus.numerics.SobolSequence;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Basis;
import org.ulmus.spi.FeatureMap;

/**
 * The features σ(w·x + b), with w from a Sobol sequence that is uniform in a ball of radius {@code
 * w_scale}. The bias range keeps each feature's transition inside the box, and covers every phase.
 */
public final class SobolFeatures implements FeatureMap {
  @Override
  public String name() {
    return "sobol";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("w_scale");
  }

  @Override
  public Basis draw(Request request) {
    int dimensions = request.dimensions();
    double radius = request.scale("w_scale");
    SobolSequence sequence = new SobolSequence(dimensions + 2, request.random());
    double[][] parameters = new double[request.width()][];
    for (int j = 0; j < parameters.length; j++) {
      double[] point = sequence.get();
      double norm = radius * Math.pow(point[0], 1.0 / dimensions);
      double[] direction = new double[dimensions];
      Arrays.setAll(direction, axis -> approximateGaussianQuantile(point[axis + 2]));
      double factor = norm / (Vectors.computeRms(direction) * Math.sqrt(dimensions));
      parameters[j] = new double[dimensions + 1];
      for (int axis = 0; axis < dimensions; axis++) {
        parameters[j][axis] = factor * direction[axis];
      }
      parameters[j][dimensions] = (2 * point[1] - 1) * Math.max(norm, Math.PI / 2);
    }
    return new Basis(request.activation().apply(Basis.affine(dimensions)), dimensions, parameters);
  }

  /**
   * The Tukey lambda quantile for λ = 0.14. It approximates the Gaussian quantile, up to a factor,
   * well enough for nearly isotropic directions.
   */
  private static double approximateGaussianQuantile(double probability) {
    return Math.pow(probability, 0.14) - Math.pow(1 - probability, 0.14);
  }
}
