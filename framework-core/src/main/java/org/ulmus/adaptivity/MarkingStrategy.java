package org.ulmus.adaptivity;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ulmus.forms.FormSystem;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Cell;
import org.ulmus.mesh.CharacteristicScales;
import org.ulmus.mesh.Mesh;
import org.ulmus.mesh.Mesh.Patch;
import org.ulmus.mesh.Mesh.RefinementHistory;
import org.ulmus.mesh.SourceResolver;
import org.ulmus.numerics.Vectors;

/** Marks patches by their error indicators, and builds the next mesh with {@link HpRefiner}. */
final class MarkingStrategy {
  /** The target of the residual-based error estimate, as a fraction of the tolerance. */
  static final double TARGET_FRACTION = 0.1;

  /** A patch's error indicator is at most this multiple of its spectral tail. */
  private static final double TAIL_MARGIN = 300;

  /**
   * Maximum-strategy marking threshold. A patch is not marked if its indicator is below this
   * fraction of the largest, because it may be pollution error.
   */
  private static final double MARKING_FRACTION = 0.05;

  /** A patch whose indicator is below this fraction of the target need not be refined. */
  private static final double NEGLIGIBLE_FRACTION = 0.03;

  /** An error at a point that fixes a constant shifts the whole solution. */
  private static final double ANCHOR_WEIGHT = 5;

  /** A solution that changes by this much between iterations may have been damped. */
  private static final double DAMPED_CHANGE = 0.05;

  /** The corner cells of a damped solution are refined to this fraction of the domain. */
  private static final double CORNER_CELL_SIZE = 0.01;

  /** The maximum log error reduction of a split at a singularity. */
  private static final double SINGULAR_LOG_REDUCTION = 2.2;

  private static final double MIN_CORNER_LOG_REDUCTION = 0.15;

  /** The maximum fraction of a patch's indicator that is assumed to pollute its neighbors. */
  private static final double NEIGHBOR_POLLUTION_FRACTION = 0.35;

  final Mesh mesh;

  /** Whether every significant patch is refined, so that the change estimates the error. */
  final boolean refinesAllSignificantPatches;

  /** Whether the patch with the largest indicator could be refined. */
  final boolean refinesWorstPatch;

  /** Whether the sources are unresolved on most patches, so that no error reduction is expected. */
  final boolean sourcesUnresolved;

  private final IterationResult iterate;
  private final int dimensions;
  private final List<Optional<SmoothnessEstimator>> smoothnessEstimates;
  private final double[] errorIndicators;
  private final double target;
  private final boolean nearConvergence;

