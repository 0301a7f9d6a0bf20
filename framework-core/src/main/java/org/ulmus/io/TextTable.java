package org.ulmus.io;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.ulmus.input.InputException;

/** Converts the selected columns of delimited text to numbers. */
final class TextTable {
  /** The number of leading rows that determine which columns are numeric. */
  private static final int SAMPLE_ROW_COUNT = 200;

  /** Bounds the memory of the sample in a wide table. */
  private static final int MAX_SAMPLE_CELLS = 100_000;

  private final Header header;
  private final ColumnSelection selection;
  private final TableWarnings warnings;
  private final Consumer<double[]> rowConsumer;
  private final NumberParser numberParser;
  private final TotalsDetector totalsDetector = new TotalsDetector();
  private final List<TextRow> sampleRows = new ArrayList<>();
  private int[] unnamedCellIndices = new int[0];
  private boolean isSampling = true;
  private long rowCount;
  private long lastLineNumber;

  private TextTable(
      Header header,
      ColumnSelection selection,
      TableWarnings warnings,
      Consumer<double[]> rowConsumer) {
    this.header = header;
    this.selection = selection;
    this.warnings = warnings;
    this.rowConsumer = rowConsumer;
    numberParser = new NumberParser(header.cellCount > 1 ? header.separator : ' ');
  }

  static TableFile.Contents read(
      BufferedReader in, ColumnSelection selection, Consumer<double[]> rowConsumer)
      throws IOException {
    TableWarnings warnings = new TableWarnings();
    Preamble preamble = Preamble.read(in, selection, warnings);
    TextTable table = new TextTable(preamble.header(), selection, warnings, rowConsumer);
    try {
      new RowReader(preamble, warnings, table::addRow).readRows(in);
      return table.finishReading(preamble.declaredRowCount());
    } catch (TableFile.StopReadingException _) {
      return new TableFile.Contents(
          table.header.columns, table.header.skippedColumns, warnings.formatMessages());
    }
  }

  private void addRow(TextRow row) {
    rowCount++;
    lastLineNumber = row.lineNumber();
    if (!isSampling) {
      convertRow(row);
      return;
    }
    sampleRows.add(row);
    if (rowCount == SAMPLE_ROW_COUNT || rowCount * header.cellCount >= MAX_SAMPLE_CELLS) {
      flushSample();
    }
  }

  private void flushSample() {
    isSampling = false;
    header.finalizeMappings(sampleRows, selection, warnings);
    unnamedCellIndices =
        IntStream.range(0, selection.includesRemaining() ? header.cellCount : 0)
            .filter(header::isUnnamed)
            .toArray();
    sampleRows.forEach(this::convertRow);
    sampleRows.clear();
  }

  private void convertRow(TextRow textRow) {
    for (int cellIndex : unnamedCellIndices) {
      if (!textRow.getCell(cellIndex).isEmpty()) {
        warnings.add(
            "Column "
                + (cellIndex + 1)
                + " has no name, and is skipped. Name it in the header to use it.");
        unnamedCellIndices =
            Arrays.stream(unnamedCellIndices).filter(index -> index != cellIndex).toArray();
      }
    }
    for (Header.ColumnMapping mapping : header.mappings) {
      double[] row = new double[header.columns.size()];
      for (int j = 0; j < row.length; j++) {
        int cellIndex = mapping.cellIndices().get(j);
        String cell = textRow.getCell(cellIndex);
        try {
          row[j] =
              cellIndex < 0
                  ? mapping.constants().get(j)
                  : selection.allowsMissingValue(j) && NumberParser.isMissingValue(cell)
                      ? Double.NaN
                      : numberParser.parseCell(cell, cellIndex, textRow.lineNumber());
        } catch (InputException e) {
          throw e.at("line " + textRow.lineNumber() + ", column " + header.columns.get(j))
              .withLine(textRow.lineNumber());
        }
      }
      totalsDetector.addRow(row);
      rowConsumer.accept(row);
    }
  }

  private TableFile.Contents finishReading(OptionalLong declaredRowCount) {
    if (isSampling) {
      flushSample();
    }
    numberParser.checkSeparators(warnings);
    if (totalsDetector.endsWithTotals()) {
      warnings.add(
          lastLineNumber,
          "The row is read, but equals the sum of the rows above it. If it contains totals, remove"
              + " it.");
    }
    if (declaredRowCount.orElse(rowCount) != rowCount) {
      warnings.add(
          "The header declares "
              + declaredRowCount.getAsLong()
              + " nodes, but the table has "
              + rowCount
              + " rows.");
    }
    return new TableFile.Contents(header.columns, header.skippedColumns, warnings.formatMessages());
  }
}
