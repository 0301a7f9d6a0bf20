package org.ulmus.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** A failure to write a file. The message contains the path, the cause and a hint. */
public final class WriteException extends IOException {
  private static final long serialVersionUID = 1;

  WriteException(Path file, IOException cause, String hint) {
    super(file + ": Cannot write the file: " + describeCause(cause) + ". " + hint, cause);
  }

  /** Returns the root cause's message, without the temporary path that the JDK prepends. */
  private static String describeCause(Throwable failure) {
    if (failure.getCause() != null) {
      return describeCause(failure.getCause());
    }
    if (failure instanceof AccessDeniedException) {
      return "Permission denied";
    }
    if (failure instanceof NoSuchFileException) {
      return "The parent directory does not exist, or does not allow creating files";
    }
    return Objects.requireNonNullElse(
        failure instanceof FileSystemException fileSystemException
            ? fileSystemException.getReason()
            : failure.getMessage(),
        failure.getClass().getSimpleName());
  }
}
