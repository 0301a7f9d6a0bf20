package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Output paths that would overwrite an input or another output, or that cannot be written. */
class OutputPathsTest {
  @TempDir static Path tempDirectory;

  @BeforeAll
  static void createFilesAndLinks() throws IOException {
    Files.writeString(
        tempDirectory.resolve("inverse.yaml"),
        "{domain: {x: [0, 1]}, unknowns: u, parameters: {k: 1}, equations: u_x = k, conditions: u ="
            + " 0 on x = 0, data: data.csv}");
    Files.writeString(tempDirectory.resolve("data.csv"), "x,u\n0.5,1\n1,2\n");
    Files.writeString(tempDirectory.resolve("points.csv"), "x,t\n0.5,0.05\n");
    Files.writeString(tempDirectory.resolve("empty.csv"), "");
    Files.copy(Path.of("../examples/heat.yaml"), tempDirectory.resolve("heat.yaml"));
    Path model =
        Files.copy(
            Path.of("../framework-core/src/test/resources/format-1/steps.ulm"),
            tempDirectory.resolve("m"));
    for (String name : new String[] {"m.png", "m.onnx", "series_0002.vtu", "list.pvd"}) {
      Files.createSymbolicLink(tempDirectory.resolve(name), model);
    }
    Files.createLink(tempDirectory.resolve("hardlink"), model);
    Files.createDirectory(tempDirectory.resolve("sub"));
    Files.createDirectory(tempDirectory.resolve("taken_0001.vtu"));
    Files.createSymbolicLink(tempDirectory.resolve("alias"), Path.of("sub"));
    Files.createSymbolicLink(tempDirectory.resolve("dangling"), Path.of("new"));
    Files.createSymbolicLink(tempDirectory.resolve("orphan"), Path.of("gone/new"));
    Files.createSymbolicLink(tempDirectory.resolve("loop"), Path.of("loop"));
  }

  /** An empty table cannot be fitted, so any other error shows that the check precedes the fit. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          solve @/heat.yaml --save @/sub/../heat.yaml               | already reads or writes
          solve @/inverse.yaml --grid 2 --out @/data.csv            | already reads or writes
          solve @/inverse.yaml --save @/heat.yaml/m                 | does not exist
          solve @/heat.yaml --at @/points.csv --out @/./points.csv  | already reads or writes
          solve @/heat.yaml --grid 2 --out @/sub/a --save @/alias/a | already reads or writes
          solve @/heat.yaml --grid 2 --out @/dangling --save @/new  | already reads or writes
          solve @/heat.yaml --save @/a.png --plot @/a.png           | already reads or writes
          train @/heat.yaml --resume @/m --grid 2 --out @/m         | already reads or writes
          train @/heat.yaml --resume @/m --plot @/m.png             | already reads or writes
          fit @/data.csv --target u --save @/data.csv               | already reads or writes
          predict @/m --grid 2 --out @/hardlink                     | already reads or writes
          plot @/m --out @/m.png                                    | already reads or writes
          export @/m --out @/m.onnx                                 | already reads or writes
          export @/m --out @/series.pvd                             | series_0002.vtu: This command already
          export @/m --out @/list.vtu                               | list.pvd: This command already
          export @/m --out @/taken.pvd                              | taken_0001.vtu: This is a directory
          solve @/heat.yaml --save @/orphan                         | orphan: Cannot write the file
          solve @/heat.yaml --save @/loop                           | loop: Cannot write the file
          solve @/heat.yaml --save @/LONG                           | Cannot write the file
          fit @/empty.csv --target u --plot @/a.jpg                 | expected .png or .svg
          fit @/empty.csv --target u --grid 2 --out @/a.npy         | --out writes CSV
          fit @/empty.csv --target u --at @/missing.csv             | missing.csv: There is no such file
          """)
  void rejectsInvalidOutputPathBeforeComputing(String line, String message) throws IOException {
    Map<Path, String> before = TestDirectories.readContents(tempDirectory);
    CommandResult result =
        CommandResult.runLineInProcess(tempDirectory, line.replace("LONG", "n".repeat(300)));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err())
        .as("no progress output precedes the error")
        .startsWith("error: ")
        .contains(message);
    assertThat(TestDirectories.readContents(tempDirectory)).isEqualTo(before);
  }

  @Test
  void trainingMayOverwriteResumedModel() throws IOException {
    String train = "train @/heat.yaml --set train.steps=1 --set train.width=4 --save @/network";
    CommandResult.runLineInProcess(tempDirectory, train);
    CommandResult.runLineInProcess(tempDirectory, train + " --resume @/network");
    assertThat(TestSolver.ULMUS.load(tempDirectory.resolve("network")).report().effort().rounds())
        .isEqualTo(2);
  }
}