  /**
   * Refines a mesh whose error is {@code errorRatio} times the tolerance. If {@code stalled}, the
   * largest patches are split too: a solution can be damped before it reaches the patches that
   * could not represent it. {@code coverWaves} raises the new mesh to the minimum resolution.
   */
  MarkingStrategy(
      IterationResult iterate, double errorRatio, boolean stalled, UnaryOperator<Mesh> coverWaves) {
    this.iterate = iterate;
    Mesh currentMesh = iterate.space.mesh;
    dimensions = iterate.space.system.domain.dimensions();
    smoothnessEstimates =
        new ArrayList<>(Collections.nCopies(currentMesh.getPatchCount(), Optional.empty()));
    errorIndicators = new double[currentMesh.getPatchCount()];
    iterate
        .space
        .getDevice()
        .forEach(
            currentMesh.getPatchCount(),
            p -> {
              smoothnessEstimates.set(p, estimateSmoothness(p));
              errorIndicators[p] = computeErrorIndicator(p);
            });
    int worstIndex = Vectors.findMaxIndex(errorIndicators);
    target = errorIndicators[worstIndex] * TARGET_FRACTION / errorRatio;
    nearConvergence = errorRatio <= 2;
    double threshold = Math.max(target, MARKING_FRACTION * errorIndicators[worstIndex]);
    double maxVolume =
        IntStream.range(0, currentMesh.getPatchCount())
            .mapToDouble(p -> currentMesh.getCell(p).getRelativeVolume())
            .max()
            .orElseThrow();
    IntPredicate isMarked =
        p ->
            (errorIndicators[p] > threshold
                    && errorIndicators[p]
                        > NEIGHBOR_POLLUTION_FRACTION
                            * currentMesh
                                .findNeighborhood(p)
                                .mapToDouble(other -> errorIndicators[other])
                                .max()
                                .orElseThrow())
                || (nearConvergence && (p == worstIndex || !isNegligible(p)));
    List<GradingTarget> cornerTargets = findSingularCorners();
    List<GradingTarget> singularTargets =
        !cornerTargets.isEmpty()
            ? cornerTargets
            : IntStream.range(0, currentMesh.getPatchCount())
                .filter(isMarked)
                .filter(this::isSingular)
                .mapToObj(p ->
                    createRefiner(p)
                        .createGradingTarget(
                            currentMesh.patches.get(p).history().consecutiveSplitCount() + 1))
                .toList();
    List<List<Patch>> successors =
        new ArrayList<>(Collections.nCopies(currentMesh.getPatchCount(), List.of()));
    iterate
        .space
        .getDevice()
        .forEach(
            currentMesh.getPatchCount(),
            p -> {
              // All patches around a singular point are graded toward it together.
              Optional<GradingTarget> nearestTarget =
                  singularTargets.stream()
                      .filter(gradingTarget -> gradingTarget.appliesTo(currentMesh.getCell(p)))
                      .min(Comparator.comparingDouble(GradingTarget::size));
              if (nearestTarget.isPresent()) {
                successors.set(p, createRefiner(p).splitPatch(0, nearestTarget.get()));
              } else if (cornerTargets.isEmpty() && isMarked.test(p)) {
                successors.set(p, createRefiner(p).refinePatch());
              } else if (cornerTargets.isEmpty()
                  && stalled
                  && currentMesh.getCell(p).getRelativeVolume() > 0.6 * maxVolume) {
                successors.set(p, createRefiner(p).bisectPatch());
              } else {
                successors.set(p, List.of(currentMesh.patches.get(p)));
              }
            });
    sourcesUnresolved =
        2
                * smoothnessEstimates.stream()
                    .flatMap(Optional::stream)
                    .filter(smoothness -> smoothness.sourcesUnresolved)
                    .count()
            > currentMesh.getPatchCount();
    IntPredicate changed = p -> !successors.get(p).equals(List.of(currentMesh.patches.get(p)));
    refinesAllSignificantPatches =
        IntStream.range(0, currentMesh.getPatchCount())
            .allMatch(p -> changed.test(p) || isNegligible(p));
    refinesWorstPatch = changed.test(worstIndex) || !cornerTargets.isEmpty();
    mesh =
        coverWaves.apply(
            new Mesh(
                currentMesh.computationalDomain,
                successors.stream().flatMap(List::stream).toList()));
  }

  /** Returns the mesh of the first iteration. */
  static Mesh createInitialMesh(FormSystem system, int maxFeatureCount) {
    int dimensions = system.domain.dimensions();
    List<Cell> cells =
        IntStream.range(0, system.subdomains.getCount())
            .mapToObj(material ->
                CharacteristicScales.gradeBoundaryLayers(
                    system, Cell.of(system.computationalDomain, material)))
            .flatMap(List::stream)
            .toList();
    cells =
        SourceResolver.refineCells(
            system,
            cells,
            maxFeatureCount / 2 / BasisOrder.createInitial(dimensions).getFeatureCount());
    BasisOrder basisOrder =
        BasisOrder.createIsotropic(
            Math.max(
                1,
                Math.min(
                    BasisOrder.createInitial(dimensions).getFeatureCount(),
                    maxFeatureCount / 2 / cells.size())),
            dimensions);
    return new Mesh(
        system.computationalDomain,
        cells.stream().map(cell -> new Patch(cell, basisOrder, RefinementHistory.NONE)).toList());
  }

  private Optional<SmoothnessEstimator> estimateSmoothness(int p) {
    Mesh currentMesh = iterate.space.mesh;
    Optional<SmoothnessEstimator> estimate =
        SmoothnessEstimator.of(
            iterate.space.kernels,
            currentMesh.computationalDomain,
            currentMesh.patches.get(p),
            iterate.solution.getPatches().get(p).expansion(),
            iterate.space.scales);
    estimate.ifPresent(
        smoothness -> smoothness.analyzeSources(iterate.space.system, iterate.patchResiduals[p]));
    return estimate;
  }

