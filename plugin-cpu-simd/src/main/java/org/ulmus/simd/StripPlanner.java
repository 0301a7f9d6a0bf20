package org.ulmus.simd;

import static org.ulmus.simd.Instruction.ABSENT;

import java.util.ArrayList;
import java.util.List;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Program;
import org.ulmus.compute.Program.Output;
import org.ulmus.compute.Program.Step;
import org.ulmus.expr.Op;
import org.ulmus.simd.Instruction.Term;

/**
 * Lowers a program to instructions on strips of rows. The cost of an instruction is nearly
 * independent of its arithmetic, so products are deferred as {@link Term}s and fused into the
 * addition that uses them.
 */
final class StripPlanner {
  /** Term count at which the atanh series is accurate to machine precision for arguments ≤ 1/3. */
  private static final int ATANH_TERM_COUNT = 16;

  private final List<Step> steps;
  private final int[] useCounts;
  private final Term[] values;
  private final ScalarTable scalars = new ScalarTable();
  private final List<Instruction> prologue = new ArrayList<>();
  private final List<Instruction> body = new ArrayList<>();
  private final List<Instruction> epilogue = new ArrayList<>();
  private List<Instruction> section = prologue;
  private int registerCount;

  private StripPlanner(Program program) {
    steps = program.steps();
    useCounts = new int[steps.size()];
    values = new Term[steps.size()];
    steps.forEach(step -> step.operands().forEach(operand -> useCounts[operand]++));
    program.outputs().forEach(output -> useCounts[output.step()]++);
  }

  static StripPlan createPlan(Program program) {
    StripPlanner planner = new StripPlanner(program);
    for (int index = 0; index < program.steps().size(); index++) {
      planner.lowerStep(index);
    }
    int[] outputSlots = new int[program.outputs().size()];
    for (int index = 0; index < outputSlots.length; index++) {
      outputSlots[index] = planner.lowerOutput(program.outputs().get(index), index);
    }
    return new StripPlan(
        planner.scalars,
        outputSlots,
        List.of(planner.prologue, planner.body, planner.epilogue),
        planner.registerCount);
  }

  private void lowerStep(int stepIndex) {
    Step step = steps.get(stepIndex);
    if (useCounts[stepIndex] == 0) {
      return;
    }
    if (!step.extent().variesByRow()) {
      values[stepIndex] = createScalarTerm(addScalarSlot(step, stepIndex));
      return;
    }
    section = step.extent() == Extent.ELEMENT ? body : prologue;
    Term term =
        step.op() == Op.VARIABLE
            ? emitInstruction(Instruction.load(registerCount++, stepIndex))
            : lowerOperation(step);
    // Do not defer a per-row product: it would be recomputed inside the column loop.
    boolean canDefer =
        term.countFactors() == 1 || (useCounts[stepIndex] == 1 && step.extent() == Extent.ELEMENT);
    values[stepIndex] = canDefer ? term : createRegisterTerm(materialize(term));
  }

  private int addScalarSlot(Step step, int stepIndex) {
    return switch (step.op()) {
      case CONSTANT -> scalars.addConstant(step.constant());
      case VARIABLE -> scalars.addInput(stepIndex);
      default ->
          scalars.addOperation(
              step.op(), step.operands().stream().map(operand -> values[operand].scale()).toList());
    };
  }

  private Term lowerOperation(Step step) {
    List<Integer> operands = step.operands();
    Term a = values[operands.getFirst()];
    Term b = values[operands.get(Math.min(1, operands.size() - 1))];
    return switch (step.op()) {
      case ADD -> add(a, b);
      case SUBTRACT -> add(a, negate(b));
      case NEGATE -> negate(a);
      case MULTIPLY -> multiply(a, b);
      case ABS -> abs(createRegisterTerm(materialize(a)));
      case SOFTPLUS -> softplus(createRegisterTerm(materialize(a)));
      case SIGMOID ->
          emitOperation(
              Op.DIVIDE,
              createScalarTerm(ScalarTable.ONE),
              add(emitOperation(Op.EXP, negate(a)), createScalarTerm(ScalarTable.ONE)));
      default ->
          emitOperation(
              step.op(), operands.stream().map(operand -> values[operand]).toArray(Term[]::new));
    };
  }

  private Term abs(Term z) {
    return emitOperation(Op.MAX, z, negate(z));
  }

