package org.ulmus.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ulmus.input.InputException;

/** The header row of a text table, and the mapping from its cells to the selected columns. */
final class Header {
  private static final int MAX_CELLS = 5000;
  private static final List<Character> SEPARATORS = List.of(';', '\t', ',', '|', ' ');

  /** Brackets, or parentheses that are nested at most three deep. */
  private static final String GROUP =
      "(?:\\((?:[^()]|\\((?:[^()]|\\([^()]*+\\))*+\\))*+\\)|\\[[^\\[\\]]*+\\])";

  private static final Pattern GROUP_PATTERN = Pattern.compile(GROUP);

  /** A unit that ends a name, as in "x (mm)", but not the arguments in "d(u,x)". */
  private static final Pattern UNIT =
      Pattern.compile("(?<=\\S)(?: |(?![^ ]{0,200},))" + GROUP + "(?=\\x00|$)");

  /** A space-separated name, with its arguments, unit and case label. */
  private static final Pattern SPACED_NAME =
      Pattern.compile("\"([^\"]*+)\"|(?: ?" + GROUP + "|\\S)++");

  /** A prefix of space-separated names, as in "Data: y x". */
  private static final Pattern PREFIX = Pattern.compile("^\\s*\\p{L}+:\\s+");

  private static final Pattern SPREADSHEET_ERROR = Pattern.compile("#N/A|#[A-Z/0]+[!?]");

  /** A parameter with its value and optional unit, as in "t=0.2 s". */
  private static final Pattern CASE_PARAMETER =
      Pattern.compile("(\\w++)=([-+.\\dEe]++)(?: ([^\\s,;\"@=(]++)(?=  |[\\t,;\"]| ?$))?");

  /** COMSOL's suffix for the case of a column, as in "u @ t=0.1" or "u @ 2: Re=100, t=0.1 s". */
  private static final Pattern CASE_SUFFIX =
      Pattern.compile(" ?@ (?:\\d+: )?(" + CASE_PARAMETER + "(?:[,;] " + CASE_PARAMETER + ")*+)");

  /**
   * Maps a line of the file to one output row. There is one mapping per COMSOL case.
   *
   * @param cellIndices the cell index of each column, or -1 if it has none
   * @param constants the value of each column that has no cell
   */
  record ColumnMapping(List<Integer> cellIndices, List<Double> constants) {}

  final char separator;
  final int cellCount;

  /** Whether the line starts with a comment marker, as NumPy and COMSOL write it. */
  final boolean isCommented;

  /** Whether a prefix such as "Data:" precedes the names. */
  final boolean hasPrefix;

  final List<String> columns;
  final List<String> skippedColumns = new ArrayList<>();
  final List<ColumnMapping> mappings = new ArrayList<>();

  /** The name of each cell. Its case label, usually empty, is in {@code caseLabels}. */
  private final List<String> names = new ArrayList<>();

  private final List<String> caseLabels = new ArrayList<>();
  private final int requiredCount;

  private Header(
      char separator,
      List<String> cells,
      boolean isCommented,
      boolean hasPrefix,
      ColumnSelection selection) {
    this.isCommented = isCommented;
    this.hasPrefix = hasPrefix;
    this.separator = separator;
    cellCount = cells.size();
    requiredCount = selection.required().size();
    columns = new ArrayList<>(selection.getNamedColumns());
    List<String> cellsWithoutUnits =
        cells.stream().map(cell -> UNIT.matcher(cell).replaceAll("")).toList();
    for (int i = 0; i < cellCount; i++) {
      // Keep the unit if it is part of a selected name, or if it disambiguates two columns.
      String cell =
          selection.getNamedColumns().contains(cells.get(i))
                  || Collections.frequency(cellsWithoutUnits, cellsWithoutUnits.get(i)) > 1
              ? cells.get(i)
              : cellsWithoutUnits.get(i);
      int labelStart = cell.indexOf('\0');
      names.add(labelStart < 0 ? cell : cell.substring(0, labelStart));
      caseLabels.add(labelStart < 0 ? "" : cell.substring(labelStart + 1));
    }
    buildMappings(selection);
  }

