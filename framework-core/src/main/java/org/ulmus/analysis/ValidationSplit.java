package org.ulmus.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ulmus.compute.Device;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.ErrorStatistics;
import org.ulmus.numerics.GoldenRatioSubsampler;
import org.ulmus.numerics.Vectors;

/**
 * A subsample of the training data, split for the selection of hyperparameters. Splits that are
 * only scored are never used.
 *
 * @param subsample the whole subsample
 * @param meanRows its rows, with replicates replaced by their mean
 * @param independentCount its row count, without replicates if they are all exact copies
 * @param training the samples that a candidate is fitted to
 * @param validation the samples that score it; the subsample itself if it is too small to split
 * @param deviations the standard deviation of each output, or 1 if it is constant
 */
record ValidationSplit(
    SampleStream subsample,
    List<double[]> meanRows,
    int independentCount,
    SampleStream training,
    SampleStream validation,
    List<Double> deviations) {
  private static final int MIN_SAMPLE_COUNT = 4000;
  private static final double VALIDATION_FRACTION = 0.2;

  /**
   * Subsamples {@code data} to the larger of {@code sampleCount} and {@link #MIN_SAMPLE_COUNT}
   * rows.
   */
  static ValidationSplit create(DatasetSplits data, int sampleCount) {
    int maxCount = Math.max(MIN_SAMPLE_COUNT, sampleCount);
    int inputCount = data.inputs().dimensions();
    SampleStream subsample = data.getTraining().subsample(maxCount);
    List<double[]> rows = subsample.toList();
    List<Double> deviations =
        Arrays.stream(Arrays2D.transpose(rows.toArray(double[][]::new)))
            .skip(inputCount)
            .map(ValidationSplit::computeDeviation)
            .toList();
    List<double[]> meanRows =
        Replicates.find(subsample, inputCount, Integer.MAX_VALUE).orElseThrow().groups().stream()
            .map(group -> group.meanRow)
            .toList();
    boolean hasScatter =
        Replicates.find(subsample, rows.getFirst().length, meanRows.size()).isEmpty();
    int independentCount = hasScatter ? rows.size() : meanRows.size();
    if (data.findValidation().isPresent()) {
      return new ValidationSplit(
          subsample,
          meanRows,
          independentCount,
          subsample,
          data.findValidation().get().subsample(maxCount),
          deviations);
    }
    // Replicates stay on one side. Otherwise no candidate would be scored between the samples.
    Map<List<Double>, Integer> groupNumbers = new HashMap<>();
    List<double[]> training = new ArrayList<>();
    List<double[]> validation = new ArrayList<>();
    for (double[] row : rows) {
      int nextNumber = groupNumbers.size() + 1;
      int groupNumber =
          groupNumbers.computeIfAbsent(Replicates.createKey(row, inputCount), _ -> nextNumber);
      (GoldenRatioSubsampler.isSelected(groupNumber, VALIDATION_FRACTION) ? validation : training)
          .add(row);
    }
    return validation.isEmpty()
        ? new ValidationSplit(
            subsample, meanRows, independentCount, subsample, subsample, deviations)
        : new ValidationSplit(
            subsample,
            meanRows,
            independentCount,
            SampleStream.of(training),
            SampleStream.of(validation),
            deviations);
  }

  private static double computeDeviation(double[] values) {
    DoubleSummaryStatistics statistics = Arrays.stream(values).summaryStatistics();
    double mean = statistics.getAverage();
    return statistics.getMin() == statistics.getMax()
        ? 1
        : Vectors.computeRms(Arrays.stream(values).map(value -> value - mean).toArray());
  }

  /** Returns whether the validation samples are distinct from the training samples. */
  boolean hasIndependentValidation() {
    return !validation.equals(training);
  }

  /** Returns whether the validation samples are a split that the caller supplied. */
  boolean hasGivenValidation() {
    return hasIndependentValidation() && training.equals(subsample);
  }

  /**
   * Returns the geometric mean of the outputs' validation errors, relative to {@link #deviations},
   * which no offset changes.
   */
  double computeError(Device device, Solution solution) {
    ErrorStatistics statistics = validation.computeErrorStatistics(device, solution);
    // An output that is fitted exactly must not dominate the mean.
    return Vectors.computeGeometricMean(
        IntStream.range(0, deviations.size())
            .mapToDouble(
                k -> statistics.selectOutput(k).getRmse() / deviations.get(k) + Math.ulp(1.0))
            .toArray());
  }
}
