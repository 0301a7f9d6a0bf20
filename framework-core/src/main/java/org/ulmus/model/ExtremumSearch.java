package org.ulmus.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.BoundingBox;
import org.ulmus.geometry.regions.BoundingVolumeHierarchy;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.numerics.SobolSequence;

/**
 * Finds the islands of a {@link SwitchingFunction} on a surface, which the outer rules of a nested
 * quadrature could step over. Each island contains a local extremum. A grid with two nodes per
 * degree of each patch brackets those, and a pattern search converges to them.
 */
final class ExtremumSearch {
  private static final int MAX_NODES_PER_PATCH = 1 << 14;
  private static final int TRIAL_COUNT = 24;
  private static final int MAX_ITERATIONS = 200;
  private static final int HALVING_COUNT = 24;

  /**
   * A grid's maximum misses the true one by less than this many times its variation between nodes.
   */
  private static final double VARIATION_FACTOR = 4;

  /**
   * The values at the centers of the cells of a uniform grid, with the first axis changing fastest.
   */
  private static final class Grid {
    final Box box;
    final int[] counts;
    double[] values = {};

    Grid(Box box, int[] counts) {
      this.box = box;
      this.counts = counts;
    }

    double getSpacing(int axis) {
      return box.axis(axis).width() / counts[axis];
    }

    double[] getNode(int index) {
      double[] node = new double[counts.length];
      for (int axis = 0, quotient = index; axis < node.length; quotient /= counts[axis++]) {
        node[axis] = box.axis(axis).low() + (quotient % counts[axis] + 0.5) * getSpacing(axis);
      }
      return node;
    }

    /**
     * Returns the values at the node nearest to {@code point} and at its neighbors along each axis.
     */
    DoubleStream streamValuesNear(double[] point) {
      int[] indices = new int[counts.length];
      int center = 0;
      for (int axis = counts.length - 1; axis >= 0; axis--) {
        indices[axis] =
            Math.clamp(
                (long) ((point[axis] - box.axis(axis).low()) / getSpacing(axis)),
                0,
                counts[axis] - 1);
        center = center * counts[axis] + indices[axis];
      }
      DoubleStream.Builder near = DoubleStream.builder().add(values[center]);
      for (int axis = 0, stride = 1; axis < counts.length; stride *= counts[axis++]) {
        near.add(values[indices[axis] > 0 ? center - stride : center])
            .add(values[indices[axis] < counts[axis] - 1 ? center + stride : center]);
      }
      return near.build().filter(value -> !Double.isNaN(value));
    }
  }

  private final SwitchingFunction function;
  private final TrimmedSurface surface;
  private final Function<double[][], double[]> field;

  /** Creates a search. {@code field} evaluates the function at points of {@code surface}. */
  ExtremumSearch(
      SwitchingFunction function, TrimmedSurface surface, Function<double[][], double[]> field) {
    this.function = function;
    this.surface = surface;
    this.field = field;
  }

