package org.ulmus.simd;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static org.ulmus.simd.Kernels.TILE_ROWS;
import static org.ulmus.simd.Species.EXACT_CLASS;
import static org.ulmus.simd.Species.LANES;
import static org.ulmus.simd.Species.SPECIES;

import jdk.incubator.vector.DoubleVector;
import org.ulmus.compute.HostMatrix;

/**
 * The gemm micro-kernel. It is unrolled manually because only local variables stay in registers.
 */
final class VectorTile {
  /** AVX-512 has 32 registers, enough for four vectors per column; AVX2 has 16. */
  private static final boolean IS_512_BIT = LANES == 8;

  /**
   * Read instead of C if {@code accumulate} is false, so that the kernel needs only one epilogue.
   */
  private static final double[] ZEROS = new double[TILE_ROWS];

  private static final int MAX_SMALL_DEPTH = 128;

  private VectorTile() {}

  /** See {@link Kernels#multiplyTiles}. Moving these loops into the micro-kernel slows it by 5%. */
  static void multiplyTiles(
      double alpha, HostMatrix a, Operand b, boolean accumulate, HostMatrix c) {
    // For a small depth, a panel of A stays in L1 while B is streamed; otherwise the columns of B
    // stay in L1 while A is streamed.
    int rowStep = b.rows() <= MAX_SMALL_DEPTH ? TILE_ROWS : c.rows();
    for (int row = 0; row < c.rows(); row += rowStep) {
      multiplyRowRange(alpha, a, b, accumulate, c, row, row + rowStep);
    }
  }

  private static void multiplyRowRange(
      double alpha,
      HostMatrix a,
      Operand b,
      boolean accumulate,
      HostMatrix c,
      int firstRow,
      int endRow) {
    int depth = b.rows(), rowStride = b.rowStride(), columnStride = b.columnStride();
    double[] right = b.stored().data();
    for (int column = 0, bOffset = b.index(0, 0);
        column < c.columns();
        column += Kernels.TILE_COLUMNS) {
      for (int row = firstRow; row < endRow; row += (IS_512_BIT ? 4 : 2) * LANES) {
        int aOffset = a.index(row % TILE_ROWS, row / TILE_ROWS);
        if (IS_512_BIT) {
          multiplyFourVectorTile(
              depth,
              alpha,
              a.data(),
              aOffset,
              right,
              bOffset,
              rowStride,
              columnStride,
              accumulate,
              c.data(),
              c.index(row, column),
              c.stride());
        } else {
          multiplyTwoVectorTile(
              depth,
              alpha,
              a.data(),
              aOffset,
              right,
              bOffset,
              rowStride,
              columnStride,
              accumulate,
              c.data(),
              c.index(row, column),
              c.stride());
        }
      }
      bOffset += Kernels.TILE_COLUMNS * columnStride;
    }
  }

  private static void multiplyFourVectorTile(
      int depth,
      double alpha,
      double[] a,
      int aOffset,
      double[] b,
      int bOffset,
      int rowStride,
      int columnStride,
      boolean accumulate,
      double[] c,
      int cOffset,
      int cStride) {
    DoubleVector s = DoubleVector.zero(SPECIES);
    DoubleVector c00 = s, c10 = s, c20 = s, c30 = s;
    DoubleVector c01 = s, c11 = s, c21 = s, c31 = s;
    DoubleVector c02 = s, c12 = s, c22 = s, c32 = s;
    DoubleVector c03 = s, c13 = s, c23 = s, c33 = s;
    int b0 = bOffset, twoColumnStride = 2 * columnStride, threeColumnStride = 3 * columnStride;
    for (int k = 0; k < depth; k++, b0 += rowStride) {
      DoubleVector a0 = fromArray(SPECIES, a, aOffset + k * TILE_ROWS);
      DoubleVector a1 = fromArray(SPECIES, a, aOffset + k * TILE_ROWS + LANES);
      DoubleVector a2 = fromArray(SPECIES, a, aOffset + k * TILE_ROWS + 2 * LANES);
      DoubleVector a3 = fromArray(SPECIES, a, aOffset + k * TILE_ROWS + 3 * LANES);
      s = broadcast(SPECIES, b[b0]);
      c00 = a0.fma(s, c00);
      c10 = a1.fma(s, c10);
      c20 = a2.fma(s, c20);
      c30 = a3.fma(s, c30);
      s = broadcast(SPECIES, b[b0 + columnStride]);
      c01 = a0.fma(s, c01);
      c11 = a1.fma(s, c11);
      c21 = a2.fma(s, c21);
      c31 = a3.fma(s, c31);
      s = broadcast(SPECIES, b[b0 + twoColumnStride]);
      c02 = a0.fma(s, c02);
      c12 = a1.fma(s, c12);
      c22 = a2.fma(s, c22);
      c32 = a3.fma(s, c32);
      s = broadcast(SPECIES, b[b0 + threeColumnStride]);
      c03 = a0.fma(s, c03);
      c13 = a1.fma(s, c13);
      c23 = a2.fma(s, c23);
      c33 = a3.fma(s, c33);
    }
    s = broadcast(SPECIES, alpha);
    double[] addend = accumulate ? c : ZEROS;
    int offset = cOffset,
        addendOffset = accumulate ? cOffset : 0,
        addendStride = accumulate ? cStride : 0;
    EXACT_CLASS.cast(c00.fma(s, fromArray(SPECIES, addend, addendOffset))).intoArray(c, offset);
    EXACT_CLASS
        .cast(c10.fma(s, fromArray(SPECIES, addend, addendOffset + LANES)))
        .intoArray(c, offset + LANES);
    EXACT_CLASS
        .cast(c20.fma(s, fromArray(SPECIES, addend, addendOffset + 2 * LANES)))
        .intoArray(c, offset + 2 * LANES);
    EXACT_CLASS
        .cast(c30.fma(s, fromArray(SPECIES, addend, addendOffset + 3 * LANES)))
        .intoArray(c, offset + 3 * LANES);
    offset += cStride;
    addendOffset += addendStride;
    EXACT_CLASS.cast(c01.fma(s, fromArray(SPECIES, addend, addendOffset))).intoArray(c, offset);
    EXACT_CLASS
        .cast(c11.fma(s, fromArray(SPECIES, addend, addendOffset + LANES)))
        .intoArray(c, offset + LANES);
    EXACT_CLASS
        .cast(c21.fma(s, fromArray(SPECIES, addend, addendOffset + 2 * LANES)))
        .intoArray(c, offset + 2 * LANES);
    EXACT_CLASS
        .cast(c31.fma(s, fromArray(SPECIES, addend, addendOffset + 3 * LANES)))
        .intoArray(c, offset + 3 * LANES);
    offset += cStride;
    addendOffset += addendStride;
    EXACT_CLASS.cast(c02.fma(s, fromArray(SPECIES, addend, addendOffset))).intoArray(c, offset);
    EXACT_CLASS
        .cast(c12.fma(s, fromArray(SPECIES, addend, addendOffset + LANES)))
        .intoArray(c, offset + LANES);
    EXACT_CLASS
        .cast(c22.fma(s, fromArray(SPECIES, addend, addendOffset + 2 * LANES)))
        .intoArray(c, offset + 2 * LANES);
    EXACT_CLASS
        .cast(c32.fma(s, fromArray(SPECIES, addend, addendOffset + 3 * LANES)))
        .intoArray(c, offset + 3 * LANES);
    offset += cStride;
    addendOffset += addendStride;
    EXACT_CLASS.cast(c03.fma(s, fromArray(SPECIES, addend, addendOffset))).intoArray(c, offset);
    EXACT_CLASS
        .cast(c13.fma(s, fromArray(SPECIES, addend, addendOffset + LANES)))
        .intoArray(c, offset + LANES);
    EXACT_CLASS
        .cast(c23.fma(s, fromArray(SPECIES, addend, addendOffset + 2 * LANES)))
        .intoArray(c, offset + 2 * LANES);
    EXACT_CLASS
        .cast(c33.fma(s, fromArray(SPECIES, addend, addendOffset + 3 * LANES)))
        .intoArray(c, offset + 3 * LANES);
  }

