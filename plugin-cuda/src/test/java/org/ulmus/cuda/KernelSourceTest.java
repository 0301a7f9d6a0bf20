package org.ulmus.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Program;
import org.ulmus.expr.Expr;

/** Tests the generated source, which requires neither a GPU nor a compiler. */
class KernelSourceTest {
  @Test
  void omitsUserSuppliedNamesFromSource() {
    Expr name = Expr.variable("*/ evil");
    assertThat(
            KernelSource.of(
                Program.builder()
                    .input(name, Extent.ELEMENT)
                    .output(name.times(0.1), Extent.ELEMENT)
                    .build()))
        .doesNotContain("evil")
        .contains("0x1.999999999999ap-4");
  }
}
