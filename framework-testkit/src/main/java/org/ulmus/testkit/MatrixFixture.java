package org.ulmus.testkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;

/**
 * Creates seeded matrices on one device. Each is a view with a guard region that must not change.
 */
final class MatrixFixture {
  /** Sizes near the tile, panel and vector boundaries, and large enough to run in parallel. */
  private static final int[] SIZES = {0, 1, 2, 3, 5, 7, 8, 9, 17, 31, 32, 33, 65, 97, 130};

  final Device device;
  final RandomGenerator random;
  final List<Supplier<double[]>> trackedRegions = new ArrayList<>();

  /** Guard rows above a view. It is 0 for a third of the seeds, to test contiguous columns. */
  private final int guardRowCount;

  MatrixFixture(Device device, long seed) {
    this.device = device;
    random = new SplittableRandom(seed);
    guardRowCount = seed % 3 == 0 ? 0 : 1;
  }

  int nextSize() {
    return SIZES[random.nextInt(SIZES.length)];
  }

  Transpose nextTranspose() {
    return random.nextBoolean() ? Transpose.YES : Transpose.NO;
  }

  Matrix createOperand(int rowCount, int columnCount, Transpose op) {
    return op == Transpose.NO
        ? createRandom(rowCount, columnCount)
        : createRandom(/* rowCount= */ columnCount, /* columnCount= */ rowCount);
  }

  Matrix createRandom(int rowCount, int columnCount) {
    return createFilled(rowCount, columnCount, () -> random.nextDouble(-1, 1));
  }

  Matrix createFilled(int rowCount, int columnCount, DoubleSupplier entries) {
    Matrix view = createGuardedView(rowCount, columnCount, entries);
    trackedRegions.add(view::download);
    return view;
  }

  /** Returns a matrix whose entries are not compared, so that an operation may overwrite them. */
  Matrix createScratch(int rowCount, int columnCount) {
    return createGuardedView(rowCount, columnCount, () -> random.nextDouble(-1, 1));
  }

  /** Returns a diagonally dominant upper triangular matrix, with NaN below the diagonal. */
  Matrix createUpperTriangular(int order) {
    Matrix view = createScratch(order, order);
    double[][] entries = view.downloadRows();
    for (int i = 0; i < order; i++) {
      Arrays.fill(entries[i], 0, i, Double.NaN);
      entries[i][i] += order + 1;
    }
    view.uploadRows(entries);
    trackedRegions.add(() -> downloadUpperTriangle(view));
    return view;
  }

  void makeDiagonalPositive(Matrix matrix) {
    double[][] entries = matrix.downloadRows();
    for (int i = 0; i < entries.length; i++) {
      double sign = Math.signum(entries[i][i]);
      entries[i] = Arrays.stream(entries[i]).map(entry -> sign * entry).toArray();
    }
    matrix.uploadRows(entries);
  }

  static double[] downloadUpperTriangle(Matrix matrix) {
    double[] entries = matrix.download();
    for (int j = 0; j < matrix.columns(); j++) {
      Arrays.fill(entries, j * matrix.rows() + j + 1, (j + 1) * matrix.rows(), 0);
    }
    return entries;
  }

  private Matrix createGuardedView(int rowCount, int columnCount, DoubleSupplier entries) {
    Matrix storage = device.allocate(rowCount + 3 * guardRowCount, columnCount + 2);
    storage.upload(
        DoubleStream.generate(() -> 0.5)
            .limit((long) storage.rows() * storage.columns())
            .toArray());
    Stream.of(
            storage.rowRange(0, guardRowCount),
            storage.rowRange(rowCount + guardRowCount, 2 * guardRowCount),
            storage.column(0),
            storage.column(columnCount + 1))
        .forEach(guard -> trackedRegions.add(guard::download));
    Matrix view = storage.view(guardRowCount, 1, rowCount, columnCount);
    view.upload(DoubleStream.generate(entries).limit((long) rowCount * columnCount).toArray());
    return view;
  }
}
