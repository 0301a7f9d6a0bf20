package org.ulmus.adaptivity;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.BoundingBox;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Cell;
import org.ulmus.mesh.CharacteristicScales;
import org.ulmus.mesh.Mesh.Patch;
import org.ulmus.mesh.Mesh.RefinementHistory;
import org.ulmus.numerics.Vectors;

/**
 * Refines one patch: adds features (p) while the error decays fast enough, as it does where the
 * solution is smooth, and otherwise splits it (h).
 */
final class HpRefiner {
  private static final double MIN_GROWTH = 1.25;

  private static final double MAX_GROWTH = 2.2;

  /** The assumed log error reduction per degree on a smooth solution, until it is measured. */
  static final double DEFAULT_DECAY_RATE = 1.5;

  /** Below this decay rate, a patch contains a singularity or an unresolved scale. */
  private static final double NON_SMOOTH_DECAY_RATE = 0.55;

  private static final int MAX_LEVELS_PER_ITERATION = 4;

  /** The minimum log error reduction of a split on a smooth solution. */
  private static final double SMOOTH_LOG_REDUCTION = 4;

  /** An axis is split if its tail is at least this fraction of the largest. */
  private static final double SPLIT_TAIL_FRACTION = 0.03;

  private final IterationResult iterate;
  private final int patchIndex;
  private final Patch patch;
  private final int dimensions;
  private final Optional<SmoothnessEstimator> patchSmoothness;
  private final double requiredLogReduction;
  private final boolean nearConvergence;

  /**
   * Creates the refiner of one patch.
   *
   * @param requiredLogReduction the logarithm of the required error reduction; 0 if the patch meets
   *     its target
   * @param nearConvergence whether the next iteration is likely to be the last
   */
  HpRefiner(
      IterationResult iterate,
      int patchIndex,
      Optional<SmoothnessEstimator> patchSmoothness,
      double requiredLogReduction,
      boolean nearConvergence) {
    this.iterate = iterate;
    this.patchIndex = patchIndex;
    this.patchSmoothness = patchSmoothness;
    this.requiredLogReduction = requiredLogReduction;
    this.nearConvergence = nearConvergence;
    patch = iterate.space.mesh.patches.get(patchIndex);
    dimensions = iterate.space.system.domain.dimensions();
  }

  List<Patch> refinePatch() {

    BasisOrder currentOrder = patch.basisOrder();
    RefinementHistory history = patch.history();
    double logReduction = iterate.computeLogReduction(patchIndex);
    boolean wasEnriched = history.degreeIncrease() > 0;
    // Pollution from neighbors can make either estimate of the rate too low.
    double rate =
        Math.max(
            0,
            wasEnriched
                ? logReduction / history.degreeIncrease()
                : logReduction > SMOOTH_LOG_REDUCTION ? DEFAULT_DECAY_RATE : 0);
    if (!wasEnriched || iterate.space.mesh.getPatchCount() > 1) {
      rate =
          Math.max(
              rate,
              patchSmoothness
                  .map(smoothness -> smoothness.decayRate)
                  .orElse(wasEnriched ? 0 : DEFAULT_DECAY_RATE));
    }
    double requiredFeatureCount =
        requiredLogReduction == 0
            ? 0
            : BasisOrder.countPolynomials(
                currentOrder.getTotalDegree() + requiredLogReduction / rate, dimensions);
    double limit = getMaxFeatureCount() * (nearConvergence ? MIN_GROWTH * MIN_GROWTH : 1);
    boolean shouldTryEnrichment =
        !wasEnriched
            && (history.equals(RefinementHistory.NONE) || logReduction > 1)
            && MAX_GROWTH * currentOrder.getFeatureCount() < limit;
    // The last iteration must reduce the error clearly, which p-refinement of a non-smooth patch
    // does not.
    boolean enrichmentIneffective =
        (requiredFeatureCount > limit && !shouldTryEnrichment)
            || (nearConvergence
                && wasEnriched
                && rate < NON_SMOOTH_DECAY_RATE
                && iterate.maxResidual > IterationResult.ROUNDING_RESIDUAL
                && iterate.space.mesh.getPatchCount() > 1
                && requiredLogReduction > 0);
    if (dimensions <= 3
        && (enrichmentIneffective || MIN_GROWTH * currentOrder.getFeatureCount() > limit)) {
      return splitPatch(rate, createGradingTarget(0));
    }
    int featureCount =
        (int)
            Math.ceil(
                Math.max(
                    MIN_GROWTH * currentOrder.getFeatureCount(),
                    Math.min(
                        Math.min(MAX_GROWTH * currentOrder.getFeatureCount(), limit),
                        requiredFeatureCount)));
    // Near convergence the tails are mostly noise, so they do not indicate an axis.
    BasisOrder next =
        patchSmoothness
            .filter(
                smoothness -> !nearConvergence && (dimensions > 3 || smoothness.isAxisAligned()))
            .map(smoothness -> smoothness.createAnisotropicOrder(currentOrder, featureCount))
            .orElse(new BasisOrder(featureCount, currentOrder.getAnisotropy()));
    return List.of(
        new Patch(
            patch.cell(),
            next,
            new RefinementHistory(
                iterate.getUnweightedResidual(patchIndex),
                next.getTotalDegree() - currentOrder.getTotalDegree(),
                0,
                0,
                Optional.empty())));
  }

  private int getMaxFeatureCount() {
    return getMaxFeatureCount(
        dimensions,
        iterate.space.scales.length,
        iterate.space.mesh.getPatchCount() == iterate.space.system.subdomains.getCount());
  }

