package org.ulmus.network;

import static org.ulmus.compute.Transpose.NO;
import static org.ulmus.compute.Transpose.YES;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.Device;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.geometry.Box;

/**
 * The buffers for the forward and reverse passes over a fixed number of points. Each point is a
 * column, so the weights are the left factor of each product, the only one that a CPU must repack.
 * Not thread-safe.
 */
public final class BackpropagationWorkspace implements AutoCloseable {
  private final NetworkProgram program;
  private final Architecture architecture;
  private final Device device;
  private final int pointCount;
  private final List<Matrix> ownedMatrices = new ArrayList<>();

  /** Each layer's inputs. */
  private final List<ChannelStack> layerInputs = new ArrayList<>();

  /** Each layer's outputs, before the activation. */
  private final List<ChannelStack> preActivations = new ArrayList<>();

  /** The constant input for the biases, which apply only to the value channel. */
  private final Matrix ones;

  private final Matrix pointColumns;

  /** The network's outputs, and then their adjoints, with a row for each point and channel. */
  private final Matrix outputs;

  private final Matrix outputAdjoints;
  private final List<Matrix> headInputs;
  private final Matrix quantities;
  private final ChannelStack outputLayerAdjoint;
  private final ChannelStack layerInputAdjoint;
  private final ChannelStack preActivationAdjoint;
  private @Nullable Matrix transposeBuffer;

  /** A row for each neuron, and a block of columns for each channel. */
  private record ChannelStack(Matrix matrix, List<Matrix> channels) {
    Matrix getValueChannel() {
      return channels.getFirst();
    }
  }

  /** Allocates the buffers for {@code pointCount} points. */
  public BackpropagationWorkspace(NetworkProgram program, int pointCount) {
    this.program = program;
    this.pointCount = pointCount;
    architecture = program.architecture;
    device = program.device;
    for (int layer = 0; layer < architecture.getLayerCount(); layer++) {
      layerInputs.add(allocateStack(architecture.getFanIn(layer) - 1));
      preActivations.add(allocateStack(architecture.getFanOut(layer)));
    }
    for (int axis = 0; axis < architecture.domain().dimensions(); axis++) {
      Box.Axis range = architecture.domain().axes().get(axis);
      int channel = program.channels.indexOf(List.of(range.name()));
      if (channel >= 0) {
        fill(layerInputs.getFirst().channels.get(channel).rowRange(axis, 1), 2 / range.width());
      }
    }
    ones = allocate(1, pointCount);
    fill(ones, 1);
    pointColumns = allocate(pointCount, program.pointEntryCount + program.sampledFunctions.size());
    outputs = allocate(pointCount * program.channels.size(), architecture.outputCount());
    outputAdjoints = allocate(outputs.rows(), outputs.columns());
    headInputs = concatenate(splitColumns(pointColumns), splitBlocks(outputs, 1, pointCount));
    quantities = allocate(pointCount, program.quantityCount);
    outputLayerAdjoint = allocateStack(architecture.outputCount());
    layerInputAdjoint = allocateStack(architecture.width());
    preActivationAdjoint = allocateStack(architecture.width());
  }

  private ChannelStack allocateStack(int neuronCount) {
    Matrix all = allocate(neuronCount, pointCount * program.channels.size());
    return new ChannelStack(all, splitBlocks(all, pointCount, neuronCount));
  }

  /** Returns a zero matrix that is closed with this workspace. */
  public Matrix allocate(int rowCount, int columnCount) {
    Matrix matrix = device.allocate(rowCount, columnCount);
    ownedMatrices.add(matrix);
    return matrix;
  }

  /** Sets every entry of a matrix. */
  public static void fill(Matrix matrix, double value) {
    double[] values = new double[matrix.rows() * matrix.columns()];
    Arrays.fill(values, value);
    matrix.upload(values);
  }

  /**
   * Returns the quantities, one row per point. The matrix is valid until the next call.
   *
   * @param tables point coordinates, indexed by [table][entry][point]; each table supplies an equal
   *     number of points
   * @param firstIndex the index of the first point to read from each table
   */
  public Matrix runForward(LayerWeights weights, double[][][] tables, int firstIndex) {
    uploadPoints(tables, firstIndex);
    for (int layer = 0; layer < architecture.getLayerCount(); layer++) {
      if (layer > 0) {
        program.activationKernel.run(
            preActivations.get(layer - 1).channels, layerInputs.get(layer).channels);
      }
      device.gemm(
          1,
          weights.getWeights(layer),
          NO,
          layerInputs.get(layer).matrix,
          NO,
          0,
          preActivations.get(layer).matrix);
      device.gemm(
          1,
          weights.getBiases(layer),
          NO,
          ones,
          NO,
          1,
          preActivations.get(layer).getValueChannel());
    }
    device.copy(preActivations.get(architecture.depth()).matrix, YES, outputs);
    program.headKernel.run(headInputs, splitColumns(quantities));
    return quantities;
  }

