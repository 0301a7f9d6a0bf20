package org.ulmus.geometry.regions;

import java.util.Arrays;
import org.ulmus.geometry.Box;

/** An immutable axis-aligned bounding box. Unlike a {@code Box}, it may have zero width. */
public final class BoundingBox {
  private final double[] low;
  private final double[] high;

  BoundingBox(double[] low, double[] high) {
    this.low = low;
    this.high = high;
  }

  /** Returns the bounds of a box. */
  public static BoundingBox of(Box box) {
    double[] low = new double[box.dimensions()];
    double[] high = new double[box.dimensions()];
    for (int i = 0; i < low.length; i++) {
      low[i] = box.axis(i).low();
      high[i] = box.axis(i).high();
    }
    return new BoundingBox(low, high);
  }

  /** Returns the bounds of the first {@code dimensions} entries of {@code point}. */
  public static BoundingBox of(double[] point, int dimensions) {
    double[] copy = Arrays.copyOf(point, dimensions);
    return new BoundingBox(copy, copy);
  }

  /** Returns the lower bound along {@code axis}. */
  public double getLow(int axis) {
    return low[axis];
  }

  /** Returns the upper bound along {@code axis}. */
  public double getHigh(int axis) {
    return high[axis];
  }

  /** Returns the smallest bounding box that contains this one and {@code other}. */
  public BoundingBox union(BoundingBox other) {
    BoundingBox union = new BoundingBox(low.clone(), high.clone());
    for (int i = 0; i < low.length; i++) {
      union.low[i] = Math.min(low[i], other.low[i]);
      union.high[i] = Math.max(high[i], other.high[i]);
    }
    return union;
  }

  /** Returns a copy with another range along {@code axis}. */
  public BoundingBox withRange(int axis, double from, double to) {
    BoundingBox copy = new BoundingBox(low.clone(), high.clone());
    copy.low[axis] = from;
    copy.high[axis] = to;
    return copy;
  }

  /**
   * Returns the maximum over the axes of the distance to {@code other} divided by the width of
   * {@code domain}; 0 if the boxes touch or overlap.
   */
  public double computeRelativeDistance(BoundingBox other, Box domain) {
    double maxDistance = 0;
    for (int i = 0; i < low.length; i++) {
      double distance = Math.max(low[i] - other.high[i], other.low[i] - high[i]);
      maxDistance =
          distance > 0 ? Math.max(maxDistance, distance / domain.axis(i).width()) : maxDistance;
    }
    return maxDistance;
  }
}
