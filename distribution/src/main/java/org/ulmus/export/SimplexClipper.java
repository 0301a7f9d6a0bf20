package org.ulmus.export;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Clips a grid cell to a region, as in marching tetrahedra. The cell is split into Kuhn's
 * simplices. One with k inside and m outside vertices clips to a product of simplices of dimensions
 * k - 1 and m, whose staircase triangulation has a simplex for each monotone lattice path (De
 * Loera, Rambau and Santos, Triangulations, section 6.2). Points move only along edges, so no
 * simplex can invert or overlap another.
 */
final class SimplexClipper {
  /** Cuts are at least this fraction of an edge from its ends, or else on its inside end. */
  static final double MIN_CUT_FRACTION = 1.0 / 64;

  /**
   * A point on the edge between two corners of the cell. A corner has a bit for each axis.
   *
   * @param fraction the position, from 0 at {@code insideCorner} to 1 at {@code outsideCorner}
   */
  record Vertex(int insideCorner, int outsideCorner, double fraction) {
    double getCoordinate(int axis) {
      return (1 - fraction) * (insideCorner >> axis & 1) + fraction * (outsideCorner >> axis & 1);
    }
  }

  private final int dimensions;
  private final IntPredicate isInside;
  private final ToDoubleBiFunction<Integer, Integer> cutFraction;

  /**
   * Creates a clipper. {@code cutFraction} locates the boundary between an inside and an outside
   * corner.
   */
  SimplexClipper(
      int dimensions, IntPredicate isInside, ToDoubleBiFunction<Integer, Integer> cutFraction) {
    this.dimensions = dimensions;
    this.isInside = isInside;
    this.cutFraction = cutFraction;
  }

  /** Returns the simplices that fill the inside part of the cell, each with a positive Jacobian. */
  List<List<Vertex>> clipCell() {
    List<List<Vertex>> simplices = new ArrayList<>();
    for (List<Integer> corners : listKuhnSimplices(0)) {
      List<Integer> inside = corners.stream().filter(isInside::test).toList();
      List<Integer> outside = corners.stream().filter(corner -> !isInside.test(corner)).toList();
      // Each set bit of a path advances the outside vertex, and each clear bit the inside one.
      for (int path = 0; path < 1 << dimensions; path++) {
        if (Integer.bitCount(path) != outside.size()) {
          continue;
        }
        List<Vertex> simplex = new ArrayList<>();
        for (int step = 0; step <= dimensions; step++) {
          int outsideCount = Integer.bitCount(path & ((1 << step) - 1));
          int from = inside.get(step - outsideCount);
          int to = outsideCount == 0 ? from : outside.get(outsideCount - 1);
          simplex.add(new Vertex(from, to, from == to ? 0 : cutFraction.applyAsDouble(from, to)));
        }
        // The Jacobian is a product of fractions and their complements, so a smaller one is zero.
        double jacobian = computeJacobian(simplex);
        if (Math.abs(jacobian) > Math.pow(MIN_CUT_FRACTION, dimensions) / 2) {
          if (jacobian < 0) {
            Collections.swap(simplex, 0, 1);
          }
          simplices.add(simplex);
        }
      }
    }
    return simplices;
  }

  /** Returns the paths along edges from {@code corner} to the last corner. */
  private List<List<Integer>> listKuhnSimplices(int corner) {
    if (Integer.bitCount(corner) == dimensions) {
      return List.of(List.of(corner));
    }
    return IntStream.range(0, dimensions)
        .filter(axis -> (corner >> axis & 1) == 0)
        .boxed()
        .flatMap(axis -> listKuhnSimplices(corner | 1 << axis).stream())
        .map(path -> Stream.concat(Stream.of(corner), path.stream()).toList())
        .toList();
  }

  private double computeJacobian(List<Vertex> simplex) {
    double[][] edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < dimensions; i++) {
      for (int axis = 0; axis < dimensions; axis++) {
        edges[i][axis] =
            simplex.get(i + 1).getCoordinate(axis) - simplex.getFirst().getCoordinate(axis);
      }
    }
    return IntStream.range(0, 3)
        .mapToDouble(j ->
            edges[0][j]
                * (edges[1][(j + 1) % 3] * edges[2][(j + 2) % 3]
                    - edges[1][(j + 2) % 3] * edges[2][(j + 1) % 3]))
        .sum();
  }
}
