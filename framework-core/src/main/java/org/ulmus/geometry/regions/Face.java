package org.ulmus.geometry.regions;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.Sampler;

/**
 * The part of a box on which some coordinates are fixed: all of it, a plane, an edge or a point.
 */
public final class Face implements Parametrization {
  private final Box box;

  /** The value of each fixed coordinate, and NaN for each free one. */
  private final double[] fixedValues;

  private final int[] freeAxes;

  private Face(Box box, double[] fixedValues) {
    this.box = box;
    this.fixedValues = fixedValues;
    freeAxes =
        IntStream.range(0, fixedValues.length).filter(i -> Double.isNaN(fixedValues[i])).toArray();
  }

  /** Returns the entire box, with no coordinate fixed. */
  public static Face ofInterior(Box box) {
    double[] fixedValues = new double[box.dimensions()];
    Arrays.fill(fixedValues, Double.NaN);
    return new Face(box, fixedValues);
  }

  /**
   * Returns the subset of this face where the coordinate at index {@code axis} is {@code value}.
   */
  public Face withFixedCoordinate(int axis, double value) {
    Box.Axis range = box.axes().get(axis);
    double[] newValues = fixedValues.clone();
    // Snap to the ends of the range, so that 0.1*3 selects the boundary at 0.3.
    double tolerance = 8 * Math.ulp(Math.max(Math.abs(range.low()), Math.abs(range.high())));
    newValues[axis] =
        value <= range.low() + tolerance
            ? range.low()
            : value >= range.high() - tolerance ? range.high() : value;
    return new Face(box, newValues);
  }

  /** Returns the indices of the free coordinates. */
  public int[] getFreeAxes() {
    return freeAxes.clone();
  }

  /** Returns the index of the fixed coordinate, or -1 unless exactly one is fixed. */
  public int getNormalAxis() {
    int axis = 0;
    while (axis < freeAxes.length && freeAxes[axis] == axis) {
      axis++;
    }
    return freeAxes.length == fixedValues.length - 1 ? axis : -1;
  }

  /** Returns the value of a fixed coordinate. */
  public double getFixedValue(int axis) {
    return fixedValues[axis];
  }

  /**
   * Returns -1 or 1 if a coordinate is fixed at the low or high end of its range, and otherwise 0.
   */
  public int getBoundarySign(int axis) {
    return fixedValues[axis] == box.axis(axis).low()
        ? -1
        : fixedValues[axis] == box.axis(axis).high() ? 1 : 0;
  }

  /** Returns {@code count} points, each with every coordinate of the box. */
  public double[][] samplePoints(Sampler sampler, int count, RandomGenerator random) {
    double[][] points = TrimmedSurface.of(this).samplePoints(sampler, count, random);
    Arrays.setAll(points, i -> Arrays.copyOf(points[i], fixedValues.length));
    return points;
  }

  @Override
  public Box getParameterBox() {
    return box.select(freeAxes);
  }

  @Override
  public boolean affectsAxis(int parameter, int axis) {
    return freeAxes[parameter] == axis;
  }

  /**
   * The normal of a plane is the unit vector of its axis. If several coordinates are fixed, each
   * spatial one contributes its outward sign.
   */
  @Override
  public double[] evaluatePoint(double[] parameters) {
    double[] point = Arrays.copyOf(fixedValues, 2 * fixedValues.length);
    for (int i = 0; i < freeAxes.length; i++) {
      point[freeAxes[i]] = parameters[i];
    }
    for (int axis = 0; axis < fixedValues.length; axis++) {
      if (!Double.isNaN(fixedValues[axis])) {
        point[fixedValues.length + axis] =
            freeAxes.length == fixedValues.length - 1
                ? 1
                : box.isTime(axis) ? 0 : getBoundarySign(axis);
      }
    }
    return point;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Face face && Arrays.equals(fixedValues, face.fixedValues);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(fixedValues);
  }

  @Override
  public double computeJacobian(double[] parameters) {
    return 1;
  }

  @Override
  public Expr[] createPointFormulas(List<Expr> parameters) {
    double[] origin = evaluatePoint(new double[freeAxes.length]);
    Expr[] point = new Expr[origin.length];
    Arrays.setAll(point, i -> Expr.constant(origin[i]));
    for (int i = 0; i < freeAxes.length; i++) {
      point[freeAxes[i]] = parameters.get(i);
    }
    return point;
  }
}
