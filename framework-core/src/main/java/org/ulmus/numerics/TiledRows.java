package org.ulmus.numerics;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.spi.Rows;

/** Rows made of consecutive blocks, which are packed into full tiles as they are written. */
public final class TiledRows implements Rows {
  /** A block of rows that can be written repeatedly. */
  public interface Block {
    /** Returns the number of rows. */
    int getRowCount();

    /** Opens a cursor at the first row. */
    Cursor openCursor(Device device);
  }

  /** Writes the rows of a block in order. */
  public interface Cursor extends AutoCloseable {
    /** Fills every entry of the matrix with the next rows. */
    void writeRows(Matrix rows);

    @Override
    default void close() {}
  }

  private final int featureCount;
  private final int targetCount;
  private final List<Block> blocks;
  private final List<Block> penalty;

  /** Stacks {@code blocks}. {@code penalty} may be empty. All blocks have the same column count. */
  public TiledRows(
      int featureCount,
      int targetCount,
      List<? extends Block> blocks,
      List<? extends Block> penalty) {
    this.featureCount = featureCount;
    this.targetCount = targetCount;
    this.blocks = List.copyOf(blocks);
    this.penalty = List.copyOf(penalty);
  }

  @Override
  public int features() {
    return featureCount;
  }

  @Override
  public int targets() {
    return targetCount;
  }

  @Override
  public long count() {
    return blocks.stream().mapToLong(Block::getRowCount).sum();
  }

  @Override
  public Optional<Rows> penalty() {
    return penalty.isEmpty()
        ? Optional.empty()
        : Optional.of(new TiledRows(featureCount, targetCount, penalty, List.of()));
  }

  @Override
  public void forEachTile(Device device, Consumer<Matrix> consumer) {
    long remaining = count();
    // Use tiles of equal height, so that the last one is not much shorter.
    long tileCount =
        Math.max(1, Math.ceilDiv(remaining, device.tileRows(featureCount + targetCount)));
    int height = (int) Math.ceilDiv(remaining, tileCount);
    try (Matrix tile = device.allocate(height, featureCount + targetCount)) {
      int filledRowCount = 0;
      for (Block block : blocks) {
        try (Cursor cursor = block.openCursor(device)) {
          for (int remainingInBlock = block.getRowCount(); remainingInBlock > 0; ) {
            Cancellation.check();
            int count = Math.min(remainingInBlock, height - filledRowCount);
            cursor.writeRows(tile.rowRange(filledRowCount, count));
            remainingInBlock -= count;
            filledRowCount += count;
            remaining -= count;
            if (filledRowCount == height || remaining == 0) {
              consumer.accept(tile.rowRange(0, filledRowCount));
              filledRowCount = 0;
            }
          }
        }
      }
    }
  }
}
