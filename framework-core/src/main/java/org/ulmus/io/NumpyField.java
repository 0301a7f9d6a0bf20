package org.ulmus.io;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ulmus.input.InputException;

/**
 * One scalar in a row of a .npy array.
 *
 * @param name the field name; empty for padding, and in an array that is not structured
 * @param dtype the type string, such as {@code <f8}
 * @param size the number of bytes
 */
record NumpyField(String name, String dtype, int size) {
  private static final int MAX_COLUMNS = 1000;
  private static final Pattern DTYPE =
      Pattern.compile("[<>|]([biufcmMSUV])(\\d{1,8})(?:\\[\\w+\\])?");
  private static final Pattern REAL_DTYPE = Pattern.compile("[<>|](f[248]|[iu][1248]|b1)");

  /**
   * Appends the scalars of {@code descriptor} to {@code fields}. It is a type string, or a list of
   * (name, descriptor[, shape]) tuples, as specified by {@code numpy.lib.format}.
   */
  static void flattenDescriptor(String name, Object descriptor, List<NumpyField> fields) {
    if (descriptor instanceof List<?> entries && !entries.isEmpty()) {
      for (Object entry : entries) {
        if (!(entry instanceof List<?> tuple) || tuple.size() < 2) {
          throw createDtypeError(descriptor);
        }
        // A field with a title is named by (title, name).
        Object label =
            tuple.get(0) instanceof List<?> pair && !pair.isEmpty() ? pair.getLast() : tuple.get(0);
        String path = name.isEmpty() || label.equals("") ? label.toString() : name + "." + label;
        long count = tuple.size() > 2 ? countElements(tuple.get(2)) : 1;
        for (long k = 1; k <= count; k++) {
          flattenDescriptor(count == 1 ? path : path + k, tuple.get(1), fields);
        }
      }
      return;
    }
    Matcher dtype = DTYPE.matcher(descriptor.toString());
    if (!dtype.matches()) {
      throw createDtypeError(descriptor);
    }
    if (fields.size() == MAX_COLUMNS) {
      throw new InputException(
          "The array has more than " + MAX_COLUMNS + " columns. Reshape it to one row per point.");
    }
    // The length of a Unicode string counts UTF-32 code units.
    int size = Integer.parseInt(dtype.group(2)) * (dtype.group(1).equals("U") ? 4 : 1);
    fields.add(new NumpyField(name, dtype.group(), size));
  }

  private static long countElements(Object shape) {
    long count = 1;
    for (Object extent : shape instanceof List<?> extents ? extents : List.of(shape)) {
      if (!(extent instanceof Long length) || length < 1 || length > MAX_COLUMNS / count) {
        throw new InputException(
            "A field has the unsupported shape " + shape + ". Use one field per column.");
      }
      count *= length;
    }
    return count;
  }

  static InputException createDtypeError(Object dtype) {
    return new InputException(
        "The array has the unsupported dtype "
            + dtype
            + (dtype.toString().matches(".c\\d+")
                ? ": complex values are not supported. Save the real and imaginary parts as"
                    + " separate columns."
                : ". Save it as float64."));
  }

  boolean isReal() {
    return REAL_DTYPE.matcher(dtype).matches();
  }

  boolean isPadding() {
    return name.isEmpty() && dtype.charAt(1) == 'V';
  }

  /** Decodes the real value at the start of {@code buffer}. */
  double decodeValue(ByteBuffer buffer) {
    buffer.order(dtype.charAt(0) == '>' ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    long bits =
        switch (size) {
          case 1 -> buffer.get(0);
          case 2 -> buffer.getShort(0);
          case 4 -> buffer.getInt(0);
          default -> buffer.getLong(0);
        };
    return switch (dtype.charAt(1)) {
      case 'f' ->
          size == 8
              ? buffer.getDouble(0)
              : size == 4 ? buffer.getFloat(0) : Float.float16ToFloat(buffer.getShort(0));
      case 'u' -> bits < 0 ? (double) bits + Math.scalb(1.0, 8 * size) : (double) bits;
      default -> (double) bits;
    };
  }
}