  /**
   * Returns the feature count above which splitting is cheaper. Interfaces are costly in 3-D, and
   * prohibitive beyond.
   */
  static int getMaxFeatureCount(int dimensions, int unknownCount, boolean unsplit) {
    return switch (dimensions) {
      case 1 -> 64;
      case 2 -> unsplit ? 700 : (int) (420 / Math.pow(unknownCount, 0.25));
      case 3 -> unsplit ? 2600 : 1200;
      default -> Integer.MAX_VALUE;
    };
  }

  List<Patch> bisectPatch() {
    return dimensions > 3 ? refinePatch() : splitPatch(DEFAULT_DECAY_RATE, createGradingTarget(0));
  }

  GradingTarget createGradingTarget(int consecutiveSplitCount) {
    double levels =
        Math.max(
            1,
            Math.min(
                Math.min(MAX_LEVELS_PER_ITERATION, consecutiveSplitCount + 1),
                Math.ceil(requiredLogReduction / 1.5)));
    return new GradingTarget(
        iterate.locateMaxResidual(patchIndex),
        patch.cell().getRelativeSize()
            / Math.pow(2, levels * selectSplitAxes().size() / dimensions),
        consecutiveSplitCount);
  }

  private List<Integer> selectSplitAxes() {
    double[] tails =
        patchSmoothness
            .filter(smoothness ->
                !iterate.validation.isMaxResidualAtCriticalPoint(patchIndex)
                    && smoothness.isAxisAligned())
            .map(smoothness -> smoothness.axisTails)
            .orElse(new double[dimensions]);
    return IntStream.range(0, dimensions)
        .filter(axis ->
            tails[axis] == 0 || tails[axis] >= SPLIT_TAIL_FRACTION * Vectors.computeMaxNorm(tails))
        .boxed()
        .toList();
  }

  /** Splits along the unresolved axes, and then repeatedly toward {@code target}. */
  List<Patch> splitPatch(double rate, GradingTarget target) {

    List<Integer> axes = selectSplitAxes();
    double degree = computeChildDegree(rate);
    BasisOrder basisOrder =
        BasisOrder.of(
            IntStream.range(0, dimensions)
                .mapToDouble(axis ->
                    axes.contains(axis)
                        ? degree * Math.sqrt(patch.basisOrder().getAnisotropy()[axis])
                        : patch.basisOrder().getDegree(axis))
                .toArray());

    Optional<double[]> lengths =
        target.consecutiveSplitCount() > 0 && axes.size() == dimensions
            ? CharacteristicScales.computeLengthScales(iterate.space.system)
            : Optional.empty();
    List<Patch> children = new ArrayList<>();
    List<Cell> inner = List.of(patch.cell());
    BoundingBox targetLocation = target.location();
    for (int step = 1; ; step++) {
      Cell parent = inner.getFirst();
      for (int axis : lengths.map(units -> findLongestAxes(parent.box, units)).orElse(axes)) {
        double middle = parent.findSplitPosition(axis);
        inner =
            inner.stream()
                .flatMap(cell ->
                    (parent.canSplit(axis)
                                && cell.box.axis(axis).low() < middle
                                && middle < cell.box.axis(axis).high()
                            ? cell.split(axis, middle)
                            : List.of(cell))
                        .stream())
                .toList();
      }
      if (step == 1 && (inner.isEmpty() || inner.equals(List.of(parent)))) {
        return List.of(patch);
      }
      Optional<Cell> next =
          inner.stream()
              .min(
                  Comparator.comparingDouble(cell ->
                      BoundingBox.of(cell.box).computeRelativeDistance(targetLocation, parent.box)))
              .filter(cell ->
                  !cell.equals(parent) && target.countRemainingLevels(cell, axes.size()) > 0);
      int level =
          Math.max(
              1,
              target.countRemainingLevels(patch.cell(), axes.size())
                  - inner.stream()
                      .mapToInt(cell -> target.countRemainingLevels(cell, axes.size()))
                      .min()
                      .orElse(0));
      RefinementHistory history =
          new RefinementHistory(
              iterate.getUnweightedResidual(patchIndex),
              0,
              level,
              target.consecutiveSplitCount(),
              Optional.of(targetLocation));
      inner.stream()
          .filter(cell -> !next.equals(Optional.of(cell)))
          .forEach(cell -> children.add(new Patch(cell, basisOrder, history)));
      if (next.isEmpty()) {
        break;
      }
      inner = List.of(next.get());
    }
    return List.copyOf(children);
  }

  /** Returns the axes to bisect so that the aspect ratio of the cells approaches 1. */
  private List<Integer> findLongestAxes(Box box, double[] units) {
    double[] widths =
        IntStream.range(0, dimensions)
            .mapToDouble(axis -> box.axis(axis).width() / units[axis])
            .toArray();
    return IntStream.range(0, dimensions)
        .filter(axis -> widths[axis] > 0.6 * Vectors.computeMaxNorm(widths))
        .boxed()
        .toList();
  }

  /** Bisection adds about ln 2 to the decay rate; next to a singularity, a child's is about 1.3. */
  private double computeChildDegree(double rate) {
    double minDegree = Math.max(iterate.space.system.getOrder() + 5, dimensions == 1 ? 14 : 7);
    double maxDegree = dimensions == 1 ? 32 : dimensions == 2 ? 20 : 12;
    double degree = patch.basisOrder().getTotalDegree();
    double requiredDegree =
        (Math.max(rate, 0.5) * degree + requiredLogReduction) / Math.max(1.3, rate + Math.log(2));
    return Math.max(
        rate < NON_SMOOTH_DECAY_RATE ? minDegree : Math.max(minDegree, 0.75 * degree),
        Math.min(maxDegree, requiredDegree));
  }
}
