package org.ulmus.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Program;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.numerics.Arrays2D;

/**
 * The kernels that compute some quantities from a network's outputs and their derivatives.
 *
 * <p>The value and each derivative is a <em>channel</em>. A layer is linear, so all channels go
 * through it as one product; only the activation mixes them, by the chain rule. Both that rule and
 * its reverse are derived symbolically, so any activation works on any backend.
 */
public final class NetworkProgram {
  /** With fewer points, the memory traffic for the weights would dominate a pass. */
  private static final int MIN_CHUNK_SIZE = 128;

  final Device device;
  final Architecture architecture;
  final List<List<String>> channels;
  final int quantityCount;
  final int pointEntryCount;
  final List<Expr> sampledFunctions;
  final Kernel activationKernel;
  final Kernel headKernel;
  private final ChainRule chainRule;
  private final List<Expr> pointSymbols;
  private final List<Expr> outputs = new ArrayList<>();
  private final List<Expr> quantityExpressions;
  private @Nullable ReverseKernels reverseKernels;

  /** The kernels of the reverse pass. */
  record ReverseKernels(Kernel head, Kernel activation, Kernel outerProducts) {}

  /**
   * Compiles {@code quantities}, which are expressions in {@link Architecture#createOutputSymbol},
   * the coordinates, sampled functions and {@code extraSymbols}. A point is its coordinates
   * followed by the values of {@code extraSymbols}.
   */
  public NetworkProgram(
      Device device, Architecture architecture, List<Expr> quantities, List<Expr> extraSymbols) {
    this.device = device;
    this.architecture = architecture;
    this.quantityCount = quantities.size();
    quantityExpressions = List.copyOf(quantities);
    List<Expr> nodes = Expr.nodes(quantities);
    Set<List<String>> closure = new LinkedHashSet<>(List.of(List.of()));
    nodes.stream()
        .filter(node -> node.op() == Op.UNKNOWN)
        .forEach(field -> addWithLowerOrders(field.derivativeAxes(), closure));
    channels = List.copyOf(closure);
    sampledFunctions = nodes.stream().filter(node -> node.op() == Op.SAMPLED).toList();
    pointEntryCount = architecture.domain().dimensions() + extraSymbols.size();
    pointSymbols =
        Stream.of(architecture.domain().coordinates(), extraSymbols, sampledFunctions)
            .flatMap(List::stream)
            .toList();
    chainRule = new ChainRule(architecture.activation(), channels);
    for (int k = 0; k < architecture.outputCount(); k++) {
      for (List<String> axes : channels) {
        outputs.add(Architecture.createOutputSymbol(k).diff(axes));
      }
    }
    activationKernel =
        compile(
            Program.builder().inputs(chainRule.inputs, Extent.ELEMENT),
            chainRule.deriveForward(),
            Extent.ELEMENT);
    headKernel = compile(declareHeadInputs(), quantityExpressions, Extent.PER_ROW);
  }

  private static void addWithLowerOrders(List<String> axes, Set<List<String>> channels) {
    for (int i = 0; i < axes.size() && !channels.contains(axes); i++) {
      List<String> lowerOrderAxes = new ArrayList<>(axes);
      lowerOrderAxes.remove(i);
      addWithLowerOrders(lowerOrderAxes, channels);
    }
    channels.add(axes);
  }

  private Program.Builder declareHeadInputs() {
    return Program.builder().inputs(pointSymbols, Extent.PER_ROW).inputs(outputs, Extent.PER_ROW);
  }

  synchronized ReverseKernels getReverseKernels() {
    if (reverseKernels == null) {
      List<Expr> seeds = createSymbols("$seed", quantityCount);
      List<Expr> adjoints = createSymbols("$adjoint", channels.size());
      List<Expr> layerInputs = createSymbols("$signal", channels.size());
      reverseKernels =
          new ReverseKernels(
              compile(
                  declareHeadInputs().inputs(seeds, Extent.PER_ROW),
                  outputs.stream().map(dot(seeds, quantityExpressions)::diff).toList(),
                  Extent.PER_ROW),
              compile(
                  Program.builder()
                      .inputs(chainRule.inputs, Extent.ELEMENT)
                      .input(ChainRule.VALUE, Extent.ELEMENT)
                      .inputs(adjoints, Extent.ELEMENT),
                  chainRule.deriveBackward(adjoints),
                  Extent.ELEMENT),
              compile(
                  Program.builder()
                      .inputs(layerInputs, Extent.PER_ROW)
                      .inputs(adjoints, Extent.ELEMENT),
                  List.of(dot(layerInputs, adjoints)),
                  Extent.ELEMENT));
    }
    return reverseKernels;
  }

  /** Returns the dot product of two lists of expressions. */
  public static Expr dot(List<Expr> first, List<Expr> second) {
    return IntStream.range(0, first.size())
        .mapToObj(i -> first.get(i).times(second.get(i)))
        .reduce(Expr.ZERO, Expr::plus);
  }

  /** Returns {@code count} variables, each named {@code prefix} followed by its index. */
  public static List<Expr> createSymbols(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> Expr.variable(prefix + i)).toList();
  }

  private Kernel compile(Program.Builder program, List<Expr> results, Extent extent) {
    results.forEach(result -> program.output(result, extent));
    return device.compile(program.build());
  }

  /** Returns the point count for which a {@link BackpropagationWorkspace} fits in the cache. */
  public int getPreferredChunkSize() {
    return Math.max(
        MIN_CHUNK_SIZE, device.batching().entryCount() / (architecture.width() * channels.size()));
  }

  /** Returns the values of each quantity at any number of points. */
  public double[][] evaluate(double[] parameters, double[][] points) {
    double[][] values = new double[quantityCount][points.length];
    ChunkPartition partition =
        new ChunkPartition(device.batching().taskCount(), points.length, getPreferredChunkSize());
    try (LayerWeights weights = new LayerWeights(device, architecture)) {
      weights.upload(parameters);
      device.forEach(
          partition.getActiveTaskCount(),
          taskIndex -> {
            try (BackpropagationWorkspace workspace =
                new BackpropagationWorkspace(this, partition.getChunkSize())) {
              partition.forEachChunk(
                  taskIndex,
                  (first, count) -> {
                    // Pad a short chunk with its last point, to reuse the buffers.
                    double[][] chunk =
                        Arrays.copyOfRange(points, first, first + partition.getChunkSize());
                    Arrays.fill(chunk, count, chunk.length, chunk[count - 1]);
                    double[] flat =
                        workspace
                            .runForward(weights, new double[][][] {Arrays2D.transpose(chunk)}, 0)
                            .download();
                    for (int q = 0; q < quantityCount; q++) {
                      System.arraycopy(flat, q * partition.getChunkSize(), values[q], first, count);
                    }
                  });
            }
          });
    }
    return values;
  }
}
