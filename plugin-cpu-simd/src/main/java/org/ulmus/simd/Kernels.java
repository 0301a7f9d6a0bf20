package org.ulmus.simd;

import org.jspecify.annotations.Nullable;
import org.ulmus.compute.HostMatrix;

/**
 * The hardware-specific kernels.
 *
 * <p>Element-wise kernels process {@code n} entries of each strip, and {@code out} may alias an
 * operand. Except in {@link #dot}, all implementations perform the same operations in the same
 * order, so that a prediction does not depend on which one ran.
 */
interface Kernels {
  /** Row count of a packed panel of A: four AVX-512 vectors. */
  int TILE_ROWS = 32;

  /**
   * Column count of a tile of C. Six would fit the registers in assembly, but C2 may load the
   * entries of B for all columns before using the first, and then spills registers.
   */
  int TILE_COLUMNS = 4;

  String describe();

  /**
   * Computes C = α A B, or C += α A B if {@code accumulate} is true. The dimensions of C are
   * multiples of the tile size. A is packed: each column of {@code a} is a column-major panel of
   * {@link #TILE_ROWS} rows.
   */
  void multiplyTiles(double alpha, HostMatrix a, Operand b, boolean accumulate, HostMatrix c);

  /** Returns Σ a·b. */
  double dot(int n, Strip a, Strip b);

  /** Computes scale·a·b + c. A null {@code b} means 1, and a null {@code c} means {@code shift}. */
  void multiplyAdd(
      int n, Strip out, double scale, Strip a, @Nullable Strip b, @Nullable Strip c, double shift);

  /** Computes a/b. */
  void divide(int n, Strip out, Strip a, Strip b);

  /** Computes max(a, b). */
  void max(int n, Strip out, Strip a, Strip b);

  /** Computes tanh(a). */
  void tanh(int n, Strip out, Strip a);

  /** Computes exp(a). */
  void exp(int n, Strip out, Strip a);

  /** Computes sin(a + phase·π), for a phase of 0 or ½. */
  void sin(int n, Strip out, Strip a, double phase);
}
