package org.ulmus.network;

import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;

/**
 * The shape of a fully connected network. Its parameters are one array, ordered by layer; within a
 * layer, the weights are ordered by input, and the biases come last.
 *
 * @param domain the input ranges, which are normalized to [-1, 1]
 * @param outputCount the number of outputs
 * @param width the number of neurons in a hidden layer
 * @param depth the number of hidden layers
 * @param activation a formula in {@link #ARGUMENT}
 */
public record Architecture(Box domain, int outputCount, int width, int depth, Expr activation) {
  /** A neuron's pre-activation. It is an unknown function, so the chain rule applies to it. */
  public static final Expr ARGUMENT = Expr.unknown("z");

  /** Returns the symbol of an output, which is differentiable with respect to the coordinates. */
  public static Expr createOutputSymbol(int index) {
    return Expr.unknown("$n" + index);
  }

  /** Returns the number of layers of weights. */
  public int getLayerCount() {
    return depth + 1;
  }

  /** Returns the input count of {@code layer}, including the constant input for the biases. */
  public int getFanIn(int layer) {
    return 1 + (layer == 0 ? domain.dimensions() : width);
  }

  /** Returns the output count of {@code layer}. */
  public int getFanOut(int layer) {
    return layer == depth ? outputCount : width;
  }

  /** Returns the index of the first parameter of {@code layer}. */
  public int getParameterOffset(int layer) {
    return IntStream.range(0, layer)
        .map(previousLayer -> getFanIn(previousLayer) * getFanOut(previousLayer))
        .sum();
  }

  /** Returns the number of parameters. */
  public int getParameterCount() {
    return getParameterOffset(getLayerCount());
  }

  /** Returns LeCun uniform initial parameters, with the output layer scaled by 0.1. */
  public double[] sampleInitialParameters(RandomGenerator random) {
    double[] parameters = new double[getParameterCount()];
    for (int layer = 0; layer < getLayerCount(); layer++) {
      double bound = Math.sqrt(3.0 / getFanIn(layer)) * (layer == depth ? 0.1 : 1);
      for (int i = getParameterOffset(layer), end = getParameterOffset(layer + 1); i < end; i++) {
        parameters[i] = random.nextDouble(-bound, bound);
      }
    }
    return parameters;
  }
}
