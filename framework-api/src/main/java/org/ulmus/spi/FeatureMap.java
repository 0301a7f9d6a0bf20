package org.ulmus.spi;

import java.util.random.RandomGenerator;
import org.ulmus.input.Options;

/** A generator of the fixed features whose linear combination is fitted. */
public interface FeatureMap extends Component {
  /**
   * The arguments of {@link FeatureMap#draw}.
   *
   * @param dimensions the number of coordinates, which a fit maps to [-1, 1]
   * @param width the number of features
   * @param scale the approximate maximum angular frequency
   * @param scaleIsBinding whether the fit is searching for a scale, so that the features must use
   *     {@code scale}; otherwise it is only the default for the map's own options
   * @param activation the selected activation, which a map may ignore
   * @param random the only source of randomness that may be used
   * @param options the user's settings
   */
  record Request(
      int dimensions,
      int width,
      double scale,
      boolean scaleIsBinding,
      Activation activation,
      RandomGenerator random,
      Options options) {
    /**
     * Returns {@code scale} if {@code scaleIsBinding}, and otherwise the option {@code key}, with
     * {@code scale} as its default.
     */
    public double scale(String key) {
      return scaleIsBinding ? scale : options.positive(key, scale);
    }
  }

  /** Returns a basis with the feature count and dimensions of {@code request}. */
  Basis draw(Request request);

  /** Returns whether the features are built on the request's activation. */
  default boolean usesActivation() {
    return true;
  }

  /** Returns whether, with these {@code options}, the fit should search for the best scale. */
  default boolean wantsScaleSearch(Options options) {
    return false;
  }
}