  /** Returns boxes of the surface's parameters that meet at each extremum, and span its island. */
  List<BoundingBox> findIslands(List<PatchResolution> patches) {
    List<Grid> grids = createGrids(patches);
    Map<Integer, Box> boxes = new LinkedHashMap<>();
    grids.forEach(grid -> boxes.put(boxes.size(), grid.box));
    BoundingVolumeHierarchy tree = new BoundingVolumeHierarchy(surface.getParameterBox(), boxes);
    List<BoundingBox> islands = new ArrayList<>();
    for (int sign : new int[] {1, -1}) {
      List<BoundingBox> cores = new ArrayList<>();
      for (Grid grid : grids) {
        double[] spacings =
            IntStream.range(0, grid.counts.length).mapToDouble(grid::getSpacing).toArray();
        for (int i = 0; i < grid.values.length; i++) {
          double value = sign * grid.values[i];
          double[] node = grid.getNode(i);
          Predicate<Grid> hasBetterNode =
              other -> other.streamValuesNear(node).anyMatch(neighbor -> sign * neighbor > value);
          if (Double.isNaN(value) || hasBetterNode.test(grid) || isInAny(cores, node)) {
            continue;
          }
          List<Grid> adjacent =
              tree.findOverlapping(createBox(node, spacings, -1, 1)).stream()
                  .map(grids::get)
                  .toList();
          double variation =
              adjacent.stream()
                  .flatMapToDouble(other -> other.streamValuesNear(node))
                  .map(neighbor -> value - sign * neighbor)
                  .max()
                  .orElse(0);
          boolean mayBeIsland =
              value >= -VARIATION_FACTOR * variation
                  || (!function.isSharp() && VARIATION_FACTOR * variation > 1);
          if (mayBeIsland && adjacent.stream().noneMatch(hasBetterNode)) {
            double[] extremum = maximize(sign, node, spacings);
            if (!isInAny(cores, extremum)) {
              double[] radii = measureRadii(extremum);
              cores.add(createBox(extremum, radii, -0.25, 0.25));
              // The outer rule samples an island that is this wide along its axis.
              if (IntStream.range(0, radii.length - 1)
                  .anyMatch(
                      axis -> radii[axis] < surface.getParameterBox().axis(axis).width() / 8)) {
                islands.addAll(
                    List.of(createBox(extremum, radii, -2, 0), createBox(extremum, radii, 0, 2)));
              }
            }
          }
        }
      }
    }
    return islands;
  }

  private boolean isInAny(List<BoundingBox> boxes, double[] point) {
    BoundingBox bounds = BoundingBox.of(point, point.length);
    return boxes.stream()
        .anyMatch(box -> box.computeRelativeDistance(bounds, surface.getParameterBox()) == 0);
  }

  private static BoundingBox createBox(double[] center, double[] radii, double from, double to) {
    BoundingBox box = BoundingBox.of(center, center.length);
    for (int axis = 0; axis < center.length; axis++) {
      box = box.withRange(axis, center[axis] + from * radii[axis], center[axis] + to * radii[axis]);
    }
    return box;
  }

  /** Returns a grid for each patch that a face intersects, or one for any other surface. */
  private List<Grid> createGrids(List<PatchResolution> patches) {
    Box parameters = surface.getParameterBox();
    int maxCount = (int) Math.pow(MAX_NODES_PER_PATCH, 1.0 / parameters.dimensions());
    List<Grid> grids = new ArrayList<>();
    surface
        .getFace()
        .ifPresent(face -> {
          int[] axes = face.getFreeAxes();
          BoundingBox bounds =
              BoundingBox.of(
                  surface.evaluatePoint(parameters.centre()),
                  patches.getFirst().box().dimensions());
          for (int j = 0; j < axes.length; j++) {
            bounds = bounds.withRange(axes[j], parameters.axis(j).low(), parameters.axis(j).high());
          }
          for (PatchResolution patch : patches) {
            if (bounds.computeRelativeDistance(BoundingBox.of(patch.box()), patch.box()) == 0) {
              Box box = parameters;
              for (int j = 0; j < axes.length; j++) {
                box =
                    box.withRange(
                        j,
                        Math.max(box.axis(j).low(), patch.box().axis(axes[j]).low()),
                        Math.min(box.axis(j).high(), patch.box().axis(axes[j]).high()));
              }
              if (box.axes().stream().allMatch(axis -> axis.width() > 0)) {
                grids.add(
                    new Grid(
                        box,
                        Arrays.stream(axes)
                            .map(axis -> Math.min(maxCount, 2 * patch.degrees().get(axis)))
                            .toArray()));
              }
            }
          }
        });
    if (grids.isEmpty()) {
      grids.add(
          new Grid(
              parameters,
              IntStream.generate(() -> maxCount).limit(parameters.dimensions()).toArray()));
    }
    for (Grid grid : grids) {
      grid.values =
          evaluate(
              IntStream.range(0, Arrays.stream(grid.counts).reduce(1, (a, b) -> a * b))
                  .mapToObj(grid::getNode)
                  .toList());
    }
    return grids;
  }

