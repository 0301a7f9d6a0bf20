package org.ulmus.features.builtin;

import java.util.Arrays;
import java.util.Set;
import org.ulmus.spi.Basis;
import org.ulmus.spi.FeatureMap;

/** The features σ(w·x + b), with each weight and the bias uniform in ±{@code w_scale}. */
public final class RandomFeatures implements FeatureMap {
  @Override
  public String name() {
    return "random";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("w_scale");
  }

  @Override
  public Basis draw(Request request) {
    double scale = request.scale("w_scale");
    double[][] parameters = new double[request.width()][request.dimensions() + 1];
    for (double[] feature : parameters) {
      Arrays.setAll(feature, _ -> scale * request.random().nextDouble(-1, 1));
    }
    return new Basis(
        request.activation().apply(Basis.affine(request.dimensions())),
        request.dimensions(),
        parameters);
  }
}
