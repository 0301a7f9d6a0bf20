package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;
import org.ulmus.input.Options;
import org.ulmus.reference.ReferenceBackend;

class BrokenBackendsTest {
  /**
   * Tests the reference device, with {@code fault} applied to the arguments of {@code methodName}.
   */
  private static BackendContract createContract(String methodName, Consumer<Object[]> fault) {
    return new BackendContract() {
      @Override
      protected Device open() {
        Device reference = new ReferenceBackend().open(Options.NONE);
        return (Device)
            Proxy.newProxyInstance(
                Device.class.getClassLoader(),
                new Class<?>[] {Device.class},
                (_, method, arguments) -> {
                  if (method.getName().equals(methodName)) {
                    fault.accept(arguments);
                  }
                  return method.invoke(reference, arguments);
                });
      }
    };
  }

  private static void assertFaultIsDetected(
      String methodName, Consumer<Object[]> fault, Consumer<BackendContract> contractTest) {
    assertThatCode(() -> contractTest.accept(createContract(methodName, _ -> {})))
        .doesNotThrowAnyException();
    assertThatThrownBy(() -> contractTest.accept(createContract(methodName, fault)))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void detectsSinglePrecisionAlpha() {
    assertFaultIsDetected(
        "gemm",
        arguments -> arguments[0] = (double) ((Double) arguments[0]).floatValue(),
        BackendContract::gemmMatchesReferenceForAllTranspositions);
  }

  @Test
  void detectsIgnoredTransposition() {
    assertFaultIsDetected(
        "trsm", arguments -> arguments[1] = Transpose.NO, BackendContract::trsmMatchesReference);
  }

  @Test
  void detectsSkippedTailRows() {
    assertFaultIsDetected(
        "syrk",
        arguments -> {
          Matrix a = (Matrix) arguments[1];
          arguments[1] = a.rowRange(0, a.rows() / 8 * 8);
        },
        BackendContract::syrkMatchesReference);
  }
}
