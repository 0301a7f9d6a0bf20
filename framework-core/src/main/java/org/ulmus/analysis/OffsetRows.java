package org.ulmus.analysis;

import java.util.Optional;
import java.util.function.Consumer;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;
import org.ulmus.spi.Rows;

/**
 * The rows [A | Y - A W] of the correction to known weights W. With the unknowns' offsets in W, a
 * solver's regularization and rounding errors scale with their variation only. A is unchanged, and
 * so is a posterior's covariance.
 */
final class OffsetRows implements Rows {
  private final Rows rows;
  private final double[][] offsetWeights;

  /** {@code offsetWeights} has a row for each feature, with a column for each target. */
  OffsetRows(Rows rows, double[][] offsetWeights) {
    this.rows = rows;
    this.offsetWeights = offsetWeights;
  }

  /** Returns {@code mean} if its magnitude exceeds {@code range} (max - min), and otherwise 0. */
  static double findOffset(double mean, double range) {
    return Math.abs(mean) > range ? mean : 0;
  }

  @Override
  public int features() {
    return rows.features();
  }

  @Override
  public int targets() {
    return rows.targets();
  }

  @Override
  public long count() {
    return rows.count();
  }

  @Override
  public Optional<Rows> penalty() {
    return rows.penalty();
  }

  @Override
  public void forEachTile(Device device, Consumer<Matrix> consumer) {
    try (Matrix weights = device.upload(offsetWeights)) {
      rows.forEachTile(
          device,
          tile -> {
            device.gemm(
                -1,
                tile.columnRange(0, features()),
                Transpose.NO,
                weights,
                Transpose.NO,
                1,
                tile.columnRange(features(), targets()));
            consumer.accept(tile);
          });
    }
  }
}
