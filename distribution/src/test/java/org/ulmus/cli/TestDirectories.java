package org.ulmus.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Document;

/** Copies directories, and reads the files that commands write. */
final class TestDirectories {
  private TestDirectories() {}

  /** Copies {@code source} except its subdirectory {@code excluded}, and returns {@code target}. */
  static Path copyTree(Path source, Path target, String excluded) throws IOException {
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.filter(path -> !path.startsWith(source.resolve(excluded))).toList()) {
        Files.copy(
            file, target.resolve(source.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    return target;
  }

  /** Returns the bytes of every file under {@code directory}, recursively. */
  static Map<Path, String> readContents(Path directory) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file, Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return contents;
  }

  /** Parses a file without fetching the DTD that it names. */
  static Document parseXml(Path file) throws Exception {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
    factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
    return factory.newDocumentBuilder().parse(file.toFile());
  }
}
