package org.ulmus.solvers;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.ulmus.compute.Device;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.numerics.TiledRows;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Rows;

/** Observations {@code targets ≈ features · β} that share one precision. Immutable. */
public final class WeightedBlock implements TiledRows.Block {
  private final double[][] features;
  private final double[][] targets;
  private final double weight;

  /**
   * Creates a block from copies of the arrays.
   *
   * @param features one row per observation
   * @param targets one row per observation and one column per output
   * @param weight the precision 1/σ²; each row is multiplied by its square root
   */
  public WeightedBlock(double[][] features, double[][] targets, double weight) {
    if (features.length != targets.length) {
      throw new InputException(
          "WeightedBlock: features has "
              + features.length
              + " rows, but targets has "
              + targets.length
              + ". Both need one row per observation.");
    }
    if (!(weight >= 0) || Double.isInfinite(weight)) {
      throw new InputException(
          "WeightedBlock: weight = " + weight + ", but it must be finite and non-negative.");
    }
    this.features = Arrays2D.copyFinite(features, "features");
    this.targets = Arrays2D.copyFinite(targets, "targets");
    this.weight = weight;
  }

  /** Creates a block with a single output, from copies of the arrays. */
  public WeightedBlock(double[][] features, double[] target, double weight) {
    this(features, Arrays2D.toColumn(target), weight);
  }

  /** Returns the blocks as one system. */
  public static Rows stack(List<WeightedBlock> blocks) {
    return stack(blocks, new double[0][]);
  }

  /** Returns the blocks as one system, with the matrix L for Tikhonov's penalty λ|Lβ|². */
  public static Rows stack(List<WeightedBlock> blocks, double[][] penalty) {
    if (blocks.isEmpty()) {
      throw new InputException("WeightedBlock.stack: blocks is empty. Pass at least one block.");
    }
    int featureCount = blocks.getFirst().features[0].length;
    int targetCount = blocks.getFirst().targets[0].length;
    for (int i = 0; i < blocks.size(); i++) {
      Arrays2D.requireColumnCount(
          blocks.get(i).features, featureCount, "block " + i + ": features");
      Arrays2D.requireColumnCount(blocks.get(i).targets, targetCount, "block " + i + ": targets");
    }
    double maxMagnitude =
        blocks.stream()
            .mapToDouble(block ->
                Math.sqrt(block.weight)
                    * Arrays.stream(block.features)
                        .mapToDouble(Vectors::computeMaxNorm)
                        .max()
                        .orElseThrow())
            .max()
            .orElseThrow();
    if (maxMagnitude > 0 && maxMagnitude < 1e-100) {
      throw new InputException(
          "WeightedBlock.stack: the largest weighted feature is "
              + maxMagnitude
              + ", which is too small to square. Rescale the values to between 1e-100 and 1e100.");
    }
    Arrays2D.requireColumnCount(penalty, featureCount, "penalty");
    return new TiledRows(
        featureCount,
        targetCount,
        blocks,
        penalty.length == 0
            ? List.of()
            : List.of(new WeightedBlock(penalty, new double[penalty.length][targetCount], 1)));
  }

  /**
   * Returns the row count.
   *
   * @hidden
   */
  @Override
  public int getRowCount() {
    return features.length;
  }

  /**
   * Opens a cursor that writes the weighted rows.
   *
   * @hidden
   */
  @Override
  public TiledRows.Cursor openCursor(Device device) {
    AtomicInteger writtenRowCount = new AtomicInteger();
    return rows -> {
      int firstRow = writtenRowCount.getAndAdd(rows.rows());
      int featureCount = features[0].length;
      rows.columnRange(0, featureCount)
          .uploadRows(Arrays.copyOfRange(features, firstRow, firstRow + rows.rows()));
      rows.columnRange(featureCount, targets[0].length)
          .uploadRows(Arrays.copyOfRange(targets, firstRow, firstRow + rows.rows()));
      MatrixScaling.multiply(device, rows, Math.sqrt(weight));
    };
  }
}
