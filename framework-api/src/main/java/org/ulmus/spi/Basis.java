package org.ulmus.spi;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;

/**
 * A set of features: one formula, and a row of parameter values for each feature. It is immutable
 * and holds data only, so a saved model needs no plugin.
 */
public final class Basis {
  private final Expr formula;
  private final int dimensions;
  private final double[][] parameters;

  /**
   * Creates a basis.
   *
   * @param formula an expression in {@link #coordinate} and {@link #parameter}
   * @param dimensions the number of coordinates
   * @param parameters for each feature, the value of each parameter
   */
  public Basis(Expr formula, int dimensions, double[][] parameters) {
    if (parameters.length == 0 || parameters[0].length == 0 || dimensions < 0) {
      throw new IllegalArgumentException(
          "A basis requires at least one feature, at least one parameter and dimensions >= 0");
    }
    this.formula = formula;
    this.dimensions = dimensions;
    this.parameters = deepCopy(parameters);
    for (double[] feature : this.parameters) {
      if (feature.length != parameters[0].length) {
        throw new IllegalArgumentException("Every feature needs the same number of parameters");
      }
    }
    Set<Expr> allowed = new HashSet<>(coordinates());
    allowed.addAll(parameterSymbols());
    for (Expr node : formula.nodes()) {
      if (node.op().arity() == 0 && !node.isConstant() && !allowed.contains(node)) {
        throw new IllegalArgumentException(
            "The formula uses '"
                + node
                + "', which is neither a coordinate nor a parameter of the basis");
      }
    }
  }

  /** Returns the symbol of a feature's input along the zero-based {@code axis}. */
  public static Expr coordinate(int axis) {
    return Expr.coordinate("$x" + axis);
  }

  /** Returns the symbol of the feature parameter with the zero-based {@code index}. */
  public static Expr parameter(int index) {
    return Expr.variable("$p" + index);
  }

  /** Returns w·x + b, where the first parameters are the weights w and the next is the bias b. */
  public static Expr affine(int dimensions) {
    Expr sum = parameter(dimensions);
    for (int axis = 0; axis < dimensions; axis++) {
      sum = sum.plus(coordinate(axis).times(parameter(axis)));
    }
    return sum;
  }

  /** Returns the formula that all the features share. */
  public Expr formula() {
    return formula;
  }

  /** Returns the number of coordinates. */
  public int dimensions() {
    return dimensions;
  }

  /** Returns the number of features. */
  public int width() {
    return parameters.length;
  }

  /** Returns a copy of the parameter values, a row for each feature. */
  public double[][] parameters() {
    return deepCopy(parameters);
  }

  /** Returns one parameter's value for each feature. */
  public double[] values(int parameter) {
    double[] values = new double[parameters.length];
    for (int j = 0; j < values.length; j++) {
      values[j] = parameters[j][parameter];
    }
    return values;
  }

  /** Returns the symbols of the coordinates, in order. */
  public List<Expr> coordinates() {
    return IntStream.range(0, dimensions).mapToObj(Basis::coordinate).toList();
  }

  /** Returns the symbols of the parameters, in order. */
  public List<Expr> parameterSymbols() {
    return IntStream.range(0, parameters[0].length).mapToObj(Basis::parameter).toList();
  }

  private static double[][] deepCopy(double[][] array) {
    return Arrays.stream(array).map(double[]::clone).toArray(double[][]::new);
  }
}
