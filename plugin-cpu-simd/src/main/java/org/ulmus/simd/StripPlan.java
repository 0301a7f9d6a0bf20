package org.ulmus.simd;

import static org.ulmus.simd.Instruction.ABSENT;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** The instructions for one strip of rows: a prologue, a body for each column, and an epilogue. */
final class StripPlan {
  final ScalarTable scalars;

  /**
   * For each output, its slot in the scalar table, or {@code ABSENT} if it is computed in strips.
   */
  final int[] outputSlots;

  final Instruction[] prologue;
  final Instruction[] body;
  final Instruction[] epilogue;
  final int registerCount;

  /**
   * Allocates registers for the prologue, body and epilogue in {@code sections}, which use one
   * virtual register per value. Registers are reused, so that they fit in L1.
   */
  StripPlan(
      ScalarTable scalars, int[] outputSlots, List<List<Instruction>> sections, int valueCount) {
    this.scalars = scalars;
    this.outputSlots = outputSlots;
    List<Instruction> instructions = new ArrayList<>();
    sections.forEach(instructions::addAll);
    int bodyStart = sections.get(0).size();
    int bodyEnd = bodyStart + sections.get(1).size();
    int[] lastUse = findLastUses(instructions, bodyStart, valueCount);

    int[] mapping = new int[valueCount];
    Arrays.fill(mapping, ABSENT);
    Deque<Integer> freeRegisters = new ArrayDeque<>();
    int allocatedCount = 0;
    Instruction[] remapped = new Instruction[instructions.size()];
    for (int i = 0; i < remapped.length; i++) {
      for (int value : instructions.get(i).getRegisters()) {
        if (value != ABSENT && mapping[value] == ABSENT) {
          mapping[value] = freeRegisters.isEmpty() ? allocatedCount++ : freeRegisters.pop();
        }
        if (value != ABSENT && lastUse[value] == i) {
          freeRegisters.push(mapping[value]);
          lastUse[value] = ABSENT;
        }
      }
      remapped[i] = instructions.get(i).remapRegisters(mapping);
    }
    registerCount = allocatedCount;
    prologue = Arrays.copyOfRange(remapped, 0, bodyStart);
    body = Arrays.copyOfRange(remapped, bodyStart, bodyEnd);
    epilogue = Arrays.copyOfRange(remapped, bodyEnd, remapped.length);
  }

  /**
   * Returns the index of the last instruction that uses each value. A value that is defined in the
   * prologue and used after it is live in every iteration of the column loop.
   */
  private static int[] findLastUses(List<Instruction> instructions, int bodyStart, int valueCount) {
    int[] lastUse = new int[valueCount];
    boolean[] usedInPrologue = new boolean[valueCount];
    for (int i = 0; i < instructions.size(); i++) {
      for (int value : instructions.get(i).getRegisters()) {
        if (value != ABSENT) {
          usedInPrologue[value] |= i < bodyStart;
          lastUse[value] = usedInPrologue[value] && i >= bodyStart ? instructions.size() : i;
        }
      }
    }
    return lastUse;
  }
}
