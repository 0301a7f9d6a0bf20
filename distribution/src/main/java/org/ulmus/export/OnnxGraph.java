package org.ulmus.export;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;
import org.ulmus.io.Version;

/** An ONNX graph of named float64 tensors. The field numbers are those of onnx.proto. */
final class OnnxGraph {
  static final String INPUT = "points";

  private static final String OUTPUT = "values";
  private static final int IR_VERSION = 8;
  private static final int OPSET = 17;
  private static final int INT64 = 7;
  private static final int DOUBLE = 11;
  private static final int INTEGER_ATTRIBUTE = 2;

  private record Node(String operator, Map<String, Integer> attributes, List<String> inputs) {}

  /** The nodes in topological order, and the constants, each keyed by its tensor's name. */
  private final SequencedMap<String, Node> nodes = new LinkedHashMap<>();

  private final Map<String, ProtobufMessage> constants = new LinkedHashMap<>();

  /** The value of each float64 constant that has a single element. */
  private final Map<String, Double> scalars = new HashMap<>();

  private int tensorCount;

  /** Adds a node, and returns the name of its output tensor. */
  String addNode(String operator, String... inputs) {
    return addNode(operator, Map.of(), List.of(inputs), "v" + tensorCount++);
  }

  private String addNode(
      String operator, Map<String, Integer> attributes, List<String> inputs, String result) {
    nodes.put(result, new Node(operator, attributes, inputs));
    return result;
  }

  /**
   * Returns {@code input} times the row-major matrix {@code weights}. Scalar factors of {@code
   * input} are folded into the weights, because ONNX Runtime's MatMulScaleFusion would round them
   * to float32.
   */
  String addMatrixProduct(String input, double[] weights, int rowCount, int columnCount) {
    String operand = input;
    double factor = 1;
    for (Node node = nodes.get(operand);
        node != null && List.of("Mul", "Div").contains(node.operator());
        node = nodes.get(operand)) {
      boolean isProduct = node.operator().equals("Mul");
      Double left = scalars.get(node.inputs().getFirst());
      Double right = scalars.get(node.inputs().getLast());
      if (right != null) {
        factor = isProduct ? factor * right : factor / right;
        operand = node.inputs().getFirst();
      } else if (left != null) {
        factor *= left;
        operand =
            isProduct ? node.inputs().getLast() : addNode("Reciprocal", node.inputs().getLast());
      } else {
        break;
      }
    }
    double scale = factor;
    return addNode(
        "MatMul",
        operand,
        addConstant(
            Arrays.stream(weights).map(weight -> scale * weight).toArray(), rowCount, columnCount));
  }

