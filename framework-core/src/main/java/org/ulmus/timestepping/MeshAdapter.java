package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.ulmus.adaptivity.SmoothnessEstimator;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.geometry.Box;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Cell;
import org.ulmus.mesh.Mesh;
import org.ulmus.mesh.SourceResolver;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Basis;

/**
 * Refines the patches of a run where the solution steepens, and coarsens them where it becomes
 * smooth.
 */
final class MeshAdapter {
  /** The accuracy of the features within their bandwidth, as a fraction of the local tolerance. */
  private static final double BASIS_TOLERANCE_RATIO = 1e-4;

  /** Patches are merged if the error ratio of the projection onto their parent is below this. */
  private static final double MAX_MERGED_ERROR_RATIO = 0.01;

  /**
   * Maximum-strategy marking threshold. A patch is not marked if its error ratio is below this
   * fraction of the largest, because it may be pollution error.
   */
  private static final double MARKING_FRACTION = 0.02;

  /**
   * p-refinement is preferred to h-refinement if the logarithmic error reduction per degree exceeds
   * this.
   */
  private static final double MIN_SMOOTH_DECAY_RATE = 0.6;

  private static final double SPLIT_AXIS_TAIL_RATIO = 0.03;

  /** The fraction of a cell that a graded split separates next to a boundary layer. */
  private static final double GRADING_RATIO = 0.2;

  /** The column limit of a patch in two or more dimensions: in an unsplit mesh, and otherwise. */
  private static final int MAX_SINGLE_PATCH_COLUMNS = 2400;

  private static final int MAX_PATCH_COLUMNS = 800;

  private static final int MAX_INITIAL_PATCH_COUNT = 4096;

  /** A split cell, its children, and the first step at which they may be merged. */
  private record RefinementNode(Cell parent, List<Cell> children, int earliestMergeStep) {}

  private final IntegrationContext context;
  private final double tolerance;
  private final int dimensionCount;
  private final BasisOrder defaultBasisOrder;
  private final Map<Cell, RefinementNode> nodesByChild = new HashMap<>();

  /** The step at which each coarsened cell was last merged. */
  private final Map<Cell, Integer> mergeStepByCell = new HashMap<>();

  /** The number of accepted steps. */
  int acceptedStepCount;

  MeshAdapter(IntegrationContext context, double tolerance) {
    this.context = context;
    this.tolerance = tolerance;
    dimensionCount = context.system.computationalDomain.domain.dimensions();
    double digits = -Math.log10(tolerance);
    double degree =
        Math.max(
            context.system.getOrder() + 5,
            dimensionCount == 1
                ? 8 + 1.5 * digits
                : dimensionCount == 2 ? 4 + digits : 3 + 0.6 * digits);
    defaultBasisOrder =
        BasisOrder.createIsotropic(
            (int) BasisOrder.countPolynomials(degree, dimensionCount), dimensionCount);
  }

  List<SpatialDiscretization.PatchBasis> createInitialBases() {
    ComputationalDomain computationalDomain = context.system.computationalDomain;
    List<Cell> cells =
        IntStream.range(0, computationalDomain.subdomains.getCount())
            .mapToObj(subdomain -> Cell.of(computationalDomain, subdomain))
            .toList();
    return SourceResolver.refineCells(context.system, cells, MAX_INITIAL_PATCH_COUNT).stream()
        .map(cell -> createPatchBasis(cell, defaultBasisOrder))
        .toList();
  }

  private SpatialDiscretization.PatchBasis createPatchBasis(Cell cell, BasisOrder basisOrder) {
    return new SpatialDiscretization.PatchBasis(
        new Mesh.Patch(cell, basisOrder, Mesh.RefinementHistory.NONE),
        basisOrder.computeBandwidths(Math.max(1e-16, BASIS_TOLERANCE_RATIO * tolerance)),
        (featureCount, bandwidth) ->
            dimensionCount == 0
                ? new Basis(Basis.parameter(0), 0, new double[][] {{1}})
                : context.solveContext.settings.generateBasis(
                    dimensionCount,
                    featureCount,
                    OptionalDouble.of(bandwidth),
                    context.solveContext.random));
  }

