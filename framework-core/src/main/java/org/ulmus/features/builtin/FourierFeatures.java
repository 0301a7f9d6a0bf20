package org.ulmus.features.builtin;

import java.util.Arrays;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Basis;
import org.ulmus.spi.FeatureMap;

/**
 * The features √2 cos(ω w·x + b): a Gaussian direction w, a frequency ω and a uniform phase b. The
 * parameters are w, then b, then ω.
 */
public final class FourierFeatures implements FeatureMap {
  @Override
  public String name() {
    return "fourier";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("freq_init", "freq_min", "freq_max", "w_scale", "normalize_w");
  }

  @Override
  public boolean usesActivation() {
    return false;
  }

  @Override
  public boolean wantsScaleSearch(Options options) {
    return getFrequencyDistribution(options).equals("auto");
  }

  private static String getFrequencyDistribution(Options options) {
    return options.choice("freq_init", "log_uniform", "uniform", "auto");
  }

  @Override
  public Basis draw(Request request) {
    int dimensions = request.dimensions();
    RandomGenerator random = request.random();
    DoubleUnaryOperator frequencyQuantile = createFrequencyQuantile(request);
    double standardDeviation = request.options().positive("w_scale", 1);
    boolean normalize = request.options().flag("normalize_w", true);
    double[][] parameters = new double[request.width()][];
    for (int j = 0; j < parameters.length; j++) {
      double[] w = new double[dimensions];
      Arrays.setAll(w, _ -> random.nextGaussian(0, standardDeviation));
      double norm = normalize ? Vectors.computeRms(w) * Math.sqrt(dimensions) : 1;
      Arrays.setAll(w, i -> w[i] / norm);
      parameters[j] = Arrays.copyOf(w, dimensions + 2);
      parameters[j][dimensions] = random.nextDouble(2 * Math.PI);
      parameters[j][dimensions + 1] = frequencyQuantile.applyAsDouble(random.nextDouble());
    }
    Expr angle = Basis.parameter(dimensions);
    for (int axis = 0; axis < dimensions; axis++) {
      angle =
          angle.plus(
              Basis.coordinate(axis)
                  .times(Basis.parameter(axis).times(Basis.parameter(dimensions + 1))));
    }
    return new Basis(angle.cos().times(Math.sqrt(2)), dimensions, parameters);
  }

  /** Returns the quantile function of ω. */
  private DoubleUnaryOperator createFrequencyQuantile(Request request) {
    Options options = request.options();
    if (request.scaleIsBinding() || wantsScaleSearch(options)) {
      // The frequency vectors are uniformly distributed in a ball.
      return probability -> request.scale() * Math.pow(probability, 1.0 / request.dimensions());
    }
    boolean logarithmic = getFrequencyDistribution(options).equals("log_uniform");
    double minFrequency =
        logarithmic ? options.positive("freq_min", 1) : options.nonNegative("freq_min", 1);
    double maxFrequency = options.positive("freq_max", 100);
    if (minFrequency > maxFrequency) {
      throw new InputException(
          "freq_min is "
              + minFrequency
              + ", but must not exceed freq_max = "
              + maxFrequency
              + ". Swap the two values.");
    }
    return logarithmic
        ? probability -> minFrequency * Math.pow(maxFrequency / minFrequency, probability)
        : probability -> minFrequency + probability * (maxFrequency - minFrequency);
  }
}
