package benchmarks;

import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.ulmus.Ulmus;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Transpose;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.expr.Expr;

/** The device's operations on a tile of 1,536 rows, for JMH. kernels.sh runs them. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
    value = 1,
    jvmArgsPrepend = {"--add-modules=jdk.incubator.vector", "-XX:ObjectAlignmentInBytes=64"})
public class Kernels {
  private static final int ROW_COUNT = 1536;

  @Param({"211", "997"})
  public int columns;

  private Ulmus ulmus;
  private Device device;
  private Matrix tile;
  private Matrix scratch;
  private Matrix square;
  private Kernel tanh;

  @Setup
  public void open() {
    ulmus = Ulmus.open();
    device = ulmus.device(DeviceSelection.AUTO, 0).device();
    tile = device.allocate(ROW_COUNT, columns);
    tile.upload(new SplittableRandom(0).doubles((long) ROW_COUNT * columns, -1, 1).toArray());
    scratch = device.allocate(ROW_COUNT, columns);
    square = device.allocate(columns, columns);
    Expr z = Expr.variable("z");
    tanh =
        device.compile(
            Program.builder().input(z, Extent.ELEMENT).output(z.tanh(), Extent.ELEMENT).build());
  }

  @TearDown
  public void close() {
    ulmus.close();
  }

  @Benchmark
  public void gemm() {
    device.gemm(1, tile, Transpose.NO, tile.rowRange(0, columns), Transpose.NO, 0, scratch);
  }

  @Benchmark
  public void syrk() {
    device.syrk(1, tile, square);
  }

  /** Includes a copy, because qrUpdate overwrites its input rows. */
  @Benchmark
  public void qrUpdate() {
    device.copy(tile, scratch);
    device.qrUpdate(square, scratch);
  }

  @Benchmark
  public void tanh() {
    tanh.run(List.of(tile), List.of(scratch));
  }
}
