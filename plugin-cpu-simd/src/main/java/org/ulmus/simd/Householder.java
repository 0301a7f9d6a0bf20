package org.ulmus.simd;

import static org.ulmus.simd.Kernels.TILE_COLUMNS;
import static org.ulmus.simd.Kernels.TILE_ROWS;
import static org.ulmus.simd.PanelReflector.GROUP_SIZE;

import java.util.concurrent.atomic.AtomicIntegerArray;
import org.ulmus.compute.Deadline;
import org.ulmus.compute.DimensionChecks;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;

/**
 * Householder QR factorization of an upper triangular R stacked on dense rows. The reflectors
 * overwrite the rows.
 *
 * <p>Each thread updates the shared R with one block of rows, and follows the preceding block
 * across each panel in a wavefront. Panels are therefore factored in parallel, a block stays in its
 * thread's cache, and no thread needs a copy of R.
 */
final class Householder implements Reflectors {
  static final int MAX_BLOCK_ROWS = 768;

  private static final int MIN_BLOCK_ROWS = 96;
  private static final int MAX_UNBLOCKED_COLUMNS = 4;

  private static final int CHUNK_COLUMNS = 4 * TILE_COLUMNS;

  /** A column with a smaller squared norm is treated as zero, which avoids subnormal numbers. */
  private static final double MIN_SQUARED_NORM = 1e-290;

  /** Index distance between progress counters, which prevents false sharing. */
  private static final int COUNTER_STRIDE = 32;

  private final Kernels kernels;
  private final WorkerPool workers;
  private final HostMatrix rows;
  private final RangePartition blocks;
  private final RangePartition panels;

  /** The scalar τ of each reflector, indexed by block and column; 0 for a zero column. */
  private final double[][] taus;

  Householder(Kernels kernels, WorkerPool workers, HostMatrix rows) {
    this.kernels = kernels;
    this.workers = workers;
    this.rows = rows;
    int threadCount =
        Math.min(
            workers.chooseThreadCount(estimateFlopCount(rows.columns()) / 2),
            Math.max(1, rows.rows() / MIN_BLOCK_ROWS));
    blocks = RangePartition.splitForThreads(rows.rows(), MAX_BLOCK_ROWS, threadCount, TILE_ROWS);
    panels = new RangePartition(rows.columns(), PanelReflector.MAX_COLUMNS);
    taus = new double[blocks.getBlockCount()][rows.columns()];
  }

  private double estimateFlopCount(int columnCount) {
    return 4.0 * rows.rows() * rows.columns() * columnCount;
  }

  /**
   * Updates {@code r} with the rows, and overwrites them with the reflectors if {@code
   * storeReflectors} is true.
   */
  void factorInto(HostMatrix r, boolean storeReflectors) {
    AtomicIntegerArray progress =
        new AtomicIntegerArray((blocks.getBlockCount() + 1) * COUNTER_STRIDE);
    progress.set(0, Integer.MAX_VALUE);
    Deadline deadline = Deadline.getCurrent();
    workers.runTasks(
        blocks.getBlockCount(),
        estimateFlopCount(rows.columns()) / 2,
        (blockIndex, workspace) -> {
          try {
            HostMatrix sharedBlock = getBlock(blockIndex);
            HostMatrix localBlock = copyToWorkspace(sharedBlock, workspace);
            factorBlock(
                localBlock,
                taus[blockIndex],
                r,
                new Wavefront(progress, blockIndex * COUNTER_STRIDE),
                workspace,
                deadline);
            if (storeReflectors) {
              localBlock.view(0, 0, sharedBlock.rows(), sharedBlock.columns()).copyTo(sharedBlock);
            }
          } finally {
            progress.set((blockIndex + 1) * COUNTER_STRIDE, Integer.MAX_VALUE);
          }
        });
  }

  private HostMatrix getBlock(int index) {
    return rows.view(blocks.getStart(index), 0, blocks.getSize(index), rows.columns());
  }

  /**
   * Copies a block to the workspace, padded with zero rows to a multiple of the tile size. In the
   * shared matrix, each column of a block is adjacent to another thread's block, so hardware
   * prefetching would cause false sharing.
   */
  private static HostMatrix copyToWorkspace(HostMatrix block, Workspace workspace) {
    int paddedRowCount = RangePartition.roundUp(block.rows(), TILE_ROWS);
    HostMatrix copy =
        workspace.getMatrix(Workspace.Buffer.BLOCK, paddedRowCount + 8, block.columns());
    block.copyTo(copy.view(0, 0, block.rows(), block.columns()));
    copy.view(block.rows(), 0, paddedRowCount - block.rows(), block.columns()).fill(0);
    return copy.view(0, 0, paddedRowCount, block.columns());
  }

  private void factorBlock(
      HostMatrix localBlock,
      double[] blockTaus,
      HostMatrix r,
      Wavefront wavefront,
      Workspace workspace,
      Deadline deadline) {
    for (int panelIndex = 0; panelIndex < panels.getBlockCount(); panelIndex++) {
      deadline.check();
      int panelStart = panels.getStart(panelIndex);
      int panelEnd = panelStart + panels.getSize(panelIndex);
      PanelReflector reflector =
          new PanelReflector(localBlock, blockTaus, panelStart, Transpose.YES, kernels, workspace);
      // Each group of columns stays in L1 while the earlier reflectors are applied to it and its
      // reflectors are generated.
      for (int groupStart = panelStart; groupStart < panelEnd; groupStart += GROUP_SIZE) {
        int groupEnd = Math.min(panelEnd, groupStart + GROUP_SIZE);
        wavefront.awaitPredecessor();
        reflector.apply(r, localBlock, groupStart, groupEnd - groupStart);
        for (int column = groupStart; column < groupEnd; column++) {
          blockTaus[column] = generateReflector(r, localBlock, column, groupEnd);
        }
        wavefront.completeStep();
        if (groupEnd < r.columns()) {
          reflector.extendTo(groupEnd);
        }
      }
      for (int column = panelEnd; column < r.columns(); column += CHUNK_COLUMNS) {
        wavefront.awaitPredecessor();
        reflector.apply(r, localBlock, column, Math.min(CHUNK_COLUMNS, r.columns() - column));
        wavefront.completeStep();
      }
    }
  }

