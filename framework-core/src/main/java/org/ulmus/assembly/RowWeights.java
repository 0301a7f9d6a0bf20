package org.ulmus.assembly;

/** The least-squares weight of each block's rows, applied after row equilibration. */
public interface RowWeights {
  double getBlockWeight(CollocationSet.CollocationBlock block);

  /**
   * Returns the Tikhonov damping per coefficient, divided by the square root of the feature count.
   * It applies only if it exceeds the damping for rounding error.
   */
  default double getDamping() {
    return 0;
  }
}
