package org.ulmus.simd;

import static org.ulmus.simd.Kernels.TILE_COLUMNS;
import static org.ulmus.simd.Kernels.TILE_ROWS;

import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Transpose;
import org.ulmus.simd.Workspace.Buffer;

/**
 * The block reflector I - [I; V] T [I; V]ᵀ of a panel, in the compact WY form of Schreiber and Van
 * Loan, which is applied with three matrix products. It is extended while the panel is factored, so
 * it also updates the panel's remaining columns. It is stored in the workspace, and is valid until
 * the next instance is created there.
 */
final class PanelReflector {
  static final int MAX_COLUMNS = TILE_ROWS;

  /** Number of reflectors appended at a time. */
  static final int GROUP_SIZE = TILE_COLUMNS;

  private final Kernels kernels;
  private final Workspace workspace;
  private final HostMatrix block;
  private final double[] taus;
  private final Transpose op;
  private final PackedMatrix vectors;
  private final PackedMatrix vectorsTransposed;
  private final HostMatrix t;
  private final PackedMatrix packedT;
  private final PackedMatrix packedTTransposed;

  /** The block reflector includes the columns in [{@code startColumn}, {@code endColumn}). */
  private int startColumn;

  private int endColumn;

  /** Creates an empty block reflector that starts at {@code startColumn} of {@code block}. */
  PanelReflector(
      HostMatrix block,
      double[] taus,
      int startColumn,
      Transpose op,
      Kernels kernels,
      Workspace workspace) {
    this.kernels = kernels;
    this.workspace = workspace;
    this.block = block;
    this.taus = taus;
    this.op = op;
    this.startColumn = startColumn;
    endColumn = startColumn;
    vectors = PackedMatrix.allocate(block.rows(), MAX_COLUMNS, kernels, workspace, Buffer.PACKED);
    vectorsTransposed =
        PackedMatrix.allocate(
            MAX_COLUMNS, block.rows(), kernels, workspace, Buffer.PACKED_TRANSPOSE);
    t = workspace.getMatrix(Buffer.T_FACTOR, MAX_COLUMNS, MAX_COLUMNS);
    t.fill(0);
    // T has TILE_ROWS rows, so the packed matrix is a view that reflects later updates of T.
    packedT = PackedMatrix.of(Operand.of(t), kernels, workspace);
    packedTTransposed =
        PackedMatrix.allocate(MAX_COLUMNS, MAX_COLUMNS, kernels, workspace, Buffer.PACKED_T_FACTOR);
  }

  /** Appends the reflectors of the columns before {@code column}. */
  void extendTo(int column) {
    while (endColumn < column) {
      int reflectorCount = Math.min(GROUP_SIZE, column - endColumn);
      // Skipping leading zero columns reduces the cost of merging a second R factor.
      if (startColumn == endColumn && areNextTausZero(reflectorCount)) {
        startColumn += reflectorCount;
      } else {
        appendReflectors(reflectorCount);
      }
      endColumn += reflectorCount;
    }
  }

  private boolean areNextTausZero(int reflectorCount) {
    for (int j = endColumn; j < endColumn + reflectorCount; j++) {
      if (taus[j] != 0) {
        return false;
      }
    }
    return true;
  }

  /** Each new column of T is -τ T Vᵀv, with τ on the diagonal. */
  private void appendReflectors(int reflectorCount) {
    int previousCount = endColumn - startColumn;
    HostMatrix v = block.view(0, endColumn, block.rows(), reflectorCount);
    vectors.setBlock(0, previousCount, Operand.of(v));
    vectorsTransposed.setBlock(previousCount, 0, Operand.transposeOf(v));
    HostMatrix gram = workspace.getMatrix(Buffer.PRODUCT, MAX_COLUMNS, reflectorCount);
    vectorsTransposed.multiply(1, Operand.of(v), false, gram);
    HostMatrix newColumns = t.view(0, previousCount, MAX_COLUMNS, reflectorCount);
    if (previousCount > 0) {
      packedT.multiply(
          1, Operand.of(gram.view(0, 0, previousCount, reflectorCount)), false, newColumns);
    }
    for (int j = 0; j < reflectorCount; j++) {
      Strip column = Strip.of(newColumns, j);
      for (int k = 0; k < j; k++) {
        kernels.multiplyAdd(
            MAX_COLUMNS,
            column,
            gram.get(previousCount + k, j),
            Strip.of(newColumns, k),
            null,
            column,
            0);
      }
      kernels.multiplyAdd(MAX_COLUMNS, column, -taus[endColumn + j], column, null, null, 0);
      newColumns.set(previousCount + j, j, taus[endColumn + j]);
    }
    packedTTransposed.setBlock(previousCount, 0, Operand.transposeOf(newColumns));
  }

  /**
   * Applies the block reflector to {@code columnCount} columns of [top; bottom], starting at {@code
   * column}. {@code top} has one row for each column of the block.
   */
  void apply(HostMatrix top, HostMatrix bottom, int column, int columnCount) {
    int reflectorCount = endColumn - startColumn;
    if (reflectorCount == 0) {
      return;
    }
    HostMatrix above = top.view(startColumn, column, reflectorCount, columnCount);
    HostMatrix below = bottom.view(0, column, bottom.rows(), columnCount);
    // The products fill complete tiles, of which only the first reflectorCount rows are used.
    HostMatrix projection = workspace.getMatrix(Buffer.PRODUCT, MAX_COLUMNS, columnCount);
    HostMatrix update = workspace.getMatrix(Buffer.SECOND_PRODUCT, MAX_COLUMNS, columnCount);
    above.copyTo(projection.view(0, 0, reflectorCount, columnCount));
    vectorsTransposed.multiply(1, Operand.of(below), true, projection);
    (op == Transpose.YES ? packedTTransposed : packedT)
        .multiply(1, Operand.of(projection.view(0, 0, reflectorCount, columnCount)), false, update);
    subtractInPlace(update, above);
    vectors.multiply(-1, Operand.of(update.view(0, 0, reflectorCount, columnCount)), true, below);
  }

  private static void subtractInPlace(HostMatrix update, HostMatrix target) {
    double[] updateData = update.data();
    double[] targetData = target.data();
    for (int j = 0; j < target.columns(); j++) {
      int updateOffset = update.index(0, j);
      int targetOffset = target.index(0, j);
      for (int i = 0; i < target.rows(); i++) {
        targetData[targetOffset + i] -= updateData[updateOffset + i];
      }
    }
  }
}