  /**
   * Eliminates {@code column} of {@code block}, updates the columns before {@code groupEnd}, and
   * returns τ.
   */
  private double generateReflector(HostMatrix r, HostMatrix block, int column, int groupEnd) {
    int n = block.rows();
    Strip v = Strip.of(block, column);
    double squaredNorm = kernels.dot(n, v, v);
    if (squaredNorm < MIN_SQUARED_NORM) {
      return 0;
    }
    double diagonal = r.get(column, column);
    double beta = -Math.copySign(Math.sqrt(diagonal * diagonal + squaredNorm), diagonal);
    double tau = (beta - diagonal) / beta;
    r.set(column, column, beta);
    kernels.multiplyAdd(n, v, 1 / (diagonal - beta), v, null, null, 0);
    for (int j = column + 1; j < groupEnd; j++) {
      applyReflector(n, v, tau, r, column, j, Strip.of(block, j));
    }
    return tau;
  }

  @Override
  public void apply(Transpose opQ, Matrix top, Matrix bottom) {
    DimensionChecks.require(top, rows.columns(), bottom.columns());
    DimensionChecks.require(bottom, rows.rows(), top.columns());
    if (top.columns() <= MAX_UNBLOCKED_COLUMNS) {
      for (int j = 0; j < top.columns(); j++) {
        applyUnblocked(opQ, HostMatrix.of(top), HostMatrix.of(bottom), j);
      }
      return;
    }
    double flopCount = estimateFlopCount(top.columns());
    RangePartition columnBlocks =
        RangePartition.splitEvenly(
            top.columns(), workers.chooseThreadCount(flopCount), 4 * CHUNK_COLUMNS);
    int stepCount = blocks.getBlockCount() * panels.getBlockCount();
    workers.runTasks(
        columnBlocks.getBlockCount(),
        flopCount,
        (taskIndex, workspace) -> {
          for (int i = 0; i < stepCount; i++) {
            int step = opQ == Transpose.YES ? i : stepCount - 1 - i;
            int blockIndex = step / panels.getBlockCount();
            int panelIndex = step % panels.getBlockCount();
            PanelReflector reflector =
                new PanelReflector(
                    getBlock(blockIndex),
                    taus[blockIndex],
                    panels.getStart(panelIndex),
                    opQ,
                    kernels,
                    workspace);
            reflector.extendTo(panels.getStart(panelIndex) + panels.getSize(panelIndex));
            reflector.apply(
                HostMatrix.of(top),
                HostMatrix.of(
                    bottom.rowRange(blocks.getStart(blockIndex), blocks.getSize(blockIndex))),
                columnBlocks.getStart(taskIndex),
                columnBlocks.getSize(taskIndex));
          }
        });
  }

  /**
   * Applies the reflectors individually to column {@code j}, which for few columns is cheaper than
   * forming block reflectors. Reflectors of different blocks and columns commute, so they are
   * applied in memory order.
   */
  private void applyUnblocked(Transpose opQ, HostMatrix top, HostMatrix bottom, int j) {
    boolean forward = opQ == Transpose.YES;
    Strip target = Strip.of(bottom, j);
    for (int c = 0; c < rows.columns(); c++) {
      int column = forward ? c : rows.columns() - 1 - c;
      for (int b = 0; b < blocks.getBlockCount(); b++) {
        int blockIndex = forward ? b : blocks.getBlockCount() - 1 - b;
        int start = blocks.getStart(blockIndex);
        if (taus[blockIndex][column] != 0) {
          applyReflector(
              blocks.getSize(blockIndex),
              Strip.of(rows, column).slice(start),
              taus[blockIndex][column],
              top,
              column,
              j,
              target.slice(start));
        }
      }
    }
  }

  /**
   * Applies I - τ[1; v][1; v]ᵀ to the entry ({@code row}, {@code column}) of {@code top} stacked on
   * {@code below}.
   */
  private void applyReflector(
      int n, Strip v, double tau, HostMatrix top, int row, int column, Strip below) {
    double projection = tau * (top.get(row, column) + kernels.dot(n, v, below));
    top.set(row, column, top.get(row, column) - projection);
    kernels.multiplyAdd(n, below, -projection, v, null, below, 0);
  }

  /** Orders the updates of R: a block starts a step after the preceding block has completed it. */
  private static final class Wavefront {
    private final AtomicIntegerArray progress;
    private final int predecessorIndex;
    private int step;
    private int predecessorStep;

    Wavefront(AtomicIntegerArray progress, int predecessorIndex) {
      this.progress = progress;
      this.predecessorIndex = predecessorIndex;
    }

    void awaitPredecessor() {
      for (int attemptCount = 0; predecessorStep <= step; attemptCount++) {
        WorkerPool.backOff(attemptCount);
        predecessorStep = progress.getAcquire(predecessorIndex);
      }
    }

    void completeStep() {
      progress.setRelease(predecessorIndex + COUNTER_STRIDE, ++step);
    }
  }
}
