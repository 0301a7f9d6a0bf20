package org.ulmus.model;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.ulmus.compute.Device;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.io.Json;
import org.ulmus.model.solution.Posterior;
import org.ulmus.model.solution.Solution;
import org.ulmus.network.Architecture;
import org.ulmus.network.Network;
import org.ulmus.problem.Definitions;
import org.ulmus.space.DenseOutput;
import org.ulmus.space.PiecewiseExpansion;

/**
 * The model format: a ZIP archive, whose checksums reveal damage, of {@code model.json} and arrays
 * of little-endian doubles. It holds formulas and numbers, and names no class or plugin.
 */
final class ModelFile {
  private static final String FORMAT = "ulmus-model";
  private static final int VERSION = 1;
  private static final String HEADER = "model.json";
  private static final String PARAMETERS = "parameters.f64";
  private static final String WEIGHTS = "weights.f64";
  private static final String PRECISION_FACTOR = "precision-factor.f64";

  private ModelFile() {}

  static void write(
      Solution solution,
      Definitions definitions,
      Report report,
      Provenance provenance,
      OutputStream out)
      throws IOException {
    Map<String, Object> header = new LinkedHashMap<>();
    header.put("format", FORMAT);
    header.put("version", VERSION);
    header.put("outputs", solution.outputs());
    header.put("coordinates", solution.getDomain().names());
    header.put("ranges", toRanges(solution.getDomain()));
    Map<String, List<double[]>> arrays =
        switch (solution) {
          case Solution.Trained trained -> serialize(trained.network(), header);
          case Solution.TimeStepped timeStepped -> serialize(timeStepped.denseOutput(), header);
          case Solution.Linear linear -> serialize(linear, header);
        };
    header.put("definitions", StoredDefinitions.write(definitions, solution.getDomain()));
    header.put("report", report.toMap());
    header.put(
        "provenance",
        new TreeMap<>(
            Map.of(
                "problem",
                provenance.problem(),
                "settings",
                provenance.settings(),
                "ulmus",
                provenance.ulmusVersion(),
                "java",
                provenance.javaVersion())));

    ZipOutputStream zip = new ZipOutputStream(out);
    zip.setLevel(1);
    zip.putNextEntry(new ZipEntry(HEADER));
    zip.write(Json.write(header).getBytes(StandardCharsets.UTF_8));
    for (Map.Entry<String, List<double[]>> array : arrays.entrySet()) {
      writeArray(zip, array.getKey(), array.getValue());
    }
    zip.finish();
  }

  static List<List<Double>> toRanges(Box box) {
    return box.axes().stream().map(axis -> List.of(axis.low(), axis.high())).toList();
  }

  static Box readBox(List<String> names, Json stored) {
    List<List<Double>> ranges = stored.asList(range -> range.asList(Json::asDouble));
    Box box = Box.EMPTY;
    for (int i = 0; i < names.size(); i++) {
      box = box.with(names.get(i), ranges.get(i).get(0), ranges.get(i).get(1));
    }
    return box;
  }

  /** Adds the solution's metadata to {@code header}, and returns its arrays by entry name. */
  private static Map<String, List<double[]>> serialize(
      Solution.Linear solution, Map<String, Object> header) {
    header.put("kind", "features");
    header.put("bounded", solution.bounded());
    header.put("posterior", solution.posterior().isPresent());
    solution.posterior().ifPresent(posterior -> header.put("noises", posterior.getNoiseLevels()));
    Map<String, List<double[]>> arrays = serialize(List.of(solution.piecewiseExpansion()), header);
    solution
        .posterior()
        .ifPresent(posterior -> arrays.put(PRECISION_FACTOR, List.of(posterior.getFactor())));
    return arrays;
  }

  private static Map<String, List<double[]>> serialize(
      DenseOutput denseOutput, Map<String, Object> header) {
    header.put("kind", "steps");
    header.put(
        "steps",
        denseOutput.getSlabs().stream().map(slab -> List.of(slab.from(), slab.to())).toList());
    return serialize(
        denseOutput.getSlabs().stream().map(DenseOutput.Slab::series).toList(), header);
  }

