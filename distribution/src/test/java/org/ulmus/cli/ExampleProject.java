package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.ulmus.io.Version;

/**
 * Builds a copy of a project in examples/ with a separate Maven process, against artifacts
 * installed under target/. The user's local repository is only read.
 */
final class ExampleProject {
  private static final Path REPOSITORY = Path.of("target", "repository").toAbsolutePath();

  /**
   * Exposes this build's local repository as a remote one. Snapshots are disabled to exclude older
   * Ulmus builds.
   */
  private static final String SETTINGS =
      """
      <settings>
        <profiles>
          <profile>
            <id>downloads</id>
            <repositories><repository>%1$s</repository></repositories>
            <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
          </profile>
        </profiles>
        <activeProfiles><activeProfile>downloads</activeProfile></activeProfiles>
      </settings>
      """
          .formatted(
              """
              <id>downloads</id>
              <url><![CDATA[%s]]></url>
              <releases><checksumPolicy>ignore</checksumPolicy></releases>
              <snapshots><enabled>false</enabled></snapshots>
              """
                  .formatted(Path.of(System.getProperty("maven.downloads")).toUri()));

  private ExampleProject() {}

  /**
   * Packages a copy of the project in {@code scratchDirectory}, and returns its target directory.
   */
  static Path build(String name, Path scratchDirectory) throws IOException, InterruptedException {
    installArtifact(Reactor.ROOT.resolve("pom.xml"), "ulmus", ".pom");
    for (String module : Reactor.LIBRARIES) {
      installArtifact(Reactor.ROOT.resolve(module).resolve("pom.xml"), module, ".pom");
      installArtifact(Reactor.getArtifactPath(module, ".jar"), module, ".jar");
    }
    Path project =
        TestDirectories.copyTree(
            Reactor.ROOT.resolve("examples").resolve(name),
            scratchDirectory.resolve(name),
            "target");
    ProcessBuilder maven =
        new ProcessBuilder(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "--quiet",
                // Global settings, so that the user's mirrors and proxies still apply.
                "--global-settings",
                Files.writeString(scratchDirectory.resolve("settings.xml"), SETTINGS).toString(),
                "-Dmaven.repo.local=" + REPOSITORY,
                "package")
            .directory(project.toFile());
    maven.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
    CommandResult result = CommandResult.runProcess(maven, scratchDirectory);
    assertThat(result.exitCode()).as("%s%n%s", result.out(), result.err()).isZero();
    return project.resolve("target");
  }

  private static void installArtifact(Path file, String artifact, String suffix)
      throws IOException {
    Path directory =
        Files.createDirectories(REPOSITORY.resolve("org/ulmus/" + artifact + "/" + Version.NUMBER));
    Files.copy(
        file,
        directory.resolve(artifact + "-" + Version.NUMBER + suffix),
        StandardCopyOption.REPLACE_EXISTING);
  }
}
