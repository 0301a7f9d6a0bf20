package org.ulmus.testkit;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.spi.Rows;

/**
 * A least-squares system in host memory, streamed in tiles of varying row count. Each tile is
 * closed when its callback returns.
 */
final class RaggedRows implements Rows {
  private static final int[] TILE_ROW_COUNTS = {3, 1, 40, 7};

  /** The rows [A | Y], which a test may modify. */
  final double[][] entries;

  private final int featureCount;
  private int cancellationTileIndex = -1;

  /**
   * Samples each entry from [-1, 1], so that A has full rank and Y is not in its range if the
   * system is overdetermined.
   */
  RaggedRows(int rowCount, int featureCount, int targetCount, long seed) {
    this.featureCount = featureCount;
    SplittableRandom random = new SplittableRandom(seed);
    entries = new double[rowCount][];
    Arrays.setAll(entries, _ -> random.doubles(featureCount + targetCount, -1, 1).toArray());
  }

  /** Sets Y to A times {@code weights}. */
  RaggedRows setExactSolution(double[][] weights) {
    for (double[] row : entries) {
      for (int k = 0; k < targets(); k++) {
        row[featureCount + k] = predictTarget(row, weights, k);
      }
    }
    return this;
  }

  /** Simulates an interrupt before the tile with the zero-based {@code tileIndex}. */
  RaggedRows cancelAtTile(int tileIndex) {
    cancellationTileIndex = tileIndex;
    return this;
  }

  /** Returns |AB - Y| / |Y| for B = {@code weights}, or NaN if a weight is NaN. */
  double computeRelativeResidual(double[][] weights) {
    double residualNorm = 0;
    double referenceNorm = 0;
    for (double[] row : entries) {
      for (int k = 0; k < targets(); k++) {
        residualNorm =
            Math.hypot(residualNorm, predictTarget(row, weights, k) - row[featureCount + k]);
        referenceNorm = Math.hypot(referenceNorm, row[featureCount + k]);
      }
    }
    return residualNorm / referenceNorm;
  }

  /** Returns |Aᵀ(AB - Y)| / |AᵀY| for B = {@code weights}, which is zero at the minimum. */
  double computeRelativeGradient(double[][] weights) {
    double gradientNorm = 0;
    double referenceNorm = 0;
    for (int j = 0; j < featureCount; j++) {
      for (int k = 0; k < targets(); k++) {
        double predicted = 0;
        double expected = 0;
        for (double[] row : entries) {
          predicted += row[j] * predictTarget(row, weights, k);
          expected += row[j] * row[featureCount + k];
        }
        gradientNorm = Math.hypot(gradientNorm, predicted - expected);
        referenceNorm = Math.hypot(referenceNorm, expected);
      }
    }
    return gradientNorm / referenceNorm;
  }

  private double predictTarget(double[] row, double[][] weights, int targetIndex) {
    double sum = 0;
    for (int j = 0; j < featureCount; j++) {
      sum += row[j] * weights[j][targetIndex];
    }
    return sum;
  }

  @Override
  public int features() {
    return featureCount;
  }

  @Override
  public int targets() {
    return entries[0].length - featureCount;
  }

  @Override
  public long count() {
    return entries.length;
  }

  @Override
  public void forEachTile(Device device, Consumer<Matrix> consumer) {
    int firstRow = 0;
    for (int tileIndex = 0; firstRow < entries.length; tileIndex++) {
      if (tileIndex == cancellationTileIndex) {
        throw new CancellationException("The computation was interrupted.");
      }
      int endRow =
          Math.min(entries.length, firstRow + TILE_ROW_COUNTS[tileIndex % TILE_ROW_COUNTS.length]);
      try (Matrix tile = device.upload(Arrays.copyOfRange(entries, firstRow, endRow))) {
        consumer.accept(tile);
      }
      firstRow = endRow;
    }
  }
}
