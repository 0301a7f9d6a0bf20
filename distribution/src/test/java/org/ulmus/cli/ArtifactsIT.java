package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The JARs and the BOM that are published to a Maven repository. */
class ArtifactsIT {
  private static final String FIX_HINT = "Update the module descriptor in framework-core/pom.xml";

  private static List<String> listEntries(Path jar, String suffix) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.startsWith("org/ulmus/") && name.endsWith(suffix))
          .map(name -> name.substring(0, name.length() - suffix.length()))
          .toList();
    }
  }

  private static ModuleDescriptor readDescriptor(String module) {
    return ModuleFinder.of(Reactor.getArtifactPath(module, ".jar"))
        .findAll()
        .iterator()
        .next()
        .descriptor();
  }

  @ParameterizedTest
  @FieldSource("org.ulmus.cli.Reactor#LIBRARIES")
  void libraryHasSourcesJavadocAndModuleName(String module) throws IOException {
    List<String> sources = listEntries(Reactor.getArtifactPath(module, "-sources.jar"), ".java");
    assertThat(sources)
        .containsAll(
            listEntries(Reactor.getArtifactPath(module, ".jar"), ".class").stream()
                .filter(name -> !name.contains("$"))
                .toList());
    assertThat(listEntries(Reactor.getArtifactPath(module, "-javadoc.jar"), ".html"))
        .containsAnyElementsOf(sources);
    assertThat(readDescriptor(module).name()).startsWith("org.ulmus.");
  }

  @Test
  void bomManagesExactlyTheLibraries() throws IOException {
    String pom = Files.readString(Reactor.ROOT.resolve("pom.xml"));
    String managed =
        pom.substring(
            pom.indexOf("<dependencyManagement>"), pom.indexOf("</dependencyManagement>"));
    assertThat(
            Pattern.compile("<artifactId>(.*)<").matcher(managed).results().map(id -> id.group(1)))
        .containsExactlyElementsOf(Reactor.LIBRARIES);
  }

  @Test
  void coreModuleDescriptorMatchesJavadocAndServiceFiles() throws IOException {
    ModuleDescriptor core = readDescriptor("framework-core");
    assertThat(
            core.exports().stream()
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source))
        .as("The exported packages must equal the packages with Javadoc. " + FIX_HINT)
        .containsExactlyInAnyOrderElementsOf(
            listEntries(
                    Reactor.getArtifactPath("framework-core", "-javadoc.jar"),
                    "/package-summary.html")
                .stream()
                .map(directory -> directory.replace('/', '.'))
                .toList());
    Map<String, List<String>> providersByService = new HashMap<>();
    try (Stream<Path> services =
        Files.list(Reactor.ROOT.resolve("framework-core/src/main/resources/META-INF/services"))) {
      for (Path service : services.toList()) {
        providersByService.put(service.getFileName().toString(), Files.readAllLines(service));
      }
    }
    assertThat(
            core.provides().stream()
                .collect(
                    Collectors.toMap(
                        ModuleDescriptor.Provides::service, ModuleDescriptor.Provides::providers)))
        .as(FIX_HINT)
        .isEqualTo(providersByService);
  }

  @Test
  void coreRequiresEveryModuleThatItUses() {
    StringWriter report = new StringWriter();
    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(
            new PrintWriter(report),
            new PrintWriter(report),
            "--multi-release=25",
            "--module-path=target/ulmus/lib",
            "--module=org.ulmus.core");
    assertThat(report.toString().lines().filter(line -> !line.contains("org.jspecify")))
        .as(FIX_HINT)
        .anyMatch(line -> line.contains("-> org.yaml.snakeyaml"))
        .noneMatch(line -> line.startsWith(" ") && line.contains("not found"));
  }
}
