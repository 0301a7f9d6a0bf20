package org.ulmus.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.forms.Subdomains;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.BoundingBox;
import org.ulmus.geometry.regions.BoundingVolumeHierarchy;
import org.ulmus.geometry.regions.Face;
import org.ulmus.geometry.regions.LevelSet;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;

/** Patches that cover the region, and the interfaces between them. Immutable. */
public final class Mesh {
  /**
   * A cell with the order of its basis.
   *
   * @param history the refinement that produced this patch
   */
  public record Patch(Cell cell, BasisOrder basisOrder, RefinementHistory history) {
    /** Estimates the dimension of the patch's feature space when restricted to {@code surface}. */
    public double estimateTraceDimension(TrimmedSurface surface) {
      return basisOrder.estimateTraceDimension(surface, cell.box);
    }
  }

  /**
   * The last refinement of a patch.
   *
   * @param previousIndicator the error indicator before the refinement; 0 if there has been none
   * @param degreeIncrease the increase in degree; 0 for a split
   * @param splitLevelCount the number of levels of splitting
   * @param consecutiveSplitCount the number of consecutive splits toward the same location
   * @param residualPeak the location of the largest residual before the refinement
   */
  public record RefinementHistory(
      double previousIndicator,
      double degreeIncrease,
      int splitLevelCount,
      int consecutiveSplitCount,
      Optional<BoundingBox> residualPeak) {
    public static final RefinementHistory NONE =
        new RefinementHistory(0, 0, 0, 0, Optional.empty());
  }

  /**
   * The surface that two patches share.
   *
   * @param surface the surface, with its normal from the first patch to the second
   * @param periodicShift the translation from the first side to the second; zero unless the
   *     interface is periodic
   */
  public record PatchInterface(
      int first, int second, TrimmedSurface surface, List<Double> periodicShift) {}

  /** Points closer than this fraction of the patch width count as the same location. */
  public static final double COINCIDENCE_TOLERANCE = 0.15;

  private static final double SINGULAR_ROW_WEIGHT = 0.05;

  public final List<Patch> patches;
  public final List<PatchInterface> interfaces = new ArrayList<>();

  public final ComputationalDomain computationalDomain;
  private final double[] rowWeights;
  private final List<BoundingVolumeHierarchy> trees = new ArrayList<>();

  public Mesh(ComputationalDomain computationalDomain, List<Patch> patches) {
    this.computationalDomain = computationalDomain;
    this.patches = List.copyOf(patches);
    for (int subdomainIndex = 0;
        subdomainIndex < computationalDomain.subdomains.getCount();
        subdomainIndex++) {
      Map<Integer, Box> boxes = new LinkedHashMap<>();
      for (int p = 0; p < patches.size(); p++) {
        if (getCell(p).subdomainIndex == subdomainIndex) {
          boxes.put(p, getCell(p).box);
        }
      }
      trees.add(new BoundingVolumeHierarchy(computationalDomain.domain, boxes));
    }
    for (int p = 0; p < patches.size(); p++) {
      for (int axis = 0; axis < computationalDomain.domain.dimensions(); axis++) {
        addUpperFaceInterfaces(p, axis);
      }
    }
    computationalDomain.subdomains.interfaces.forEach(this::addMaterialInterfaces);
    rowWeights = IntStream.range(0, patches.size()).mapToDouble(this::computeRowWeight).toArray();
  }

  /** Returns a mesh with one patch per subdomain. */
  public static Mesh createCoarsest(
      ComputationalDomain computationalDomain, BasisOrder basisOrder) {
    return new Mesh(
        computationalDomain,
        IntStream.range(0, computationalDomain.subdomains.getCount())
            .mapToObj(subdomainIndex ->
                new Patch(
                    Cell.of(computationalDomain, subdomainIndex),
                    basisOrder,
                    RefinementHistory.NONE))
            .toList());
  }