  /** Computes max(z, 0) + log(1 + e) with e = exp(-|z|), using log(1 + e) = 2 atanh(e/(2 + e)). */
  private Term softplus(Term z) {
    Term e = emitOperation(Op.EXP, negate(abs(z)));
    Term s = emitOperation(Op.DIVIDE, e, add(e, createConstantTerm(2)));
    Term square = createRegisterTerm(materialize(multiply(s, s)));
    Term series = createConstantTerm(2.0 / (2 * ATANH_TERM_COUNT - 1));
    for (int k = ATANH_TERM_COUNT - 2; k >= 0; k--) {
      series = add(multiply(series, square), createConstantTerm(2.0 / (2 * k + 1)));
    }
    return add(multiply(series, s), emitOperation(Op.MAX, z, createScalarTerm(ScalarTable.ZERO)));
  }

  private Term createConstantTerm(double value) {
    return createScalarTerm(scalars.addConstant(value));
  }

  private Term negate(Term term) {
    return multiply(term, createScalarTerm(ScalarTable.MINUS_ONE));
  }

  private Term multiply(Term first, Term second) {
    int scale = scalars.addProduct(first.scale(), second.scale());
    if (first.countFactors() == 0 || second.countFactors() == 0) {
      Term varying = first.countFactors() == 0 ? second : first;
      return new Term(scale, varying.a(), varying.b());
    }
    return new Term(scale, materializeUnscaled(first), materializeUnscaled(second));
  }

  private int materializeUnscaled(Term term) {
    return materialize(new Term(ScalarTable.ONE, term.a(), term.b()));
  }

  private Term add(Term first, Term second) {
    // Fuse the term with more deferred work into the multiply-add.
    boolean swap = estimateDeferredWork(second) > estimateDeferredWork(first);
    Term fused = swap ? second : first;
    Term addend = swap ? first : second;
    int c = addend.countFactors() == 0 ? ABSENT : materialize(addend);
    return emitInstruction(
        Instruction.multiplyAdd(
            registerCount++, fused, c, c == ABSENT ? addend.scale() : ScalarTable.ZERO));
  }

  private static int estimateDeferredWork(Term term) {
    return 2 * term.countFactors() + (term.scale() == ScalarTable.ONE ? 0 : 1);
  }

  private Term emitOperation(Op op, Term... operands) {
    int[] sources = {ABSENT, ABSENT, ABSENT};
    for (int i = 0; i < operands.length; i++) {
      sources[i] = materialize(operands[i]);
    }
    return emitInstruction(
        Instruction.apply(op, registerCount++, sources[0], sources[1], sources[2]));
  }

  /** Returns a register that holds the value of {@code term}, emitting an instruction if needed. */
  private int materialize(Term term) {
    if (term.countFactors() == 0) {
      return emitInstruction(Instruction.fill(registerCount++, term.scale())).a();
    }
    if (term.countFactors() == 1 && term.scale() == ScalarTable.ONE) {
      return term.a();
    }
    return emitInstruction(Instruction.multiplyAdd(registerCount++, term, ABSENT, ScalarTable.ZERO))
        .a();
  }

  /** Lowers one output. Returns its slot if it is read from the scalar table, or {@code ABSENT}. */
  private int lowerOutput(Output output, int outputIndex) {
    Term term = values[output.step()];
    if (!output.summed() && !output.extent().variesByRow()) {
      return term.scale();
    }
    section = output.summed() || output.extent() == Extent.ELEMENT ? body : prologue;
    if (!output.summed()) {
      int result = materialize(term);
      body.replaceAll(instruction ->
          instruction.out() == result && instruction.matrixIndex() == ABSENT
              ? instruction.withOutputIndex(outputIndex)
              : instruction);
      section.add(Instruction.store(result, outputIndex));
      return ABSENT;
    }
    Term summand = term.countFactors() == 0 ? createRegisterTerm(materialize(term)) : term;
    if (output.extent() == Extent.PER_ROW) {
      int total = registerCount++;
      prologue.add(Instruction.fill(total, ScalarTable.ZERO));
      body.add(Instruction.multiplyAdd(total, summand, total, ScalarTable.ZERO));
      epilogue.add(Instruction.store(total, outputIndex));
    } else {
      section = prologue;
      int b = summand.b() == ABSENT ? materialize(createScalarTerm(ScalarTable.ONE)) : summand.b();
      body.add(Instruction.dot(new Term(summand.scale(), summand.a(), b), outputIndex));
    }
    return ABSENT;
  }

  private Term emitInstruction(Instruction instruction) {
    section.add(instruction);
    return createRegisterTerm(instruction.out());
  }

  private static Term createScalarTerm(int slot) {
    return new Term(slot, ABSENT, ABSENT);
  }

  private static Term createRegisterTerm(int register) {
    return new Term(ScalarTable.ONE, register, ABSENT);
  }
}
