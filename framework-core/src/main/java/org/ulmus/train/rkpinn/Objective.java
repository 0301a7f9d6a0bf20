package org.ulmus.train.rkpinn;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.compute.Deadline;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.expr.Expr;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.network.Architecture;
import org.ulmus.network.LayerWeights;
import org.ulmus.network.NetworkProgram;
import org.ulmus.numerics.Vectors;
import org.ulmus.train.Loss;

/** The loss as a function of a network's parameters, with its gradient and Gauss-Newton matrix. */
final class Objective implements AutoCloseable {
  final Device device;
  private final Architecture architecture;
  private final List<LossTermEvaluator> termEvaluators;
  private final LayerWeights weights;

  Objective(
      Device device, Architecture architecture, List<LossTerm> terms, RandomGenerator random) {
    this.device = device;
    this.architecture = architecture;
    termEvaluators =
        terms.stream()
            .map(term -> new LossTermEvaluator(device, architecture, term, random))
            .toList();
    weights = new LayerWeights(device, architecture);
  }

  /** Returns the number of samples in each term. */
  IntStream getSampleCounts() {
    return termEvaluators.stream().mapToInt(LossTermEvaluator::getSampleCount);
  }

  void resample(RandomGenerator random) {
    termEvaluators.forEach(evaluator -> evaluator.resample(random));
  }

  Loss computeLoss(double[] parameters) {
    return evaluateTerms(parameters, (_, _) -> {});
  }

  /** Returns the loss, and writes its gradient. */
  Loss computeGradient(double[] parameters, double[] gradient) {
    return sumOverTasks(parameters, gradient, (chunk, sum) -> chunk.addGradient(weights, sum));
  }

  /**
   * Returns 2Jᵀr, with J evaluated at {@code jacobianParameters} and r at {@code
   * residualParameters}.
   */
  double[] projectResiduals(double[] jacobianParameters, double[] residualParameters) {
    double[] projection = new double[jacobianParameters.length];
    try (LayerWeights jacobianWeights = new LayerWeights(device, architecture)) {
      jacobianWeights.upload(jacobianParameters);
      sumOverTasks(
          residualParameters,
          projection,
          (chunk, sum) -> {
            chunk.linearizeAt(jacobianWeights);
            chunk.addGradient(jacobianWeights, sum);
          });
    }
    return projection;
  }

  private Loss sumOverTasks(
      double[] parameters,
      double[] gradient,
      BiConsumer<LossTermEvaluator.Chunk, LayerWeights> accumulator) {
    List<LayerWeights> sums =
        Stream.generate(() -> new LayerWeights(device, architecture))
            .limit(device.batching().taskCount())
            .toList();
    try {
      Loss loss =
          evaluateTerms(
              parameters, (taskIndex, chunk) -> accumulator.accept(chunk, sums.get(taskIndex)));
      Arrays.fill(gradient, 0);
      sums.forEach(sum -> Vectors.subtractScaled(gradient, -2, sum.download()));
      return loss;
    } finally {
      sums.forEach(LayerWeights::close);
    }
  }

  /** Returns the loss, and writes the upper triangle of [J | r]ᵀ[J | r] to {@code gram}. */
  Loss computeGram(double[] parameters, Matrix gram) {
    List<Matrix> sums =
        Stream.generate(() -> device.allocate(gram.rows(), gram.rows()))
            .limit(device.batching().taskCount())
            .toList();
    try {
      Loss loss =
          evaluateTerms(
              parameters, (taskIndex, chunk) -> chunk.addGram(weights, sums.get(taskIndex)));
      List<Expr> parts = NetworkProgram.createSymbols("$task", sums.size());
      Expr total = parts.stream().reduce(Expr.ZERO, Expr::plus);
      device
          .compile(
              Program.builder().inputs(parts, Extent.ELEMENT).output(total, Extent.ELEMENT).build())
          .run(sums, List.of(gram));
      return loss;
    } finally {
      sums.forEach(Matrix::close);
    }
  }

  private Loss evaluateTerms(
      double[] parameters, BiConsumer<Integer, LossTermEvaluator.Chunk> visitor) {
    try (var _ = Profiler.enter(Phase.ASSEMBLY)) {
      weights.upload(parameters);
      // Worker threads do not inherit the deadline.
      Deadline deadline = Deadline.getCurrent();
      Loss[] losses = new Loss[device.batching().taskCount()];
      device.forEach(
          losses.length,
          taskIndex -> {
            losses[taskIndex] = Loss.ZERO;
            for (int i = 0; i < termEvaluators.size(); i++) {
              // The offset i distributes single-chunk terms round-robin over the tasks.
              losses[taskIndex] =
                  losses[taskIndex].plus(
                      termEvaluators
                          .get(i)
                          .evaluateTask(
                              (taskIndex + i) % losses.length,
                              weights,
                              chunk -> {
                                deadline.check();
                                visitor.accept(taskIndex, chunk);
                              }));
            }
          });
      return Arrays.stream(losses).reduce(Loss.ZERO, Loss::plus);
    }
  }

  @Override
  public void close() {
    termEvaluators.forEach(LossTermEvaluator::close);
    weights.close();
  }
}
