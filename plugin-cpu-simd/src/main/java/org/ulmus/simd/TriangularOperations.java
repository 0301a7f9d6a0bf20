package org.ulmus.simd;

import static org.ulmus.simd.Kernels.TILE_ROWS;

import org.ulmus.compute.Cancellation;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Transpose;
import org.ulmus.simd.Workspace.Buffer;

/**
 * Triangular solves and Cholesky factorization, split recursively so that matrix products dominate
 * the work.
 */
final class TriangularOperations {
  private static final int SUBSTITUTION_BLOCK_COLUMNS = 128;

  private final Kernels kernels;
  private final WorkerPool workers;
  private final Gemm matrixProducts;

  TriangularOperations(Kernels kernels, WorkerPool workers, Gemm matrixProducts) {
    this.kernels = kernels;
    this.workers = workers;
    this.matrixProducts = matrixProducts;
  }

  void solve(HostMatrix r, Transpose op, HostMatrix b) {
    // Right-hand sides are independent, so threads that divide them need no synchronization.
    double flopCount = (double) r.rows() * r.rows() * b.columns();
    RangePartition columnBlocks =
        RangePartition.splitEvenly(
            b.columns(), workers.chooseThreadCount(4 * flopCount), 4 * Kernels.TILE_COLUMNS);
    workers.runTasks(
        columnBlocks.getBlockCount(),
        4 * flopCount,
        (taskIndex, workspace) ->
            solveRecursively(
                r,
                op,
                b.view(
                    0, columnBlocks.getStart(taskIndex), b.rows(), columnBlocks.getSize(taskIndex)),
                workspace));
  }

  private void solveRecursively(HostMatrix r, Transpose op, HostMatrix b, Workspace workspace) {
    if (r.rows() <= TILE_ROWS) {
      for (int column = 0; column < b.columns(); column += SUBSTITUTION_BLOCK_COLUMNS) {
        solveBySubstitution(
            r,
            op,
            b.view(0, column, b.rows(), Math.min(SUBSTITUTION_BLOCK_COLUMNS, b.columns() - column)),
            workspace);
      }
      return;
    }
    BlockPartition blocks = BlockPartition.of(r);
    HostMatrix upper = b.view(0, 0, blocks.topLeft().rows(), b.columns());
    HostMatrix lower = b.view(upper.rows(), 0, blocks.bottomRight().rows(), b.columns());
    if (op == Transpose.NO) {
      solveRecursively(blocks.bottomRight(), op, lower, workspace);
      matrixProducts.gemm(-1, Operand.of(blocks.topRight()), Operand.of(lower), 1, upper);
      solveRecursively(blocks.topLeft(), op, upper, workspace);
    } else {
      solveRecursively(blocks.topLeft(), op, upper, workspace);
      matrixProducts.gemm(-1, Operand.transposeOf(blocks.topRight()), Operand.of(upper), 1, lower);
      solveRecursively(blocks.bottomRight(), op, lower, workspace);
    }
  }

  /**
   * Forward or back substitution on Bᵀ, so that each step is one strip over all right-hand sides.
   */
  private void solveBySubstitution(HostMatrix r, Transpose op, HostMatrix b, Workspace workspace) {
    int order = r.rows();
    int n = b.columns();
    HostMatrix bTransposed = workspace.getMatrix(Buffer.STRIPS, n, order);
    Operand.transposeOf(b).copyTo(bTransposed);

    for (int step = 0; step < order; step++) {
      int i = op == Transpose.YES ? step : order - 1 - step;
      Strip solutionRow = Strip.of(bTransposed, i);
      for (int earlier = 0; earlier < step; earlier++) {
        int k = op == Transpose.YES ? earlier : order - 1 - earlier;
        double factor = -r.get(Math.min(i, k), Math.max(i, k));
        if (n == 1) {
          bTransposed.set(0, i, Math.fma(bTransposed.get(0, k), factor, bTransposed.get(0, i)));
        } else {
          kernels.multiplyAdd(
              n, solutionRow, factor, Strip.of(bTransposed, k), null, solutionRow, 0);
        }
      }
      kernels.multiplyAdd(n, solutionRow, 1 / r.get(i, i), solutionRow, null, null, 0);
    }
    Operand.transposeOf(bTransposed).copyTo(b);
  }

  int cholesky(HostMatrix a) {
    if (a.rows() <= TILE_ROWS) {
      return choleskyUnblocked(a);
    }
    BlockPartition blocks = BlockPartition.of(a);
    int factoredCount = cholesky(blocks.topLeft());
    if (factoredCount < blocks.topLeft().rows()) {
      return factoredCount;
    }
    Cancellation.check();
    solve(blocks.topLeft(), Transpose.YES, blocks.topRight());
    Cancellation.check();
    matrixProducts.syrk(-1, blocks.topRight(), blocks.bottomRight());
    return factoredCount + cholesky(blocks.bottomRight());
  }

  private int choleskyUnblocked(HostMatrix a) {
    for (int i = 0; i < a.rows(); i++) {
      double pivot = a.get(i, i) - kernels.dot(i, Strip.of(a, i), Strip.of(a, i));
      if (!(pivot > 0)) {
        return i;
      }
      double root = Math.sqrt(pivot);
      a.set(i, i, root);
      for (int j = i + 1; j < a.rows(); j++) {
        a.set(i, j, (a.get(i, j) - kernels.dot(i, Strip.of(a, i), Strip.of(a, j))) / root);
      }
    }
    return a.rows();
  }

  /** The 2 × 2 block partition of an upper triangular matrix. */
  private record BlockPartition(HostMatrix topLeft, HostMatrix topRight, HostMatrix bottomRight) {
    static BlockPartition of(HostMatrix matrix) {
      int leadingOrder = RangePartition.roundUp(matrix.rows() / 2, TILE_ROWS);
      int trailingOrder = matrix.rows() - leadingOrder;
      return new BlockPartition(
          matrix.view(0, 0, leadingOrder, leadingOrder),
          matrix.view(0, leadingOrder, leadingOrder, trailingOrder),
          matrix.view(leadingOrder, leadingOrder, trailingOrder, trailingOrder));
    }
  }
}