  /** Returns the error indicator of a patch. */
  private double computeErrorIndicator(int p) {
    Mesh currentMesh = iterate.space.mesh;
    double indicator = iterate.patchResiduals[p];
    // In 1-D a residual propagates undamped but smoothly, so the spectral tail locates its source.
    // A peak between the collocation points does not appear in that tail.
    if (dimensions == 1
        && currentMesh.getPatchCount() > 1
        && !iterate.validation.isMaxResidualAtCriticalPoint(p)) {
      double residual = iterate.validation.patchResiduals[p] + Double.MIN_NORMAL;
      indicator *=
          smoothnessEstimates
              .get(p)
              .map(smoothness -> Math.min(1, TAIL_MARGIN * smoothness.tail / residual))
              .orElse(1.0);
    }
    indicator *=
        currentMesh.getCell(p).hasLowDimensionalCondition() && currentMesh.getPatchCount() > 1
            ? ANCHOR_WEIGHT
            : 1;
    return causesPollution(p)
        ? indicator / Math.sqrt(iterate.validation.errorWeights[p])
        : indicator;
  }

  private HpRefiner createRefiner(int p) {
    return new HpRefiner(
        iterate,
        p,
        smoothnessEstimates.get(p),
        errorIndicators[p] > target ? Math.log(errorIndicators[p] / target) : 0,
        nearConvergence);
  }

  /**
   * A corner singularity rᵃ pollutes the solution as rᵃ, usually with a ≥ 1/2. A jump in the
   * boundary data, whose residual no split reduces, pollutes much less.
   */
  private boolean causesPollution(int p) {
    Patch patch = iterate.space.mesh.patches.get(p);
    return iterate.validation.errorWeights[p] < 1
        && patch.history().splitLevelCount() > 0
        && patch.cell().hasCorner()
        && iterate.computeLogReduction(p)
            > MIN_CORNER_LOG_REDUCTION * patch.history().splitLevelCount();
  }

  private boolean isNegligible(int patch) {
    return errorIndicators[patch] < NEGLIGIBLE_FRACTION * target;
  }

  /**
   * In an ill-conditioned problem, such as a slender beam, least squares reduces the residual at a
   * singular corner by damping the whole solution. The residual is then global, and only the
   * spectrum identifies the corner.
   */
  private List<GradingTarget> findSingularCorners() {
    boolean damped =
        !iterate.conditionEstimate.isWellConditioned()
            && iterate.conditionEstimate.coversResonances()
            && Math.min(
                    iterate.relativeChange,
                    iterate.maxResidual * iterate.conditionEstimate.factor())
                > DAMPED_CHANGE;
    double maxTail =
        smoothnessEstimates.stream()
            .flatMap(Optional::stream)
            .mapToDouble(smoothness -> smoothness.tail)
            .max()
            .orElse(0);
    List<GradingTarget> cornerTargets = new ArrayList<>();
    for (int p = 0; damped && p < smoothnessEstimates.size(); p++) {
      Cell cell = iterate.space.mesh.getCell(p);
      if (iterate.computeLogReduction(p) > Double.NEGATIVE_INFINITY
          && cell.getRelativeSize() > CORNER_CELL_SIZE
          && smoothnessEstimates
              .get(p)
              .filter(smoothness ->
                  smoothness.tail > MARKING_FRACTION * maxTail
                      && smoothness.decayRate < HpRefiner.DEFAULT_DECAY_RATE / 2)
              .isPresent()) {
        cell.findCorners()
            .forEach(
                corner -> cornerTargets.add(new GradingTarget(corner, CORNER_CELL_SIZE / 2, 1)));
      }
    }
    return cornerTargets;
  }

  /** Returns whether splitting reduced the residual little, and did not move its maximum. */
  private boolean isSingular(int p) {
    Patch patch = iterate.space.mesh.patches.get(p);
    RefinementHistory history = patch.history();
    return (history.splitLevelCount() > 0
            && iterate.computeLogReduction(p) < SINGULAR_LOG_REDUCTION * history.splitLevelCount()
            && history
                    .residualPeak()
                    .orElseThrow()
                    .computeRelativeDistance(iterate.locateMaxResidual(p), patch.cell().box)
                < Mesh.COINCIDENCE_TOLERANCE)
        || (nearConvergence
            && errorIndicators[p] > NEGLIGIBLE_FRACTION * 10 * target
            && iterate.validation.errorWeights[p] < 1
            && patch.cell().hasCorner());
  }
}
