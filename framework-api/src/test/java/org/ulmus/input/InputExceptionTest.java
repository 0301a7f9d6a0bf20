package org.ulmus.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.ulmus.expr.Tokens;

class InputExceptionTest {
  private static InputException catchError(Runnable action) {
    return assertThatExceptionOfType(InputException.class).isThrownBy(action::run).actual();
  }

  @Test
  void hasNoKeyOrLineByDefault() {
    InputException error = new InputException("Invalid.").at("problem");
    assertThat(error.getKey()).isEmpty();
    assertThat(error.getLine()).isEmpty();
  }

  @Test
  void innermostKeyAndLineSurviveWrapping() {
    InputException inner = new InputException("Invalid.").withLine(2).withKey("let.nu");
    InputException outer =
        new InputException("Outer.", inner).at("problem:9").withKey("equations").withLine(9);
    assertThat(inner).hasMessage("Invalid.");
    assertThat(outer).hasMessage("problem:9: Outer.");
    assertThat(outer.getKey()).contains("let.nu");
    assertThat(outer.getLine()).hasValue(2);
  }

  @Test
  void ignoresLineOutsideIntRange() {
    assertThat(new InputException("Invalid.").withLine((1L << 32) + 1).getLine()).isEmpty();
  }

  @Test
  void sourceLocationBecomesKeyUnlessItIsCommandLineOption() {
    Supplier<Object> failingAction =
        () -> {
          throw new InputException("Invalid.");
        };
    InputException error =
        catchError(() -> InputException.withSourceLocation("fit.features", failingAction));
    assertThat(error).hasMessage("fit.features: Invalid.");
    assertThat(error.getKey()).contains("fit.features");
    assertThat(
            catchError(() -> InputException.withSourceLocation("--eval", failingAction)).getKey())
        .isEmpty();
  }

  @Test
  void optionsGettersReportKeyWithSection() {
    Options options = Options.NONE.inSection("fit").with("size", "1, x");
    for (Runnable getter :
        List.<Runnable>of(
            () -> options.count("size", 1, 9),
            () -> options.positive("size", 1),
            () -> options.numbers("size"),
            () -> options.flag("size", true),
            () -> options.choice("size", "small"))) {
      assertThat(catchError(getter).getKey()).contains("fit.size");
    }
    assertThat(catchError(() -> Options.of("seed", 0.5).integer("seed", 0)).getKey())
        .contains("seed");
  }

  @Test
  void caretAnnotationPreservesKey() {
    InputException error =
        catchError(() ->
            new Tokens("x").withErrorOffset(0, () -> Options.of("seed", "x").integer("seed", 0)));
    assertThat(error).hasMessageEndingWith("^");
    assertThat(error.getKey()).contains("seed");
  }
}