  /** Parses {@code line} as a header, or returns empty if it lacks a required column. */
  static Optional<Header> parse(String line, ColumnSelection selection) throws IOException {
    // A tab after the marker is a separator: the marker then names an index column.
    String uncommentedLine = line.replaceFirst("^[#%](?!\\t)\\s*", "");
    String normalizedLine =
        CASE_SUFFIX
            .matcher(uncommentedLine)
            .replaceAll(match -> Matcher.quoteReplacement(encodeCaseLabel(match.group(1))));
    for (char separator : SEPARATORS) {
      String text =
          separator == ' ' ? PREFIX.matcher(normalizedLine).replaceFirst("") : normalizedLine;
      List<String> cells =
          separator == ' ' ? splitAtSpaces(text) : splitAtSeparator(text, separator);
      if (cells.size() > MAX_CELLS) {
        throw new InputException(
            "The row has "
                + cells.size()
                + " cells, and the maximum is "
                + MAX_CELLS
                + ". Use one row per point.");
      }
      Header header =
          new Header(
              separator,
              cells,
              !uncommentedLine.equals(line),
              !text.equals(normalizedLine),
              selection);
      if (header.mappings.stream()
          .allMatch(mapping ->
              IntStream.range(0, header.requiredCount).allMatch(j -> hasColumn(mapping, j)))) {
        return Optional.of(header);
      }
    }
    return Optional.empty();
  }

  /** Encodes each parameter as "name~value~unit~", which contains no separator. */
  private static String encodeCaseLabel(String parameters) {
    return CASE_PARAMETER
        .matcher(parameters)
        .results()
        .map(match ->
            match.group(1)
                + "~"
                + match.group(2)
                + "~"
                + Objects.toString(match.group(3), "")
                + "~")
        .collect(Collectors.joining("", "\0", ""));
  }

  /** Returns no names if the line has punctuation outside of them: it is then a title. */
  private static List<String> splitAtSpaces(String line) {
    return GROUP_PATTERN
            .matcher(line)
            .replaceAll("")
            .chars()
            .anyMatch(character -> ",;:=".indexOf(character) >= 0)
        ? List.of()
        : SPACED_NAME
            .matcher(line)
            .results()
            .map(match -> match.group(match.group(1) == null ? 0 : 1).trim())
            .toList();
  }

  /** Keeps an unquoted name such as d(u,x) in one cell, so that later columns are not shifted. */
  private static List<String> splitAtSeparator(String line, char separator) throws IOException {
    String maskedLine =
        GROUP_PATTERN
            .matcher(line)
            .replaceAll(match -> Matcher.quoteReplacement(match.group().replace(',', '\1')));
    return TextRow.parse(0, maskedLine, separator).cells().stream()
        .map(cell -> cell.replace('\1', ','))
        .toList();
  }

  /** Returns whether {@code row} is a comment. "#N/A,0.5" is data with an invalid cell. */
  boolean isComment(TextRow row) {
    return row.hasCommentMarker()
        && !(SPREADSHEET_ERROR.matcher(row.getCell(0)).matches()
            && (row.cells().size() == cellCount || (row.cells().size() > 1 && separator != ' ')));
  }

  /** Returns whether {@code row}, without any comment marker, has this cell count and a number. */
  boolean matchesLayout(TextRow row) {
    TextRow uncommentedRow = isComment(row) ? row.removeCommentMarker(separator) : row;
    return uncommentedRow.cells().size() == cellCount && containsNumber(uncommentedRow);
  }

  /** Returns whether {@code row} has a number in any selected column. */
  boolean containsNumber(TextRow row) {
    return mappings.getFirst().cellIndices().stream()
        .anyMatch(index -> NumberParser.isNumber(row.getCell(index)));
  }

  /** Returns whether each required column of {@code row} has a number or a missing value. */
  boolean hasRequiredValues(TextRow row) {
    return mappings.getFirst().cellIndices().stream()
        .limit(requiredCount)
        .allMatch(index ->
            index < row.cells().size()
                && (NumberParser.looksNumeric(row.getCell(index))
                    || NumberParser.isMissingValue(row.getCell(index))));
  }

  boolean selectsCell(int cellIndex) {
    return mappings.stream().anyMatch(mapping -> mapping.cellIndices.contains(cellIndex));
  }

  /** "Unnamed: 0" is the placeholder that pandas writes. */
  boolean isUnnamed(int cellIndex) {
    return names.get(cellIndex).isEmpty() || names.get(cellIndex).startsWith("Unnamed: ");
  }

  private static boolean hasColumn(ColumnMapping mapping, int columnIndex) {
    return mapping.cellIndices.get(columnIndex) >= 0 || !mapping.constants.get(columnIndex).isNaN();
  }

  private List<String> getDistinctCaseLabels() {
    return caseLabels.stream().filter(caseLabel -> !caseLabel.isEmpty()).distinct().toList();
  }

