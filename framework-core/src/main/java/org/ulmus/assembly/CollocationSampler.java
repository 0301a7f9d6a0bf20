package org.ulmus.assembly;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet.CollocationBlock;
import org.ulmus.forms.FormGroup;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.mesh.Cell;
import org.ulmus.mesh.Mesh;
import org.ulmus.space.PointBatch;

/**
 * Samples the points of a {@link CollocationSet}, one patch or interface at a time. Thread-safe.
 */
final class CollocationSampler {
  /** Points per basis function of the trace space, on a condition and on an interface. */
  private static final double CONDITION_OVERSAMPLING = 2.5;

  private static final double INTERFACE_OVERSAMPLING = 1.35;

  /** Upper bound on the total number of condition rows per column. */
  private static final double MAX_CONDITION_ROWS_PER_COLUMN = 2;

  private final FormSystem system;
  private final Mesh mesh;
  private final SamplingPolicy samplingPolicy;

  /**
   * Critical points, keyed by patch index and constraint index; -1 is the index of all equations.
   */
  private final Map<List<Integer>, List<double[]>> criticalPointsByBlock = new HashMap<>();

  CollocationSampler(
      FormSystem system,
      Mesh mesh,
      SamplingPolicy samplingPolicy,
      List<List<double[]>> criticalPoints) {
    this.system = system;
    this.mesh = mesh;
    this.samplingPolicy = samplingPolicy;
    for (int i = 0; i < criticalPoints.size(); i++) {
      for (double[] point : criticalPoints.get(i)) {
        criticalPointsByBlock
            .computeIfAbsent(
                List.of(mesh.locatePatch(point), i < system.equations.size() ? -1 : i),
                _ -> new ArrayList<>())
            .add(point);
      }
    }
  }

  /** Returns a patch's interior block, followed by one block per condition on the patch. */
  List<CollocationBlock> samplePatch(int patchIndex, RandomGenerator random) {
    Mesh.Patch patch = mesh.patches.get(patchIndex);
    Cell cell = patch.cell();
    List<double[]> interiorPoints =
        samplingPolicy.sampleInterior(mesh.computationalDomain, patch, random);
    int sampledCount = interiorPoints.size();
    interiorPoints.addAll(criticalPointsByBlock.getOrDefault(List.of(patchIndex, -1), List.of()));
    List<CollocationBlock> blocks =
        new ArrayList<>(
            List.of(
                new CollocationBlock(
                    patchIndex,
                    system.getInteriorForms(cell.subdomainIndex),
                    createBatch(interiorPoints),
                    0,
                    cell.getRelativeVolume(),
                    sampledCount)));
    double traceFunctionCount =
        cell.conditions.stream()
            .flatMap(List::stream)
            .mapToDouble(surface -> patch.estimateTraceDimension(surface))
            .sum();
    double oversampling =
        samplingPolicy.boundaryDensityFactor()
            * Math.min(
                CONDITION_OVERSAMPLING,
                MAX_CONDITION_ROWS_PER_COLUMN
                    * patch.basisOrder().getFeatureCount()
                    * system.unknowns.size()
                    / traceFunctionCount);
    for (int c = 0; c < cell.conditions.size(); c++) {
      int constraintIndex = system.equations.size() + c;
      List<double[]> points = new ArrayList<>();
      double extent = 0;
      for (TrimmedSurface surface : cell.conditions.get(c)) {
        points.addAll(
            List.of(
                samplingPolicy.sampleSurface(
                    surface,
                    Math.max(3, oversampling * patch.estimateTraceDimension(surface)),
                    random)));
        extent += computeExtent(surface);
      }
      if (!points.isEmpty()) {
        sampledCount = points.size();
        points.addAll(
            criticalPointsByBlock.getOrDefault(List.of(patchIndex, constraintIndex), List.of()));
        blocks.add(
            new CollocationBlock(
                patchIndex,
                system.getConditionForms(c, cell.subdomainIndex),
                createBatch(points),
                constraintIndex,
                extent,
                sampledCount));
      }
    }
    return blocks;
  }

  /**
   * Returns the blocks on both sides of an interface, or none if it has no interface conditions.
   */
  List<CollocationBlock> sampleInterface(
      Mesh.PatchInterface patchInterface, RandomGenerator random) {
    Mesh.Patch first = mesh.patches.get(patchInterface.first());
    Mesh.Patch second = mesh.patches.get(patchInterface.second());
    double traceFunctionCount =
        Math.max(
            first.estimateTraceDimension(patchInterface.surface()),
            second.estimateTraceDimension(patchInterface.surface()));
    double[][] firstPoints =
        samplingPolicy.sampleSurface(
            patchInterface.surface(),
            samplingPolicy.boundaryDensityFactor() * INTERFACE_OVERSAMPLING * traceFunctionCount
                + 1,
            random);
    int dimensionCount = mesh.computationalDomain.domain.dimensions();
    double[][] secondPoints = new double[firstPoints.length][];
    for (int i = 0; i < secondPoints.length; i++) {
      secondPoints[i] = firstPoints[i].clone();
      for (int axis = 0; axis < dimensionCount; axis++) {
        secondPoints[i][axis] += patchInterface.periodicShift().get(axis);
      }
    }
    int firstSubdomain = first.cell().subdomainIndex;
    int secondSubdomain = second.cell().subdomainIndex;
    List<String> normalAxes =
        IntStream.range(0, dimensionCount)
            .filter(axis ->
                Arrays.stream(firstPoints).anyMatch(point -> point[dimensionCount + axis] != 0))
            .mapToObj(mesh.computationalDomain.domain.names()::get)
            .toList();
    IntFunction<FormGroup> groupBySubdomain =
        subdomain ->
            firstSubdomain == secondSubdomain
                ? system.getPatchInterfaceForms(normalAxes.getFirst())
                : system.getMaterialInterfaceForms(firstSubdomain, subdomain, normalAxes);
    double extent = computeExtent(patchInterface.surface());
    return groupBySubdomain.apply(firstSubdomain).forms.isEmpty()
        ? List.of()
        : List.of(
            new CollocationBlock(
                patchInterface.first(),
                groupBySubdomain.apply(firstSubdomain),
                new PointBatch(mesh.computationalDomain.domain, firstPoints),
                -1,
                extent,
                firstPoints.length),
            new CollocationBlock(
                patchInterface.second(),
                groupBySubdomain.apply(secondSubdomain),
                new PointBatch(mesh.computationalDomain.domain, secondPoints),
                -1,
                extent,
                firstPoints.length));
  }

  private PointBatch createBatch(List<double[]> points) {
    return new PointBatch(mesh.computationalDomain.domain, points.toArray(double[][]::new));
  }

  private double computeExtent(TrimmedSurface surface) {
    double extent = surface.getFillFraction();
    for (int j = 0; j < surface.getParameterBox().dimensions(); j++) {
      double[] axisExtents = surface.computeCoordinateVariation(j);
      double length = 0;
      for (int axis = 0; axis < axisExtents.length; axis++) {
        length =
            Math.max(
                length, axisExtents[axis] / mesh.computationalDomain.domain.axis(axis).width());
      }
      extent *= length;
    }
    return extent;
  }
}
