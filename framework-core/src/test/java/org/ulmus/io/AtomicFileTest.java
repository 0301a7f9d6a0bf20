package org.ulmus.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path directory;

  @Test
  void failedWritePreservesFilesAndDeletesTemporaryFiles() throws IOException {
    Path first = Files.writeString(directory.resolve("first"), "old");
    Path second = Files.writeString(directory.resolve("second"), "old");
    Map<Path, AtomicFile.Content> files = new LinkedHashMap<>();
    files.put(first, out -> out.write('n'));
    files.put(
        second,
        out -> {
          out.write(new byte[200_000]);
          throw new IOException("disk full");
        });
    assertThatThrownBy(() -> AtomicFile.writeAll(files))
        .isInstanceOf(WriteException.class)
        .hasMessageStartingWith(second + ": Cannot write the file: disk full.");
    assertThat(first).hasContent("old");
    assertThat(second).hasContent("old");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void overlappingWritesUseDistinctTemporaryFiles() throws IOException {
    AtomicFile.write(
        directory.resolve("outer"),
        out -> {
          AtomicFile.write(directory.resolve("inner"), other -> other.write('i'));
          out.write('o');
        });
    assertThat(directory.resolve("inner")).hasContent("i");
    assertThat(directory.resolve("outer")).hasContent("o");
  }

  @Test
  void writeFollowsSymbolicLink() throws IOException {
    Path file = directory.resolve("values.csv");
    Path link = Files.createSymbolicLink(directory.resolve("link"), file);
    for (String content : List.of("created", "replaced")) {
      AtomicFile.write(link, out -> out.write(content.getBytes(StandardCharsets.UTF_8)));
      assertThat(file).hasContent(content);
      assertThat(link).isSymbolicLink();
    }
  }
}
