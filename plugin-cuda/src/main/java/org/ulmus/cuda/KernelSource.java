package org.ulmus.cuda;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Program;
import org.ulmus.compute.Program.Output;
import org.ulmus.compute.Program.Step;
import org.ulmus.expr.Op;

/**
 * Generates CUDA C for a program. The source contains only numbers and fixed identifiers, never
 * user-supplied names.
 *
 * <p>Threads form a grid of rowThreads by columnThreads. Each loops over rows and columns with
 * those strides, so memory accesses are coalesced. A sum is stored as one partial sum per
 * contributing thread, so there is no synchronization and the rounding is deterministic.
 *
 * <p>The only kernel argument is a table: rows, columns, rowThreads and columnThreads, then the
 * address and stride of each input and output.
 */
final class KernelSource {
  static final String ENTRY_POINT = "run";
  static final int HEADER_SLOTS = 4;

  /**
   * Kernel arguments are limited to 4 KiB. A longer table is copied to device memory and passed by
   * address.
   */
  static final int MAX_BY_VALUE_SLOTS = 500;

  /** Definitions that propagate NaN as {@link Op#apply} does, where the C operations do not. */
  private static final String PRELUDE =
      """
      #define NOT_A_NUMBER __longlong_as_double(0x7ff8000000000000LL)
      #define AT(m, i, j) ((double*) slot[4 + 2*m])[(i) + (j)*slot[5 + 2*m]]
      __device__ inline double propagate_nan(double result, double a, double b) {
        return a != a || b != b ? NOT_A_NUMBER : result;
      }
      __device__ inline double power(double a, double b) {
        return fabs(a) == 1 && b - b != 0 ? NOT_A_NUMBER : pow(a, b);
      }
      """;

  private final List<Step> steps;
  private final List<Output> outputs;
  private final int inputCount;
  private final StringBuilder source = new StringBuilder(PRELUDE);

  private KernelSource(Program program) {
    steps = program.steps();
    outputs = program.outputs();
    inputCount = (int) steps.stream().filter(step -> step.op() == Op.VARIABLE).count();
  }

  static String of(Program program) {
    return new KernelSource(program).generateSource();
  }

  private String generateSource() {
    int slotCount = HEADER_SLOTS + 2 * (inputCount + outputs.size());
    boolean isPassedByValue = slotCount <= MAX_BY_VALUE_SLOTS;
    appendLine("struct Table { long long slot[" + (isPassedByValue ? slotCount : 1) + "]; };");
    appendLine("extern \"C\" __global__ void " + ENTRY_POINT + "(const Table table) {");
    appendLine(
        "const long long* slot = "
            + (isPassedByValue ? "table.slot;" : "(const long long*) table.slot[0];"));
    appendLine("const long long rows = slot[0], columns = slot[1];");
    appendLine("const unsigned rowThreads = slot[2], columnThreads = slot[3];");
    appendLine("const unsigned thread = blockIdx.x*blockDim.x + threadIdx.x;");
    appendLine("const unsigned firstRow = thread % rowThreads, firstColumn = thread / rowThreads;");
    appendLine("if (firstColumn >= columnThreads) return;");
    appendSteps(extent -> extent == Extent.SCALAR);
    appendLine("for (long long i = firstRow; i < rows; i += rowThreads) {");
    appendSteps(extent -> extent == Extent.PER_ROW);
    appendOutputs(KernelSource::isRowSum, (value, m) -> "double sum" + m + " = 0;");
    appendLine("for (long long j = firstColumn; j < columns; j += columnThreads) {");
    appendSteps(Extent::variesByColumn);
    appendOutputs(
        matchUnsummed(Extent.ELEMENT), (value, m) -> "AT(" + m + ", i, j) = " + value + ";");
    appendOutputs(
        matchUnsummed(Extent.PER_COLUMN),
        (value, m) -> "if (i == 0) AT(" + m + ", 0, j) = " + value + ";");
    appendOutputs(KernelSource::isRowSum, (value, m) -> "sum" + m + " += " + value + ";");
    appendOutputs(
        KernelSource::isColumnSum,
        (value, m) ->
            "AT("
                + m
                + ", firstRow, j) = (i == firstRow ? 0 : AT("
                + m
                + ", firstRow, j)) + "
                + value
                + ";");
    appendLine("}");
    appendOutputs(
        KernelSource::isRowSum, (value, m) -> "AT(" + m + ", i, firstColumn) = sum" + m + ";");
    appendOutputs(
        matchUnsummed(Extent.PER_ROW),
        (value, m) -> "if (firstColumn == 0) AT(" + m + ", i, 0) = " + value + ";");
    appendLine("}");
    appendOutputs(
        matchUnsummed(Extent.SCALAR),
        (value, m) -> "if (thread == 0) AT(" + m + ", 0, 0) = " + value + ";");
    appendLine("}");
    return source.toString();
  }

