package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Metric;
import org.ulmus.model.Model;
import org.ulmus.view.DomainSlice;

/** Exported models, run by ONNX Runtime and compared with {@link Model#predict}. */
class OnnxTest {
  private static final String SYSTEM =
      "{domain: {x: [1, 3], y: [0, 1]}, unknowns: [u, v], equations: [u = sin(x*y), v = x - y]}";

  @TempDir Path tempDirectory;

  private CommandResult exportModel(Model model) throws IOException {
    model.save(tempDirectory.resolve("model.ulm"));
    return CommandResult.runInProcess(
        "export", tempDirectory.resolve("model.ulm"), "--out", tempDirectory.resolve("model.onnx"));
  }

  private void assertOnnxMatchesModel(Model model) throws IOException, OrtException {
    assertThat(exportModel(model).err()).doesNotContain("error:");
    assertNoScalarFactorAdjoinsMatMul();
    double[][] points = new DomainSlice(model.domain(), Map.of()).createGrid(7);
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    try (OrtSession session =
            runtime.createSession(tempDirectory.resolve("model.onnx").toString());
        OnnxTensor input = OnnxTensor.createTensor(runtime, points);
        OrtSession.Result result = session.run(Map.of("points", input))) {
      assertThat(
              model.score(
                  points,
                  (double[][]) result.get("values").orElseThrow().getValue(),
                  Metric.MAX_ERROR))
          .isLessThan(1e-10);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tanh",
        "sin",
        "relu",
        "sigmoid",
        "softplus",
        "silu",
        "gaussian",
        "mish",
        "0.3*tanh(z)",
        "0.7*(sin(z)/3)",
        "0.3/(1 + z^2)",
        "cosh(z/4)",
        "cos(z) + tan(z/9) + sinh(z)/cosh(z/2)",
        "if(z < 0 and not z <= -1 or z > 2, sqrt(abs(z)), log(2 + min(z^2, 1)))"
      })
  void exportedGlobalFitMatchesModel(String activation) throws IOException, OrtException {
    assertOnnxMatchesModel(
        TestSolver.solve(
            SYSTEM,
            "fit.hidden_dim=20",
            "fit.solver=ridge",
            "fit.ridge_lambda=1e-4",
            "fit.activation=" + activation));
  }

  @Test
  void exportedNetworkMatchesModel() throws IOException, OrtException {
    ProblemFile file = ProblemFile.read(Path.of("../examples/heat.yaml"), "train.steps=3");
    assertOnnxMatchesModel(TestSolver.ULMUS.train(file.problem(), file.trainSettings()));
  }

  @Test
  void scalarFactorsInNetworkKeepDoublePrecision() throws IOException, OrtException {
    ProblemFile file =
        ProblemFile.read(
            Path.of("../examples/heat.yaml"),
            "domain.x=[0, 3]",
            "train.steps=3",
            "train.activation=0.3*tanh(z)");
    assertOnnxMatchesModel(TestSolver.ULMUS.train(file.problem(), file.trainSettings()));
  }

  @Test
  void reportsUnsupportedModels() throws IOException {
    assertThat(
            exportModel(TestSolver.solve(SYSTEM, "fit.hidden_dim=20", "fit.activation=gelu")).err())
        .contains("uses erf");
    assertThat(
            exportModel(
                    TestSolver.solve(
                        "{domain: {t: [0, 1]}, unknowns: u, equations: u_t = u, conditions: u = 1"
                            + " on t = 0}"))
                .err())
        .contains("time steps");
    assertThat(tempDirectory.resolve("model.onnx")).doesNotExist();
  }

  private static List<UnknownFieldSet> parseMessages(UnknownFieldSet parent, int fieldNumber)
      throws IOException {
    List<UnknownFieldSet> messages = new ArrayList<>();
    for (ByteString bytes : parent.getField(fieldNumber).getLengthDelimitedList()) {
      messages.add(UnknownFieldSet.parseFrom(bytes));
    }
    return messages;
  }

  private static List<String> getStrings(UnknownFieldSet message, int fieldNumber) {
    return message.getField(fieldNumber).getLengthDelimitedList().stream()
        .map(ByteString::toStringUtf8)
        .toList();
  }

  /** Checks for the pattern that MatMulScaleFusion rounds to float32 in ONNX Runtime 1.26. */
  private void assertNoScalarFactorAdjoinsMatMul() throws IOException {
    UnknownFieldSet graph =
        parseMessages(
                UnknownFieldSet.parseFrom(Files.readAllBytes(tempDirectory.resolve("model.onnx"))),
                7)
            .getFirst();
    List<String> scalars =
        parseMessages(graph, 5).stream()
            .filter(
                tensor -> tensor.getField(1).getVarintList().stream().allMatch(size -> size == 1))
            .map(tensor -> getStrings(tensor, 8).getFirst())
            .toList();
    List<String> matMulTensors = new ArrayList<>();
    List<String> scaledTensors = new ArrayList<>();
    for (UnknownFieldSet node : parseMessages(graph, 1)) {
      List<String> tensors =
          Stream.concat(getStrings(node, 1).stream(), getStrings(node, 2).stream()).toList();
      String operator = getStrings(node, 4).getFirst();
      if (operator.equals("MatMul")) {
        matMulTensors.addAll(tensors);
      } else if (List.of("Mul", "Div").contains(operator)
          && tensors.stream().anyMatch(scalars::contains)) {
        scaledTensors.addAll(tensors);
      }
    }
    assertThat(matMulTensors).isNotEmpty().noneMatch(scaledTensors::contains);
  }

  @Test
  void metadataReportsNonConvergence() throws IOException, OrtException {
    Model model =
        TestSolver.solve(
            "{domain: {x: [0, 1]}, unknowns: u, equations: u = sin(90*x)}", "fit.hidden_dim=5");
    exportModel(model);
    try (OrtSession session =
        OrtEnvironment.getEnvironment()
            .createSession(tempDirectory.resolve("model.onnx").toString())) {
      assertThat(session.getMetadata().getCustomMetadata())
          .containsEntry("status", "not_converged")
          .containsEntry("reason", model.report().reason().code());
    }
  }
}
