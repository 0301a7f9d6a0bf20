package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.view.NamedExpression;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** The validated arguments of a command. */
final class Arguments {
  private static final int MAX_COUNT = 10_000_000;
  private static final int MAX_FRAMES = 10_000;

  private final ParseResult parseResult;
  private final PathConflictChecker pathChecker = new PathConflictChecker();

  /** Validates every path in {@code parsed}. */
  Arguments(ParseResult parseResult) throws IOException {
    this.parseResult = parseResult;
    validatePaths();
  }

  /** Returns the first positional argument, the input file. */
  Path getInputFile() {
    return getFile(0);
  }

  Path getFile(int index) {
    return parseResult.matchedPositional(index).getValue();
  }

  /** Returns the checker of the argument paths, to which a command adds its other files. */
  PathConflictChecker getPathChecker() {
    return pathChecker;
  }

  private void validatePaths() throws IOException {
    for (PositionalParamSpec positional : parseResult.matchedPositionals()) {
      pathChecker.registerInput(positional.getValue());
    }
    for (Option option : List.of(Option.OUT, Option.SAVE, Option.PLOT)) {
      if (hasOption(option)) {
        pathChecker.registerOutput(option, getPath(option).orElseThrow());
      }
    }
    if (hasOption(Option.AT)) {
      pathChecker.registerInput(getPath(Option.AT).orElseThrow());
    }
    if (hasOption(Option.RESUME) && !overwritesCheckpoint()) {
      pathChecker.registerInput(getPath(Option.RESUME).orElseThrow());
    }
  }

  /** Returns whether --save overwrites the checkpoint given by --resume, which is allowed. */
  private boolean overwritesCheckpoint() throws IOException {
    Optional<Path> savePath = getPath(Option.SAVE).filter(Files::exists);
    return savePath.isPresent()
        && Files.isSameFile(savePath.get(), getPath(Option.RESUME).orElseThrow());
  }

  Optional<Path> getPath(Option option) {
    return hasOption(option)
        ? Optional.of(parseResult.matchedOption(option.flag).getValue())
        : Optional.empty();
  }

  boolean hasOption(Option option) {
    return parseResult.hasMatchedOption(option.flag);
  }

  void require(boolean condition, String message) {
    if (!condition) {
      throw new InputException(message);
    }
  }

  /** Throws if {@code option} is given without any of {@code prerequisites}. */
  void requirePrerequisite(Option option, String requirement, Option... prerequisites) {
    require(
        !hasOption(option) || Arrays.stream(prerequisites).anyMatch(this::hasOption),
        option.flag
            + " requires "
            + requirement
            + ". Add "
            + Arrays.stream(prerequisites)
                .map(prerequisite -> prerequisite.flag)
                .filter(flag -> parseResult.commandSpec().findOption(flag) != null)
                .collect(Collectors.joining(" or "))
            + ".");
  }

  List<String> getValues(Option option) {
    return List.of(parseResult.matchedOptionValue(option.flag, new String[0]));
  }

  String[] getOverrides() {
    return getValues(Option.SET).toArray(String[]::new);
  }

  List<NamedExpression> parseExpressions(Function<String, Expr> parser) {
    return getValues(Option.EVAL).stream().map(text -> NamedExpression.of(text, parser)).toList();
  }

  <E extends Enum<E>> Optional<E> getChoice(Option option, Class<E> type) {
    String[] names =
        Arrays.stream(type.getEnumConstants())
            .map(value -> value.name().toLowerCase(Locale.ROOT))
            .toArray(String[]::new);
    return hasOption(option)
        ? Optional.of(
            Enum.valueOf(
                type,
                Options.of(option.flag, parseResult.matchedOptionValue(option.flag, ""))
                    .choice(option.flag, names)
                    .toUpperCase(Locale.ROOT)))
        : Optional.empty();
  }

  OptionalInt getCount(Option option) {
    return hasOption(option)
        ? OptionalInt.of(
            Options.of(option.flag, parseResult.matchedOptionValue(option.flag, 1))
                .count(option.flag, 1, option == Option.FRAMES ? MAX_FRAMES : MAX_COUNT))
        : OptionalInt.empty();
  }

  /** Returns the lowercase extension of {@code file}, which must be in {@code allowed}. */
  static String requireExtension(Path file, String... allowed) {
    return Arrays.stream(allowed)
        .filter(extension -> file.toString().toLowerCase(Locale.ROOT).endsWith("." + extension))
        .findFirst()
        .orElseThrow(() ->
            new InputException(
                "Unsupported file extension in '"
                    + file
                    + "': expected ."
                    + String.join(" or .", allowed)
                    + "."));
  }

  boolean isJson() {
    return hasOption(Option.JSON);
  }

  int getRepeatCount() {
    return getCount(Option.REPEAT).orElse(1);
  }
}
