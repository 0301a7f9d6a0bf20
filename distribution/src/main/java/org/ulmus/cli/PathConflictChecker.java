package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.ulmus.input.InputException;
import org.ulmus.io.AtomicFile;

/**
 * Prevents an output from overwriting an input or another output. Every file is registered before
 * the computation starts.
 */
final class PathConflictChecker {
  private final Map<Object, String> outputs = new HashMap<>();
  private final Map<Object, Path> inputs = new HashMap<>();

  /**
   * Throws if {@code file} is a directory or an output. A missing file is reported by its reader.
   */
  void registerInput(Path file) throws IOException {
    requireNotDirectory(file, file.toString());
    if (Files.isRegularFile(file)) {
      Object identity = getFileIdentity(file);
      if (outputs.containsKey(identity)) {
        throw createConflictException(outputs.get(identity), file);
      }
      inputs.put(identity, file);
    }
  }

  /** Throws unless {@code file} is writable and differs from every input and other output. */
  void registerOutput(Option option, Path file) throws IOException {
    String label = option.flag + " " + file;
    requireNotDirectory(file, label);
    Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(directory)) {
      throw new InputException(
          label + ": The directory " + directory + " does not exist. Create it first.");
    }
    Object identity = getFileIdentity(AtomicFile.requireWritable(file));
    if (inputs.containsKey(identity)) {
      throw createConflictException(label, inputs.get(identity));
    }
    String previousLabel = outputs.put(identity, label);
    if (previousLabel != null) {
      throw createConflictException(label, previousLabel);
    }
  }

  /** Returns the file key, which is equal for all hard links to {@code file}, or else its path. */
  private static Object getFileIdentity(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return file;
    }
    Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    return key == null ? file.toRealPath() : key;
  }

  private static void requireNotDirectory(Path file, String label) {
    if (Files.isDirectory(file)) {
      throw new InputException(label + ": This is a directory. Specify a file.");
    }
  }

  private static InputException createConflictException(String output, Object other) {
    return new InputException(
        output
            + ": This command already reads or writes that file, as "
            + other
            + ". Choose another path.");
  }
}