  private static Map<String, Double> parseCaseParameters(String caseLabel) {
    Map<String, Double> caseParameters = new LinkedHashMap<>();
    String[] tokens = caseLabel.split("~", -1);
    for (int i = 0; i + 2 < tokens.length; i += 3) {
      caseParameters.put(
          tokens[i],
          NumberParser.isNumber(tokens[i + 1])
              ? Double.parseDouble(tokens[i + 1].replace(',', '.'))
              : Double.NaN);
    }
    return caseParameters;
  }

  private void buildMappings(ColumnSelection selection) {
    mappings.clear();
    List<String> distinctLabels = getDistinctCaseLabels();
    for (String caseLabel : distinctLabels.isEmpty() ? List.of("") : distinctLabels) {
      Map<String, Double> caseParameters = parseCaseParameters(caseLabel);
      List<String> caseColumnNames = new ArrayList<>(names);
      IntStream.range(0, cellCount)
          .filter(i -> !caseLabels.get(i).isEmpty() && !caseLabels.get(i).equals(caseLabel))
          .forEach(i -> caseColumnNames.set(i, ""));
      // Add the case parameters as names, so that the time t does not match a temperature T.
      caseParameters
          .keySet()
          .forEach(name -> caseColumnNames.add(columns.contains(name) ? name : ""));
      List<Double> values = List.copyOf(caseParameters.values());
      List<Integer> indices =
          columns.stream()
              .map(column -> selection.findColumnIndex(column, caseColumnNames))
              .toList();
      mappings.add(
          new ColumnMapping(
              indices.stream().map(index -> index < cellCount ? index : -1).toList(),
              indices.stream()
                  .map(index -> index < cellCount ? Double.NaN : values.get(index - cellCount))
                  .toList()));
    }
  }

  /** Finalizes the mappings, using {@code sampleRows} to detect which other columns are numeric. */
  void finalizeMappings(
      List<TextRow> sampleRows, ColumnSelection selection, TableWarnings warnings) {
    List<String> distinctLabels = getDistinctCaseLabels();
    for (int i = 0; selection.includesRemaining() && i < cellCount; i++) {
      int cellIndex = i;
      String name = names.get(i);
      if (isUnnamed(i) || selectsCell(i) || columns.contains(name)) {
        continue;
      }
      List<String> values =
          sampleRows.stream()
              .map(row -> row.getCell(cellIndex))
              .filter(cell -> !NumberParser.isMissingValue(cell))
              .toList();
      if (!values.isEmpty()) {
        // The majority decides, so that one invalid cell is reported instead of excluding its
        // column.
        long numericCount = values.stream().filter(NumberParser::looksNumeric).count();
        (2 * numericCount >= values.size() ? columns : skippedColumns).add(name);
      } else {
        warnings.add(
            "Column "
                + name
                + " has no value in the first "
                + sampleRows.size()
                + " rows, and is skipped.");
      }
    }
    for (String caseParameter :
        selection.includesRemaining() && distinctLabels.size() > 1
            ? parseCaseParameters(distinctLabels.getFirst()).keySet()
            : Set.<String>of()) {
      if (!columns.contains(caseParameter)
          && distinctLabels.stream()
                  .map(caseLabel -> parseCaseParameters(caseLabel).get(caseParameter))
                  .distinct()
                  .count()
              > 1) {
        columns.add(caseParameter);
      }
    }
    buildMappings(selection);
    warnOfCaseUnits(warnings);
    if (mappings.stream().map(ColumnMapping::constants).distinct().count() < mappings.size()) {
      if (mappings.stream().distinct().count() > 1) {
        throw new InputException(
            "The columns are for several values of "
                + String.join(", ", parseCaseParameters(distinctLabels.getFirst()).keySet())
                + ", which the selected coordinates do not distinguish. Export only one case.");
      }
      mappings.subList(1, mappings.size()).clear();
    }
  }

  private void warnOfCaseUnits(TableWarnings warnings) {
    for (String caseLabel : getDistinctCaseLabels()) {
      String[] tokens = caseLabel.split("~", -1);
      for (int i = 0; i + 2 < tokens.length; i += 3) {
        String unit = tokens[i + 2];
        if (columns.contains(tokens[i]) && !unit.isEmpty() && !unit.equals("s")) {
          warnings.add("Values of " + tokens[i] + " are in " + unit + ", and are not converted.");
        }
      }
    }
  }
}
