package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.expr.Expr;
import org.ulmus.network.Architecture;
import org.ulmus.network.BackpropagationWorkspace;
import org.ulmus.network.ChunkPartition;
import org.ulmus.network.LayerWeights;
import org.ulmus.network.NetworkProgram;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.train.Loss;

/** Computes one term and its derivatives, a chunk of samples at a time. */
final class LossTermEvaluator implements AutoCloseable {
  private final Device device;
  private final LossTerm term;
  private final List<NetworkProgram> networkPrograms;
  private final int parameterCount;
  private final Kernel mixingKernel;
  private final Kernel adjointMixingKernel;
  private double[][][] samples;
  private final ChunkPartition chunkPartition;
  private final List<Map<Integer, Chunk>> chunks = new ArrayList<>();

  LossTermEvaluator(
      Device device, Architecture architecture, LossTerm term, RandomGenerator random) {
    this.device = device;
    this.term = term;
    networkPrograms =
        term.groups().stream()
            .map(group ->
                new NetworkProgram(device, architecture, group.quantities(), term.extraVariables()))
            .toList();
    parameterCount = architecture.getParameterCount();
    double[][] mixing = term.mixingMatrix().toArray(double[][]::new);
    mixingKernel = compileLinearMap(mixing);
    adjointMixingKernel = compileLinearMap(Arrays2D.transpose(mixing));
    samples = term.sampler().apply(random);
    int maxNodeCount =
        term.groups().stream().mapToInt(LossTerm.Group::nodeCount).max().orElseThrow();
    chunkPartition =
        new ChunkPartition(
            device.batching().taskCount(),
            getSampleCount(),
            Math.max(1, networkPrograms.getFirst().getPreferredChunkSize() / maxNodeCount));
    IntStream.range(0, device.batching().taskCount()).forEach(_ -> chunks.add(new HashMap<>()));
  }

  private Kernel compileLinearMap(double[][] coefficients) {
    List<Expr> inputs = NetworkProgram.createSymbols("$in", coefficients[0].length);
    Program.Builder builder = Program.builder().inputs(inputs, Extent.ELEMENT);
    for (double[] row : coefficients) {
      builder.output(
          NetworkProgram.dot(Arrays.stream(row).mapToObj(Expr::constant).toList(), inputs),
          Extent.ELEMENT);
    }
    return device.compile(builder.build());
  }

  int getSampleCount() {
    return samples[0][0].length;
  }

  void resample(RandomGenerator random) {
    samples = term.sampler().apply(random);
  }

  /**
   * Returns the loss of the chunks of one task. {@code visitor} receives each chunk after its
   * forward pass.
   */
  Loss evaluateTask(int taskIndex, LayerWeights weights, Consumer<Chunk> visitor) {
    double[] sum = {0};
    chunkPartition.forEachChunk(
        taskIndex,
        (firstIndex, sampleCount) -> {
          Chunk chunk = chunks.get(taskIndex).computeIfAbsent(sampleCount, Chunk::new);
          sum[0] += chunk.computeSumOfSquares(weights, firstIndex);
          visitor.accept(chunk);
        });
    return term.toLoss().apply(sum[0]);
  }

  @Override
  public void close() {
    chunks.forEach(taskChunks ->
        taskChunks
            .values()
            .forEach(chunk -> chunk.workspaces.forEach(BackpropagationWorkspace::close)));
  }

  /**
   * The buffers for a range of samples. Points are ordered by node, and residuals by row of the
   * mixing matrix.
   */
  final class Chunk {
    private final int sampleCount;
    private final List<BackpropagationWorkspace> workspaces = new ArrayList<>();
    private final List<Matrix> seeds = new ArrayList<>();
    private final Matrix residuals;

    /** The Jacobian of each group's quantities, followed by [J | r]; allocated lazily. */
    private final List<Matrix> jacobians = new ArrayList<>();

    private int firstSampleIndex;

    private Chunk(int sampleCount) {
      this.sampleCount = sampleCount;
      for (int g = 0; g < networkPrograms.size(); g++) {
        LossTerm.Group group = term.groups().get(g);
        workspaces.add(
            new BackpropagationWorkspace(networkPrograms.get(g), sampleCount * group.nodeCount()));
        seeds.add(
            workspaces.get(g).allocate(sampleCount * group.nodeCount(), group.quantities().size()));
      }
      residuals = workspaces.getFirst().allocate(sampleCount * term.mixingMatrix().size(), 1);
    }

    /** Runs the forward pass with {@code weights}, without updating {@code residuals}. */
    List<Matrix> linearizeAt(LayerWeights weights) {
      List<Matrix> quantities = new ArrayList<>();
      int nodeOffset = 0;
      for (int g = 0; g < workspaces.size(); g++) {
        quantities.add(
            workspaces
                .get(g)
                .runForward(
                    weights,
                    Arrays.copyOfRange(
                        samples, nodeOffset, nodeOffset + term.groups().get(g).nodeCount()),
                    firstSampleIndex));
        nodeOffset += term.groups().get(g).nodeCount();
      }
      return quantities;
    }

    private double computeSumOfSquares(LayerWeights weights, int firstSample) {
      firstSampleIndex = firstSample;
      mixingKernel.run(
          splitIntoBlocks(linearizeAt(weights), 1),
          BackpropagationWorkspace.splitBlocks(residuals, 1, sampleCount));
      double[] values = residuals.download();
      return Vectors.dot(values, values);
    }

    /** Adds Jᵀr, which is half the gradient. */
    void addGradient(LayerWeights weights, LayerWeights gradient) {
      adjointMixingKernel.run(
          BackpropagationWorkspace.splitBlocks(residuals, 1, sampleCount),
          splitIntoBlocks(seeds, 1));
      for (int g = 0; g < workspaces.size(); g++) {
        workspaces.get(g).addGradient(weights, seeds.get(g), gradient);
      }
    }

    /** Adds [J | r]ᵀ[J | r]. */
    void addGram(LayerWeights weights, Matrix gram) {
      if (jacobians.isEmpty()) {
        seeds.forEach(seed ->
            jacobians.add(
                workspaces.getFirst().allocate(seed.rows(), parameterCount * seed.columns())));
        jacobians.add(workspaces.getFirst().allocate(residuals.rows(), parameterCount + 1));
      }
      for (int g = 0; g < workspaces.size(); g++) {
        Matrix seed = seeds.get(g);
        for (int q = 0; q < seed.columns(); q++) {
          BackpropagationWorkspace.fill(seed, 0);
          BackpropagationWorkspace.fill(seed.column(q), 1);
          workspaces
              .get(g)
              .computeJacobian(
                  weights, seed, jacobians.get(g).columnRange(q * parameterCount, parameterCount));
        }
      }
      Matrix rows = jacobians.get(workspaces.size());
      mixingKernel.run(
          splitIntoBlocks(jacobians.subList(0, workspaces.size()), parameterCount),
          BackpropagationWorkspace.splitBlocks(
              rows.columnRange(0, parameterCount), parameterCount, sampleCount));
      device.copy(residuals, rows.column(parameterCount));
      device.syrk(1, rows, gram);
    }

    private List<Matrix> splitIntoBlocks(List<Matrix> groupMatrices, int columnCount) {
      List<Matrix> blocks = new ArrayList<>();
      groupMatrices.forEach(matrix ->
          blocks.addAll(BackpropagationWorkspace.splitBlocks(matrix, columnCount, sampleCount)));
      return blocks;
    }
  }
}