  private void uploadPoints(double[][][] tables, int firstIndex) {
    List<Box.Axis> axes = architecture.domain().axes();
    double[] raw = new double[pointCount * pointColumns.columns()];
    double[] normalized = new double[pointCount * axes.size()];
    int pointsPerTable = pointCount / tables.length;
    for (int table = 0; table < tables.length; table++) {
      for (int j = 0; j < program.pointEntryCount; j++) {
        System.arraycopy(
            tables[table][j],
            firstIndex,
            raw,
            j * pointCount + table * pointsPerTable,
            pointsPerTable);
      }
    }
    for (int k = 0; k < program.sampledFunctions.size(); k++) {
      for (int i = 0; i < pointCount; i++) {
        int row = i;
        double[] point = new double[axes.size()];
        Arrays.setAll(point, j -> raw[row + j * pointCount]);
        raw[i + (program.pointEntryCount + k) * pointCount] =
            program.sampledFunctions.get(k).sample(point);
      }
    }
    int dimensions = axes.size();
    for (int j = 0; j < dimensions; j++) {
      double center = axes.get(j).at(0.5);
      double factor = 2 / axes.get(j).width();
      for (int i = 0; i < pointCount; i++) {
        normalized[j + i * dimensions] = (raw[i + j * pointCount] - center) * factor;
      }
    }
    pointColumns.upload(raw);
    layerInputs.getFirst().getValueChannel().upload(normalized);
  }

  /** Adds the gradient of Σ seed · quantity, over the points of the last forward pass. */
  public void addGradient(LayerWeights weights, Matrix seeds, LayerWeights gradient) {
    runBackward(
        weights,
        seeds,
        (layer, adjoint) -> {
          device.gemm(
              1,
              adjoint.matrix,
              NO,
              layerInputs.get(layer).matrix,
              YES,
              1,
              gradient.getWeights(layer));
          device.gemm(1, adjoint.getValueChannel(), NO, ones, YES, 1, gradient.getBiases(layer));
        });
  }

  /** Writes the gradient of Σ seed · quantity at each point to one row of {@code rows}. */
  public void computeJacobian(LayerWeights weights, Matrix seeds, Matrix rows) {
    Kernel outerProducts = program.getReverseKernels().outerProducts();
    int maxWidth =
        Math.max(
            architecture.width(), Math.max(architecture.outputCount(), architecture.getFanIn(0)));
    if (transposeBuffer == null) {
      transposeBuffer = allocate(outputs.rows(), 2 * maxWidth);
    }
    Matrix scratch = transposeBuffer;
    runBackward(
        weights,
        seeds,
        (layer, adjoint) -> {
          int neuronCount = architecture.getFanOut(layer);
          Matrix inputs = scratch.columnRange(0, architecture.getFanIn(layer) - 1);
          Matrix adjoints = scratch.columnRange(maxWidth, neuronCount);
          device.copy(layerInputs.get(layer).matrix, YES, inputs);
          device.copy(adjoint.matrix, YES, adjoints);
          List<Matrix> channels = splitBlocks(adjoints, neuronCount, pointCount);
          int column = architecture.getParameterOffset(layer);
          for (int input = 0; input < inputs.columns(); input++, column += neuronCount) {
            outerProducts.run(
                concatenate(splitBlocks(inputs.column(input), 1, pointCount), channels),
                List.of(rows.columnRange(column, neuronCount)));
          }
          device.copy(channels.getFirst(), rows.columnRange(column, neuronCount));
        });
  }

  /** Calls {@code visitor} with each layer's pre-activation adjoint, from the last to the first. */
  private void runBackward(
      LayerWeights weights, Matrix seeds, BiConsumer<Integer, ChannelStack> visitor) {
    NetworkProgram.ReverseKernels reverse = program.getReverseKernels();
    reverse
        .head()
        .run(
            concatenate(headInputs, splitColumns(seeds)),
            splitBlocks(outputAdjoints, 1, pointCount));
    device.copy(outputAdjoints, YES, outputLayerAdjoint.matrix);
    ChannelStack adjoint = outputLayerAdjoint;
    for (int layer = architecture.depth(); layer > 0; layer--) {
      visitor.accept(layer, adjoint);
      device.gemm(
          1,
          weights.getTransposedWeights(layer),
          NO,
          adjoint.matrix,
          NO,
          0,
          layerInputAdjoint.matrix);
      List<Matrix> saved =
          concatenate(
              preActivations.get(layer - 1).channels,
              List.of(layerInputs.get(layer).getValueChannel()));
      reverse
          .activation()
          .run(concatenate(saved, layerInputAdjoint.channels), preActivationAdjoint.channels);
      adjoint = preActivationAdjoint;
    }
    visitor.accept(0, adjoint);
  }

  private static List<Matrix> splitColumns(Matrix matrix) {
    return splitBlocks(matrix, 1, matrix.rows());
  }

  /** Returns views of the {@code height} × {@code width} blocks, in column-major order. */
  public static List<Matrix> splitBlocks(Matrix matrix, int width, int height) {
    List<Matrix> blocks = new ArrayList<>();
    for (int column = 0; column < matrix.columns(); column += width) {
      for (int row = 0; row < matrix.rows(); row += height) {
        blocks.add(matrix.view(row, column, height, width));
      }
    }
    return blocks;
  }

  private static List<Matrix> concatenate(List<Matrix> first, List<Matrix> second) {
    List<Matrix> concatenated = new ArrayList<>(first);
    concatenated.addAll(second);
    return concatenated;
  }

  @Override
  public void close() {
    ownedMatrices.forEach(Matrix::close);
  }
}
