package org.ulmus.analysis;

import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ulmus.compute.Device;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.model.Metric;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.ErrorStatistics;
import org.ulmus.problem.Dataset;
import org.ulmus.problem.Problem;
import org.ulmus.problem.ProblemBuilder;

/**
 * The samples of a fit to data.
 *
 * @param byName the training split, and any splits that are only scored
 * @param weight the precision of each sample
 * @param inputs the input names and ranges
 * @param outputs the output names
 */
public record DatasetSplits(
    Map<String, SampleStream> byName, double weight, Box inputs, List<String> outputs) {
  static final String TRAINING = "training";

  public static DatasetSplits of(Dataset data, Problem problem) {
    int inputCount = data.training().input(0).length;
    int outputCount = data.training().output(0).length;
    if (inputCount != problem.domain().dimensions() || outputCount != problem.unknowns().size()) {
      throw new InputException(
          "The data have "
              + inputCount
              + " inputs and "
              + outputCount
              + " outputs. They need an input for each of "
              + problem.domain().names()
              + ", and an output for each of "
              + problem.unknowns()
              + ".");
    }
    Map<String, SampleStream> byName = new LinkedHashMap<>();
    data.splits().forEach((name, samples) -> byName.put(name, SampleStream.of(samples)));
    return new DatasetSplits(byName, data.weight(), problem.domain(), problem.unknowns());
  }

  /**
   * Returns the problem of fitting data alone. The inputs are named x1, x2, ..., and the outputs u,
   * or u1, u2, ....
   */
  public static Problem createRegressionProblem(
      List<DoubleSummaryStatistics> inputs, int outputCount) {
    ProblemBuilder builder = Problem.builder();
    for (int i = 0; i < inputs.size(); i++) {
      double low = inputs.get(i).getMin();
      double margin = low < inputs.get(i).getMax() ? 0 : Math.max(1, Math.abs(low));
      builder.domain("x" + (i + 1), low - margin, inputs.get(i).getMax() + margin);
    }
    return builder
        .unknowns(
            IntStream.rangeClosed(1, outputCount)
                .mapToObj(k -> outputCount == 1 ? "u" : "u" + k)
                .toArray(String[]::new))
        .build();
  }

  SampleStream getTraining() {
    return Objects.requireNonNull(byName.get(TRAINING));
  }

  Optional<SampleStream> findValidation() {
    return Optional.ofNullable(byName.get("validation"));
  }

  /** Returns these splits with only their first {@code maxCount} samples. */
  DatasetSplits truncate(int maxCount) {
    Map<String, SampleStream> truncated = new LinkedHashMap<>();
    byName.forEach((name, samples) ->
        truncated.put(
            name, new SampleStream(Math.min(maxCount, samples.count()), samples.source())));
    return new DatasetSplits(truncated, weight, inputs, outputs);
  }

  /**
   * Returns the scores of each split and, with several outputs, of each output, as in "test/u2".
   */
  public Map<String, Map<Metric, Double>> computeScores(Device device, Solution solution) {
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      Map<String, Map<Metric, Double>> scores = new LinkedHashMap<>();
      byName.forEach((name, samples) -> {
        ErrorStatistics statistics = samples.computeErrorStatistics(device, solution);
        scores.put(name, Metric.evaluateAll(statistics));
        for (int k = 0; outputs.size() > 1 && k < outputs.size(); k++) {
          scores.put(name + "/" + outputs.get(k), Metric.evaluateAll(statistics.selectOutput(k)));
        }
      });
      return scores;
    }
  }
}
