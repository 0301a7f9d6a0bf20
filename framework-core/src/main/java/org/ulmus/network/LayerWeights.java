package org.ulmus.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;

/** A network's weights on a device, or their gradient. */
public final class LayerWeights implements AutoCloseable {
  private final Device device;
  private final Architecture architecture;

  /** All hidden layers in one matrix, so that they need only one host-device transfer. */
  private final Matrix hiddenLayers;

  private final Matrix outputLayer;
  private final List<Matrix> layers = new ArrayList<>();

  /** The transposed weights, cached because the reverse pass of every chunk needs them. */
  private final List<Matrix> transposes = new ArrayList<>();

  /** Allocates weights that are initialized to zero. */
  public LayerWeights(Device device, Architecture architecture) {
    this.device = device;
    this.architecture = architecture;
    int width = architecture.width();
    hiddenLayers =
        device.allocate(width, architecture.getParameterOffset(architecture.depth()) / width);
    outputLayer = device.allocate(architecture.outputCount(), width + 1);
    for (int layer = 0; layer < architecture.depth(); layer++) {
      layers.add(
          hiddenLayers.columnRange(
              architecture.getParameterOffset(layer) / width, architecture.getFanIn(layer)));
    }
    layers.add(outputLayer);
  }

  Matrix getWeights(int layer) {
    return layers.get(layer).columnRange(0, architecture.getFanIn(layer) - 1);
  }

  Matrix getTransposedWeights(int layer) {
    return transposes.get(layer);
  }

  Matrix getBiases(int layer) {
    return layers.get(layer).column(architecture.getFanIn(layer) - 1);
  }

  /** Sets all layers from the flat {@code parameters} array. */
  public void upload(double[] parameters) {
    int outputOffset = architecture.getParameterOffset(architecture.depth());
    hiddenLayers.upload(Arrays.copyOf(parameters, outputOffset));
    outputLayer.upload(Arrays.copyOfRange(parameters, outputOffset, parameters.length));
    for (int layer = 0; layer < layers.size(); layer++) {
      if (transposes.size() == layer) {
        transposes.add(
            device.allocate(architecture.getFanIn(layer) - 1, architecture.getFanOut(layer)));
      }
      device.copy(getWeights(layer), Transpose.YES, transposes.get(layer));
    }
  }

  /** Returns all layers as a flat parameter array. */
  public double[] download() {
    double[] parameters = Arrays.copyOf(hiddenLayers.download(), architecture.getParameterCount());
    double[] outputParameters = outputLayer.download();
    System.arraycopy(
        outputParameters,
        0,
        parameters,
        parameters.length - outputParameters.length,
        outputParameters.length);
    return parameters;
  }

  @Override
  public void close() {
    hiddenLayers.close();
    outputLayer.close();
    transposes.forEach(Matrix::close);
  }
}
