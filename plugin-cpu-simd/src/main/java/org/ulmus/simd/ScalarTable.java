package org.ulmus.simd;

import java.util.ArrayList;
import java.util.List;
import org.ulmus.compute.Matrix;
import org.ulmus.expr.Op;

/** The values of a program that do not vary by row, computed once for each column. */
final class ScalarTable {
  static final int ZERO = 0;
  static final int ONE = 1;
  static final int MINUS_ONE = 2;

  private record Entry(Op op, List<Integer> operands, double constant) {}

  private final List<Entry> entries = new ArrayList<>();

  ScalarTable() {
    addConstant(0);
    addConstant(1);
    addConstant(-1);
  }

  int addConstant(double value) {
    return addEntry(new Entry(Op.CONSTANT, List.of(), value));
  }

  int addInput(int inputIndex) {
    return addEntry(new Entry(Op.VARIABLE, List.of(inputIndex), 0));
  }

  int addOperation(Op op, List<Integer> operands) {
    return addEntry(new Entry(op, operands, 0));
  }

  int addProduct(int first, int second) {
    return first == ONE
        ? second
        : second == ONE ? first : addOperation(Op.MULTIPLY, List.of(first, second));
  }

  private int addEntry(Entry entry) {
    entries.add(entry);
    return entries.size() - 1;
  }

  /** Returns the values of each slot: one per column, or a single value for all columns. */
  double[][] evaluateSlots(List<Matrix> inputs) {
    double[][] table = new double[entries.size()][];
    for (int slot = 0; slot < table.length; slot++) {
      Entry entry = entries.get(slot);
      table[slot] =
          switch (entry.op()) {
            case CONSTANT -> new double[] {entry.constant()};
            case VARIABLE -> inputs.get(entry.operands().getFirst()).download();
            default -> evaluateOperation(entry.op(), entry.operands(), table);
          };
    }
    return table;
  }

  static double getValue(double[] slotValues, int column) {
    return slotValues[Math.min(column, slotValues.length - 1)];
  }

  private static double[] evaluateOperation(Op op, List<Integer> operands, double[][] table) {
    double[] a = table[operands.getFirst()];
    double[] b = table[operands.get(Math.min(1, operands.size() - 1))];
    double[] c = table[operands.getLast()];
    double[] values = new double[Math.max(a.length, Math.max(b.length, c.length))];
    for (int j = 0; j < values.length; j++) {
      values[j] = op.apply(getValue(a, j), getValue(b, j), getValue(c, j));
    }
    return values;
  }
}
