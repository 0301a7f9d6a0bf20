package org.ulmus.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.input.InputException;

/** No table loses or gains a row or a column without a warning. In the inputs, ~ is a newline. */
class TableIntegrityTest {
  private static final ColumnSelection POINTS =
      ColumnSelection.ofRequired(List.of("x", "y"), List.of());
  private static final ColumnSelection REGRESSION =
      new ColumnSelection(List.of("y"), List.of(), List.of(), true, true);
  private static final double[][] EXPECTED_POINTS = {{1, 2}, {3, 4}};

  @TempDir Path directory;
  private final List<double[]> rows = new ArrayList<>();

  private TableFile.Contents readText(String text, ColumnSelection selection) throws IOException {
    return TableFile.forEachRow(
        Files.writeString(directory.resolve("table.csv"), text.replace('~', '\n')),
        selection,
        rows::add);
  }

  private TableFile.Contents readFixture(String name, ColumnSelection selection)
      throws IOException {
    return TableFile.forEachRow(
        Path.of("src/test/resources/org/ulmus/io", name), selection, rows::add);
  }

  private double[][] getRows() {
    return rows.toArray(double[][]::new);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x,y~1,2~# moved,\"probe 2~3,4~# back,\"probe 1~",
        "% export~x,y~1,2~% moved,\"probe 2~3,4~% back,\"probe 1~",
        "x,y,note~1,2,\"two~lines, 5\"~3,4,6\" pipe",
        "x y~# y x~1 2~3 4",
        "# x y~# y is measured at x~1 2~3 4",
        "# y against x~# 30 samples taken~x,y~1,2~3,4",
        "Plot: y against x~Author: A. Smith~Trial 3~x,y~1,2~3,4",
        "Data: 1 Response (y = demand)~  2 Observations~~b1 = 1 100~~Data:   y   x~  2  1~  4  3",
        "% x   d(u,x) (K/m)   d(u,y) (K/m)   y (m)~1 9 9 2~3 9 9 4",
        "% x,d(u,x) (K/m),y (m),z~1,9,2,8~3,9,4,8",
        "% x   abs(y) (m)   y (m)~1 9 2~3 9 4",
        "x,y~1,2~# NOTE!~  # indented~3,4"
      })
  void readsEveryRowWithoutWarnings(String text) throws IOException {
    assertThat(readText(text, POINTS).warnings()).isEmpty();
    assertThat(getRows()).isDeepEqualTo(EXPECTED_POINTS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run,x,y~r1,1,2~# r2,2,999~r3,3,4   | 3
          run,x,y~# r1,2,999~r2,1,2~r3,3,4   | 2
          run,x,y~1,1,2~3,3,4~#4,2,999       | 4
          run,x,y~r1,1,2~% r2,2,999~r3,3,4   | 3
          run,x,y~#1,1,2~#2,3,4              | 2
          x y~1 2~# note~# 2 999~3 4         | 4
          run,x,y~a,1,2~b,3,4~Total,4,6      | 4
          x,y~1,2~Subtotal:,2~3,4            | 3
          run,x,y~a,1,2~b,3,4~~Mean,2,3      | 5
          x,y~1/s,V~1,2~3,4                  | 2
          5,6~x,y~1,2~3,4                    | 1
          x,y,z~1,2,0~3,4                    | 3
          x y~1.000 2.000~3.000 4.000        | 2
          """)
  void warningNamesLine(String text, int lineNumber) throws IOException {
    assertThat(readText(text, POINTS).warnings())
        .singleElement()
        .asString()
        .contains("line " + lineNumber);
    assertThat(getRows()).isDeepEqualTo(EXPECTED_POINTS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x,y,note~1,2,ok~3,4,"6 inch~5,6,ok~7,8,12" pipe | 3
          x,y,note~1,2,"~3,4,"~5,6,ok                     | 2
          x,y,note~1,2,ok~# comment~3,4,"a~5,6,b"         | 4
          note,x,y~"a,1,2~b",3,4                          | 2
          x,y~1,2~% a,"b~3,4~% c,"d~5,6                   | 3
          x,y,note~1,2,ok~3,4,"a~5,6,b                    | 3
          x,y~0.0 s,0.5 V~1,2                             | 2
          x,y~<0.1,<0.2~1,2                               | 2
          x y~9 900~10 1.000~11 1.100                     | 3
          x,y~9,900~10,1.000                              | 3
          x;y~9;900~10;1,000                              | 3
          x,y~1,2~#N/A,4                                  | 3
          x,y~1,2~3,4,5                                   | 3
          title~x,y,x~1,2,3                               | 2
          x y~1 0.5+0.1i                                  | 2
          """)
  void errorHasLine(String text, int lineNumber) {
    assertThatThrownBy(() -> readText(text, POINTS))
        .isInstanceOfSatisfying(
            InputException.class, e -> assertThat(e.getLine()).hasValue(lineNumber));
  }

  @Test
  void errorNamesComplexValues() {
    assertThatThrownBy(() -> readText("x y~1 0.5-1E-3i", POINTS))
        .hasMessageContaining("complex values");
    assertThatThrownBy(() -> readFixture("complex.npy", POINTS))
        .hasMessageContaining("complex values");
  }

  @Test
  void warnsOfTotalsWithoutKnownLabel() throws IOException {
    assertThat(readText("x,y~1,2~2,3~3,5~4,9~10,19", POINTS).warnings())
        .singleElement()
        .asString()
        .contains("line 6");
  }

  @Test
  void warnsOfUnnamedAndEmptyColumns() throws IOException {
    TableFile.Contents contents = readText("x,,y,spare,note,~1,7,2,,,~3,8,4,,ok,", REGRESSION);
    assertThat(contents.columns()).containsExactly("y", "x");
    assertThat(contents.skippedColumns()).containsExactly("note");
    assertThat(contents.warnings()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x,y~about 1,2~3,4~5,6", "x,y~１,2~３,4"})
  void invalidCellDoesNotExcludeColumn(String text) {
    assertThatThrownBy(() -> readText(text, REGRESSION))
        .isInstanceOfSatisfying(InputException.class, e -> assertThat(e.getLine()).hasValue(2));
  }

  @Test
  void streamsRowsBeyondSample() throws IOException {
    readText("x,y~" + "1,2~# comment~".repeat(2500), POINTS);
    assertThat(rows).hasSize(2500);
  }

  @ParameterizedTest
  @CsvSource({"m, s, 1, 0", "mm, s, 1, 1", "m, ms, 1, 1", "m, s, 2, 1"})
  void checksComsolUnitsAndNodeCount(
      String lengthUnit, String timeUnit, int nodeCount, int warningCount) throws IOException {
    String text =
        "% Nodes:   "
            + nodeCount
            + "~% Length unit:   "
            + lengthUnit
            + "~% X   u (1) @ t=0.2 "
            + timeUnit
            + "   u (1) @ t=0.5 "
            + timeUnit
            + "~1 2 3";
    assertThat(
            readText(text, ColumnSelection.withOptional(List.of("x", "t"), List.of("u")))
                .warnings())
        .hasSize(warningCount);
    assertThat(getRows()).isDeepEqualTo(new double[][] {{1, 0.2, 2}, {1, 0.5, 3}});
  }

  @ParameterizedTest
  @ValueSource(strings = {"primed-field.npy", "padded-record.npy"})
  void readsEveryRecord(String name) throws IOException {
    readFixture(name, POINTS);
    assertThat(getRows()).isDeepEqualTo(new double[][] {{0.1, 0.2}, {0.3, 0.5}, {0.7, 0.9}});
  }

  @Test
  void readsNestedRecordsAndWarnsOfTextFields() throws IOException {
    TableFile.Contents contents = readFixture("nested-record.npy", REGRESSION);
    assertThat(contents.columns()).containsExactly("y", "é", "v1", "v2", "p.a");
    assertThat(contents.warnings()).hasSize(1);
    assertThat(getRows()).isDeepEqualTo(new double[][] {{1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}});
  }

  @ParameterizedTest
  @ValueSource(strings = {"scalars.npz", "appended.npy"})
  void rejectsFilesThatAreNotOneTable(String name) {
    assertThatThrownBy(() -> readFixture(name, POINTS)).isInstanceOf(InputException.class);
  }
}
