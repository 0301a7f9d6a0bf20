package org.ulmus.simd;

import static org.ulmus.simd.Kernels.TILE_COLUMNS;
import static org.ulmus.simd.Kernels.TILE_ROWS;

import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Transpose;
import org.ulmus.simd.Workspace.Buffer;

/**
 * The left operand A of a product, packed in the order in which the tile kernel reads it. The right
 * operand needs no packing: its entries are broadcast directly from its storage.
 */
final class PackedMatrix {
  private static final int EDGE_COLUMNS = 16 * TILE_COLUMNS;
  private final Kernels kernels;
  private final Workspace workspace;
  private final HostMatrix panels;
  private final int rowCount;

  private PackedMatrix(HostMatrix panels, int rowCount, Kernels kernels, Workspace workspace) {
    this.panels = panels;
    this.rowCount = rowCount;
    this.kernels = kernels;
    this.workspace = workspace;
  }

  /** Packs {@code a}. If it already has the packed layout, the result is a view, not a copy. */
  static PackedMatrix of(Operand a, Kernels kernels, Workspace workspace) {
    if (a.op() == Transpose.NO && a.rows() == TILE_ROWS && a.stored().stride() == TILE_ROWS) {
      int entryCount = TILE_ROWS * a.columns();
      HostMatrix panel =
          new HostMatrix(a.stored().data(), a.index(0, 0), entryCount, entryCount, 1);
      return new PackedMatrix(panel, TILE_ROWS, kernels, workspace);
    }
    PackedMatrix packed = allocate(a.rows(), a.columns(), kernels, workspace, Buffer.PACKED);
    packed.setBlock(0, 0, a);
    return packed;
  }

  /**
   * Allocates a packed matrix, whose entries are undefined until they are set by {@link #setBlock}.
   */
  static PackedMatrix allocate(
      int rowCount, int depth, Kernels kernels, Workspace workspace, Buffer buffer) {
    HostMatrix panels =
        workspace.getMatrix(
            buffer, TILE_ROWS * depth, RangePartition.divideUp(rowCount, TILE_ROWS));
    if (rowCount % TILE_ROWS != 0) {
      // Zero the padding: stale values could be subnormal, which slows the kernel.
      panels.view(0, rowCount / TILE_ROWS, panels.rows(), 1).fill(0);
    }
    return new PackedMatrix(panels, rowCount, kernels, workspace);
  }

  /** Copies {@code part} to the block that starts at ({@code row}, {@code column}). */
  void setBlock(int row, int column, Operand part) {
    for (int copiedRowCount = 0; copiedRowCount < part.rows(); ) {
      int rowInPanel = (row + copiedRowCount) % TILE_ROWS;
      int blockRowCount = Math.min(TILE_ROWS - rowInPanel, part.rows() - copiedRowCount);
      int offset =
          panels.index(rowInPanel + column * TILE_ROWS, (row + copiedRowCount) / TILE_ROWS);
      part.view(copiedRowCount, 0, blockRowCount, part.columns())
          .copyTo(new HostMatrix(panels.data(), offset, TILE_ROWS, blockRowCount, part.columns()));
      copiedRowCount += blockRowCount;
    }
  }

  /** Adds α A B to C, skipping the tiles below its diagonal. */
  void addToUpperTriangle(double alpha, Operand b, HostMatrix c) {
    int depth = b.rows();
    int column = 0;
    for (; column + TILE_ROWS < rowCount; column += TILE_ROWS) {
      multiply(
          alpha,
          b.view(0, column, depth, TILE_ROWS),
          true,
          c.view(0, column, column + TILE_ROWS, TILE_ROWS));
    }
    multiply(
        alpha,
        b.view(0, column, depth, c.columns() - column),
        true,
        c.view(0, column, rowCount, c.columns() - column));
  }

  /**
   * Computes C = α A B, or C += α A B if {@code accumulate} is true, using the leading block of A
   * that matches the dimensions of B and C.
   */
  void multiply(double alpha, Operand b, boolean accumulate, HostMatrix c) {
    int depth = b.rows();
    int alignedRowCount = c.rows() - c.rows() % TILE_ROWS;
    int alignedColumnCount = c.columns() - c.columns() % TILE_COLUMNS;
    if (alignedRowCount > 0) {
      kernels.multiplyTiles(
          alpha, panels, b, accumulate, c.view(0, 0, alignedRowCount, alignedColumnCount));
    }
    for (int column = 0;
        alignedRowCount < c.rows() && column < alignedColumnCount;
        column += EDGE_COLUMNS) {
      int columnCount = Math.min(EDGE_COLUMNS, alignedColumnCount - column);
      multiplyEdge(
          alpha,
          alignedRowCount,
          b.view(0, column, depth, columnCount),
          accumulate,
          c.view(alignedRowCount, column, c.rows() - alignedRowCount, columnCount));
    }
    int tailColumnCount = c.columns() - alignedColumnCount;
    if (tailColumnCount > 0) {
      HostMatrix padded = workspace.getMatrix(Buffer.EDGE_COLUMNS, depth, TILE_COLUMNS);
      b.view(0, alignedColumnCount, depth, tailColumnCount)
          .copyTo(padded.view(0, 0, depth, tailColumnCount));
      padded.view(0, tailColumnCount, depth, TILE_COLUMNS - tailColumnCount).fill(0);
      multiplyEdge(
          alpha,
          0,
          Operand.of(padded),
          accumulate,
          c.view(0, alignedColumnCount, c.rows(), tailColumnCount));
    }
  }

  /** Computes a block of C with partial tiles in a copy that is padded to full tiles. */
  private void multiplyEdge(
      double alpha, int firstRow, Operand b, boolean accumulate, HostMatrix part) {
    HostMatrix padded =
        workspace.getMatrix(
            Buffer.EDGE, RangePartition.roundUp(part.rows(), TILE_ROWS), b.columns());
    HostMatrix leadingBlock = padded.view(0, 0, part.rows(), part.columns());
    int firstPanel = firstRow / TILE_ROWS;
    if (accumulate) {
      part.copyTo(leadingBlock);
    }
    kernels.multiplyTiles(
        alpha,
        panels.view(0, firstPanel, panels.rows(), panels.columns() - firstPanel),
        b,
        accumulate,
        padded);
    leadingBlock.copyTo(part);
  }
}
