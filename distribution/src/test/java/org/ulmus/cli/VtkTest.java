package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exported grids, read by meshio. */
class VtkTest {
  /** Prints the last listed time, the cells' total measure, and the largest error of u = x + t. */
  private static final String READER =
      """
      import sys, pathlib, meshio, numpy, xml.etree.ElementTree as xml
      path = pathlib.Path(sys.argv[1])
      last = xml.parse(path).findall('.//DataSet')[-1]
      time = float(last.get('timestep'))
      mesh = meshio.read(path.parent / last.get('file'))
      edges = {'line': [1], 'triangle': [1, 2], 'quad': [1, 3], 'tetra': [1, 2, 3], 'hexahedron': [1, 3, 4]}
      measure = 0
      for block in mesh.cells:
          corners = mesh.points[block.data][:, :, :block.dim]
          jacobians = numpy.linalg.det(corners[:, edges[block.type]] - corners[:, :1])
          measure += jacobians.sum() / {'triangle': 2, 'tetra': 6}.get(block.type, 1)
      error = abs(mesh.point_data['u'] - mesh.points[:, 0] - time).max() + abs(mesh.point_data['if(x<9,u_t,0)'] - 1).max()
      print(time, measure, error)
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x: [0, 2]                       | domain                       | 2
          x: [0, 2], y: [0, 1]            | domain - ball([1, 0.5], 0.3) | 1.7173
          x: [0, 2], y: [0, 1], z: [0, 3] | domain                       | 6
          """)
  void meshioReadsRegionAndValues(
      String space, String region, double measure, @TempDir Path tempDirectory)
      throws IOException, InterruptedException {
    String python = System.getenv("ULMUS_MESHIO_PYTHON");
    assumeTrue(python != null, "Set ULMUS_MESHIO_PYTHON to a Python that has meshio.");
    TestSolver.solve(
            "{domain: {t: [0, 2], "
                + space
                + "}, unknowns: u, equations: u_t = 1 + lap(u), conditions: [u = x + t on boundary,"
                + " u = x on t = 0], tolerance: 1e-4}",
            "region=" + region)
        .save(tempDirectory.resolve("model.ulm"));
    CommandResult export =
        CommandResult.runInProcess(
            "export",
            tempDirectory.resolve("model.ulm"),
            "--out",
            tempDirectory.resolve("a&b.vtu"),
            "--frames",
            3,
            "--grid",
            space.contains("z") ? 9 : 60,
            "--eval",
            "if(x<9,u_t,0)");
    assertThat(export.out()).as(export.err()).contains("and 4 more");
    CommandResult read =
        CommandResult.runProcess(
            new ProcessBuilder(python, "-c", READER, tempDirectory.resolve("a&b.pvd").toString()),
            tempDirectory);
    assertThat(read.exitCode()).as(read.err()).isZero();
    assertThat(
            Arrays.stream(read.out().strip().split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray())
        .containsExactly(new double[] {2, measure, 0}, within(5e-3));
  }
}
