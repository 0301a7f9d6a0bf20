package org.ulmus.assembly;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.random.RandomGenerator;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.geometry.Sampler;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.mesh.Cell;
import org.ulmus.mesh.Mesh;

/** The samplers and oversampling ratios for interior and boundary points. */
public record SamplingPolicy(
    Sampler interior,
    Sampler boundary,
    IntUnaryOperator interiorPointCount,
    double boundaryDensityFactor) {
  /**
   * Returns the policy for fitting. It oversamples more in 1-D, where no second axis compensates
   * for a gap between points.
   */
  public static SamplingPolicy createForFitting(Sampler sampler, int dimensionCount) {
    return new SamplingPolicy(
        sampler,
        StandardSampler.CHEBYSHEV,
        featureCount -> (int) (featureCount * (dimensionCount == 1 ? 3 : 1.8)),
        1);
  }

  /** Samples {@code count} points, rounded up, on a boundary or an interface. */
  double[][] sampleSurface(TrimmedSurface surface, double count, RandomGenerator random) {
    return surface.samplePoints(
        boundary, surface.getParameterBox().dimensions() == 0 ? 1 : (int) Math.ceil(count), random);
  }

  public static SamplingPolicy createForValidation(int minPointCount) {
    return new SamplingPolicy(
        ValidationSampler.SAMPLER,
        ValidationSampler.SAMPLER,
        featureCount -> Math.max(minPointCount, featureCount / 2),
        0.5);
  }

  /**
   * Samples a patch's interior. The sampler clusters points at the faces of the box only, so points
   * near trimmed boundaries are added explicitly.
   */
  public List<double[]> sampleInterior(
      ComputationalDomain computationalDomain, Mesh.Patch patch, RandomGenerator random) {
    Cell cell = patch.cell();
    int count = interiorPointCount.applyAsInt(patch.basisOrder().getFeatureCount());
    List<double[]> points = new ArrayList<>();

    cell.interior.ifPresent(
        surface -> points.addAll(List.of(surface.samplePoints(interior, count, random))));
    Region subdomainRegion = computationalDomain.subdomains.regions.get(cell.subdomainIndex);
    int dimensionCount = cell.box.dimensions();
    for (TrimmedSurface trimmedBoundary : cell.cutBoundaries) {
      for (double[] point :
          sampleSurface(
              trimmedBoundary,
              1.5 * boundaryDensityFactor * patch.estimateTraceDimension(trimmedBoundary),
              random)) {
        double[] adjacentPoint = subdomainRegion.offsetAlongNormal(point, -1);
        double[] offsetPoint = adjacentPoint.clone();
        double depth = Math.pow(random.nextDouble() / patch.basisOrder().getTotalDegree(), 2);
        double length = 0;
        for (int i = 0; i < dimensionCount; i++) {
          length = Math.max(length, Math.abs(point[dimensionCount + i]) * cell.box.axis(i).width());
        }
        for (int i = 0; i < dimensionCount; i++) {
          offsetPoint[i] -=
              depth * point[dimensionCount + i] * Math.pow(cell.box.axis(i).width(), 2) / length;
        }
        if (subdomainRegion.containsStrictly(offsetPoint) && cell.box.contains(offsetPoint)) {
          points.add(offsetPoint);
        } else if (cell.interior.isEmpty()) {
          points.add(adjacentPoint);
        }
      }
    }
    return points;
  }
}