  /**
   * Refines the patches whose error ratio exceeds {@code threshold}. Returns {@code patchBases}
   * unchanged if the patch with the largest ratio cannot be refined.
   *
   * @param gradingTargets for each patch, an optional point toward which the split is graded
   */
  List<SpatialDiscretization.PatchBasis> refinePatches(
      List<SpatialDiscretization.PatchBasis> patchBases,
      double[] errorRatios,
      double threshold,
      IntFunction<Optional<SmoothnessEstimator>> smoothnessByPatch,
      IntFunction<Optional<double[]>> gradingTargets) {
    List<SpatialDiscretization.PatchBasis> refinedBases = new ArrayList<>();
    for (int p = 0; p < patchBases.size(); p++) {
      SpatialDiscretization.PatchBasis patchBasis = patchBases.get(p);
      boolean isMarked =
          errorRatios[p]
              > Math.max(threshold, MARKING_FRACTION * Vectors.computeMaxNorm(errorRatios));
      List<SpatialDiscretization.PatchBasis> replacements =
          isMarked
              ? refinePatch(
                  patchBasis,
                  errorRatios[p],
                  dimensionCount > 1 ? smoothnessByPatch.apply(p) : Optional.empty(),
                  patchBases.size(),
                  gradingTargets.apply(p))
              : List.of(patchBasis);
      if (isMarked
          && errorRatios[p] == Vectors.computeMaxNorm(errorRatios)
          && replacements.contains(patchBasis)) {
        return patchBases;
      }
      refinedBases.addAll(replacements);
    }
    return refinedBases;
  }

  private List<SpatialDiscretization.PatchBasis> refinePatch(
      SpatialDiscretization.PatchBasis patchBasis,
      double errorRatio,
      Optional<SmoothnessEstimator> smoothness,
      int patchCount,
      Optional<double[]> gradingTarget) {
    BasisOrder basisOrder = patchBasis.patch.basisOrder();
    Cell cell = patchBasis.patch.cell();
    if (dimensionCount > 1) {
      boolean isUnsplit = patchCount == context.system.subdomains.getCount();
      double decayRate = smoothness.map(estimate -> estimate.decayRate).orElse(1.0);
      double featureCount =
          Math.max(
              1.2 * basisOrder.getFeatureCount(),
              BasisOrder.countPolynomials(
                  basisOrder.getTotalDegree()
                      + Math.log(10 * errorRatio) / Math.max(decayRate, isUnsplit ? 2 : 0),
                  dimensionCount));
      double maxFeatureCount =
          (double) (isUnsplit ? MAX_SINGLE_PATCH_COLUMNS : MAX_PATCH_COLUMNS)
              / (context.scheme.stageCount * context.system.unknowns.size());
      if (dimensionCount > 3
          || (featureCount < maxFeatureCount
              && ((isUnsplit && gradingTarget.isEmpty()) || decayRate > MIN_SMOOTH_DECAY_RATE))) {
        return List.of(
            createPatchBasis(
                cell,
                BasisOrder.createIsotropic(
                    (int) Math.min(featureCount, 2.2 * basisOrder.getFeatureCount()),
                    dimensionCount)));
      }
    }
    double[] tails =
        smoothness
            .filter(SmoothnessEstimator::isAxisAligned)
            .map(estimate -> estimate.axisTails)
            .orElse(new double[dimensionCount]);
    List<Integer> axes =
        IntStream.range(0, dimensionCount)
            .filter(axis -> tails[axis] >= SPLIT_AXIS_TAIL_RATIO * Vectors.computeMaxNorm(tails))
            .boxed()
            .toList();
    List<Cell> cells = splitCell(cell, axes, gradingTarget);
    return cells.contains(cell)
        ? List.of(patchBasis)
        : cells.stream().map(child -> createPatchBasis(child, defaultBasisOrder)).toList();
  }

