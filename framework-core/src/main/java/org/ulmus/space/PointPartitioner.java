package org.ulmus.space;

import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.ulmus.compute.Device;

/** Groups points by the patch or slab that contains them. */
final class PointPartitioner {
  private PointPartitioner() {}

  /** Calls {@code action} with the point indices and the label of each group, in parallel. */
  static void forEachGroup(
      Device device,
      double[][] points,
      ToIntFunction<double[]> label,
      ObjIntConsumer<int[]> action) {
    long[] sorted = new long[points.length];
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = (long) label.applyAsInt(points[i]) << 32 | i;
    }
    Arrays.sort(sorted);
    int[] starts =
        IntStream.rangeClosed(0, sorted.length)
            .filter(i -> i == 0 || i == sorted.length || sorted[i] >> 32 != sorted[i - 1] >> 32)
            .toArray();
    device.forEach(
        starts.length - 1,
        group -> {
          int[] pointIndices = new int[starts[group + 1] - starts[group]];
          for (int i = 0; i < pointIndices.length; i++) {
            pointIndices[i] = (int) sorted[starts[group] + i];
          }
          action.accept(pointIndices, (int) (sorted[starts[group]] >> 32));
        });
  }
}
