package org.ulmus.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.input.InputException;

class ParserTest {
  private static final Expr X = Expr.coordinate("x");
  private static final Expr T = Expr.coordinate("t");
  private static final Expr U = Expr.unknown("u");
  private static final Scope SCOPE =
      Scope.EMPTY
          .with("x", X)
          .with("t", T)
          .with("u", U)
          .with("u_t", Expr.constant(7))
          .with("T_inf", Expr.constant(3));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 + 2*3                 | 7
          2^3^2                   | 512
          2**-1                   | 0.5
          -2^2                    | -4
          8/4/2                   | 1
          1 - 2 - 3               | -4
          010                     | 10
          .5e1 + 1.               | 6
          2 × 3 − 1               | 5
          max(1, 5, 2)            | 5
          atan2(1, 1)*4/pi        | 1
          if(0 < 1 < 2, 3, 4)     | 3
          if(3 > 2 > 2, 3, 4)     | 4
          if(not 1 >= 2 or 1 < 0 and 1 < 0, 1, 0) | 1
          T_inf + u_t             | 10
          """)
  void evaluatesConstantExpression(String text, double expected) {
    assertThat(Parser.parseNumber(text, SCOPE)).isCloseTo(expected, within(1e-15));
  }

  @Test
  void parsedGraphEqualsGraphBuiltInJava() {
    assertThat(Parser.parse("u_xtx + sin(x)*diff(u, x, 4)", SCOPE))
        .isEqualTo(U.diff(T).diff(X, 2).plus(U.diff(X, 4).times(X.sin())));
  }

  @Test
  void splitsSubscriptIntoMultiCharacterCoordinates() {
    Expr x1 = Expr.coordinate("x1");
    Expr x11 = Expr.coordinate("x11");
    Scope scope = Scope.EMPTY.with("x1", x1).with("x11", x11).with("c_a", U);
    assertThat(Parser.parse("c_a_x11x1", scope)).isEqualTo(U.diff(x1).diff(x11));
    assertThatThrownBy(() -> Parser.parse("u_xx", SCOPE.with("xx", Expr.coordinate("xx"))))
        .hasMessageContaining("more than one");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1 + kappa*x   | 4 | 'kappa' is not defined
          2x            | 1 | Multiplication requires '*'
          sinn(x)       | 0 | Did you mean 'sin'?
          1 + (x        | 6 | Close the parenthesis
          x * * 2       | 4 | found '*'
          u_y           | 0 | not a sequence of the coordinates
          x + atan2(x)  | 4 | takes 2 arguments
          diff(u, 2)    | 0 | COORDINATE
          diff(u, x, 99)| 0 | from 0 to 16
          1e999         | 0 | too large
          0,5           | 1 | Use a decimal point
          u''           | 1 | u_xx
          """)
  void marksErrorOffsetWithCaret(String text, int offset, String cause) {
    assertThatThrownBy(() -> Parser.parse(text, SCOPE))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause)
        .hasMessageEndingWith("\n    " + text + "\n    " + " ".repeat(offset) + "^");
  }

  @Test
  void rejectsDeepNestingButAcceptsLongSums() {
    assertThatThrownBy(() -> Parser.parse("(".repeat(5000) + "x", SCOPE))
        .hasMessageContaining("nested more than");
    Expr sum = Parser.parse("x" + " + t*x".repeat(10_000), SCOPE);
    assertThat(new Evaluator(sum.diff(X), List.of(X, T)).evaluate(1, 2)).isEqualTo(20_001);
  }

  @Test
  void printedExpressionRoundTrips() {
    for (int seed = 0; seed < 500; seed++) {
      Expr expr = RandomExprs.generateExpr(new SplittableRandom(seed), X, T);
      Evaluator reparsed = new Evaluator(Parser.parse(expr.toString(), SCOPE), List.of(X, T));
      double expected = new Evaluator(expr, List.of(X, T)).evaluate(0.3, -0.8);
      assertThat(reparsed.evaluate(0.3, -0.8))
          .as("%s", expr)
          .isCloseTo(expected, within(1e-12 * (1 + Math.abs(expected))));
    }
  }

  @Test
  void randomTextParsesOrThrowsInputException() {
    String[] fragments = {
      "x", "u_x", "1", "2.5e", "(", ")", ",", "-", "^", "*", "<", "if(", "diff(", "not ", " ", "_",
      "é", "\n", "\uD83D", "$"
    };
    SplittableRandom random = new SplittableRandom(1);
    int nodeCount = 0;
    for (int i = 0; i < 20_000; i++) {
      String text =
          random
              .ints(random.nextInt(7), 0, fragments.length)
              .mapToObj(k -> fragments[k])
              .collect(Collectors.joining());
      try {
        nodeCount += Parser.parse(text, SCOPE).nodes().size();
      } catch (InputException e) {
        assertThat(e).hasMessageEndingWith("^");
      }
    }
    assertThat(nodeCount).isPositive();
  }
}