  /** Adds a constant tensor in row-major order, or a scalar if {@code sizes} is empty. */
  String addConstant(double[] values, int... sizes) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Double.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asDoubleBuffer().put(values);
    String name = addTensor(DOUBLE, bytes, sizes);
    if (values.length == 1) {
      scalars.put(name, values[0]);
    }
    return name;
  }

  String addConstant(double value) {
    return addConstant(new double[] {value});
  }

  private String addTensor(int type, ByteBuffer bytes, int... sizes) {
    String name = "v" + tensorCount++;
    ProtobufMessage tensor =
        new ProtobufMessage()
            .with(2, type)
            .with(8, name)
            .with(9, ByteString.copyFrom(bytes.rewind()));
    Arrays.stream(sizes).forEach(size -> tensor.with(1, size));
    constants.put(name, tensor);
    return name;
  }

  /** Returns one column of a matrix, as a matrix. */
  String selectColumn(String matrix, int index) {
    return addNode(
        "Gather",
        Map.of("axis", 1),
        List.of(
            matrix,
            addTensor(
                INT64,
                ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(index),
                1)),
        "v" + tensorCount++);
  }

  /** Returns a formula's value, given tensors for its symbols. */
  String addFormula(Expr formula, Map<Expr, String> symbols) {
    Map<Expr, String> tensorNames = new HashMap<>(symbols);
    for (Expr node : formula.nodes()) {
      if (!tensorNames.containsKey(node)) {
        tensorNames.put(
            node,
            node.isConstant()
                ? addConstant(node.value())
                : lowerOperation(
                    node, node.operands().stream().map(tensorNames::get).toArray(String[]::new)));
      }
    }
    return Objects.requireNonNull(tensorNames.get(formula));
  }

  /** ONNX Runtime lacks some operators in float64, so those are composed of others. */
  private String lowerOperation(Expr node, String[] operands) {
    return switch (node.op()) {
      case ADD -> addNode("Add", operands);
      case SUBTRACT -> addNode("Sub", operands);
      case MULTIPLY -> addNode("Mul", operands);
      case DIVIDE -> addNode("Div", operands);
      case POWER -> addNode("Pow", operands);
      case NEGATE -> addNode("Neg", operands);
      case SIN -> addNode("Sin", operands);
      case TANH -> addNode("Tanh", operands);
      case EXP -> addNode("Exp", operands);
      case LOG -> addNode("Log", operands);
      case SQRT -> addNode("Sqrt", operands);
      case ABS -> addNode("Abs", operands);
      case MIN -> addNode("Min", operands);
      case MAX -> addNode("Max", operands);
      // ONNX Runtime would fuse z·Sigmoid(z) into an operator with no float64 kernel.
      case SIGMOID ->
          addNode(
              "Div",
              addConstant(1),
              addNode("Add", addConstant(1), addNode("Exp", addNode("Neg", operands))));
      case COS -> addCosine(operands[0]);
      case TAN -> addNode("Div", addNode("Sin", operands), addCosine(operands[0]));
      case COSH -> addHyperbolicCosine(operands[0]);
      case SINH -> addNode("Mul", addNode("Tanh", operands), addHyperbolicCosine(operands[0]));
      case SOFTPLUS ->
          addNode(
              "Add",
              addNode("Max", operands[0], addConstant(0)),
              addNode(
                  "Log",
                  addNode(
                      "Add",
                      addConstant(1),
                      addNode("Exp", addNode("Neg", addNode("Abs", operands))))));
      case LESS -> convertToDouble(addNode("Less", operands));
      case LESS_EQUAL -> convertToDouble(addNode("LessOrEqual", operands));
      case NOT -> convertToDouble(addNode("Not", convertToBoolean(operands[0])));
      case AND ->
          convertToDouble(
              addNode("And", convertToBoolean(operands[0]), convertToBoolean(operands[1])));
      case OR ->
          convertToDouble(
              addNode("Or", convertToBoolean(operands[0]), convertToBoolean(operands[1])));
      case IF -> addNode("Where", convertToBoolean(operands[0]), operands[1], operands[2]);
      case JUMP -> addConstant(0);
      default ->
          throw new InputException(
              "The model uses "
                  + node.op().symbol()
                  + ", which ONNX Runtime cannot compute in float64. Choose an activation without"
                  + " it, such as tanh or silu.");
    };
  }

  private String addCosine(String angle) {
    return addNode("Sin", addNode("Add", angle, addConstant(Math.PI / 2)));
  }

  private String addHyperbolicCosine(String value) {
    return addNode(
        "Mul",
        addConstant(0.5),
        addNode("Add", addNode("Exp", value), addNode("Exp", addNode("Neg", value))));
  }

  private String convertToBoolean(String value) {
    return addNode("Less", addConstant(0), addNode("Abs", value));
  }

  private String convertToDouble(String condition) {
    return addNode("Cast", Map.of("to", DOUBLE), List.of(condition), "v" + tensorCount++);
  }

  /** Serializes the model whose output is the column-wise concatenation of {@code results}. */
  ByteString serializeModel(
      List<String> results, Map<String, String> metadata, int inputCount, int outputCount) {
    addNode("Concat", Map.of("axis", 1), results, OUTPUT);
    ProtobufMessage model =
        new ProtobufMessage()
            .with(1, IR_VERSION)
            .with(2, "ulmus")
            .with(3, Version.NUMBER)
            .with(
                7,
                serializeGraph()
                    .with(11, createValueInfo(INPUT, inputCount))
                    .with(12, createValueInfo(OUTPUT, outputCount)))
            .with(8, new ProtobufMessage().with(2, OPSET));
    metadata.forEach(
        (key, value) -> model.with(14, new ProtobufMessage().with(1, key).with(2, value)));
    return model.toByteString();
  }

  /** Omits the tensors that the output does not depend on, such as folded factors. */
  private ProtobufMessage serializeGraph() {
    Set<String> reachable = new HashSet<>(Set.of(OUTPUT));
    nodes
        .reversed()
        .forEach((name, node) -> {
          if (reachable.contains(name)) {
            reachable.addAll(node.inputs());
          }
        });
    ProtobufMessage graph = new ProtobufMessage().with(2, "ulmus");
    nodes.forEach((name, node) -> {
      if (reachable.contains(name)) {
        graph.with(1, serializeNode(name, node));
      }
    });
    constants.forEach((name, tensor) -> {
      if (reachable.contains(name)) {
        graph.with(5, tensor);
      }
    });
    return graph;
  }

  private static ProtobufMessage serializeNode(String result, Node node) {
    ProtobufMessage message = new ProtobufMessage().with(2, result).with(4, node.operator());
    node.inputs().forEach(input -> message.with(1, input));
    node.attributes()
        .forEach((name, value) ->
            message.with(
                5, new ProtobufMessage().with(1, name).with(3, value).with(20, INTEGER_ATTRIBUTE)));
    return message;
  }

  private static ProtobufMessage createValueInfo(String name, int columnCount) {
    ProtobufMessage shape =
        new ProtobufMessage()
            .with(1, new ProtobufMessage().with(2, "n"))
            .with(1, new ProtobufMessage().with(1, columnCount));
    return new ProtobufMessage()
        .with(1, name)
        .with(
            2, new ProtobufMessage().with(1, new ProtobufMessage().with(1, DOUBLE).with(2, shape)));
  }
}
