package org.ulmus.io;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.ulmus.input.InputException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads and writes tables of numbers: delimited text with a header, COMSOL's exports, and NumPy's
 * files.
 */
public final class TableFile {
  private TableFile() {}

  /**
   * The columns of a table that has been read.
   *
   * @param columns the name of each entry of a row
   * @param skippedColumns the non-numeric columns that {@link ColumnSelection#includesRemaining}
   *     skipped
   * @param warnings messages about rows, columns and units that are skipped or ambiguous
   */
  public record Contents(
      List<String> columns, List<String> skippedColumns, List<String> warnings) {}

  /**
   * Thrown by a row consumer to skip the remaining rows. {@link #forEachRow} then returns normally.
   */
  public static final class StopReadingException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /**
   * Returns the selected columns of every row, in the order of {@code selection}. Discards
   * warnings.
   */
  public static double[][] read(Path file, ColumnSelection selection) throws IOException {
    List<double[]> rows = new ArrayList<>();
    forEachRow(file, selection, rows::add);
    return rows.toArray(double[][]::new);
  }

  /** Passes each row to {@code rowConsumer} without retaining it. */
  public static Contents forEachRow(
      Path file, ColumnSelection selection, Consumer<double[]> rowConsumer) throws IOException {
    try (InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()), 1 << 16)) {
      in.mark(NumpyTable.MAGIC_LENGTH);
      byte[] prefix = in.readNBytes(NumpyTable.MAGIC_LENGTH);
      in.reset();
      Contents contents =
          NumpyTable.hasMagicNumber(prefix)
              ? NumpyTable.read(file, prefix, selection, rowConsumer)
              : TextTable.read(new BufferedReader(new UnicodeReader(in)), selection, rowConsumer);
      return new Contents(
          contents.columns,
          contents.skippedColumns,
          contents.warnings.stream().map(warning -> file + ": " + warning).toList());
    } catch (FileNotFoundException e) {
      throw Files.exists(file) ? e : new NoSuchFileException(file.toString());
    } catch (CharacterCodingException e) {
      throw new InputException(file + ": The file is not UTF-8 text. Save it as CSV in UTF-8.", e);
    } catch (InputException e) {
      throw e.at(file.toString());
    }
  }

  /** Writes a header and rows as CSV, at full precision, with an empty cell for each NaN. */
  public static void write(List<String> header, Iterator<double[]> rows, Writer out)
      throws IOException {
    CSVPrinter printer = CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get().print(out);
    // Escape names such as -u_x, which a spreadsheet would interpret as a formula.
    printer.printRecord(
        header.stream().map(name -> name.matches("(?s)[-=+@\t\r].*") ? "'" + name : name).toList());
    while (rows.hasNext()) {
      double[] row = rows.next();
      for (int j = 0; j < row.length; j++) {
        out.write(Double.isNaN(row[j]) ? "" : Double.toString(row[j]));
        out.write(j == row.length - 1 ? '\n' : ',');
      }
    }
    out.flush();
  }
}
