package org.ulmus.compute;

import java.util.function.IntConsumer;

/**
 * An open backend: coarse-grained operations on device-resident matrices, independent of the
 * equations.
 *
 * <p>A device may be used from several threads concurrently, on matrices that do not overlap. Every
 * operation accepts views and empty matrices, and throws {@link IllegalArgumentException} if
 * dimensions do not match. A triangular or symmetric operand is stored in the upper triangle of a
 * square matrix: entries below the diagonal are never read, and may be overwritten.
 */
public interface Device extends AutoCloseable {
  /** Returns a short description of the hardware, such as the vector width and thread count. */
  String describe();

  /** Returns a new matrix of zeros. */
  Matrix allocate(int rows, int columns);

  /** Returns a new matrix with these rows, of which there must be at least one. */
  default Matrix upload(double[][] rows) {
    Matrix matrix = allocate(rows.length, rows[0].length);
    matrix.uploadRows(rows);
    return matrix;
  }

  /** Returns the preferred row count of a streamed tile with the given column count. */
  int tileRows(int columns);

  /**
   * The partitioning of a workload of independent points.
   *
   * @param taskCount the task count for {@link #forEach}; independent of the thread count, so that
   *     the rounding of sums is reproducible
   * @param entryCount the approximate entry count of each matrix of a task
   */
  record Batching(int taskCount, int entryCount) {}

  /** Returns this device's preferred partitioning of a workload of independent points. */
  default Batching batching() {
    return new Batching(1, 1 << 15);
  }

  /** Copies op(A) to {@code target}, which must have that size and must not overlap A. */
  void copy(Matrix a, Transpose opA, Matrix target);

  /**
   * Copies {@code source} to {@code target}, which must have the same size and must not overlap it.
   */
  default void copy(Matrix source, Matrix target) {
    copy(source, Transpose.NO, target);
  }

  /** Compiles an element-wise program to a reusable kernel. */
  Kernel compile(Program program);

  /** Computes C ← α op(A) op(B) + β C. With β = 0, C is not read. */
  void gemm(double alpha, Matrix a, Transpose opA, Matrix b, Transpose opB, double beta, Matrix c);

  /** Adds α AᵀA to the upper triangle of C. */
  void syrk(double alpha, Matrix a, Matrix c);

  /** Overwrites B with the solution X of op(R) X = B, for upper triangular R. */
  void trsm(Matrix r, Transpose opR, Matrix b);

  /**
   * Overwrites the upper triangle of a symmetric A with its Cholesky factor R, where RᵀR = A.
   *
   * @return the number of leading columns that were factored; if it is less than the order of A,
   *     then A is not positive definite and its contents are undefined
   */
  int cholesky(Matrix a);

  /**
   * Overwrites the upper triangular R with the R factor of the QR factorization of [R; rows],
   * destroying the contents of {@code rows}. The signs of the diagonal are arbitrary, and a zero
   * strict lower triangle stays zero. The squares of the entries must not overflow, and columns of
   * {@code rows} with a norm below 1e-140 may be treated as zero.
   */
  void qrUpdate(Matrix r, Matrix rows);

  /**
   * Like {@link #qrUpdate}, but also returns Q. {@code rows} must not be modified until Q is
   * closed.
   */
  Reflectors qr(Matrix r, Matrix rows);

  /**
   * Runs {@code count} independent tasks that use this device, in parallel if supported. Many small
   * factorizations run faster with one thread each than with each parallelized over all threads.
   */
  default void forEach(int count, IntConsumer task) {
    for (int i = 0; i < count; i++) {
      task.accept(i);
    }
  }

  /** Releases the device's threads and memory. */
  @Override
  void close();
}