  /**
   * Returns the split coordinate: the cell's midpoint, or a graded position if {@code
   * gradingTarget} is near a face.
   */
  private static double selectSplitCoordinate(
      Cell cell, int axis, Optional<double[]> gradingTarget) {
    Box.Axis range = cell.box.axis(axis);
    double coordinate = gradingTarget.map(point -> point[axis]).orElse(range.at(0.5));
    return coordinate < range.at(GRADING_RATIO / 2)
        ? range.at(GRADING_RATIO)
        : coordinate > range.at(1 - GRADING_RATIO / 2)
            ? range.at(1 - GRADING_RATIO)
            : cell.findSplitPosition(axis);
  }

  private List<Cell> splitCell(Cell root, List<Integer> axes, Optional<double[]> gradingTarget) {
    List<Cell> cells = List.of(root);
    for (int axis : axes) {
      List<Cell> splitCells = new ArrayList<>();
      for (Cell cell : cells) {
        List<Cell> children =
            cell.canSplit(axis)
                ? cell.split(axis, selectSplitCoordinate(cell, axis, gradingTarget))
                : List.of();
        // If a merge is reverted within 3 steps, delay the next merge for longer.
        RefinementNode node =
            new RefinementNode(
                cell,
                children,
                acceptedStepCount
                    + (acceptedStepCount - mergeStepByCell.getOrDefault(cell, -9) < 3
                        ? 4 + acceptedStepCount / 4
                        : 2));
        children.forEach(child -> nodesByChild.put(child, node));
        splitCells.addAll(children.isEmpty() ? List.of(cell) : children);
      }
      cells = splitCells;
    }
    return cells;
  }

  /**
   * Merges sibling patches if all are in {@code candidates} and their parent resolves the solution.
   *
   * @param projectionErrorRatio the error ratio of the solution's projection onto a patch basis
   */
  List<SpatialDiscretization.PatchBasis> coarsenPatches(
      List<SpatialDiscretization.PatchBasis> patchBases,
      Set<Cell> candidates,
      ToDoubleFunction<SpatialDiscretization.PatchBasis> projectionErrorRatio) {
    Set<Cell> removedCells = new HashSet<>();
    List<SpatialDiscretization.PatchBasis> coarsenedBases = new ArrayList<>();
    for (SpatialDiscretization.PatchBasis patchBasis : patchBases) {
      RefinementNode node = nodesByChild.get(patchBasis.patch.cell());
      if (node != null
          && acceptedStepCount >= node.earliestMergeStep
          && candidates.containsAll(node.children)
          && !removedCells.contains(patchBasis.patch.cell())) {
        SpatialDiscretization.PatchBasis parentBasis =
            createPatchBasis(node.parent, defaultBasisOrder);
        double errorRatio = projectionErrorRatio.applyAsDouble(parentBasis);
        if (errorRatio < MAX_MERGED_ERROR_RATIO) {
          coarsenedBases.add(parentBasis);
          removedCells.addAll(node.children);
          node.children.forEach(nodesByChild::remove);
          mergeStepByCell.put(node.parent, acceptedStepCount);
        } else {
          // The delay before the next attempt grows with the error ratio.
          RefinementNode deferredNode =
              new RefinementNode(
                  node.parent,
                  node.children,
                  acceptedStepCount
                      + 1
                      + (int) Math.min(8, Math.log10(errorRatio / MAX_MERGED_ERROR_RATIO)));
          node.children.forEach(child -> nodesByChild.put(child, deferredNode));
        }
      }
      if (!removedCells.contains(patchBasis.patch.cell())) {
        coarsenedBases.add(patchBasis);
      }
    }
    return coarsenedBases;
  }
}
