package org.ulmus.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.ulmus.compute.Device;
import org.ulmus.compute.DeviceException;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.testkit.BackendContract;

@Execution(ExecutionMode.CONCURRENT)
class CudaBackendTest extends BackendContract {
  @BeforeAll
  static void requireCuda() throws Exception {
    CudaTestEnvironment.requireCuda();
  }

  @Override
  protected Device open() {
    return new CudaBackend().open(Options.NONE);
  }

  @Test
  void runsProgramThatExceedsKernelArgumentLimit() {
    List<Expr> symbols = IntStream.range(0, 300).mapToObj(i -> Expr.variable("v" + i)).toList();
    Program program =
        Program.builder()
            .inputs(symbols, Extent.PER_ROW)
            .output(symbols.stream().reduce(Expr.ZERO, Expr::plus), Extent.PER_ROW)
            .build();
    try (Device device = open()) {
      Matrix in =
          device.upload(new double[][] {IntStream.range(0, 300).asDoubleStream().toArray()});
      Matrix out = device.allocate(1, 1);
      device
          .compile(program)
          .run(IntStream.range(0, 300).mapToObj(in::column).toList(), List.of(out));
      assertThat(out.download()).containsExactly(299 * 150);
    }
  }

  @Test
  void remainsUsableAfterOutOfMemory() {
    try (Device device = open()) {
      assertThatThrownBy(() -> device.allocate(1 << 20, 1 << 20))
          .isInstanceOf(DeviceException.class)
          .hasMessageContaining("ran out of memory");
      assertThat(device.allocate(2, 2).download()).containsOnly(0);
    }
  }

  @Test
  void rejectsInvalidDeviceOrdinal() {
    assertThatThrownBy(() -> new CudaBackend().open(Options.of("ordinal", 99)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("no GPU cuda:99");
  }
}
