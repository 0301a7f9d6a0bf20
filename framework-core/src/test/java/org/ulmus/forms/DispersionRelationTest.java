package org.ulmus.forms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DispersionRelationTest {
  private static Derivative createField(int unknownIndex, int order) {
    return new Derivative(unknownIndex, Collections.nCopies(order, "x"));
  }

  /** The coefficients are those of u, u_x, u_xx and u_xxxx. */
  @ParameterizedTest
  @CsvSource({
    "49, 0, 1, 0, 7",
    "-49, 0, 1, 0, 0",
    "25, 6, 1, 0, 4",
    "25, 8, 1, 0, 0",
    "-81, 0, 0, 1, 3",
    "0, 0, 1e6, 1, 1000"
  })
  void findsTheWavenumberOfAScalarEquation(
      double a0, double a1, double a2, double a4, double expected) {
    Map<Derivative, Double> equation =
        Map.of(
            createField(0, 0),
            a0,
            createField(0, 1),
            a1,
            createField(0, 2),
            a2,
            createField(0, 4),
            a4,
            new Derivative(0, List.of("y", "y")),
            5.0);
    assertThat(DispersionRelation.findMaxWavenumber(List.of(equation), "x", 2))
        .isCloseTo(2 * expected, within(1e-9));
  }

  /** Acoustics as a first-order system: p_x = 400 k v and 400 v_x = -k p. */
  @Test
  void findsTheWavenumberOfASystem() {
    List<Map<Derivative, Double>> equations =
        List.of(
            Map.of(createField(0, 1), 1.0, createField(1, 0), -400.0 * 30),
            Map.of(createField(1, 1), 400.0, createField(0, 0), 30.0));
    assertThat(DispersionRelation.findMaxWavenumber(equations, "x", 1)).isCloseTo(30, within(1e-9));
  }
}
