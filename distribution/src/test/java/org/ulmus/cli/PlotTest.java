package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.model.Model;
import org.ulmus.model.Status;

class PlotTest {
  @TempDir static Path tempDirectory;

  @BeforeAll
  static void createModels() throws IOException {
    TestSolver.solve(
            "{domain: {x: [0, 1], y: [0, 1]}, region: \"domain - ball([0.5, 0.75], 0.15)\","
                + " unknowns: u, equations: lap(u) = 0, conditions: u = y on boundary, exact: {u:"
                + " y}}")
        .save(tempDirectory.resolve("ramp.ulm"));
    CommandResult.runInProcess(
        "train",
        "../examples/heat.yaml",
        "--set",
        "train.steps=5",
        "--save",
        tempDirectory.resolve("heat.ulm"));
    TestSolver.solve(
            "{domain: {x: [0, 1], y: [0, 1], t: [0, 2]}, unknowns: u, equations: u_t = lap(u),"
                + " conditions: [u = x on boundary, u = x on t = 0]}")
        .save(tempDirectory.resolve("const.ulm"));
  }

  /** Returns CIE L*, an oracle independent of the colormap's construction. */
  private static double computeLightness(int rgb) {
    float[] components = new Color(rgb).getRGBColorComponents(null);
    double[] weights = {0.2126, 0.7152, 0.0722};
    return 116
            * Math.cbrt(
                IntStream.range(0, 3)
                    .mapToDouble(i -> weights[i] * Math.pow((components[i] + 0.055) / 1.055, 2.4))
                    .sum())
        - 16;
  }

  @Test
  void linearFieldHasUniformLightnessStepsAndBlankHole() throws IOException {
    Path file = tempDirectory.resolve("ramp.png");
    assertThat(
            CommandResult.runInProcess("plot", tempDirectory.resolve("ramp.ulm"), "--out", file)
                .exitCode())
        .isZero();
    BufferedImage image = ImageIO.read(file.toFile());
    // The plot area is 960 x 960 pixels, with its top left corner at (264, 96).
    assertThat(image.getRGB(264 + 480, 96 + 240)).as("the hole").isEqualTo(Color.WHITE.getRGB());
    double[] differences =
        IntStream.range(0, 8)
            .mapToDouble(i ->
                computeLightness(image.getRGB(330, 140 + 110 * i))
                    - computeLightness(image.getRGB(330, 250 + 110 * i)))
            .toArray();
    assertThat(Arrays.stream(differences).boxed())
        .allMatch(difference -> difference > 6.5 && difference < 10.5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ramp  | --show  | error        | error in u
          ramp  | --show  | residual     | residual of lap(u) = 0
          ramp  | --slice | x=0.5        | u at x = 0.5
          ramp  | --eval  | if(x<y,u,0)  | if(x<y,u,0)
          heat  | --show  | loss         | loss
          heat  | --eval  | rate=u_t     | rate
          const | --show  | patches      | u at t = 2
          """)
  void svgIsWellFormedAndLabeled(String model, String option, String value, String text)
      throws Exception {
    Path file = tempDirectory.resolve("picture.svg");
    CommandResult result =
        CommandResult.runInProcess(
            "plot", tempDirectory.resolve(model + ".ulm"), "--out", file, option, value);
    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(TestDirectories.parseXml(file).getDocumentElement().getTextContent()).contains(text);
  }

  @ParameterizedTest
  @CsvSource({
    "ramp, p.jpg, solution, expected .png or .svg",
    "ramp, p.png, loss, was trained",
    "const, p.png, error, under exact",
    "ramp, p.png, eror, error"
  })
  void rejectsInvalidPlotRequest(String model, String file, String plotType, String message) {
    CommandResult result =
        CommandResult.runInProcess(
            "plot",
            tempDirectory.resolve(model + ".ulm"),
            "--out",
            tempDirectory.resolve(file),
            "--show",
            plotType);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message);
    assertThat(tempDirectory.resolve(file)).doesNotExist();
  }

  @Test
  void rejectsLossPlotBeforeSolving() {
    CommandResult result =
        CommandResult.runLineInProcess(
            tempDirectory, "solve ../examples/poisson.yaml --plot @/loss.png --show loss");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("needs a trained model").doesNotContain("iteration");
  }

  @ParameterizedTest
  @CsvSource({"plot, warning.svg", "export, warning.vtu", "export, warning.pvd"})
  void outputReportsNonConvergence(String command, String fileName) throws IOException {
    Model model =
        TestSolver.solve(
            "{domain: {x: [0, 1], t: [0, 1]}, unknowns: u, equations: u = sin(90*x*t)}",
            "fit.hidden_dim=5");
    model.save(tempDirectory.resolve("unconverged.ulm"));
    Path file = tempDirectory.resolve(fileName);
    CommandResult.runInProcess(command, tempDirectory.resolve("unconverged.ulm"), "--out", file);
    assertThat(model.report().status()).isEqualTo(Status.NOT_CONVERGED);
    assertThat(Files.readString(file)).contains(model.report().reason().code());
  }
}
