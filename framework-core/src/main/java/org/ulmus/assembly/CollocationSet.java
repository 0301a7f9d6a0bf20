package org.ulmus.assembly;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ulmus.compute.Device;
import org.ulmus.forms.FormGroup;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.Box;
import org.ulmus.mesh.Mesh;
import org.ulmus.space.PointBatch;

/** The points of a mesh at which each form is imposed or validated. */
public final class CollocationSet {
  /**
   * Points of one patch and the forms imposed at them.
   *
   * @param constraintIndex the index of the first form among the system's constraints; -1 on an
   *     interface, and at least the constraint count for measurements
   * @param extent the fraction of the domain's volume, or of its cross-section, that the points
   *     represent
   * @param sampledCount the number of randomly sampled points; critical points follow them
   */
  public record CollocationBlock(
      int patch,
      FormGroup group,
      PointBatch points,
      int constraintIndex,
      double extent,
      int sampledCount) {
    public boolean isInterior() {
      return constraintIndex == 0;
    }

    boolean isInterface() {
      return constraintIndex < 0;
    }

    public int getRowCount() {
      return points.getPointCount() * group.forms.size();
    }
  }

  /** The indices of the two blocks of an interface. */
  public record InterfaceBlockPair(int first, int second) {}

  public final Mesh mesh;
  public final List<CollocationBlock> blocks = new ArrayList<>();
  public final List<InterfaceBlockPair> interfacePairs = new ArrayList<>();

  /** The block indices of each patch, starting with the interior block. */
  public final List<List<Integer>> blockIndicesByPatch = new ArrayList<>();

  private final FormSystem system;

  /**
   * Samples the points, and adds the {@code criticalPoints} of each of the system's constraints.
   */
  public CollocationSet(
      Device device,
      FormSystem system,
      Mesh mesh,
      SamplingPolicy samplingPolicy,
      List<List<double[]>> criticalPoints,
      RandomGenerator random) {
    this.system = system;
    this.mesh = mesh;

    CollocationSampler sampler =
        new CollocationSampler(system, mesh, samplingPolicy, criticalPoints);
    int taskCount = mesh.getPatchCount() + mesh.interfaces.size();
    long[] seeds = random.longs(taskCount).toArray();
    List<List<CollocationBlock>> sampledBlocks =
        new ArrayList<>(Collections.nCopies(taskCount, List.of()));
    device.forEach(
        taskCount,
        i ->
            sampledBlocks.set(
                i,
                i < mesh.getPatchCount()
                    ? sampler.samplePatch(i, new SplittableRandom(seeds[i]))
                    : sampler.sampleInterface(
                        mesh.interfaces.get(i - mesh.getPatchCount()),
                        new SplittableRandom(seeds[i]))));
    mesh.patches.forEach(_ -> blockIndicesByPatch.add(new ArrayList<>()));
    for (int i = 0; i < taskCount; i++) {
      if (i >= mesh.getPatchCount() && !sampledBlocks.get(i).isEmpty()) {
        interfacePairs.add(new InterfaceBlockPair(blocks.size(), blocks.size() + 1));
      }
      addBlocks(sampledBlocks.get(i));
    }
  }

  /**
   * Copies the blocks of {@code original}; {@code transform} maps each point to {@code copyCount}
   * points.
   */
  private CollocationSet(
      CollocationSet original, int copyCount, UnaryOperator<PointBatch> transform) {
    system = original.system;
    mesh = original.mesh;

    interfacePairs.addAll(original.interfacePairs);
    blockIndicesByPatch.addAll(original.blockIndicesByPatch);
    original.blocks.forEach(block ->
        blocks.add(
            new CollocationBlock(
                block.patch,
                block.group,
                transform.apply(block.points),
                block.constraintIndex,
                block.extent,
                copyCount * block.sampledCount)));
  }

  /** Returns the tensor product of these spatial points with {@code times}. Time varies fastest. */
  public CollocationSet extendInTime(double[] times) {
    return new CollocationSet(
        this, times.length, spatialPoints -> extendInTime(spatialPoints, system.domain, times));
  }

  public static PointBatch extendInTime(PointBatch spatialPoints, Box domain, double[] times) {
    int timeAxis = domain.names().indexOf(Box.TIME);
    int spatialDimensionCount = domain.dimensions() - 1;
    double[][] points = new double[spatialPoints.getPointCount() * times.length][];
    for (int i = 0; i < points.length; i++) {
      double[] point = spatialPoints.getPoints()[i / times.length];
      points[i] = new double[2 * spatialDimensionCount + 2];
      for (int axis = 0; axis < spatialDimensionCount; axis++) {
        int targetAxis = axis < timeAxis ? axis : axis + 1;
        points[i][targetAxis] = point[axis];
        points[i][spatialDimensionCount + 1 + targetAxis] = point[spatialDimensionCount + axis];
      }
      points[i][timeAxis] = times[i % times.length];
    }
    return new PointBatch(domain, points);
  }

  public void addBlocks(List<CollocationBlock> newBlocks) {
    for (CollocationBlock block : newBlocks) {
      blockIndicesByPatch.get(block.patch).add(blocks.size());
      blocks.add(block);
    }
  }

  public boolean isData(int blockIndex) {
    return blocks.get(blockIndex).constraintIndex >= system.constraints.size();
  }

  public CollocationBlock getInteriorBlock(int patch) {
    return blocks.get(blockIndicesByPatch.get(patch).getFirst());
  }

  /** Returns the number of interior points, or of condition points if {@code interior} is false. */
  public int countPoints(boolean interior) {
    return IntStream.range(0, mesh.getPatchCount())
        .flatMap(p ->
            blockIndicesByPatch.get(p).stream()
                .mapToInt(s -> s)
                .skip(interior ? 0 : 1)
                .limit(interior ? 1 : Integer.MAX_VALUE))
        .filter(s -> !isData(s))
        .mapToObj(blocks::get)
        .filter(block -> block.constraintIndex >= 0)
        .mapToInt(block -> block.points.getPointCount())
        .sum();
  }

  /** Runs {@code action} for every block index, in parallel over patches. */
  public void forEachBlock(Device device, IntConsumer action) {
    device.forEach(
        mesh.getPatchCount(), patch -> blockIndicesByPatch.get(patch).forEach(action::accept));
  }

  /** Throws if a coefficient or source of the problem is undefined at one of the points. */
  public void requireDefined() {
    for (CollocationBlock block : blocks) {
      for (int f = 0;
          block.constraintIndex >= 0
              && block.constraintIndex < system.constraints.size()
              && f < block.group.forms.size();
          f++) {
        system
            .constraints
            .get(block.constraintIndex + f)
            .requireDefined(
                List.of(block.points.getPoints()).iterator()::next, block.points.getPointCount());
      }
    }
  }
}