  /**
   * Maximizes {@code sign} times the function. Trial directions vary, so the search can follow a
   * ridge or a boundary.
   */
  private double[] maximize(int sign, double[] start, double[] spacings) {
    SobolSequence directions = new SobolSequence(start.length, new SplittableRandom(0));
    double[] best = start;
    double bestValue = sign * evaluate(List.of(start))[0];
    double step = 1;
    for (int iteration = 0;
        iteration < MAX_ITERATIONS && step > Math.scalb(1.0, -HALVING_COUNT);
        iteration++) {
      List<double[]> trials = new ArrayList<>();
      for (int i = 0; i < TRIAL_COUNT; i++) {
        double[] trial = directions.get();
        for (int axis = 0; axis < trial.length; axis++) {
          Box.Axis range = surface.getParameterBox().axis(axis);
          trial[axis] =
              Math.clamp(
                  best[axis] + (2 * trial[axis] - 1) * step * spacings[axis],
                  range.low(),
                  range.high());
        }
        trials.add(trial);
      }
      double[] values = evaluate(trials);
      double previousValue = bestValue;
      for (int i = 0; i < values.length; i++) {
        if (sign * values[i] > bestValue) {
          best = trials.get(i);
          bestValue = sign * values[i];
        }
      }
      step = bestValue > previousValue ? Math.min(1, 1.25 * step) : step / 2;
    }
    return best;
  }

  /**
   * Returns, within a factor of 2, how far along each axis the function stays near its value at
   * {@code extremum}.
   */
  private double[] measureRadii(double[] extremum) {
    double peak = evaluate(List.of(extremum))[0];
    double maxChange = function.isSharp() ? Math.abs(peak) : 4;
    Box box = surface.getParameterBox();
    double[] extents = new double[extremum.length];
    boolean[] endsInside = new boolean[extremum.length];
    for (int axis = 0; axis < extents.length; axis++) {
      for (int side : new int[] {-1, 1}) {
        List<double[]> probes = new ArrayList<>();
        for (int i = 0; i <= HALVING_COUNT; i++) {
          probes.add(extremum.clone());
          probes.getLast()[axis] += Math.scalb(side * box.axis(axis).width(), i - HALVING_COUNT);
        }
        double[] values = evaluate(probes);
        int end =
            IntStream.range(0, HALVING_COUNT)
                .filter(i -> !(Math.abs(values[i] - peak) <= maxChange))
                .findFirst()
                .orElse(HALVING_COUNT);
        extents[axis] = Math.max(extents[axis], Math.scalb(0.5, end - HALVING_COUNT));
        endsInside[axis] |= !Double.isNaN(values[end]);
      }
    }
    // Probes that are tangent to a curved boundary leave the surface at once. A cap of relative
    // depth d is about √d wide.
    double depth =
        IntStream.range(0, extents.length)
            .filter(axis -> endsInside[axis])
            .mapToDouble(axis -> extents[axis])
            .min()
            .orElse(1);
    return IntStream.range(0, extents.length)
        .mapToDouble(axis ->
            box.axis(axis).width()
                * (endsInside[axis] ? extents[axis] : Math.max(extents[axis], Math.sqrt(depth))))
        .toArray();
  }

  /** Returns the function at each of {@code parameters}, or NaN off the surface. */
  private double[] evaluate(List<double[]> parameters) {
    List<Integer> indices = new ArrayList<>();
    List<double[]> points = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      double[] point =
          surface.getParameterBox().contains(parameters.get(i))
              ? surface.evaluateIfInside(parameters.get(i))
              : null;
      if (point != null) {
        indices.add(i);
        points.add(point);
      }
    }
    double[] insideValues = field.apply(points.toArray(double[][]::new));
    double[] values = new double[parameters.size()];
    Arrays.fill(values, Double.NaN);
    for (int i = 0; i < insideValues.length; i++) {
      values[indices.get(i)] = insideValues[i];
    }
    return values;
  }
}
