package org.ulmus.simd;

import static org.ulmus.simd.Instruction.ABSENT;

import java.util.Arrays;
import org.ulmus.compute.HostMatrix;
import org.ulmus.expr.Op;

/**
 * Interprets instructions on one strip of rows at a time. A register points to scratch space, or
 * directly into an input or output if that avoids a copy.
 */
final class StripInterpreter {
  /** Strip lengths are padded to a multiple of this, so that no kernel runs a scalar tail loop. */
  static final int PADDING_UNIT = 8;

  /** The inputs and outputs of one execution of a program. */
  static final class Operands {
    final HostMatrix[] inputs;
    final HostMatrix[] outputs;
    final double[][] scalars;

    /** Indexed by output, strip and column. */
    final double[][][] partialSums;

    /**
     * Whether an output aliases an input, so that it must not be written until all reads are
     * complete. False for a single output, which is always computed last.
     */
    final boolean hasAliasing;

    Operands(
        HostMatrix[] inputs, HostMatrix[] outputs, double[][] scalars, double[][][] partialSums) {
      this.inputs = inputs;
      this.outputs = outputs;
      this.scalars = scalars;
      this.partialSums = partialSums;
      boolean aliased = false;
      for (HostMatrix output : outputs) {
        for (HostMatrix input : inputs) {
          aliased |=
              isSameArray(input.data(), output.data()) && input.index(0, 0) == output.index(0, 0);
        }
      }
      hasAliasing = aliased && outputs.length > 1;
    }
  }

  private final Kernels kernels;
  private final Operands operands;
  private final RangePartition strips;
  private final HostMatrix scratch;
  private final Strip[] registers;

  /**
   * Destination of the next result. The destination register may also be a source, so the two
   * strips are swapped after the instruction.
   */
  private Strip target;

  private int currentStripIndex;
  private int firstRow;
  private int length;
  private int paddedLength;
  private boolean inPlace;

  StripInterpreter(
      Kernels kernels,
      Operands operands,
      RangePartition strips,
      int registerCount,
      Workspace workspace) {
    this.kernels = kernels;
    this.operands = operands;
    this.strips = strips;
    scratch = workspace.getMatrix(Workspace.Buffer.STRIPS, strips.blockSize(), registerCount);
    registers = new Strip[registerCount];
    for (int i = 0; i < registerCount; i++) {
      registers[i] = Strip.of(scratch, i);
    }
    target = Strip.of(scratch, 0);
  }

  void selectStrip(int stripIndex) {
    currentStripIndex = stripIndex;
    firstRow = strips.getStart(stripIndex);
    length = strips.getSize(stripIndex);
    paddedLength = RangePartition.roundUp(length, PADDING_UNIT);
    inPlace = paddedLength == length && !operands.hasAliasing;
  }

  void execute(Instruction[] instructions, int column) {
    for (Instruction instruction : instructions) {
      switch (instruction.opcode()) {
        case LOAD ->
            loadInput(operands.inputs[instruction.matrixIndex()], column, instruction.out());
        case STORE ->
            storeOutput(
                registers[instruction.a()], operands.outputs[instruction.matrixIndex()], column);
        case DOT ->
            operands.partialSums[instruction.matrixIndex()][currentStripIndex][column] =
                getScalar(instruction.scale(), column)
                    * kernels.dot(length, registers[instruction.a()], registers[instruction.b()]);
        default -> computeResult(instruction, column);
      }
    }
  }

  private void computeResult(Instruction instruction, int column) {
    Strip out = target;
    if (inPlace && instruction.matrixIndex() != ABSENT) {
      out.moveTo(operands.outputs[instruction.matrixIndex()], firstRow, column);
    } else {
      out.moveTo(scratch, 0, instruction.out());
    }
    switch (instruction.opcode()) {
      case MULTIPLY_ADD ->
          kernels.multiplyAdd(
              paddedLength,
              out,
              getScalar(instruction.scale(), column),
              registers[instruction.a()],
              instruction.b() == ABSENT ? null : registers[instruction.b()],
              instruction.c() == ABSENT ? null : registers[instruction.c()],
              getScalar(instruction.shift(), column));
      case FILL ->
          Arrays.fill(
              out.data,
              out.offset,
              out.offset + paddedLength,
              getScalar(instruction.shift(), column));
      default -> applyOperation(instruction, out);
    }
    target = registers[instruction.out()];
    registers[instruction.out()] = out;
  }

  private void applyOperation(Instruction instruction, Strip out) {
    Strip a = registers[instruction.a()];
    Strip b = instruction.b() == ABSENT ? a : registers[instruction.b()];
    switch (instruction.op()) {
      case TANH -> kernels.tanh(paddedLength, out, a);
      case SIN -> kernels.sin(paddedLength, out, a, 0);
      case COS -> kernels.sin(paddedLength, out, a, 0.5);
      case EXP -> kernels.exp(paddedLength, out, a);
      case DIVIDE -> kernels.divide(paddedLength, out, a, b);
      case MAX -> kernels.max(paddedLength, out, a, b);
      case ASIN, ACOS -> invertSinusoid(instruction.op(), out, a);
      default ->
          applyElementwise(
              instruction.op(),
              out,
              a,
              b,
              instruction.c() == ABSENT ? a : registers[instruction.c()]);
    }
  }

  /**
   * The sine kernel can exceed 1 by rounding, which must not make a triangle wave such as
   * acos(cos(t)) undefined.
   */
  private void invertSinusoid(Op op, Strip out, Strip a) {
    for (int i = 0; i < paddedLength; i++) {
      double value = a.data[a.offset + i];
      out.data[out.offset + i] =
          op.apply(
              Math.abs(value) <= 1 + 2 * Math.ulp(1.0) ? Math.clamp(value, -1.0, 1.0) : value,
              0,
              0);
    }
  }

  private void applyElementwise(Op op, Strip out, Strip a, Strip b, Strip c) {
    for (int i = 0; i < paddedLength; i++) {
      out.data[out.offset + i] =
          op.apply(a.data[a.offset + i], b.data[b.offset + i], c.data[c.offset + i]);
    }
  }

  private void loadInput(HostMatrix input, int column, int register) {
    Strip out = registers[register];
    if (inPlace) {
      out.moveTo(input, firstRow, column);
      return;
    }
    out.moveTo(scratch, 0, register);
    System.arraycopy(input.data(), input.index(firstRow, column), out.data, out.offset, length);
    // Overwrite the padding: stale values could be subnormal or out of range, which is slow.
    Arrays.fill(out.data, out.offset + length, out.offset + paddedLength, out.data[out.offset]);
  }

  private void storeOutput(Strip source, HostMatrix output, int column) {
    int offset = output.index(firstRow, column);
    if (!isSameArray(source.data, output.data()) || source.offset != offset) {
      System.arraycopy(source.data, source.offset, output.data(), offset, length);
    }
  }

  private double getScalar(int slot, int column) {
    return ScalarTable.getValue(operands.scalars[slot], column);
  }

  /** Compares by identity: arrays inherit {@link Object#equals}. */
  private static boolean isSameArray(Object first, Object second) {
    return first.equals(second);
  }
}
