package org.ulmus.numerics;

import java.util.Arrays;
import java.util.Comparator;

/** Finds the Euclidean distance to the nearest of a fixed set of points. Immutable. */
public final class KdTree {
  private static final int LEAF_SIZE = 8;

  /** Each node is a range of the points, and its children are the halves. */
  private final double[][] points;

  /** The corners of each node's bounding box. The children of node n are 2n and 2n + 1. */
  private final double[][] lows;

  private final double[][] highs;

  /** Indexes {@code points}, which must not be modified afterward. */
  public KdTree(double[][] points) {
    this.points = points.clone();
    lows = new double[4 * (points.length / LEAF_SIZE + 1)][];
    highs = new double[lows.length][];
    if (points.length > 0) {
      buildNode(1, 0, points.length);
    }
  }

  private void buildNode(int node, int from, int to) {
    double[] low = points[from].clone();
    double[] high = low.clone();
    for (int i = from; i < to; i++) {
      for (int axis = 0; axis < low.length; axis++) {
        low[axis] = Math.min(low[axis], points[i][axis]);
        high[axis] = Math.max(high[axis], points[i][axis]);
      }
    }
    lows[node] = low;
    highs[node] = high;
    if (to - from > LEAF_SIZE) {
      int axis = Vectors.findMaxIndex(Vectors.subtract(high, low));
      Arrays.sort(points, from, to, Comparator.comparingDouble(point -> point[axis]));
      buildNode(2 * node, from, (from + to) >>> 1);
      buildNode(2 * node + 1, (from + to) >>> 1, to);
    }
  }

  /** Returns the distance from {@code query} to the nearest point, or {@code limit} if less. */
  public double findDistance(double[] query, double limit) {
    return points.length == 0 ? limit : searchNode(1, 0, points.length, query, limit);
  }

  private double searchNode(int node, int from, int to, double[] query, double limit) {
    if (computeDistance(query, lows[node], highs[node]) >= limit) {
      return limit;
    }
    if (to - from <= LEAF_SIZE) {
      double distance = limit;
      for (int i = from; i < to; i++) {
        distance = Math.min(distance, computeDistance(query, points[i], points[i]));
      }
      return distance;
    }
    int middle = (from + to) >>> 1;
    int left = 2 * node;
    int right = left + 1;
    // The nearer child comes first, so that its result prunes the other.
    return computeDistance(query, lows[left], highs[left])
            <= computeDistance(query, lows[right], highs[right])
        ? searchNode(right, middle, to, query, searchNode(left, from, middle, query, limit))
        : searchNode(left, from, middle, query, searchNode(right, middle, to, query, limit));
  }

  /** Returns the distance from {@code query} to the box with the given corners. */
  private static double computeDistance(double[] query, double[] low, double[] high) {
    double square = 0;
    for (int axis = 0; axis < query.length; axis++) {
      double offset = Math.max(0, Math.max(low[axis] - query[axis], query[axis] - high[axis]));
      square += offset * offset;
    }
    return Math.sqrt(square);
  }
}