  /** Returns whether the kernel stores {@code output} as rows by columnThreads partial sums. */
  static boolean isRowSum(Output output) {
    return output.summed() && output.extent().variesByRow();
  }

  /** Returns whether the kernel stores {@code output} as rowThreads by columns partial sums. */
  static boolean isColumnSum(Output output) {
    return output.summed() && !output.extent().variesByRow();
  }

  private static Predicate<Output> matchUnsummed(Extent extent) {
    return output -> !output.summed() && output.extent() == extent;
  }

  /**
   * Appends {@code statement} for each output that matches {@code filter}, given the name of its
   * variable and its matrix index in the argument table.
   */
  private void appendOutputs(
      Predicate<Output> filter, BiFunction<String, Integer, String> statement) {
    for (int k = 0; k < outputs.size(); k++) {
      if (filter.test(outputs.get(k))) {
        appendLine(statement.apply("v" + outputs.get(k).step(), inputCount + k));
      }
    }
  }

  private void appendSteps(Predicate<Extent> filter) {
    for (int n = 0; n < steps.size(); n++) {
      if (filter.test(steps.get(n).extent())) {
        appendLine("const double v" + n + " = " + generateExpression(n) + ";");
      }
    }
  }

  private String generateExpression(int n) {
    Step step = steps.get(n);
    String pattern =
        switch (step.op()) {
          case VARIABLE ->
              "AT("
                  + n
                  + (step.extent().variesByRow() ? ", i" : ", 0")
                  + (step.extent().variesByColumn() ? ", j)" : ", 0)");
          case CONSTANT ->
              Double.isFinite(step.constant())
                  ? Double.toHexString(step.constant())
                  : "__longlong_as_double(" + Double.doubleToLongBits(step.constant()) + "LL)";
          case ADD, SUBTRACT, MULTIPLY, DIVIDE -> "$0 " + step.op().symbol() + " $1";
          case NEGATE -> "-$0";
          case POWER -> "power($0, $1)";
          case LESS, LESS_EQUAL -> "propagate_nan($0 " + step.op().symbol() + " $1, $0, $1)";
          case AND -> "$0 == 0 ? 0 : propagate_nan($1 != 0, $0, $1)";
          case OR -> "fabs($0) > 0 ? 1 : propagate_nan($1 != 0, $0, $1)";
          case NOT -> "propagate_nan($0 == 0, $0, 0)";
          case IF -> "$0 != $0 ? $0 : $0 != 0 ? $1 : $2";
          case SIN, COS, TAN, ASIN, ACOS, ATAN, SINH, COSH, TANH, EXP, LOG, SQRT, ERF ->
              step.op().symbol() + "($0)";
          case ATAN2 -> "atan2($0, $1)";
          case ABS -> "fabs($0)";
          case MIN, MAX -> "propagate_nan(f" + step.op().symbol() + "($0, $1), $0, $1)";
          case SIGMOID -> "1/(1 + exp(-$0))";
          case SOFTPLUS -> "fmax($0, 0.0) + log1p(exp(-fabs($0)))";
          case COORDINATE, UNKNOWN, SAMPLED, JUMP ->
              throw new IllegalArgumentException(
                  "Unsupported operation in a program: " + step.op());
        };
    for (int i = 0; i < step.operands().size(); i++) {
      pattern = pattern.replace("$" + i, "v" + step.operands().get(i));
    }
    return pattern;
  }

  private void appendLine(String line) {
    source.append(line).append('\n');
  }
}
