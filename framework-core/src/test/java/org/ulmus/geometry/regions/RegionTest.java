package org.ulmus.geometry.regions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.Shape;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.numerics.Vectors;

class RegionTest {
  private static final Box SQUARE = Box.EMPTY.with("x", -1, 1).with("y", -1, 1);

  private static double[] createPoint(double... coordinates) {
    return coordinates;
  }

  static List<Arguments> provideShapesWithAreas() {
    Shape disk = Shape.ball(createPoint(0, 0), 1);
    Shape corner = Shape.box(createPoint(0, 0), createPoint(2, 2));
    return List.of(
        Arguments.of(Shape.domain(), 4),
        Arguments.of(disk, Math.PI),
        Arguments.of(disk.minus(corner), 0.75 * Math.PI),
        Arguments.of(disk.union(corner), 0.75 * Math.PI + 1),
        Arguments.of(disk.intersection(corner), Math.PI / 4),
        Arguments.of(
            Shape.domain().minus(Shape.ball(createPoint(0.3, -0.2), 0.01)), 4 - Math.PI * 1e-4),
        Arguments.of(
            Shape.polygon(
                createPoint(-1, -1),
                createPoint(1, -1),
                createPoint(0, -0.5),
                createPoint(0.2, 0.9)),
            1.15));
  }

  /**
   * The flux of (x, 0) through the boundary equals the area if all surfaces and normals are
   * correct.
   */
  @ParameterizedTest
  @MethodSource("provideShapesWithAreas")
  void boundarySatisfiesDivergenceTheorem(Shape shape, double area) {
    Region region = new Region(SQUARE, shape.inside(SQUARE));
    double flux = 0;
    int stepCount = 4000;
    for (TrimmedSurface surface :
        Stream.concat(region.findOuterBoundary().stream(), region.findInnerBoundary().stream())
            .toList()) {
      DoubleFunction<double[]> curve =
          step ->
              surface.evaluatePoint(
                  createPoint(surface.getParameterBox().axis(0).at(step / stepCount)));
      for (int i = 0; i < stepCount; i++) {
        double[] chord = Vectors.subtract(curve.apply(i + 1), curve.apply(i));
        double[] midpoint = curve.apply(i + 0.5);
        flux += midpoint[0] * midpoint[2] * Math.hypot(chord[0], chord[1]);
      }
    }
    assertThat(flux).isCloseTo(area, within(1e-6));
  }

  @Test
  void normalsPointOutOfSolid() {
    Box cube = SQUARE.with("z", -1, 1);
    Region region =
        new Region(
            cube,
            Shape.ball(createPoint(0, 0, 0), 0.9)
                .minus(Shape.box(createPoint(0, 0, 0), createPoint(1, 1, 1)))
                .inside(cube));
    assertThat(region.findOuterBoundary()).isEmpty();
    assertThat(region.findInnerBoundary()).hasSizeGreaterThanOrEqualTo(4);
    for (TrimmedSurface surface : region.findInnerBoundary()) {
      for (double[] point :
          surface.samplePoints(StandardSampler.SOBOL, 50, new SplittableRandom(1))) {
        assertThat(region.computeNormalOrientation(point)).isEqualTo(1);
        assertThat(region.contains(point)).isTrue();
        assertThat(Math.hypot(point[3], Math.hypot(point[4], point[5])))
            .isCloseTo(1, within(1e-14));
      }
    }
  }

  @Test
  void hierarchyFindsContainingBoxOfEveryPoint() {
    Map<Integer, Box> boxes = new HashMap<>();
    for (int i = 0; i < 400; i++) {
      int row = i / 20;
      boxes.put(
          i,
          SQUARE
              .withRange(0, i % 20 / 10.0 - 1, i % 20 / 10.0 - 0.9)
              .withRange(1, row / 10.0 - 1, row / 10.0 - 0.9));
    }
    BoundingVolumeHierarchy tree = new BoundingVolumeHierarchy(SQUARE, boxes);
    for (double[] point :
        Face.ofInterior(SQUARE)
            .samplePoints(StandardSampler.UNIFORM, 1000, new SplittableRandom(2))) {
      assertThat(boxes.get(tree.findNearest(point)).contains(point)).isTrue();
    }
  }
}
