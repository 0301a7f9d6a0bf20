package org.ulmus.network;

import java.util.List;
import org.ulmus.compute.Device;
import org.ulmus.expr.Expr;

/**
 * Functions of a network's outputs.
 *
 * @param architecture the network's shape
 * @param parameters its weights and biases
 * @param formulas each function, in the coordinates and {@link Architecture#createOutputSymbol}
 */
public record Network(Architecture architecture, List<Double> parameters, List<Expr> formulas) {
  /** Copies the lists. */
  public Network {
    parameters = List.copyOf(parameters);
    formulas = List.copyOf(formulas);
    if (parameters.size() != architecture.getParameterCount()) {
      throw new IllegalArgumentException(
          "parameters has "
              + parameters.size()
              + " entries, but the architecture requires "
              + architecture.getParameterCount());
    }
  }

  /** Returns a copy of the parameters. */
  public double[] toParameterArray() {
    return parameters.stream().mapToDouble(value -> value).toArray();
  }

  /** Returns each function's values at the points. */
  public double[][] evaluate(Device device, double[][] points) {
    return new NetworkProgram(device, architecture, formulas, List.of())
        .evaluate(toParameterArray(), points);
  }
}
