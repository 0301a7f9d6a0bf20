package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.input.Options;
import org.ulmus.numerics.Vectors;
import org.ulmus.reference.ReferenceBackend;

/**
 * Contract tests for a {@link Device}, which must match the reference backend on views of irregular
 * sizes.
 */
public abstract class BackendContract {
  private static final Expr ELEMENT = Expr.variable("element");
  private static final Expr ROW = Expr.variable("row");
  private static final Expr COLUMN = Expr.variable("column");
  private static final Expr SCALAR = Expr.variable("scalar");

  /** Opens the device under test. */
  protected abstract Device open();

  @Test
  void gemmMatchesReferenceForAllTranspositions() {
    assertMatchesReference(
        150,
        1e-13,
        fixture -> {
          int m = fixture.nextSize();
          int n = fixture.nextSize();
          int k = fixture.random.nextInt(8) == 0 ? 1700 : fixture.nextSize();
          Transpose opA = fixture.nextTranspose();
          Transpose opB = fixture.nextTranspose();
          double beta = fixture.random.nextInt(3) / 2.0;
          Matrix c =
              beta == 0 ? fixture.createFilled(m, n, () -> Double.NaN) : fixture.createRandom(m, n);
          fixture.device.gemm(
              -0.7,
              fixture.createOperand(m, k, opA),
              opA,
              fixture.createOperand(k, n, opB),
              opB,
              beta,
              c);
        });
  }

  @Test
  void copyMatchesReference() {
    assertMatchesReference(
        30,
        0,
        fixture -> {
          Matrix target = fixture.createRandom(fixture.nextSize(), fixture.nextSize());
          Transpose op = fixture.nextTranspose();
          fixture.device.copy(
              fixture.createOperand(target.rows(), target.columns(), op), op, target);
        });
  }

  @Test
  void diagonalViewMatchesReference() {
    assertMatchesReference(
        10,
        0,
        fixture -> {
          int n = fixture.nextSize();
          fixture.device.copy(fixture.createRandom(1, n), fixture.createRandom(n, n).diagonal());
        });
    try (Device device = open()) {
      assertThat(device.upload(new double[][] {{1, 2}, {3, 4}}).diagonal().download())
          .containsExactly(1, 4);
    }
  }

  @Test
  void syrkMatchesReference() {
    assertMatchesReference(
        25,
        1e-13,
        fixture -> {
          int n = fixture.nextSize();
          fixture.device.syrk(
              1.5,
              fixture.createRandom(9 * fixture.nextSize(), n),
              fixture.createUpperTriangular(n));
        });
  }

  @Test
  void trsmMatchesReference() {
    assertMatchesReference(
        40,
        1e-12,
        fixture -> {
          int n = fixture.nextSize();
          fixture.device.trsm(
              fixture.createUpperTriangular(n),
              fixture.nextTranspose(),
              fixture.createRandom(n, 2 * fixture.nextSize() + 1));
        });
  }

  @Test
  void choleskyMatchesReference() {
    assertMatchesReference(
        20,
        1e-12,
        fixture -> {
          Matrix a = fixture.createUpperTriangular(fixture.nextSize());
          assertThat(fixture.device.cholesky(a)).isEqualTo(a.rows());
        });
  }

  @Test
  void choleskyReturnsIndexOfNonPositivePivot() {
    try (Device device = open()) {
      for (int pivotIndex : new int[] {0, 31, 32, 70, 99}) {
        Matrix a = new MatrixFixture(device, pivotIndex).createUpperTriangular(100);
        a.view(pivotIndex, pivotIndex, 1, 1).upload(new double[] {-1});
        assertThat(device.cholesky(a)).isEqualTo(pivotIndex);
      }
    }
  }

  @Test
  void qrUpdateMatchesReference() {
    assertMatchesReference(
        25,
        1e-12,
        fixture -> {
          Matrix r = fixture.createUpperTriangular(fixture.nextSize());
          for (int tile = 0; tile < 2; tile++) {
            Matrix rows =
                fixture.createScratch(
                    fixture.random.nextInt(6) == 0 ? 1900 : 3 * fixture.nextSize(), r.rows());
            // Leading zero columns, as when a second R factor is merged.
            Matrix zeros = rows.columnRange(0, tile * r.rows() / 2);
            zeros.upload(new double[zeros.rows() * zeros.columns()]);
            fixture.device.qrUpdate(r, rows);
          }
          fixture.makeDiagonalPositive(r);
        });
  }