  private static Map<String, List<double[]>> serialize(
      List<PiecewiseExpansion> expansions, Map<String, Object> header) {
    StoredPatches stored = new StoredPatches(expansions, header);
    Map<String, List<double[]>> arrays = new LinkedHashMap<>();
    arrays.put(PARAMETERS, stored.parameters);
    arrays.put(WEIGHTS, stored.weights);
    return arrays;
  }

  private static Map<String, List<double[]>> serialize(
      Network network, Map<String, Object> header) {
    Architecture architecture = network.architecture();
    List<Expr> outputs =
        IntStream.range(0, architecture.outputCount())
            .mapToObj(Architecture::createOutputSymbol)
            .toList();
    header.put("kind", "network");
    header.put("width", architecture.width());
    header.put("depth", architecture.depth());
    header.put(
        "activation",
        StoredFormula.write(architecture.activation(), List.of(), List.of(Architecture.ARGUMENT)));
    header.put(
        "formulas",
        network.formulas().stream()
            .map(formula ->
                StoredFormula.write(formula, architecture.domain().coordinates(), outputs))
            .toList());
    return Map.of(PARAMETERS, List.of(network.toParameterArray()));
  }

  private static void writeArray(ZipOutputStream zip, String name, List<double[]> rows)
      throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    for (double[] row : rows) {
      ByteBuffer bytes =
          ByteBuffer.allocate(Double.BYTES * row.length).order(ByteOrder.LITTLE_ENDIAN);
      bytes.asDoubleBuffer().put(row);
      zip.write(bytes.array());
    }
  }

  /** Reads a model that evaluates on devices from {@code cpuSupplier}. */
  static Model read(Path file, Supplier<Device> cpuSupplier) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      Json header = Json.read(readEntry(zip, HEADER));
      if (!header.get("format").asString().equals(FORMAT)) {
        throw new ZipException(
            "format is '" + header.get("format").asString() + "', expected '" + FORMAT + "'");
      }
      if (header.get("version").asInt() != VERSION) {
        throw new InputException(
            "The model has format version "
                + header.get("version").asInt()
                + ", but this Ulmus reads version "
                + VERSION
                + ". Upgrade Ulmus.");
      }
      Solution solution = readSolution(header, zip);
      if (Files.isRegularFile(file)) {
        // Detects a truncated central directory, which ZipInputStream does not read.
        new ZipFile(file.toFile()).close();
      }
      return new Model(
          solution,
          StoredDefinitions.read(header.get("definitions"), solution.getDomain()),
          Report.fromJson(header.get("report")),
          readProvenance(header.get("provenance")),
          cpuSupplier);
    } catch (InputException e) {
      throw e.at(file.toString());
    } catch (ZipException
        | java.io.EOFException
        | tools.jackson.core.JacksonException
        | IllegalArgumentException
        | IndexOutOfBoundsException e) {
      throw new InputException(
          file
              + ": This is not a valid Ulmus model ("
              + e.getMessage()
              + "). Copy it again, or create one with --save.",
          e);
    }
  }

  private static Solution readSolution(Json header, ZipInputStream zip) throws IOException {
    Box domain = readBox(header.get("coordinates").asList(Json::asString), header.get("ranges"));
    List<String> outputs = header.get("outputs").asList(Json::asString);
    return switch (header.get("kind").asString()) {
      case "network" -> readTrained(header, zip, domain, outputs);
      case "steps" -> readTimeStepped(header, zip, domain, outputs);
      default -> readLinear(header, zip, domain, outputs);
    };
  }

  private static Solution readTimeStepped(
      Json header, ZipInputStream zip, Box domain, List<String> outputs) throws IOException {
    List<PiecewiseExpansion> series =
        StoredPatches.read(
            header, domain.space(), readArray(zip, PARAMETERS), readArray(zip, WEIGHTS));
    List<List<Double>> steps = header.get("steps").asList(step -> step.asList(Json::asDouble));
    return new Solution.TimeStepped(
        outputs,
        new DenseOutput(
            domain,
            outputs.size(),
            IntStream.range(0, series.size())
                .mapToObj(i ->
                    new DenseOutput.Slab(steps.get(i).get(0), steps.get(i).get(1), series.get(i)))
                .toList()));
  }

  private static Solution readTrained(
      Json header, ZipInputStream zip, Box domain, List<String> outputs) throws IOException {
    Expr activation =
        StoredFormula.read(
            header.get("activation"), List.<Expr>of()::get, List.of(Architecture.ARGUMENT)::get);
    Architecture architecture =
        new Architecture(
            domain,
            outputs.size(),
            header.get("width").asInt(),
            header.get("depth").asInt(),
            activation);
    List<Expr> formulas =
        header
            .get("formulas")
            .asList(formula ->
                StoredFormula.read(
                    formula,
                    domain.coordinates()::get,
                    index ->
                        Architecture.createOutputSymbol(
                            Objects.checkIndex(index, outputs.size()))));
    return new Solution.Trained(
        outputs,
        new Network(
            architecture,
            Arrays.stream(readRemaining(readArray(zip, PARAMETERS))).boxed().toList(),
            formulas));
  }

  private static Solution readLinear(
      Json header, ZipInputStream zip, Box domain, List<String> outputs) throws IOException {
    PiecewiseExpansion piecewiseExpansion =
        StoredPatches.read(header, domain, readArray(zip, PARAMETERS), readArray(zip, WEIGHTS))
            .get(0);
    Optional<Posterior> posterior =
        header.get("posterior").asString().equals("true")
            ? Optional.of(
                new Posterior(
                    readRemaining(readArray(zip, PRECISION_FACTOR)),
                    header.get("noises").asList(Json::asDouble)))
            : Optional.empty();
    return new Solution.Linear(
        outputs, piecewiseExpansion, header.get("bounded").asString().equals("true"), posterior);
  }

  private static Provenance readProvenance(Json json) {
    Map<String, String> settings = new HashMap<>();
    json.get("settings")
        .getKeys()
        .forEach(key -> settings.put(key, json.get("settings").get(key).asString()));
    return new Provenance(
        json.get("problem").asString(),
        settings,
        json.get("ulmus").asString(),
        json.get("java").asString());
  }

  private static DoubleBuffer readArray(ZipInputStream zip, String name) throws IOException {
    return ByteBuffer.wrap(readEntry(zip, name)).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
  }

  private static double[] readRemaining(DoubleBuffer buffer) {
    return readMatrix(buffer, 1, buffer.remaining())[0];
  }

  static double[][] readMatrix(DoubleBuffer buffer, int rowCount, int columnCount) {
    if (rowCount < 1 || columnCount < 1 || (long) rowCount * columnCount > buffer.remaining()) {
      throw new IllegalArgumentException(
          "cannot read a "
              + rowCount
              + " x "
              + columnCount
              + " array from "
              + buffer.remaining()
              + " values");
    }
    double[][] matrix = new double[rowCount][columnCount];
    for (double[] row : matrix) {
      buffer.get(row);
    }
    return matrix;
  }

  private static byte[] readEntry(ZipInputStream zip, String name) throws IOException {
    ZipEntry entry = zip.getNextEntry();
    if (entry == null || !entry.getName().equals(name)) {
      throw new ZipException("missing entry " + name);
    }
    long maxByteCount = Math.min(Runtime.getRuntime().maxMemory() / 4, Integer.MAX_VALUE - 64);
    byte[] bytes = zip.readNBytes((int) maxByteCount);
    if (zip.read() >= 0) {
      throw new InputException(
          name
              + " is too large: it exceeds "
              + (maxByteCount >> 20)
              + " MB, the limit for this heap. Raise -Xmx.");
    }
    return bytes;
  }
}
