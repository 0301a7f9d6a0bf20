package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ulmus.io.Json;
import org.ulmus.io.Version;

/**
 * Discovery in forked JVMs, on a copy of the distribution with added, removed or corrupted JARs.
 */
class PluginsIT {
  @TempDir Path tempDirectory;

  private Path home;
  private Path problem;

  @BeforeEach
  void copyDistribution() throws IOException {
    home =
        TestDirectories.copyTree(
            Reactor.DISTRIBUTION, tempDirectory.resolve("with spaces"), "cache");
    problem =
        Files.writeString(
            tempDirectory.resolve("p.yaml"),
            """
            domain: {x: [0, 1]}
            unknowns: u
            equations: u_xx = exp(x)
            conditions: u = exp(x) on boundary
            """);
  }

  private CommandResult runUlmus(String... arguments) throws Exception {
    return CommandResult.runDistributionCopy(home, tempDirectory, arguments);
  }

  private CommandResult solve(String setting) throws Exception {
    return runUlmus("solve", problem.toString(), "--json", "--set", setting);
  }

  private Path getBundledJar(String name) {
    return home.resolve("plugins").resolve(name + "-" + Version.NUMBER + ".jar");
  }

  /**
   * Compiles an activation into a plugin JAR, applying {@code classFileTransform} to its class
   * file.
   */
  private void addPlugin(
      String className, String name, String members, UnaryOperator<byte[]> classFileTransform)
      throws IOException {
    Path source =
        Files.writeString(
            tempDirectory.resolve(className + ".java"),
            "import org.ulmus.expr.Expr; class Missing { static void call() {} } public class "
                + className
                + " implements org.ulmus.spi.Activation { public String name() { return \""
                + name
                + "\"; } public Expr apply(Expr z) { return z.cos(); } "
                + members
                + " }");
    String api = home.resolve("lib/framework-api-" + Version.NUMBER + ".jar").toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", api, source.toString()))
        .isZero();
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(home.resolve("plugins/" + className + ".jar")))) {
      jar.putNextEntry(new JarEntry(className + ".class"));
      jar.write(
          classFileTransform.apply(
              Files.readAllBytes(tempDirectory.resolve(className + ".class"))));
      jar.putNextEntry(new JarEntry("META-INF/services/org.ulmus.spi.Activation"));
      jar.write(className.getBytes(StandardCharsets.UTF_8));
    }
  }

  @Test
  void solvesWithoutPlugins() throws Exception {
    Files.delete(getBundledJar("plugin-activations"));
    Files.delete(getBundledJar("plugin-cpu-simd"));
    Files.delete(getBundledJar("plugin-tableaux"));
    assertThat(runUlmus("train", home.resolve("examples/heat.yaml").toString()).err())
        .contains("plugin-tableaux");
    Json report = solve("device=auto").parseJson();
    assertThat(report.get("status").asString()).isEqualTo("converged");
    assertThat(report.get("backend").asString()).isEqualTo("reference");
    assertThat(solve("fit.activation=gelu").err())
        .contains("no activation named 'gelu'", "sin, tanh", "plugin-activations");
    assertThat(solve("device=simd").exitCode()).isEqualTo(2);
  }

  @Test
  void savedModelLoadsAfterItsPluginIsRemoved() throws Exception {
    addPlugin("Cosine", "cosine", "", bytes -> bytes);
    String model = tempDirectory.resolve("m.ulm").toString();
    String points = Files.writeString(tempDirectory.resolve("at.csv"), "x\n0.3\n").toString();
    assertThat(runUlmus("plugins").out()).containsPattern("activation +cosine +Cosine.jar");
    CommandResult solved =
        runUlmus(
            "solve",
            problem.toString(),
            "--set",
            "fit.activation=cosine",
            "--save",
            model,
            "--at",
            points);
    Files.delete(home.resolve("plugins/Cosine.jar"));
    assertThat(runUlmus("predict", model, "--at", points).out())
        .isEqualTo(solved.out())
        .contains("0.3,1.34985");
  }

  @Test
  void brokenPluginsAreReportedAndDoNotPreventSolving() throws Exception {
    Files.delete(getBundledJar("plugin-cuda"));
    addPlugin(
        "Throwing",
        "a",
        "public Throwing() { throw new IllegalStateException(\"no licence\"); }",
        bytes -> bytes);
    addPlugin("Lacking", "b", "static { Missing.call(); }", bytes -> bytes);
    addPlugin("Garbled", "c", "", bytes -> Arrays.copyOf(bytes, 40));
    addPlugin("Misnamed", "Not A Name", "", bytes -> bytes);
    addPlugin("Future", "d", "", bytes -> ByteBuffer.wrap(bytes).putShort(6, (short) 120).array());
    Files.writeString(home.resolve("plugins/half-copied.jar"), "PK");
    Map<String, String> failuresByJar = new HashMap<>();
    for (Json status :
        runUlmus("plugins", "--json").parseJson().get("components").asList(json -> json)) {
      if (status.get("usable").asString().equals("false")) {
        failuresByJar.put(
            new File(status.get("source").asString()).getName(),
            status.get("cause").asString() + " " + status.get("remedy").asString());
      }
    }
    assertThat(failuresByJar).hasSize(6);
    assertThat(failuresByJar.get("Throwing.jar")).contains("no licence");
    assertThat(failuresByJar.get("Lacking.jar")).contains("Missing", "Put the JAR");
    assertThat(failuresByJar.get("Garbled.jar")).contains("ClassFormatError");
    assertThat(failuresByJar.get("Misnamed.jar")).contains("lower-case");
    assertThat(failuresByJar.get("Future.jar")).contains("newer Java");
    assertThat(failuresByJar.get("half-copied.jar")).contains("cannot be read");
    assertThat(solve("fit.activation=gaussian").parseJson().get("status").asString())
        .isEqualTo("converged");
  }

  @Test
  void duplicateNameFailsOnUseAndReportsBothJars() throws Exception {
    addPlugin("Rival", "tanh", "", bytes -> bytes);
    Files.copy(getBundledJar("plugin-activations"), home.resolve("plugins/copy.jar"));
    CommandResult duplicate = solve("fit.activation=tanh");
    assertThat(duplicate.exitCode()).isEqualTo(2);
    assertThat(duplicate.err()).contains("Rival.jar", "framework-core");
    assertThat(solve("fit.activation=gelu").err()).contains("copy.jar", "plugin-activations");
    assertThat(solve("seed=1").exitCode()).isZero();
  }
}
