package org.ulmus.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Arrays2D;

class TableFileTest {
  @TempDir Path directory;

  private double[][] readTable(String text, String... columns) throws IOException {
    return TableFile.read(
        Files.writeString(directory.resolve("points.csv"), text),
        ColumnSelection.ofRequired(List.of(columns), List.of("Y")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x,y\n0.5,-2\n1e3,4\n",
        "x,y\nmm,[m/s]\n0.5,-2\n1e3,4\n",
        "\uFEFFX, y\r\n0.5, -2\r\n1E3, 4",
        "y;x\n-2;0,5\n4;1000\n",
        "x\ty\n0,5\t-2\n1000\t4\n",
        "  x    y\n 0.5   -2\n1000    4\n",
        "Probe points\n\n# x,y\n0.5,-2\n\n,\n# the last\n1000,4\n\n",
        "# points in x and y\nx (m) y (m)\n0.5 -2\n1000 4\n",
        "\"label\",\"x (mm)\",\"y [m]\",\n\"a, b\",\"0.5\",−2,\n#2,1000,4,\n"
      })
  void readsCommonTextFormats(String text) throws IOException {
    assertThat(readTable(text, "x", "y")).isDeepEqualTo(new double[][] {{0.5, -2}, {1000, 4}});
  }

  @Test
  void rejectsUnterminatedQuote() {
    assertThatThrownBy(() -> readTable("x,note\n1,\"5 in\n2,b\n", "x"))
        .hasMessageContaining("never closed");
  }

  @Test
  void prefersCaseSensitiveMatch() throws IOException {
    assertThat(readTable("T,t\n300,1\n", "t")).isDeepEqualTo(new double[][] {{1}});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
              x,y/1,2//3,abc     | line 4, column y: 'abc'
              x,y/1              | line 2, column y: The cell is empty
              x,y/0,5,0,25       | The row has 4 cells
              x;y/1.000;2,5      | grouping thousands
              x;y/985;1.000      | may group thousands
          x y/1,000 2        | may group thousands
              x,Y/1,2            | No row names the columns x, y
          x,y/1,2/#REF!,3    | line 3, column x
          x,y/#NAME?,#NUM!   | line 2, column x
          x,z/1,2            | No row names the columns x, y
              x,y,x/1,2,3        | names the column x twice
              x,y/NaN,1          | 'NaN' is not a valid number
          """)
  void rejectsInvalidOrAmbiguousInput(String lines, String message) {
    assertThatThrownBy(() -> readTable(lines.replace('/', '\n'), "x", "y"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("points.csv", message);
  }

  @Test
  void roundTripIsBitExact() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    double[][] rows =
        Arrays2D.toColumn(
            random
                .longs(500)
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .toArray());
    StringWriter text = new StringWriter();
    TableFile.write(List.of("x"), List.of(rows).iterator(), text);
    assertThat(readTable(text.toString(), "x")).isDeepEqualTo(rows);
  }

  @Test
  void readsComsolExportWithOneColumnPerTime() throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("export.txt"),
            """
            % Model:       rod.mph
            % Description: Temperature, x and t
            % X       T (K) @ t=0    k (W/(m*K)) @ t=0    T (K) @ t=1E-1    k (W/(m*K)) @ t=1E-1
            -1        300            5                    310               5
            2         NaN            6                    320               6
            """);
    assertThat(
            Arrays.deepToString(
                TableFile.read(
                    file, ColumnSelection.withOptional(List.of("x", "t"), List.of("T")))))
        .isEqualTo("[[-1.0, 0.0, 300.0], [-1.0, 0.1, 310.0], [2.0, 0.0, NaN], [2.0, 0.1, 320.0]]");
    assertThatThrownBy(
            () -> TableFile.read(file, ColumnSelection.withOptional(List.of("x"), List.of("T"))))
        .hasMessageContaining("several values of t");
  }

  /** Reads a fixture that was written by NumPy. */
  private static double[][] readNumpyFixture(String name) throws IOException {
    return TableFile.read(
        Path.of("src/test/resources/org/ulmus/io", name),
        ColumnSelection.ofRequired(List.of("x", "y"), List.of()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"plain.npy", "by-column.npy", "records.npy", "named.npz", "compressed.npz"})
  void readsNumpyFormats(String name) throws IOException {
    assertThat(readNumpyFixture(name)).isDeepEqualTo(new double[][] {{0.5, -2}, {1000, 4}});
  }

  @ParameterizedTest
  @CsvSource({"grid.npz, differ in length", "complex.npy, unsupported dtype"})
  void rejectsNonTabularArrays(String name, String message) {
    assertThatThrownBy(() -> readNumpyFixture(name)).hasMessageContainingAll(name, message);
  }
}
