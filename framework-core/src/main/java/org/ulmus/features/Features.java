package org.ulmus.features;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureCalculus;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.PointBatch;
import org.ulmus.space.PointProgram;
import org.ulmus.spi.Basis;

/**
 * Fixed features, evaluated on the CPU. Each method takes one row per point, and returns one row
 * per point and one column per feature. Axis indices start at 0. Immutable and thread-safe.
 */
public final class Features {
  private final FeatureSpace space;
  private final Supplier<Device> deviceFactory;

  /**
   * Creates features that evaluate {@code space} on devices from {@code deviceFactory}, each closed
   * after one use.
   *
   * @hidden
   */
  public Features(FeatureSpace space, Supplier<Device> deviceFactory) {
    this.space = space;
    this.deviceFactory = deviceFactory;
  }

  /** Returns the formula and the sampled parameters. */
  public Basis basis() {
    return space.basis();
  }

  /**
   * Returns the basis with its coordinate transform.
   *
   * @hidden
   */
  public FeatureSpace getFeatureSpace() {
    return space;
  }

  /** Returns the feature matrix. */
  public double[][] values(double[][] points) {
    return derivative(points);
  }

  /** Returns a derivative of any order: (0) is ∂x, (0, 0) is ∂x², and (0, 1) is ∂x∂y. */
  public double[][] derivative(double[][] points, int... axes) {
    return applyOperator(
        points, Map.of(Arrays.stream(axes).mapToObj(this::getAxisName).toList(), Expr.ONE));
  }

  /**
   * Returns the sum of the second derivatives along {@code axes}, or along all axes if it is empty.
   */
  public double[][] laplacian(double[][] points, int... axes) {
    Map<List<String>, Expr> operator = new LinkedHashMap<>();
    for (int axis : axes.length > 0 ? axes : IntStream.range(0, basis().dimensions()).toArray()) {
      operator.put(List.of(getAxisName(axis), getAxisName(axis)), Expr.ONE);
    }
    return applyOperator(points, operator);
  }

  private String getAxisName(int axis) {
    if (axis < 0 || axis >= basis().dimensions()) {
      throw new InputException(
          "Axis index "
              + axis
              + " is out of range: expected 0 to "
              + (basis().dimensions() - 1)
              + ".");
    }
    return space.domain().names().get(axis);
  }

  private double[][] applyOperator(double[][] points, Map<List<String>, Expr> operator) {
    Arrays2D.requireColumnCount(points, basis().dimensions(), "points");
    Expr entry = new FeatureCalculus(space).applyOperator(operator);
    double[][] matrix = new double[points.length][];
    try (Device device = deviceFactory.get()) {
      PointProgram program =
          new PointProgram(device, space, List.of(PointProgram.Result.perFeature(entry)));
      int tileRowCount = device.tileRows(space.getFeatureCount());
      for (int firstRow = 0; firstRow < points.length; firstRow += tileRowCount) {
        int rowCount = Math.min(tileRowCount, points.length - firstRow);
        try (Matrix tile = device.allocate(rowCount, space.getFeatureCount())) {
          program.run(
              new Expansion(space, PointProgram.NO_WEIGHTS),
              new PointBatch(space.domain(), points).getRange(firstRow, rowCount),
              List.of(tile));
          System.arraycopy(tile.downloadRows(), 0, matrix, firstRow, rowCount);
        }
      }
    }
    return matrix;
  }
}
