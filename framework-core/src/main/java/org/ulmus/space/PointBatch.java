package org.ulmus.space;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;

/** Points with a column of values for each input symbol of a program. Not thread-safe. */
public final class PointBatch {
  private final Box domain;
  private final double[][] points;
  private final Map<Expr, double[]> bindings;

  /**
   * Creates a batch. Each point holds its coordinates, followed by its normal if a program needs
   * that.
   */
  public PointBatch(Box domain, double[][] points) {
    this(domain, points, new HashMap<>());
  }

  private PointBatch(Box domain, double[][] points, Map<Expr, double[]> bindings) {
    this.domain = domain;
    this.points = points;
    this.bindings = bindings;
  }

  /** Returns the number of points. */
  public int getPointCount() {
    return points.length;
  }

  /** Returns the points, which must not be modified. */
  public double[][] getPoints() {
    return points;
  }

  /** Binds each of {@code symbols} to its row of {@code values}, which has one entry per point. */
  public void bindValues(List<Expr> symbols, double[][] values) {
    for (int i = 0; i < values.length; i++) {
      bindings.put(symbols.get(i), values[i]);
    }
  }

  /**
   * Returns the values of a coordinate, a normal component, a sampled function or a bound symbol.
   */
  public double[] getValues(Expr symbol) {
    double[] values = bindings.get(symbol);
    if (values == null) {
      values = new double[points.length];
      int componentIndex =
          symbol.op() == Op.COORDINATE
              ? domain.coordinates().indexOf(symbol)
              : domain.dimensions() + domain.normal().indexOf(symbol);
      if (symbol.op() != Op.SAMPLED
          && symbol.op() != Op.COORDINATE
          && componentIndex < domain.dimensions()) {
        throw new IllegalArgumentException("No values are bound to the symbol " + symbol);
      }
      for (int i = 0; i < values.length; i++) {
        values[i] =
            symbol.op() == Op.SAMPLED
                ? symbol.sample(Arrays.copyOf(points[i], domain.dimensions()))
                : points[i][componentIndex];
      }
      bindings.put(symbol, values);
    }
    return values;
  }

  /**
   * Returns {@code count} consecutive points from the index {@code first}, with their bound values.
   */
  public PointBatch getRange(int first, int count) {
    if (count == points.length) {
      return this;
    }
    Map<Expr, double[]> rangeBindings = new HashMap<>();
    bindings.forEach((symbol, values) ->
        rangeBindings.put(symbol, Arrays.copyOfRange(values, first, first + count)));
    return new PointBatch(domain, Arrays.copyOfRange(points, first, first + count), rangeBindings);
  }
}