  /** Returns a mesh in which every patch is bisected along every axis. */
  public Mesh refineUniformly() {
    List<Patch> refined = patches;
    for (int axis = 0; axis < computationalDomain.domain.dimensions(); axis++) {
      List<Patch> halves = new ArrayList<>();
      for (Patch patch : refined) {
        for (Cell half :
            patch.cell.canSplit(axis)
                ? patch.cell.split(axis, patch.cell.findSplitPosition(axis))
                : List.of(patch.cell)) {
          halves.add(new Patch(half, patch.basisOrder, RefinementHistory.NONE));
        }
      }
      refined = halves;
    }
    return new Mesh(computationalDomain, refined);
  }

  public int getPatchCount() {
    return patches.size();
  }

  public Cell getCell(int patchIndex) {
    return patches.get(patchIndex).cell;
  }

  /**
   * Returns the weight of a patch's rows. A patch at a singular corner cannot satisfy them, and at
   * full weight its residual would pollute the surrounding solution.
   */
  public double getRowWeight(int patchIndex) {
    return rowWeights[patchIndex];
  }

  private double computeRowWeight(int patchIndex) {
    RefinementHistory history = patches.get(patchIndex).history;
    return history.consecutiveSplitCount > 0
            && history
                .residualPeak
                .filter(bounds ->
                    bounds.computeRelativeDistance(
                            BoundingBox.of(getCell(patchIndex).box), getCell(patchIndex).box)
                        < COINCIDENCE_TOLERANCE)
                .isPresent()
            && getCell(patchIndex).hasCorner()
        ? SINGULAR_ROW_WEIGHT
        : 1;
  }

  /** Returns the feature count per unknown, summed over all patches. */
  public int getFeatureCount() {
    return patches.stream().mapToInt(patch -> patch.basisOrder.getFeatureCount()).sum();
  }

  /** Returns the indices of a patch and of all patches that touch it, even at a corner. */
  public IntStream findNeighborhood(int patchIndex) {
    return trees.stream()
        .flatMap(tree -> tree.findOverlapping(BoundingBox.of(getCell(patchIndex).box)).stream())
        .mapToInt(p -> p);
  }

  /**
   * Returns the index of the patch that contains {@code point}, which is in the region or on its
   * boundary.
   */
  public int locatePatch(double[] point) {
    double[] interiorPoint = computationalDomain.region.offsetAlongNormal(point, -1);
    int subdomainIndex =
        IntStream.range(0, trees.size())
            .filter(
                m -> computationalDomain.subdomains.regions.get(m).containsStrictly(interiorPoint))
            .findFirst()
            .orElse(0);
    return trees.get(subdomainIndex).findNearest(point);
  }

  private void addUpperFaceInterfaces(int patchIndex, int axis) {
    Cell cell = getCell(patchIndex);
    Box.Axis domainRange = computationalDomain.domain.axis(axis);
    double upperPosition = cell.box.axis(axis).high();
    boolean wraps = upperPosition == domainRange.high();
    if (wraps && !computationalDomain.periodic.contains(domainRange.name())) {
      return;
    }
    double neighborPosition = wraps ? domainRange.low() : upperPosition;
    BoundingBox faceBounds =
        BoundingBox.of(cell.box).withRange(axis, neighborPosition, neighborPosition);
    List<Double> periodicShift =
        IntStream.range(0, computationalDomain.domain.dimensions())
            .mapToObj(i -> i == axis ? neighborPosition - upperPosition : 0)
            .toList();
    for (int subdomainIndex = 0; subdomainIndex < trees.size(); subdomainIndex++) {
      for (int neighborIndex :
          wraps || subdomainIndex == cell.subdomainIndex
              ? trees.get(subdomainIndex).findOverlapping(faceBounds)
              : List.<Integer>of()) {
        if (getCell(neighborIndex).box.axis(axis).low() == neighborPosition) {
          Box neighborBox =
              getCell(neighborIndex).box.withRange(axis, cell.box.axis(axis).low(), upperPosition);
          for (TrimmedSurface overlap :
              TrimmedSurface.of(Face.ofInterior(cell.box).withFixedCoordinate(axis, upperPosition))
                  .clipToBox(neighborBox)) {
            trimToSubdomains(overlap, cell, getCell(neighborIndex), axis, neighborPosition)
                .forEach(surface ->
                    interfaces.add(
                        new PatchInterface(patchIndex, neighborIndex, surface, periodicShift)));
          }
        }
      }
    }
  }

