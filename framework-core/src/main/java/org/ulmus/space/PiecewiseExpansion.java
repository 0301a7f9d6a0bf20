package org.ulmus.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.BoundingVolumeHierarchy;
import org.ulmus.geometry.regions.Region;

/**
 * Functions with a separate expansion on each patch. A bounding volume hierarchy locates the patch
 * of a point. Immutable.
 */
public final class PiecewiseExpansion {
  /**
   * One patch. Its box is the domain of its features; boxes of different subdomains may overlap.
   *
   * @param subdomainIndex the index of its subdomain
   * @param expansion the functions on the patch
   */
  public record Patch(int subdomainIndex, Expansion expansion) {}

  private final Box domain;
  private final List<Region> subdomains;
  private final List<Patch> patches;
  private final List<BoundingVolumeHierarchy> trees = new ArrayList<>();

  /**
   * Creates the functions from {@code patches}, which must include at least one for each of {@code
   * subdomains}.
   */
  public PiecewiseExpansion(List<Region> subdomains, List<Patch> patches) {
    domain = subdomains.getFirst().getBox();
    this.subdomains = List.copyOf(subdomains);
    this.patches = List.copyOf(patches);
    for (int subdomainIndex = 0; subdomainIndex < subdomains.size(); subdomainIndex++) {
      Map<Integer, Box> boxes = new LinkedHashMap<>();
      for (int p = 0; p < patches.size(); p++) {
        if (patches.get(p).subdomainIndex == subdomainIndex) {
          boxes.put(p, patches.get(p).expansion.space().domain());
        }
      }
      trees.add(new BoundingVolumeHierarchy(domain, boxes));
    }
  }

  /** Returns a single patch that covers {@code region}. */
  public static PiecewiseExpansion of(Region region, Expansion expansion) {
    return new PiecewiseExpansion(List.of(region), List.of(new Patch(0, expansion)));
  }

  /** Returns the bounding box of all patches. */
  public Box getDomain() {
    return domain;
  }

  /** Returns the subdomains, which partition the region. */
  public List<Region> getSubdomains() {
    return subdomains;
  }

  /** Returns the patches. */
  public List<Patch> getPatches() {
    return patches;
  }

  /**
   * Returns the index of the subdomain that contains {@code point}, up to rounding, or -1 outside
   * the region.
   */
  public int findSubdomainIndex(double[] point) {
    for (int subdomainIndex = 0; subdomainIndex < subdomains.size(); subdomainIndex++) {
      if (subdomains.get(subdomainIndex).containsStrictly(point)) {
        return subdomainIndex;
      }
    }
    for (int subdomainIndex = 0; subdomainIndex < subdomains.size(); subdomainIndex++) {
      if (subdomains.get(subdomainIndex).contains(point)) {
        return subdomainIndex;
      }
    }
    return -1;
  }

  /**
   * Evaluates {@code derivatives} at {@code points}, one row per derivative. Values outside the
   * region are unspecified.
   */
  public double[][] evaluate(
      KernelCache kernelCache, List<Derivative> derivatives, double[][] points) {
    return evaluate(
        kernelCache,
        derivatives,
        new PointBatch(domain, points),
        point -> subdomains.size() == 1 ? 0 : Math.max(0, findSubdomainIndex(point)));
  }

  /**
   * Evaluates {@code derivatives} at {@code points}, each in the subdomain that {@code
   * subdomainLocator} returns for it.
   */
  public double[][] evaluate(
      KernelCache kernelCache,
      List<Derivative> derivatives,
      PointBatch points,
      ToIntFunction<double[]> subdomainLocator) {
    if (patches.size() == 1) {
      return patches.getFirst().expansion.evaluate(kernelCache, derivatives, points);
    }
    double[][] allPoints = points.getPoints();
    double[][] values = new double[derivatives.size()][allPoints.length];
    PointPartitioner.forEachGroup(
        kernelCache.getDevice(),
        allPoints,
        point -> trees.get(subdomainLocator.applyAsInt(point)).findNearest(point),
        (pointIndices, patchIndex) -> {
          double[][] patchPoints = new double[pointIndices.length][];
          Arrays.setAll(patchPoints, i -> allPoints[pointIndices[i]]);
          double[][] patchValues =
              patches
                  .get(patchIndex)
                  .expansion
                  .evaluate(kernelCache, derivatives, new PointBatch(domain, patchPoints));
          for (int k = 0; k < patchValues.length; k++) {
            for (int i = 0; i < patchPoints.length; i++) {
              values[k][pointIndices[i]] = patchValues[k][i];
            }
          }
        });
    return values;
  }
}
