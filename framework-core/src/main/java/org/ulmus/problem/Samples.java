package org.ulmus.problem;

import java.util.stream.IntStream;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Arrays2D;

/** Inputs and their observed outputs, a row for each sample. Immutable, and all finite. */
public final class Samples {
  private final double[][] inputs;
  private final double[][] outputs;

  /** Copies {@code inputs} and {@code outputs}, which must have the same row count. */
  public Samples(double[][] inputs, double[][] outputs) {
    if (inputs.length != outputs.length) {
      throw new InputException(
          "There are "
              + inputs.length
              + " rows of inputs but "
              + outputs.length
              + " of outputs. Give one of each for every sample.");
    }
    this.inputs = Arrays2D.copyFinite(inputs, "inputs");
    this.outputs = Arrays2D.copyFinite(outputs, "outputs");
  }

  /** Copies samples of a single output. */
  public Samples(double[][] inputs, double[] output) {
    this(inputs, Arrays2D.toColumn(output));
  }

  /** Returns the number of samples. */
  public int count() {
    return inputs.length;
  }

  /** Returns a copy of one sample's inputs. */
  public double[] input(int sampleIndex) {
    return inputs[sampleIndex].clone();
  }

  /** Returns a copy of one sample's outputs. */
  public double[] output(int sampleIndex) {
    return outputs[sampleIndex].clone();
  }

  /** Returns a copy of all the inputs. */
  public double[][] inputs() {
    return IntStream.range(0, count()).mapToObj(this::input).toArray(double[][]::new);
  }

  /** Returns a copy of all the outputs. */
  public double[][] outputs() {
    return IntStream.range(0, count()).mapToObj(this::output).toArray(double[][]::new);
  }
}
