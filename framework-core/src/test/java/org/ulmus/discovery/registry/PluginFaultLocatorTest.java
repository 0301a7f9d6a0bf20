package org.ulmus.discovery.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class PluginFaultLocatorTest {
  /** A stale name matches no stack frame, so a core failure would be attributed to a plugin. */
  @ParameterizedTest
  @FieldSource("org.ulmus.discovery.registry.PluginFaultLocator#CORE_NAMES")
  void coreNameIsExistingClassOrPackage(String name) throws IOException, URISyntaxException {
    Path classesDirectory =
        Path.of(
            PluginFaultLocator.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String relativePath = name.replace('.', '/');
    try (Stream<Path> files = Files.walk(classesDirectory)) {
      assertThat(
              files
                  .filter(file -> file.toString().endsWith(".class"))
                  .map(classesDirectory::relativize)
                  .anyMatch(file ->
                      file.startsWith(relativePath)
                          || file.equals(Path.of(relativePath + ".class"))))
          .as("%s is a class or package of framework-core", name)
          .isTrue();
    }
  }
}
