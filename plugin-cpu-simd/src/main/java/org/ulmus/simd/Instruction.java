package org.ulmus.simd;

import org.ulmus.expr.Op;

/**
 * One operation on a strip. Operands that the opcode does not use are {@link #ABSENT}.
 *
 * @param op the operation of {@link Opcode#APPLY}
 * @param out the destination register
 * @param a a source register, as are {@code b} and {@code c}
 * @param scale a slot in the scalar table, as is {@code shift}
 * @param matrixIndex the index of the input that is loaded, or of the output that receives the
 *     result
 */
record Instruction(
    Opcode opcode, Op op, int out, int a, int b, int c, int scale, int shift, int matrixIndex) {
  /** Marks an unused operand. */
  static final int ABSENT = -1;

  /** The instruction set. */
  enum Opcode {
    /** Copies a strip of an input. */
    LOAD,
    /** Sets every entry to the shift. */
    FILL,
    /** Computes scale·a·b + c, or + shift. */
    MULTIPLY_ADD,
    /** Computes op(a, b, c). */
    APPLY,
    /** Copies a to a strip of an output. */
    STORE,
    /** Records Σ scale·a·b for an output that is summed over rows. */
    DOT
  }

  static Instruction load(int out, int inputIndex) {
    return new Instruction(
        Opcode.LOAD, Op.VARIABLE, out, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, inputIndex);
  }

  static Instruction fill(int out, int slot) {
    return new Instruction(
        Opcode.FILL, Op.CONSTANT, out, ABSENT, ABSENT, ABSENT, ABSENT, slot, ABSENT);
  }

  static Instruction multiplyAdd(int out, Term term, int c, int shift) {
    return new Instruction(
        Opcode.MULTIPLY_ADD, Op.ADD, out, term.a(), term.b(), c, term.scale(), shift, ABSENT);
  }

  static Instruction apply(Op op, int out, int a, int b, int c) {
    return new Instruction(Opcode.APPLY, op, out, a, b, c, ABSENT, ABSENT, ABSENT);
  }

  static Instruction store(int a, int outputIndex) {
    return new Instruction(
        Opcode.STORE, Op.VARIABLE, ABSENT, a, ABSENT, ABSENT, ABSENT, ABSENT, outputIndex);
  }

  static Instruction dot(Term term, int outputIndex) {
    return new Instruction(
        Opcode.DOT, Op.ADD, ABSENT, term.a(), term.b(), ABSENT, term.scale(), ABSENT, outputIndex);
  }

  /** Returns a copy whose result may be written directly to the output {@code outputIndex}. */
  Instruction withOutputIndex(int outputIndex) {
    return new Instruction(opcode, op, out, a, b, c, scale, shift, outputIndex);
  }

  /** Returns a copy with each virtual register {@code r} replaced by {@code mapping[r]}. */
  Instruction remapRegisters(int[] mapping) {
    return new Instruction(
        opcode,
        op,
        remapRegister(out, mapping),
        remapRegister(a, mapping),
        remapRegister(b, mapping),
        remapRegister(c, mapping),
        scale,
        shift,
        matrixIndex);
  }

  private static int remapRegister(int register, int[] mapping) {
    return register == ABSENT ? ABSENT : mapping[register];
  }

  /** Returns the source and destination registers, with {@link #ABSENT} for unused operands. */
  int[] getRegisters() {
    return new int[] {a, b, c, out};
  }

  /** The deferred product scale·a·b. Either b, or both a and b, may be {@link #ABSENT}. */
  record Term(int scale, int a, int b) {
    int countFactors() {
      return (a == ABSENT ? 0 : 1) + (b == ABSENT ? 0 : 1);
    }
  }
}