  @Test
  void qrReturnsOrthogonalFactorThatEliminatesRows() {
    try (Device device = open()) {
      for (int[] size : new int[][] {{1, 1}, {50, 7}, {333, 70}, {1700, 33}}) {
        MatrixFixture fixture = new MatrixFixture(device, size[0]);
        Matrix rows = fixture.createRandom(size[0], size[1]);
        double[] original = rows.download();
        Matrix bottom = device.upload(rows.downloadRows());
        Matrix top = device.allocate(size[1], size[1]);
        Matrix r = device.allocate(size[1], size[1]);
        try (Reflectors q = device.qr(r, rows)) {
          q.apply(Transpose.YES, top, bottom);
          assertClose(top.download(), r.download());
          assertClose(bottom.download(), new double[original.length]);
          q.apply(Transpose.NO, top, bottom);
          assertClose(bottom.download(), original);
        }
      }
    }
  }

  /**
   * Compares by the maximum norm, because AssertJ takes minutes to format a diff of long arrays.
   */
  private static void assertClose(double[] actual, double[] expected) {
    assertThat(Vectors.computeMaxNorm(Vectors.subtract(actual, expected))).isLessThan(1e-11);
  }

  @TestFactory
  Stream<DynamicTest> computesEachElementwiseOperation() {
    return Arrays.stream(Op.values())
        .filter(op -> op.arity() > 0)
        .map(op -> DynamicTest.dynamicTest(op.name(), () -> assertOperationIsAccurate(op)));
  }

  private void assertOperationIsAccurate(Op op) {
    double[][] arguments = generateArguments();
    List<Expr> leaves = List.of(ELEMENT, ROW, COLUMN);
    Program program =
        Program.builder()
            .inputs(leaves, Extent.ELEMENT)
            .output(Expr.of(op, leaves.subList(0, op.arity()).toArray(Expr[]::new)), Extent.ELEMENT)
            .build();
    try (Device device = open()) {
      Matrix in = device.upload(arguments);
      Matrix out = device.allocate(arguments.length, 1);
      device.compile(program).run(List.of(in.column(0), in.column(1), in.column(2)), List.of(out));
      double[] results = out.download();
      for (int i = 0; i < results.length; i++) {
        double expected = op.apply(arguments[i][0], arguments[i][1], arguments[i][2]);
        assertThat(results[i])
            .as("%s%s", op, Arrays.toString(arguments[i]))
            .isCloseTo(expected, within(Double.isFinite(expected) ? 6 * Math.ulp(expected) : 0));
      }
    }
  }

  /** Returns rows of three operands. The last rows include extreme and non-finite values. */
  private static double[][] generateArguments() {
    double infinity = Double.POSITIVE_INFINITY;
    double[] special = {
      0,
      -1e-200,
      1e-9,
      19,
      -301,
      709.5,
      -745,
      1e4,
      -1e4,
      3e12,
      1e300,
      infinity,
      -infinity,
      Double.NaN
    };
    SplittableRandom random = new SplittableRandom(1);
    double[][] arguments = new double[1003][3];
    for (int i = 0; i < arguments.length; i++) {
      for (int j = 0; j < arguments[i].length; j++) {
        arguments[i][j] =
            i > 700 && random.nextInt(3) == 0
                ? special[random.nextInt(special.length)]
                : random.nextDouble(-1, 1) * (1 + i % 40);
      }
    }
    return arguments;
  }

  @Test
  void randomProgramsMatchReferenceForAllOutputExtents() {
    assertMatchesReference(
        150,
        1e-11,
        fixture -> {
          int rows = 1 + (fixture.random.nextInt(10) == 0 ? 1500 : fixture.nextSize());
          int columns = 1 + fixture.nextSize() % 40;
          List<Expr> pool =
              new ArrayList<>(List.of(ELEMENT, ROW, COLUMN, SCALAR, Expr.constant(0.3)));
          for (int i = fixture.random.nextInt(14); i > 0; i--) {
            pool.add(createRandomOperation(pool, fixture.random));
          }
          Program.Builder program =
              Program.builder()
                  .input(ELEMENT, Extent.ELEMENT)
                  .input(ROW, Extent.PER_ROW)
                  .input(COLUMN, Extent.PER_COLUMN)
                  .input(SCALAR, Extent.SCALAR);
          List<Matrix> inputs =
              List.of(
                  fixture.createRandom(rows, columns),
                  fixture.createRandom(rows, 1),
                  fixture.createRandom(1, columns),
                  fixture.createRandom(1, 1));
          // The first output may alias an input that the other outputs read.
          List<Matrix> outputs =
              new ArrayList<>(
                  List.of(
                      fixture.random.nextBoolean()
                          ? inputs.getFirst()
                          : fixture.createRandom(rows, columns)));
          program.output(pool.getLast(), Extent.ELEMENT);
          for (Extent extent : Extent.values()) {
            Expr expr = pool.get(fixture.random.nextInt(pool.size()));
            Expr row = extent.variesByRow() ? ROW : SCALAR;
            Expr column = extent.variesByColumn() ? COLUMN : SCALAR;
            program
                .sum(expr, extent)
                .output(
                    expr.substitute(Map.of(ELEMENT, row.plus(column), ROW, row, COLUMN, column)),
                    extent);
            for (int repetition = 0; repetition < 2; repetition++) {
              outputs.add(
                  fixture.createRandom(
                      extent.variesByRow() ? rows : 1, extent.variesByColumn() ? columns : 1));
            }
          }
          fixture.device.compile(program.build()).run(inputs, outputs);
        });
  }

