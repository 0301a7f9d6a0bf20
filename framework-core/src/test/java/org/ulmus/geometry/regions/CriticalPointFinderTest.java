package org.ulmus.geometry.regions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.files.ProblemFile;
import org.ulmus.geometry.Box;

class CriticalPointFinderTest {
  private static final Box LINE = Box.EMPTY.with("x", 0, 1);
  private static final Box SQUARE = LINE.with("y", 0, 1);
  private static final Box CUBE = SQUARE.with("z", 0, 1);

  private static Expr parse(String formula, Box domain) {
    String axes =
        domain.names().stream().map(name -> name + ": [0, 1]").collect(Collectors.joining(", "));
    return ProblemFile.parse(
            "{domain: {"
                + axes
                + "}, unknowns: u, equations: u = 0, exact: {u: '"
                + formula
                + "'}}")
        .problem()
        .exact()
        .get("u");
  }

  private static CriticalSet search(String formula, Box domain) {
    return CriticalPointFinder.findCriticalSet(
        List.of(parse(formula, domain)),
        List.of(TrimmedSurface.of(Face.ofInterior(domain))),
        domain);
  }

  /** Returns the critical points at which the formula exceeds one half. */
  private static List<double[]> findTops(String formula, Box domain) {
    Evaluator evaluator = new Evaluator(parse(formula, domain), domain.coordinates());
    CriticalSet criticalSet = search(formula, domain);
    assertThat(criticalSet.isComplete()).isTrue();
    return criticalSet.getPoints().stream()
        .filter(point -> evaluator.evaluate(point) > 0.5)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exp(-1e12*sin(200*pi*x - 1)^2)",
        "1/(1 + 1e12*sin(200*pi*x - 1)^2)",
        "1/cosh(1e6*sin(200*pi*x - 1))^2",
        "sin(200*pi*x - 1)^1000000",
        "max(0, 1 - 1e6*abs(sin(200*pi*x - 1)))",
        "if(cos(400*pi*x - 1) > 1 - 1e-12, 1, 0)"
      })
  void findsEachOfTwoHundredPeaks(String formula) {
    assertThat(findTops(formula, LINE).stream().map(point -> (int) (200 * point[0])).distinct())
        .hasSize(200);
  }

  @Test
  void findsMirroredPeaksOfWidthOneBillionthInThreeDimensions() {
    assertThat(
            findTops("exp(-((abs(x - 0.5) - 0.2)^2 + (y - 0.4)^2 + (z - 0.9)^2)*1e18)", CUBE)
                .stream()
                .map(point -> Math.round(10 * point[0]))
                .distinct())
        .containsExactlyInAnyOrder(3L, 7L);
  }

  @Test
  void treatsAProductOfRidgesAsAPoint() {
    assertThat(search("exp(-1e12*(x - 0.3)^2)*exp(-1e12*(y - 0.6)^2)", SQUARE).getPeakBoxes())
        .isNotEmpty()
        .allSatisfy(box -> {
          assertThat(box.getRange("x").low()).isCloseTo(0.3, within(1e-4));
          assertThat(box.getRange("y").low()).isCloseTo(0.6, within(1e-4));
        });
  }

  @Test
  void followsACurvedRidge() {
    assertThat(
            findTops("exp(-((sqrt(x^2 + y^2) - 0.7)/1e-3)^2)", SQUARE).stream()
                .map(point -> (int) (10 * Math.atan2(point[1], point[0])))
                .distinct())
        .hasSize(16);
  }

  @Test
  void findsEachComponentOfACurvedSwitch() {
    assertThat(
            findTops("if(sin(3*pi*x)^2 + sin(3*pi*y)^2 > 2 - 1e-8, 1, 0)", SQUARE).stream()
                .map(point -> 3 * (int) (3 * point[0]) + (int) (3 * point[1]))
                .distinct())
        .hasSize(9);
  }

  @Test
  void locatesSwitchesToRoundingError() {
    List<Double> switches = search("abs(sin(365*pi*x))", LINE).findSwitches(LINE.axis(0), true);
    assertThat(switches).hasSize(364);
    for (int i = 0; i < switches.size(); i++) {
      assertThat(switches.get(i)).isCloseTo((i + 1) / 365.0, within(1e-15));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exp(sin(40*x*y))/(2 + cos(x))*tanh(x - y)",
        "1/sqrt(x^2 + y^2)",
        "1/(x - y)",
        "x^(1 + y)"
      })
  void findsNoPeakInASmoothFunctionOrAtAPole(String formula) {
    CriticalSet criticalSet = search(formula, SQUARE);
    assertThat(criticalSet.isComplete()).isTrue();
    assertThat(criticalSet.getPeakBoxes()).isEmpty();
  }

  @Test
  void splitsASurfaceAtEveryPeriodicWindow() {
    assertThat(
            TrimmedSurface.of(Face.ofInterior(LINE))
                .splitAtLevelSets(
                    LevelSet.of(parse("if(cos(200*pi*x - 1) > 0.999999, 1, 0)", LINE), LINE)))
        .hasSize(201);
  }
}