  private static void multiplyTwoVectorTile(
      int depth,
      double alpha,
      double[] a,
      int aOffset,
      double[] b,
      int bOffset,
      int rowStride,
      int columnStride,
      boolean accumulate,
      double[] c,
      int cOffset,
      int cStride) {
    DoubleVector s = DoubleVector.zero(SPECIES);
    DoubleVector c00 = s, c10 = s;
    DoubleVector c01 = s, c11 = s;
    DoubleVector c02 = s, c12 = s;
    DoubleVector c03 = s, c13 = s;
    int b0 = bOffset, twoColumnStride = 2 * columnStride, threeColumnStride = 3 * columnStride;
    for (int k = 0; k < depth; k++, b0 += rowStride) {
      DoubleVector a0 = fromArray(SPECIES, a, aOffset + k * TILE_ROWS);
      DoubleVector a1 = fromArray(SPECIES, a, aOffset + k * TILE_ROWS + LANES);
      s = broadcast(SPECIES, b[b0]);
      c00 = a0.fma(s, c00);
      c10 = a1.fma(s, c10);
      s = broadcast(SPECIES, b[b0 + columnStride]);
      c01 = a0.fma(s, c01);
      c11 = a1.fma(s, c11);
      s = broadcast(SPECIES, b[b0 + twoColumnStride]);
      c02 = a0.fma(s, c02);
      c12 = a1.fma(s, c12);
      s = broadcast(SPECIES, b[b0 + threeColumnStride]);
      c03 = a0.fma(s, c03);
      c13 = a1.fma(s, c13);
    }
    s = broadcast(SPECIES, alpha);
    double[] addend = accumulate ? c : ZEROS;
    int offset = cOffset,
        addendOffset = accumulate ? cOffset : 0,
        addendStride = accumulate ? cStride : 0;
    EXACT_CLASS.cast(c00.fma(s, fromArray(SPECIES, addend, addendOffset))).intoArray(c, offset);
    EXACT_CLASS
        .cast(c10.fma(s, fromArray(SPECIES, addend, addendOffset + LANES)))
        .intoArray(c, offset + LANES);
    offset += cStride;
    addendOffset += addendStride;
    EXACT_CLASS.cast(c01.fma(s, fromArray(SPECIES, addend, addendOffset))).intoArray(c, offset);
    EXACT_CLASS
        .cast(c11.fma(s, fromArray(SPECIES, addend, addendOffset + LANES)))
        .intoArray(c, offset + LANES);
    offset += cStride;
    addendOffset += addendStride;
    EXACT_CLASS.cast(c02.fma(s, fromArray(SPECIES, addend, addendOffset))).intoArray(c, offset);
    EXACT_CLASS
        .cast(c12.fma(s, fromArray(SPECIES, addend, addendOffset + LANES)))
        .intoArray(c, offset + LANES);
    offset += cStride;
    addendOffset += addendStride;
    EXACT_CLASS.cast(c03.fma(s, fromArray(SPECIES, addend, addendOffset))).intoArray(c, offset);
    EXACT_CLASS
        .cast(c13.fma(s, fromArray(SPECIES, addend, addendOffset + LANES)))
        .intoArray(c, offset + LANES);
  }
}