  @Test
  void elementwiseProgramsMatchReference() {
    assertMatchesReference(
        60,
        1e-11,
        fixture -> {
          int rows = fixture.nextSize();
          int columns = 8 * (1 + fixture.nextSize());
          List<Expr> pool = new ArrayList<>(List.of(ELEMENT, ROW, SCALAR));
          Program.Builder program =
              Program.builder()
                  .inputs(List.of(ELEMENT, ROW), Extent.ELEMENT)
                  .input(SCALAR, Extent.SCALAR);
          List<Matrix> outputs = new ArrayList<>();
          for (int i = 0; i < 6; i++) {
            pool.add(createRandomOperation(pool, fixture.random));
            program.output(pool.get(fixture.random.nextInt(pool.size())), Extent.ELEMENT);
            outputs.add(fixture.createRandom(rows, columns));
          }
          fixture
              .device
              .compile(program.build())
              .run(
                  List.of(
                      fixture.createRandom(rows, columns),
                      fixture.createRandom(rows, columns),
                      fixture.createRandom(1, 1)),
                  outputs);
        });
  }

  private static Expr createRandomOperation(List<Expr> pool, RandomGenerator random) {
    Expr a = pool.get(pool.size() - 1 - random.nextInt(3));
    Expr b = pool.get(random.nextInt(pool.size()));
    return switch (random.nextInt(10)) {
      case 0, 1 -> a.plus(b);
      case 2 -> a.minus(b);
      case 3, 4, 5 -> a.times(b);
      case 6 -> a.dividedBy(b.pow(2).plus(1));
      case 7 -> a.tanh().negate();
      case 8 -> a.softplus().sin();
      default -> a.max(b).sigmoid();
    };
  }

  @Test
  void forEachRunsEachTaskOnceAndPropagatesExceptions() {
    try (Device device = open()) {
      Matrix results = device.allocate(1, 40);
      device.forEach(
          40,
          task -> {
            Matrix ones = device.allocate(1000 * task, 1);
            ones.upload(DoubleStream.generate(() -> 1).limit(ones.rows()).toArray());
            device.syrk(1, ones, results.column(task));
          });
      assertThat(results.download())
          .containsExactly(IntStream.range(0, 40).mapToDouble(task -> 1000.0 * task).toArray());
      assertThatThrownBy(() -> device.forEach(8, task -> Objects.checkIndex(task, 7)))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @Test
  void allocateReturnsZerosAfterMatrixIsClosed() {
    try (Device device = open()) {
      try (Matrix used = device.allocate(300, 100)) {
        used.upload(new SplittableRandom(1).doubles(30_000).toArray());
      }
      assertThat(device.allocate(290, 100).download()).containsOnly(0);
    }
  }

  @Test
  void rejectsMismatchedDimensions() {
    try (Device device = open()) {
      Matrix wide = device.allocate(2, 3);
      Matrix square = device.allocate(2, 2);
      assertThatThrownBy(() -> device.gemm(1, wide, Transpose.NO, wide, Transpose.NO, 0, square))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> device.syrk(1, wide, square))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> device.qrUpdate(square, wide))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> device.copy(wide, square))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  /**
   * Runs {@code scenario} on both devices with {@code seedCount} seeds, and compares all tracked
   * matrices.
   */
  private void assertMatchesReference(
      int seedCount, double tolerance, Consumer<MatrixFixture> scenario) {
    try (Device device = open();
        Device reference = new ReferenceBackend().open(Options.NONE)) {
      for (int seed = 0; seed < seedCount; seed++) {
        MatrixFixture actual = new MatrixFixture(device, seed);
        MatrixFixture expected = new MatrixFixture(reference, seed);
        scenario.accept(actual);
        scenario.accept(expected);
        for (int i = 0; i < expected.trackedRegions.size(); i++) {
          double[] expectedEntries = expected.trackedRegions.get(i).get();
          double error =
              Vectors.computeMaxNorm(
                  Vectors.subtract(actual.trackedRegions.get(i).get(), expectedEntries));
          assertThat(error)
              .as("seed %d, matrix %d", seed, i)
              .isLessThanOrEqualTo(tolerance * (1 + Vectors.computeMaxNorm(expectedEntries)));
        }
      }
    }
  }
}
