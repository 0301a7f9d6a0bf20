package org.ulmus.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.Sampler;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.mesh.BasisOrder;

/**
 * The points at which a fixed-size fit imposes one constraint. They are regenerated on each use.
 */
record ConstraintPoints(
    LinearizedConstraint constraint, List<Integer> counts, Sampler sampler, long seed) {
  /** The points on a boundary part per basis function that is independent on it. */
  private static final double OVERSAMPLING = 2.5;

  /** The maximum number of rows per column, for all conditions together. */
  private static final double MAX_BOUNDARY_ROWS_PER_COLUMN = 2;

  /** Returns the points of each equation. All equations use the same points. */
  static List<ConstraintPoints> createInterior(
      List<LinearizedConstraint> equations, int count, Sampler sampler, RandomGenerator random) {
    long seed = random.nextLong();
    return equations.stream()
        .map(equation -> new ConstraintPoints(equation, List.of(count), sampler, seed))
        .toList();
  }

  /**
   * Distributes {@code total} points among the conditions, or a number derived from {@code
   * basisOrder}. Each boundary part gets at least one point, and a zero-dimensional part exactly
   * one.
   */
  static List<ConstraintPoints> createBoundary(
      FormSystem system,
      List<LinearizedConstraint> conditions,
      BasisOrder basisOrder,
      OptionalInt total,
      RandomGenerator random) {
    double[] requestedCounts =
        conditions.stream()
            .flatMap(condition -> condition.surfaces.stream())
            .mapToDouble(part ->
                part.getParameterBox().dimensions() == 0
                    ? 0
                    : OVERSAMPLING * basisOrder.estimateTraceDimension(part, system.domain))
            .toArray();
    double requestedTotal = Arrays.stream(requestedCounts).sum();
    double availableCount =
        total.isPresent()
            ? Math.max(0, total.getAsInt() - requestedCounts.length)
            : Math.min(
                requestedTotal,
                MAX_BOUNDARY_ROWS_PER_COLUMN
                    * basisOrder.getFeatureCount()
                    * system.unknowns.size());
    List<ConstraintPoints> pointSets = new ArrayList<>();
    int partIndex = 0;
    double allocatedCount = 0;
    for (LinearizedConstraint condition : conditions) {
      List<Integer> counts = new ArrayList<>();
      while (counts.size() < condition.surfaces.size()) {
        double allocation =
            requestedTotal == 0 ? 0 : availableCount * requestedCounts[partIndex] / requestedTotal;
        counts.add(
            1 + (int) (Math.round(allocatedCount + allocation) - Math.round(allocatedCount)));
        allocatedCount += allocation;
        partIndex++;
      }
      pointSets.add(
          new ConstraintPoints(condition, counts, StandardSampler.CHEBYSHEV, random.nextLong()));
    }
    return pointSets;
  }

  int countPoints() {
    return counts.stream().mapToInt(count -> count).sum();
  }

  /** Returns a supplier of all the points, ordered by part. */
  Supplier<double[]> generatePoints() {
    RandomGenerator random = new SplittableRandom(seed);
    return new Supplier<>() {
      private Supplier<double[]> source = () -> new double[0];
      private int partIndex;
      private int remainingCount;

      @Override
      public double[] get() {
        if (remainingCount == 0) {
          remainingCount = counts.get(partIndex);
          source =
              constraint
                  .surfaces
                  .get(partIndex++)
                  .createPointSupplier(sampler, remainingCount, random);
        }
        remainingCount--;
        return source.get();
      }
    };
  }

  void requireDefined() {
    constraint.requireDefined(generatePoints(), countPoints());
  }
}
