package org.ulmus.io;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.ulmus.compute.Cancellation;

/** Buffers rows in a temporary file, so that a table of any length is parsed only once. */
public final class Spool implements Closeable {
  private static final int BUFFER_SIZE = 1 << 16;

  private final FileChannel file;
  private final ByteBuffer writeBuffer =
      ByteBuffer.allocate(BUFFER_SIZE).order(ByteOrder.nativeOrder());

  /** Creates an empty spool. */
  public Spool() throws IOException {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("ulmus", ".rows"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw createWriteException(e);
    }
  }

  private static WriteException createWriteException(IOException cause) {
    return new WriteException(
        Path.of(System.getProperty("java.io.tmpdir"), "ulmus*.rows"),
        cause,
        "It is a temporary copy of the table. Free some disk space, or set another directory with"
            + " -Djava.io.tmpdir.");
  }

  /** Adds a row. */
  public void addRow(double[] row) {
    for (double value : row) {
      if (!writeBuffer.hasRemaining()) {
        flush();
      }
      writeBuffer.putDouble(value);
    }
  }

  private void flush() {
    try {
      for (writeBuffer.flip(); writeBuffer.hasRemaining(); ) {
        file.write(writeBuffer);
      }
      writeBuffer.clear();
    } catch (IOException e) {
      throw toUncheckedException(createWriteException(e));
    }
  }

  private static RuntimeException toUncheckedException(IOException cause) {
    Cancellation.check();
    return new UncheckedIOException(cause);
  }

  /** Returns a supplier of the rows, from the first. It must not be called past the last row. */
  public Supplier<double[]> createRowSupplier(int columnCount) {
    flush();
    ByteBuffer readBuffer =
        ByteBuffer.allocate(BUFFER_SIZE).order(ByteOrder.nativeOrder()).limit(0);
    long[] fileOffset = {0};
    return () -> {
      double[] row = new double[columnCount];
      try {
        for (int j = 0; j < columnCount; j++) {
          while (readBuffer.remaining() < Double.BYTES) {
            int byteCount = file.read(readBuffer.compact(), fileOffset[0]);
            if (byteCount < 0) {
              throw new EOFException();
            }
            fileOffset[0] += byteCount;
            readBuffer.flip();
          }
          row[j] = readBuffer.getDouble();
        }
      } catch (IOException e) {
        throw toUncheckedException(e);
      }
      return row;
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
