package org.ulmus.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Device;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.ErrorStatistics;
import org.ulmus.numerics.GoldenRatioSubsampler;
import org.ulmus.problem.Samples;

/**
 * Samples that can be iterated repeatedly without being held in memory.
 *
 * @param source opens a supplier of rows, each with the inputs followed by the outputs
 */
record SampleStream(int count, Supplier<Supplier<double[]>> source) {
  private static final int CHUNK_SIZE = 1 << 13;
  private static final int PROBE_POINT_COUNT = 200;
  private static final double OVERSHOOT_FACTOR = 100;

  static SampleStream of(Samples samples) {
    return new SampleStream(
        samples.count(),
        () ->
            IntStream.range(0, samples.count())
                    .mapToObj(i ->
                        DoubleStream.concat(
                                Arrays.stream(samples.input(i)), Arrays.stream(samples.output(i)))
                            .toArray())
                    .iterator()
                ::next);
  }

  static SampleStream of(List<double[]> rows) {
    return new SampleStream(rows.size(), () -> rows.iterator()::next);
  }

  /** Reads all the rows into memory. */
  List<double[]> toList() {
    List<double[]> rows = new ArrayList<>();
    for (Supplier<double[]> supplier = source.get(); rows.size() < count; ) {
      Cancellation.check();
      rows.add(supplier.get());
    }
    return rows;
  }

  /** Returns an evenly spaced {@code fraction} of the samples, or its {@code complement}. */
  SampleStream selectFraction(double fraction, boolean complement) {
    IntPredicate isSelected = i -> GoldenRatioSubsampler.isSelected(i + 1, fraction) != complement;
    return new SampleStream(
        (int) IntStream.range(0, count).filter(isSelected).count(),
        () -> {
          Supplier<double[]> all = source.get();
          int[] next = {0};
          return () -> {
            double[] row = all.get();
            while (!isSelected.test(next[0]++)) {
              row = all.get();
            }
            return row;
          };
        });
  }

  /** Returns at most about {@code maxCount} samples, held in memory. */
  SampleStream subsample(int maxCount) {
    SampleStream subset =
        count <= maxCount ? this : selectFraction((double) maxCount / count, false);
    return of(subset.toList());
  }

  /** Compares a solution with all the samples. */
  ErrorStatistics computeErrorStatistics(Device device, Solution solution) {
    int inputCount = solution.getDomain().dimensions();
    ErrorStatistics scores = new ErrorStatistics(solution.outputs().size());
    Supplier<double[]> rows = source.get();
    for (int first = 0; first < count; first += CHUNK_SIZE) {
      Cancellation.check();
      double[][] chunk =
          Stream.generate(rows).limit(Math.min(CHUNK_SIZE, count - first)).toArray(double[][]::new);
      double[][] predicted = solution.evaluateValues(device, chunk);
      for (int k = 0; k < predicted.length; k++) {
        for (int i = 0; i < chunk.length; i++) {
          scores.add(k, predicted[k][i], chunk[i][inputCount + k]);
        }
      }
    }
    return scores;
  }

  /**
   * Returns whether {@code solution}, between samples, deviates from their mean by {@link
   * #OVERSHOOT_FACTOR} times their range.
   */
  boolean isOvershotBy(Device device, Solution solution) {
    int inputCount = solution.getDomain().dimensions();
    double[][] rows = subsample(PROBE_POINT_COUNT).toList().toArray(double[][]::new);
    SplittableRandom random = new SplittableRandom(0);
    double[][] probePoints = new double[rows.length][inputCount];
    for (int i = 0; i < rows.length; i++) {
      double[] from = rows[i];
      double[] to = rows[random.nextInt(rows.length)];
      double fraction = random.nextDouble();
      Arrays.setAll(probePoints[i], j -> from[j] + fraction * (to[j] - from[j]));
    }
    double[][] predicted = solution.evaluateValues(device, probePoints);
    double[][] measured = Arrays2D.transpose(rows);
    return IntStream.range(0, predicted.length)
        .anyMatch(k -> {
          DoubleSummaryStatistics range =
              Arrays.stream(measured[inputCount + k]).summaryStatistics();
          double maxDeviation = OVERSHOOT_FACTOR * (range.getMax() - range.getMin());
          return maxDeviation > 0
              && Arrays.stream(predicted[k])
                  .anyMatch(value -> Math.abs(value - range.getAverage()) > maxDeviation);
        });
  }
}
