package org.ulmus.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Model;
import org.ulmus.numerics.Vectors;
import org.ulmus.view.DomainSlice;

class SamplingGridTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x: [0, 1]                       | domain - ball([0.5], 0.123)                       | 20  | 0.754  | 1e-3
          x: [0, 2], y: [0, 1]            | domain - ball([0.6, 0.4], 0.18)                   | 151 | 1.8982 | 1e-3
          x: [0, 1], y: [0, 1]            | domain - box([0.5, 0.5], [1, 1])                  | 21  | 0.75   | 2e-3
          x: [0, 1], y: [0, 1]            | ball([0.5, 0.5], 0.5) - ball([0.5, 0.5], 0.47)    | 41  | 0.0914 | 2e-3
          x: [0, 1], y: [0, 1], z: [0, 1] | ball([0.5, 0.5, 0.5], 0.5)                        | 21  | 0.5236 | 5e-3
          x: [0, 2], y: [0, 1], z: [0, 1] | domain - ball([0.7, 0.4, 0.9], 0.3)               | 17  | 1.9162 | 8e-3
          """)
  void cellsHavePositiveJacobiansAndFillRegion(
      String space, String region, int pointsPerAxis, double expectedMeasure, double tolerance) {
    ProblemFile file =
        ProblemFile.parse(
            "{domain: {" + space + "}, unknowns: u, equations: u = x}",
            "region=" + region,
            "fit.hidden_dim=10");
    Model model;
    try (Ulmus ulmus = Ulmus.open()) {
      model = ulmus.solve(file.problem(), file.settings());
    }
    SamplingGrid grid =
        new SamplingGrid(
            model, new DomainSlice(model.domain(), Map.of()), OptionalInt.of(pointsPerAxis));
    double[][] points = grid.getFreeCoordinates();
    int dimensions = grid.dimensions;
    double gridCellMeasure =
        model.domain().axes().stream()
            .mapToDouble(axis -> axis.width() / (pointsPerAxis - 1))
            .reduce(1, (a, b) -> a * b);
    double measure = 0;
    double minJacobian = Double.POSITIVE_INFINITY;
    for (int[] cell : grid.cells) {
      boolean isSimplex = cell.length == dimensions + 1;
      int[] neighbors = isSimplex ? new int[] {1, 2, 3} : new int[] {1, 3, 4};
      double[][] edges = new double[dimensions][];
      Arrays.setAll(edges, i -> Vectors.subtract(points[cell[neighbors[i]]], points[cell[0]]));
      double jacobian = new LUDecomposition(MatrixUtils.createRealMatrix(edges)).getDeterminant();
      minJacobian = Math.min(minJacobian, jacobian);
      measure += isSimplex ? jacobian / new int[] {1, 1, 2, 6}[dimensions] : jacobian;
      if (!isSimplex) {
        assertThat(jacobian).isCloseTo(gridCellMeasure, within(1e-12));
      }
    }
    assertThat(minJacobian).isGreaterThan(1e-6 * gridCellMeasure);
    assertThat(measure).isCloseTo(expectedMeasure, within(tolerance));
    assertThat(Arrays.stream(points)).allMatch(model::covers);
  }
}
