package org.ulmus.io;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Writes a file atomically, by writing a temporary file in the same directory and renaming it.
 * Symbolic links are followed, and a device or pipe is written directly.
 */
public final class AtomicFile {
  /** Writes the content. It need not flush or close the stream. */
  @FunctionalInterface
  public interface Content {
    /** Writes the entire content to {@code out}. */
    void writeTo(OutputStream out) throws IOException;
  }

  /** Fixed per process so that names are reused: {@code deleteOnExit} retains every name. */
  private static final String TEMPORARY_PREFIX =
      ".ulmus-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "-";

  private AtomicFile() {}

  /** Writes one file. */
  public static void write(Path file, Content content) throws IOException {
    writeAll(Map.of(file, content));
  }

  /** Writes a group of files. None is replaced until all have been written. */
  public static void writeAll(Map<Path, Content> files) throws IOException {
    try (TemporaryFiles temporaryFiles = new TemporaryFiles()) {
      for (Map.Entry<Path, Content> file : files.entrySet()) {
        try {
          temporaryFiles.write(file.getKey(), file.getValue());
        } catch (IOException e) {
          throw new WriteException(
              file.getKey(), e, "Check the free space and permissions, or choose another path.");
        }
      }
      temporaryFiles.renameAll();
    }
  }

  /**
   * Throws unless {@code file} is writable, which is tested by creating and deleting a temporary
   * file. Returns the destination path, with symbolic links resolved.
   */
  public static Path requireWritable(Path file) throws IOException {
    try (TemporaryFiles temporaryFiles = new TemporaryFiles()) {
      if (Files.exists(file) && !Files.isWritable(file)) {
        throw new AccessDeniedException(file.toString());
      }
      if (isDevice(file)) {
        return file.toAbsolutePath();
      }
      temporaryFiles.createTemporaryFile(file);
      return resolveDestination(file);
    } catch (IOException e) {
      throw new WriteException(file, e, "Choose another path.");
    }
  }

  private static boolean isDevice(Path file) {
    return Files.exists(file) && !Files.isRegularFile(file);
  }

  private static Path resolveDestination(Path file) throws IOException {
    try {
      return file.toRealPath();
    } catch (NoSuchFileException _) {
      return Files.isSymbolicLink(file)
          ? resolveDestination(file.resolveSibling(Files.readSymbolicLink(file)))
          : Objects.requireNonNull(file.toAbsolutePath().getParent())
              .toRealPath()
              .resolve(file.getFileName());
    }
  }

  /** Temporary files that are deleted on close or at JVM exit, unless they have been renamed. */
  private static final class TemporaryFiles implements Closeable {
    private final Map<Path, Path> destinations = new LinkedHashMap<>();

    void write(Path file, Content content) throws IOException {
      if (isDevice(file)) {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
          content.writeTo(out);
        }
        return;
      }
      Path temporaryFile = createTemporaryFile(file);
      try (FileChannel channel = FileChannel.open(temporaryFile, StandardOpenOption.WRITE)) {
        if (Files.exists(file)
            && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(temporaryFile, Files.getPosixFilePermissions(file));
        }
        OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        content.writeTo(out);
        out.flush();
        channel.force(false);
      }
    }

    Path createTemporaryFile(Path file) throws IOException {
      Path destination = resolveDestination(file);
      for (int suffix = destinations.size(); ; suffix++) {
        Path temporaryFile = destination.resolveSibling(TEMPORARY_PREFIX + suffix + ".part");
        deleteOnExit(temporaryFile);
        try {
          destinations.put(Files.createFile(temporaryFile), destination);
          return temporaryFile;
        } catch (FileAlreadyExistsException _) {
          // Another write is using this name; try the next suffix.
        }
      }
    }

    /** Deletion runs after the shutdown hooks, so a hook can still write or await a write. */
    private static void deleteOnExit(Path temporaryFile) throws IOException {
      try {
        if (temporaryFile.getFileSystem().equals(FileSystems.getDefault())) {
          temporaryFile.toFile().deleteOnExit();
        }
      } catch (IllegalStateException shutdownInProgress) {
        throw new IOException(shutdownInProgress);
      }
    }

    void renameAll() throws IOException {
      for (Path temporaryFile : List.copyOf(destinations.keySet())) {
        Path destination = Objects.requireNonNull(destinations.get(temporaryFile));
        try {
          Files.move(temporaryFile, destination, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
          throw new WriteException(destination, e, "Choose another path.");
        }
        destinations.remove(temporaryFile);
      }
    }

    @Override
    public void close() throws IOException {
      for (Path temporaryFile : destinations.keySet()) {
        Files.deleteIfExists(temporaryFile);
      }
    }
  }
}
