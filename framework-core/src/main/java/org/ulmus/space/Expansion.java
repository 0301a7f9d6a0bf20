package org.ulmus.space;

import java.util.List;
import org.ulmus.compute.Device;
import org.ulmus.forms.Derivative;

/**
 * Functions that are weighted sums of one set of features.
 *
 * @param space the features
 * @param weights one array of feature weights per function; must not be modified
 */
public record Expansion(FeatureSpace space, List<double[]> weights) {
  /** Evaluates the functions at {@code points}, one row per function. */
  public double[][] evaluateValues(Device device, double[][] points) {
    return evaluate(
        new KernelCache(device),
        Derivative.createZerothDerivatives(weights.size()),
        new PointBatch(space.domain(), points));
  }

  /** Evaluates {@code derivatives} at {@code points}, one row per derivative. */
  public double[][] evaluate(
      KernelCache kernelCache, List<Derivative> derivatives, PointBatch points) {
    return kernelCache
        .getOrCompile(
            derivatives,
            space,
            calculus ->
                derivatives.stream()
                    .map(derivative ->
                        PointProgram.Result.sum(
                            calculus
                                .differentiate(derivative.axes())
                                .times(
                                    PointProgram.createWeightSymbol(derivative.functionIndex()))))
                    .toList())
        .evaluateColumns(this, points);
  }
}
