package org.ulmus.export;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;
import org.ulmus.io.AtomicFile;
import org.ulmus.io.Json;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.network.Architecture;
import org.ulmus.network.Network;
import org.ulmus.space.FeatureSpace;
import org.ulmus.spi.Basis;
import org.ulmus.view.ConvergenceWarning;

/** Converts a global fit or a trained network to an ONNX model with one input row per point. */
public final class OnnxFile {
  private final OnnxGraph graph = new OnnxGraph();

  private OnnxFile() {}

  /** Returns the file content. Throws if {@code model} has several patches or time steps. */
  public static AtomicFile.Content of(Model model) {
    if (model.report().effort().method() == Report.Method.MARCHING || model.patches().size() > 1) {
      throw new InputException(
          "ONNX export supports only global fits and trained networks, and this model has "
              + (model.report().effort().method() == Report.Method.MARCHING
                  ? "time steps"
                  : model.patches().size() + " patches")
              + ". Export it as .vtu, or solve it with fit.hidden_dim.");
    }
    OnnxFile onnx = new OnnxFile();
    List<String> results =
        model
            .network()
            .map(onnx::addNetwork)
            .orElseGet(() ->
                List.of(onnx.addFeatures(model.features().getFeatureSpace(), model.weights())));
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put("coordinates", Json.write(model.coordinates()));
    metadata.put("outputs", Json.write(model.outputs()));
    ConvergenceWarning.of(model).ifPresent(warning -> metadata.putAll(warning.toMetadata()));
    return onnx.graph.serializeModel(
            results, metadata, model.coordinates().size(), model.outputs().size())
        ::writeTo;
  }

  private String addNormalization(DoubleStream centers, DoubleStream factors) {
    double[] origin = centers.toArray();
    return graph.addNode(
        "Mul",
        graph.addNode("Sub", OnnxGraph.INPUT, graph.addConstant(origin, origin.length)),
        graph.addConstant(factors.toArray(), origin.length));
  }

  /** Broadcasts coordinate columns against parameter rows to form the feature matrix. */
  private String addFeatures(FeatureSpace space, double[][] weights) {
    Basis basis = space.basis();
    String inputs =
        addNormalization(
            space.centers().stream().mapToDouble(value -> value),
            space.scaleFactors().stream().mapToDouble(value -> value));
    Map<Expr, String> symbols = new HashMap<>();
    for (int axis = 0; axis < basis.dimensions(); axis++) {
      symbols.put(Basis.coordinate(axis), graph.selectColumn(inputs, axis));
    }
    for (int j = 0; j < basis.parameterSymbols().size(); j++) {
      symbols.put(Basis.parameter(j), graph.addConstant(basis.values(j), basis.width()));
    }
    return graph.addMatrixProduct(
        graph.addFormula(basis.formula(), symbols),
        Arrays.stream(weights).flatMapToDouble(Arrays::stream).toArray(),
        weights.length,
        weights[0].length);
  }

  private List<String> addNetwork(Network network) {
    Architecture architecture = network.architecture();
    double[] parameters = network.toParameterArray();
    String activations =
        addNormalization(
            Arrays.stream(architecture.domain().centre()),
            architecture.domain().axes().stream().mapToDouble(axis -> 2 / axis.width()));
    for (int layer = 0; layer < architecture.getLayerCount(); layer++) {
      int biasOffset = architecture.getParameterOffset(layer + 1) - architecture.getFanOut(layer);
      activations =
          graph.addNode(
              "Add",
              graph.addMatrixProduct(
                  activations,
                  Arrays.copyOfRange(
                      parameters, architecture.getParameterOffset(layer), biasOffset),
                  architecture.getFanIn(layer) - 1,
                  architecture.getFanOut(layer)),
              graph.addConstant(
                  Arrays.copyOfRange(
                      parameters, biasOffset, architecture.getParameterOffset(layer + 1)),
                  architecture.getFanOut(layer)));
      activations =
          layer < architecture.depth()
              ? graph.addFormula(
                  architecture.activation(), Map.of(Architecture.ARGUMENT, activations))
              : activations;
    }
    Map<Expr, String> symbols = new HashMap<>();
    for (int axis = 0; axis < architecture.domain().dimensions(); axis++) {
      symbols.put(
          architecture.domain().coordinates().get(axis), graph.selectColumn(OnnxGraph.INPUT, axis));
    }
    for (int k = 0; k < architecture.outputCount(); k++) {
      symbols.put(Architecture.createOutputSymbol(k), graph.selectColumn(activations, k));
    }
    return network.formulas().stream().map(formula -> graph.addFormula(formula, symbols)).toList();
  }
}
