package org.ulmus.export;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.ulmus.input.InputException;
import org.ulmus.model.Model;
import org.ulmus.view.DomainSlice;

/**
 * The cells of a uniform grid that lie in a model's region: lines, quadrilaterals or hexahedra,
 * followed by the simplices of the cells that the boundary cuts.
 */
final class SamplingGrid {
  /** The default number of points per axis, indexed by the number of dimensions. */
  private static final int[] DEFAULT_POINTS_PER_AXIS = {0, 1001, 151, 41};

  /** A cell's corners in VTK's order, with a bit for each axis. */
  private static final int[] CORNERS = {0, 1, 3, 2, 4, 5, 7, 6};

  private static final int BISECTION_COUNT = 30;

  final int dimensions;

  /** The point indices of each cell. */
  final List<int[]> cells = new ArrayList<>();

  private final Model model;
  private final DomainSlice slice;
  private final List<double[]> points = new ArrayList<>();

  /** The index of each point, keyed by the grid nodes at the ends of its edge. */
  private final Map<List<Integer>, Integer> pointIndices = new HashMap<>();

  SamplingGrid(Model model, DomainSlice slice, OptionalInt pointsPerAxis) {
    this.model = model;
    this.slice = slice;
    dimensions = slice.getFreeAxes().size();
    if (dimensions < 1 || dimensions > 3) {
      throw new InputException(
          "A .vtu file requires 1 to 3 free spatial coordinates, but the slice has "
              + dimensions
              + (dimensions < 1
                  ? ". Write a table instead, with predict --grid."
                  : ". Fix the others with --slice."));
    }
    addCells(pointsPerAxis.orElse(DEFAULT_POINTS_PER_AXIS[dimensions]));
  }

  /** Returns the free coordinates of each point. */
  double[][] getFreeCoordinates() {
    int[] axes =
        slice.getFreeAxes().stream()
            .mapToInt(axis -> model.coordinates().indexOf(axis.name()))
            .toArray();
    return points.stream()
        .map(point -> Arrays.stream(axes).mapToDouble(axis -> point[axis]).toArray())
        .toArray(double[][]::new);
  }

  private void addCells(int pointsPerAxis) {
    double[][] nodes = slice.createGrid(pointsPerAxis);
    boolean[] covered = new boolean[nodes.length];
    IntStream.range(0, nodes.length).forEach(node -> covered[node] = model.covers(nodes[node]));
    int[] strides = {1, pointsPerAxis, pointsPerAxis * pointsPerAxis};
    int[] offsets =
        IntStream.range(0, 1 << dimensions)
            .map(
                bits -> IntStream.range(0, dimensions).map(j -> (bits >> j & 1) * strides[j]).sum())
            .toArray();
    List<int[]> simplices = new ArrayList<>();
    for (int node = 0; node < nodes.length; node++) {
      int first = node;
      if (IntStream.range(0, dimensions)
          .anyMatch(j -> first / strides[j] % pointsPerAxis == pointsPerAxis - 1)) {
        continue;
      }
      int[] corners = Arrays.stream(offsets).map(offset -> first + offset).toArray();
      long insideCount = Arrays.stream(corners).filter(corner -> covered[corner]).count();
      if (insideCount == corners.length) {
        cells.add(
            Arrays.stream(CORNERS, 0, corners.length)
                .map(corner -> addPoint(nodes, corners[corner], corners[corner], 0))
                .toArray());
      } else if (insideCount > 0) {
        Map<List<Integer>, Double> cuts = new HashMap<>();
        SimplexClipper clipper =
            new SimplexClipper(
                dimensions,
                corner -> covered[corners[corner]],
                (from, to) ->
                    cuts.computeIfAbsent(
                        List.of(from, to),
                        _ -> findCutFraction(nodes[corners[from]], nodes[corners[to]])));
        for (List<SimplexClipper.Vertex> simplex : clipper.clipCell()) {
          simplices.add(
              simplex.stream()
                  .mapToInt(vertex ->
                      addPoint(
                          nodes,
                          corners[vertex.insideCorner()],
                          corners[vertex.outsideCorner()],
                          vertex.fraction()))
                  .toArray());
        }
      }
    }
    cells.addAll(simplices);
    // A cell can span a hole or a notch although all of its points are in the region.
    cells.removeIf(cell -> !model.covers(computeCentroid(cell)));
    if (cells.isEmpty()) {
      throw new InputException(
          "No grid cell lies in the region, with "
              + pointsPerAxis
              + " points per axis. Raise --grid, or change --slice.");
    }
  }

  /** Returns the index of the point at {@code fraction} of an edge, and adds it if it is absent. */
  private int addPoint(double[][] nodes, int from, int to, double fraction) {
    return pointIndices.computeIfAbsent(
        fraction == 0 ? List.of(from) : List.of(from, to),
        _ -> {
          points.add(fraction == 0 ? nodes[from] : interpolate(nodes[from], nodes[to], fraction));
          return points.size() - 1;
        });
  }

  /**
   * Bisects for the boundary, but stops short where a cut would leave a sliver at an end of the
   * edge.
   */
  private double findCutFraction(double[] inside, double[] outside) {
    double fraction = 0;
    double step = 1;
    for (int i = 0; i < BISECTION_COUNT; i++) {
      step /= 2;
      if (model.covers(interpolate(inside, outside, fraction + step))) {
        fraction += step;
      }
      if (step == SimplexClipper.MIN_CUT_FRACTION && (fraction == 0 || fraction + step == 1)) {
        break;
      }
    }
    return fraction;
  }

  private static double[] interpolate(double[] from, double[] to, double fraction) {
    return IntStream.range(0, from.length)
        .mapToDouble(j -> from[j] + fraction * (to[j] - from[j]))
        .toArray();
  }

  private double[] computeCentroid(int[] cell) {
    double[] centroid = points.get(cell[0]);
    for (int i = 1; i < cell.length; i++) {
      centroid = interpolate(centroid, points.get(cell[i]), 1.0 / (i + 1));
    }
    return centroid;
  }
}
