package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.io.Json;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** User text is never interpolated, and every output format preserves it literally. */
class InputTextTest {
  private static final String FORMULA = "=1+2";
  private static final String MARKUP = "\"/><b>&amp;']]>%n\\θ${sys:user.home}";

  @TempDir static Path tempDirectory;

  private static Path model;

  @BeforeAll
  static void fitColumnsWithSpecialCharacters() throws IOException {
    Path table =
        Files.writeString(
            tempDirectory.resolve("table.csv"),
            IntStream.range(0, 10)
                .mapToObj(i -> i + "," + i * i)
                .collect(Collectors.joining("\n", FORMULA + "," + quoteCell(MARKUP) + "\n", "\n")));
    model = tempDirectory.resolve("${env:HOME}.ulm");
    CommandResult result =
        CommandResult.runInProcess(
            "fit", table, "--target", MARKUP, "--set", "fit.hidden_dim=8", "--save", model);
    assertThat(result.out()).as(result.err()).contains(MARKUP);
    assertThat(model).exists();
  }

  private static String quoteCell(String cell) {
    return '"' + cell.replace("\"", "\"\"") + '"';
  }

  private static Document writeAndParseXml(String command, String name) throws Exception {
    CommandResult result =
        CommandResult.runInProcess(command, model, "--out", tempDirectory.resolve(name));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return TestDirectories.parseXml(tempDirectory.resolve(name));
  }

  @Test
  void csvEscapesColumnNames() {
    assertThat(CommandResult.runInProcess("predict", model, "--grid", 2, "--eval", "-1").out())
        .startsWith("'" + FORMULA + "," + quoteCell(MARKUP) + ",'-1\n");
  }

  @Test
  void jsonPreservesColumnNames() throws IOException {
    Json report = CommandResult.runInProcess("predict", model, "--grid", 2, "--json").parseJson();
    assertThat(report.get("columns").asList(Json::asString)).isEqualTo(List.of(FORMULA, MARKUP));
  }

  @Test
  void svgEscapesColumnNames() throws Exception {
    Document svg = writeAndParseXml("plot", "picture.svg");
    assertThat(svg.getDocumentElement().getTextContent()).contains(FORMULA, MARKUP);
    assertThat(svg.getElementsByTagName("b").getLength()).isZero();
  }

  @Test
  void vtkEscapesColumnNames() throws Exception {
    Element values =
        (Element) writeAndParseXml("export", "grid.vtu").getElementsByTagName("DataArray").item(0);
    assertThat(values.getAttribute("Name")).isEqualTo(MARKUP);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tolerance=${env:HOME}                      | no ${...} look-ups
          fit.solver=${sys:user.home}                | no ${...} look-ups
          data=${sys:user.home}                      | no ${...} look-ups
          equations=["u_t = ${env:HOME}"]            | no ${...} look-ups
          let.${env:HOME}=1                          | no let.${env:HOME} to override
          fit={solver: !!java.io.File x}             | no YAML tags
          data=[!!java.io.File {file: sensors.csv}]  | no YAML tags
          """)
  void settingsRejectInterpolationAndYamlTags(String setting, String message) {
    CommandResult result =
        CommandResult.runInProcess("solve", "../examples/heat.yaml", "--set", setting);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message);
  }
}
