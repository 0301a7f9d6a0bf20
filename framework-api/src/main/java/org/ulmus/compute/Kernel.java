package org.ulmus.compute;

import java.util.List;

/** A {@link Program} compiled for one device. It may be run from several threads concurrently. */
@FunctionalInterface
public interface Kernel {
  /**
   * Runs the program, with a matrix for each of its inputs and outputs, in order. An output that is
   * not a sum may alias an input that varies over the whole grid.
   */
  void run(List<Matrix> inputs, List<Matrix> outputs);
}
