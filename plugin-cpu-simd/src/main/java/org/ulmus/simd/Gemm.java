package org.ulmus.simd;

import static org.ulmus.simd.Kernels.TILE_COLUMNS;
import static org.ulmus.simd.Kernels.TILE_ROWS;

import org.ulmus.compute.HostMatrix;

/** Matrix products in cache-sized blocks, after Goto and van de Geijn. */
final class Gemm {
  /** Block size of the inner dimension k, chosen so that the active columns of B stay in L1. */
  private static final int BLOCK_DEPTH = 768;

  /** Entry count of a packed block of A, chosen to fill about half of L2. */
  private static final int BLOCK_ENTRY_COUNT = 96 * BLOCK_DEPTH;

  /** Block size of k for a transposed B, which occupies one cache line per row in L1. */
  private static final int TRANSPOSED_DEPTH = 96;

  private final Kernels kernels;
  private final WorkerPool workers;

  Gemm(Kernels kernels, WorkerPool workers) {
    this.kernels = kernels;
    this.workers = workers;
  }

  void gemm(double alpha, Operand a, Operand b, double beta, HostMatrix c) {
    if (a.columns() == 0 || (beta != 0 && beta != 1)) {
      scaleMatrix(beta, c);
    }
    if (c.rows() == 1 && c.columns() > 1) {
      // Compute the transpose: a single row uses 1/32 of each tile, and a single column 1/4.
      HostMatrix column =
          c.stride() == 1
              ? new HostMatrix(c.data(), c.index(0, 0), c.columns(), c.columns(), 1)
              : new HostMatrix(c.download(), 0, c.columns(), c.columns(), 1);
      gemm(alpha, b.transpose(), a.transpose(), beta == 0 ? 0 : 1, column);
      if (c.stride() != 1) {
        c.upload(column.data());
      }
      return;
    }
    double flopCount = 2.0 * c.rows() * c.columns() * a.columns();
    int threadCount = workers.chooseThreadCount(flopCount);
    RangePartition rowBlocks =
        RangePartition.splitForThreads(
            c.rows(), computeBlockRowCount(a.columns()), threadCount, TILE_ROWS);
    RangePartition columnBlocks =
        RangePartition.splitEvenly(
            c.columns(), threadCount / Math.max(1, rowBlocks.getBlockCount()), TILE_COLUMNS);
    workers.runTasks(
        rowBlocks.getBlockCount() * columnBlocks.getBlockCount(),
        flopCount,
        (taskIndex, workspace) -> {
          int i = taskIndex % rowBlocks.getBlockCount();
          int j = taskIndex / rowBlocks.getBlockCount();
          HostMatrix block =
              c.view(
                  rowBlocks.getStart(i),
                  columnBlocks.getStart(j),
                  rowBlocks.getSize(i),
                  columnBlocks.getSize(j));
          Operand left = a.view(rowBlocks.getStart(i), 0, block.rows(), a.columns());
          Operand right = b.view(0, columnBlocks.getStart(j), b.rows(), block.columns());
          if (left.columnStride() == 1 && right.rowStride() == 1 && block.columns() == 1) {
            multiplyByDotProducts(alpha, left, right, beta != 0, block);
          } else {
            forEachDepthBlock(
                left,
                right,
                workspace,
                (packed, bBlock, isFirst) ->
                    packed.multiply(alpha, bBlock, beta != 0 || !isFirst, block));
          }
        });
  }

  private static int computeBlockRowCount(int depth) {
    int rowCount = BLOCK_ENTRY_COUNT / Math.clamp(depth, BLOCK_DEPTH / 4, BLOCK_DEPTH);
    return rowCount - rowCount % TILE_ROWS;
  }

  /** Matrix-vector product for a transposed A, where packing would cost more than the product. */
  private void multiplyByDotProducts(
      double alpha, Operand a, Operand b, boolean accumulate, HostMatrix c) {
    Strip column = new Strip(b.stored().data(), b.index(0, 0));
    Strip row = new Strip(a.stored().data(), a.index(0, 0));
    for (int i = 0; i < c.rows(); i++, row.offset += a.rowStride()) {
      c.set(i, 0, alpha * kernels.dot(a.columns(), row, column) + (accumulate ? c.get(i, 0) : 0));
    }
  }

  void syrk(double alpha, HostMatrix a, HostMatrix c) {
    int order = c.rows();
    double flopCount = (double) order * order * a.rows();
    // Row blocks of the upper triangle decrease in size, so four per thread balance the load.
    RangePartition rowBlocks =
        RangePartition.splitForThreads(
            order,
            computeBlockRowCount(BLOCK_DEPTH),
            4 * workers.chooseThreadCount(flopCount),
            TILE_ROWS);
    workers.runTasks(
        rowBlocks.getBlockCount(),
        flopCount,
        (i, workspace) -> {
          int firstRow = rowBlocks.getStart(i);
          HostMatrix block = c.view(firstRow, firstRow, rowBlocks.getSize(i), order - firstRow);
          forEachDepthBlock(
              Operand.transposeOf(a.view(0, firstRow, a.rows(), rowBlocks.getSize(i))),
              Operand.of(a.view(0, firstRow, a.rows(), order - firstRow)),
              workspace,
              (packed, bBlock, _) -> packed.addToUpperTriangle(alpha, bBlock, block));
        });
  }

  /** Multiplies a block of columns of A by the corresponding rows of B. */
  private interface BlockProduct {
    void multiply(PackedMatrix a, Operand b, boolean isFirst);
  }

  private void forEachDepthBlock(Operand a, Operand b, Workspace workspace, BlockProduct product) {
    RangePartition depthBlocks =
        RangePartition.splitForThreads(
            a.columns(), b.rowStride() == 1 ? BLOCK_DEPTH : TRANSPOSED_DEPTH, 1, 1);
    for (int k = 0; k < depthBlocks.getBlockCount(); k++) {
      product.multiply(
          PackedMatrix.of(
              a.view(0, depthBlocks.getStart(k), a.rows(), depthBlocks.getSize(k)),
              kernels,
              workspace),
          b.view(depthBlocks.getStart(k), 0, depthBlocks.getSize(k), b.columns()),
          k == 0);
    }
  }

  private void scaleMatrix(double beta, HostMatrix c) {
    if (beta == 0) {
      c.fill(0);
    } else if (beta != 1) {
      for (int j = 0; j < c.columns(); j++) {
        kernels.multiplyAdd(c.rows(), Strip.of(c, j), beta, Strip.of(c, j), null, null, 0);
      }
    }
  }
}
