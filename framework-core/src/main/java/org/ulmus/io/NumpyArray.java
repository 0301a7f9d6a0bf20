package org.ulmus.io;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.ulmus.input.InputException;

/** Reads one .npy array row by row. It has one or two axes, or is a structured array. */
final class NumpyArray implements Closeable {
  private static final int MAX_HEADER_LENGTH = 1 << 16;

  /** Opens a new stream over the array's bytes. */
  interface Source {
    InputStream open() throws IOException;
  }

  final long rowCount;
  final boolean isScalar;

  final boolean isStructured;

  /** The scalars of a row, including padding. */
  final List<NumpyField> fields = new ArrayList<>();

  private final boolean[] isRealField;

  /** One stream for row-major order, or one per column for column-major order. */
  private final List<DataInputStream> streams = new ArrayList<>();

  private final ByteBuffer elementBuffer = ByteBuffer.allocate(Long.BYTES);

  NumpyArray(Source source) throws IOException {
    try {
      if (!(PythonLiteral.parse(openStream(source)) instanceof Map<?, ?> header)
          || !(header.get("shape") instanceof List<?> shape)
          || !shape.stream().allMatch(Long.class::isInstance)
          || !(header.get("fortran_order") instanceof Boolean isColumnMajor)) {
        throw new EOFException();
      }
      Object descriptor = header.get("descr");
      if (descriptor == null) {
        throw new EOFException();
      }
      isScalar = shape.isEmpty();
      isStructured = descriptor instanceof List;
      rowCount = isScalar ? 0 : (Long) shape.getFirst();
      long columnCount = isScalar ? 0 : shape.size() == 1 ? 1 : (Long) shape.get(1);
      if (shape.size() > 2
          || (!isScalar && columnCount == 0)
          || (isStructured && columnCount > 1)) {
        throw new InputException(
            "The array must have one or two axes, or one axis of records, but its shape is "
                + shape
                + ". Reshape it to one row per point.");
      }
      for (long j = 0; j < columnCount; j++) {
        NumpyField.flattenDescriptor("", descriptor, fields);
      }
      isRealField = new boolean[fields.size()];
      for (int j = 0; j < isRealField.length; j++) {
        isRealField[j] = fields.get(j).isReal();
      }
      for (int j = 1; j < columnCount && isColumnMajor; j++) {
        openStream(source);
        streams.get(j).skipNBytes(j * rowCount * fields.get(j).size());
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Adds a stream that is positioned at the first element, and returns the .npy header. */
  private String openStream(Source source) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(source.open()));
    streams.add(in);
    byte[] prefix = new byte[NumpyTable.MAGIC_LENGTH + 2];
    in.readFully(prefix);
    int length =
        prefix[NumpyTable.MAGIC_LENGTH] == 1
            ? Short.toUnsignedInt(Short.reverseBytes(in.readShort()))
            : Integer.reverseBytes(in.readInt());
    if (length < 0 || length > MAX_HEADER_LENGTH) {
      throw new EOFException();
    }
    return new String(
        in.readNBytes(length),
        prefix[NumpyTable.MAGIC_LENGTH] < 3 ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8);
  }

  /** Reads the real fields of the next row into {@code row}, starting at {@code offset}. */
  void readRow(double[] row, int offset) throws IOException {
    for (int j = 0; j < fields.size(); j++) {
      NumpyField field = fields.get(j);
      DataInputStream in = streams.get(j % streams.size());
      if (isRealField[j]) {
        in.readFully(elementBuffer.array(), 0, field.size());
        row[offset + j] = field.decodeValue(elementBuffer);
      } else {
        in.skipNBytes(field.size());
      }
    }
  }

  /** Throws if bytes follow the last row, as after repeated calls of numpy.save on one file. */
  void requireEndOfData() throws IOException {
    if (streams.getLast().read() >= 0) {
      throw new InputException(
          "Data follows the "
              + rowCount
              + " rows that the array declares. Save one array per file.");
    }
  }

  @Override
  public void close() throws IOException {
    for (DataInputStream in : streams) {
      in.close();
    }
  }
}