  private List<TrimmedSurface> trimToSubdomains(
      TrimmedSurface overlap, Cell first, Cell second, int axis, double position) {
    Region firstSubdomain = computationalDomain.subdomains.regions.get(first.subdomainIndex);
    Region secondSubdomain = computationalDomain.subdomains.regions.get(second.subdomainIndex);
    if (firstSubdomain.isBox()) {
      return List.of(overlap);
    }
    UnaryOperator<double[]> periodicMap =
        point -> {
          double[] translated = point.clone();
          translated[axis] = position;
          return translated;
        };
    List<LevelSet> levelSets = new ArrayList<>(firstSubdomain.getLevelSets());
    if (position != first.box.axis(axis).high()) {
      secondSubdomain
          .getLevelSets()
          .forEach(levelSet -> levelSets.add(levelSet.withFixedCoordinate(axis, position)));
    }
    return overlap.trimByLabel(
        levelSets,
        point ->
            firstSubdomain.containsStrictly(firstSubdomain.offsetAlongNormal(point, -1))
                    && secondSubdomain.containsStrictly(
                        secondSubdomain.offsetAlongNormal(periodicMap.apply(point), 1))
                ? 1
                : 0);
  }

  private void addMaterialInterfaces(Subdomains.MaterialInterface materialInterface) {
    List<Double> zeroShift = Collections.nCopies(computationalDomain.domain.dimensions(), 0.0);
    for (int first :
        trees
            .get(materialInterface.firstSubdomain())
            .findOverlapping(materialInterface.surface().computeBounds())) {
      for (TrimmedSurface clipped : materialInterface.surface().clipToBox(getCell(first).box)) {
        for (int second :
            trees
                .get(materialInterface.secondSubdomain())
                .findOverlapping(clipped.computeBounds())) {
          clipped
              .withReversedNormal()
              .clipToBox(getCell(second).box)
              .forEach(shared ->
                  interfaces.add(
                      new PatchInterface(first, second, shared.withReversedNormal(), zeroShift)));
        }
      }
    }
  }

  /**
   * Returns each patch's weight in the error norm. It is 1, but decreases linearly toward a corner
   * within {@code cornerRadius}, a fraction of the domain width: the pointwise error at a
   * singularity may not converge, although the affected region shrinks.
   */
  public double[] computeErrorWeights(double cornerRadius) {
    double[] errorWeights = new double[getPatchCount()];
    Arrays.fill(errorWeights, 1);
    int dimensions = computationalDomain.domain.dimensions();
    double[] sizes = new double[getPatchCount()];
    Arrays.setAll(
        sizes,
        p ->
            dimensions < 2
                ? 1
                : IntStream.range(0, dimensions)
                    .mapToDouble(getCell(p)::getRelativeWidth)
                    .sorted()
                    .toArray()[1]);
    for (int corner = 0; corner < getPatchCount(); corner++) {
      if (sizes[corner] < cornerRadius && getCell(corner).hasCorner()) {
        BoundingBox bounds = BoundingBox.of(getCell(corner).box);
        for (int p = 0; p < getPatchCount(); p++) {
          errorWeights[p] =
              Math.min(
                  errorWeights[p],
                  Math.max(
                          sizes[p],
                          BoundingBox.of(getCell(p).box)
                              .computeRelativeDistance(bounds, computationalDomain.domain))
                      / cornerRadius);
        }
      }
    }
    return errorWeights;
  }

  /**
   * Returns the index of the patch that contains {@code cell}, which is from a refinement of this
   * mesh.
   */
  public int findParent(Cell cell) {
    return trees.get(cell.subdomainIndex).findNearest(cell.box.centre());
  }
}
