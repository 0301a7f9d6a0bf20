package org.ulmus.solvers.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Deadline;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;
import org.ulmus.solvers.dense.StreamingQr;
import org.ulmus.solvers.sparse.EliminationTree.Front;

/**
 * Least squares over elements that are coupled only through separators, by multifrontal Householder
 * QR.
 *
 * <p>Each coupling condition Ax = By gets an auxiliary unknown λ, with the rows Ax = λ and By = λ.
 * This is the same least-squares problem, with the coupling rows weighted by 1/√2. An element's
 * interior columns can then be eliminated independently, and the remaining fronts have only
 * separator columns.
 */
public final class MultifrontalQr implements AutoCloseable {
  /**
   * A contribution block is added in blocks of this many rows, each from its first nonzero column.
   */
  private static final int ROW_BLOCK_SIZE = 256;

  /** A level with fewer entries than this is processed on the calling thread. */
  private static final double MIN_PARALLEL_ENTRIES = 2e4;

  /** Supplies the rows of the elements. Implementations must be thread-safe. */
  public interface ElementAssembler {
    /**
     * Adds the interior rows [A | y] of {@code element}, with damping, to the empty factor {@code
     * qr}.
     */
    void addInteriorRows(int element, StreamingQr qr);

    /**
     * Writes A and y of the rows Ax - y = λ for one side of a separator. It is called once for each
     * side, even if both belong to the same element.
     */
    void writeSeparatorRows(int separator, boolean secondSide, Matrix rows, Matrix rightHandSides);
  }

  private final Device device;
  private final EliminationTree tree;
  private final int targetCount;
  private final Map<Front, HouseholderSequence> orthogonalFactors = new ConcurrentHashMap<>();

  /** Each front's trailing block of R, which factors its residuals of the right-hand sides. */
  private final Map<Front, double[][]> trailingBlocks = new ConcurrentHashMap<>();

  /** Each front's rows of R for the columns that it eliminates. */
  private final Map<Front, Matrix> pivotRows = new ConcurrentHashMap<>();

  /** Each front's triangular contribution block, until its parent assembles it. */
  private final Map<Front, Matrix> contributionBlocks = new ConcurrentHashMap<>();

  /** A new right-hand side for an existing factorization. Implementations must be thread-safe. */
  public interface RightHandSide {
    /**
     * Returns the entries of {@code element}: first for its damping rows, then for its interior
     * rows.
     */
    double[] getInteriorEntries(int element);

    /** Returns the entries of a separator: those of the first side minus those of the second. */
    double[] getSeparatorJump(int separator);
  }

  /** Factors rows with {@code targetCount} right-hand sides, and discards Q. */
  public static MultifrontalQr factorDiscardingQ(
      Device device, EliminationTree tree, ElementAssembler elements, int targetCount) {
    return new MultifrontalQr(device, tree, elements, targetCount, false);
  }

  /**
   * Factors rows with one right-hand side, and retains Q for further ones. This needs about four
   * times the memory.
   */
  public static MultifrontalQr factorRetainingQ(
      Device device, EliminationTree tree, ElementAssembler elements) {
    return new MultifrontalQr(device, tree, elements, 1, true);
  }

  private MultifrontalQr(
      Device device,
      EliminationTree tree,
      ElementAssembler elements,
      int targetCount,
      boolean retainsQ) {
    this.device = device;
    this.tree = tree;
    this.targetCount = targetCount;
    try {
      for (List<Front> level : tree.levels) {
        forEachFront(
            level,
            front ->
                factorFront(
                    front,
                    elements,
                    retainsQ
                        ? orthogonalFactors.computeIfAbsent(
                                front, _ -> new HouseholderSequence(device))
                            ::addRows
                        : device::qrUpdate));
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      close();
      throw e;
    }
  }

  private void factorFront(
      Front front, ElementAssembler elements, BiConsumer<Matrix, Matrix> qrUpdate) {
    Cancellation.check();
    try (Matrix r =
        device.allocate(front.columnCount + targetCount, front.columnCount + targetCount)) {
      if (front.children.isEmpty()) {
        factorLeaf(front, elements, r, qrUpdate);
      } else {
        factorMergedFront(front, r, qrUpdate);
      }
      int trailingOrder = front.columnCount - front.pivotCount;
      device.copy(
          r.rowRange(0, front.pivotCount),
          allocateBlock(pivotRows, front, front.pivotCount, r.columns()));
      device.copy(
          r.view(front.pivotCount, front.pivotCount, trailingOrder, trailingOrder + targetCount),
          allocateBlock(contributionBlocks, front, trailingOrder, trailingOrder + targetCount));
      if (targetCount > 1) {
        trailingBlocks.put(
            front,
            r.view(front.columnCount, front.columnCount, targetCount, targetCount).downloadRows());
      }
    }
  }

  private Matrix allocateBlock(Map<Front, Matrix> map, Front front, int rowCount, int columnCount) {
    return map.computeIfAbsent(front, _ -> device.allocate(rowCount, columnCount));
  }

  /**
   * Runs {@code action} on the fronts of {@code level} in parallel. Fronts that dominate the cost
   * run first, one at a time, so that each can use all threads.
   */
  private void forEachFront(List<Front> level, Consumer<Front> action) {
    if (level.size() == 1
        || level.size() * Math.pow(level.getFirst().columnCount, 2) < MIN_PARALLEL_ENTRIES) {
      level.forEach(action);
      return;
    }
    int dominantCount = 0;
    double remainingCost =
        level.stream().mapToDouble(front -> Math.pow(front.columnCount, 3)).sum();
    for (;
        dominantCount < level.size()
            && 1.6 * Math.pow(level.get(dominantCount).columnCount, 3) > remainingCost;
        dominantCount++) {
      remainingCost -= Math.pow(level.get(dominantCount).columnCount, 3);
      action.accept(level.get(dominantCount));
    }
    List<Front> others = level.subList(dominantCount, level.size());
    Deadline deadline = Deadline.getCurrent();
    device.forEach(
        others.size(),
        i -> {
          deadline.check();
          action.accept(others.get(i));
        });
  }

  private Map<Integer, Integer> computeSeparatorOffsets(Front front) {
    Map<Integer, Integer> offsets = new HashMap<>();
    int offset = front.columnCount;
    for (int separator : front.separators.reversed()) {
      offset -= getSeparatorColumnCount(separator);
      offsets.put(separator, offset);
    }
    return offsets;
  }

  private int getSeparatorColumnCount(int separator) {
    return tree.separators.get(separator).columnCount();
  }

  private int countInteriorColumns(Front front) {
    return front.columnCount
        - front.separators.stream().mapToInt(this::getSeparatorColumnCount).sum();
  }

  private void factorLeaf(
      Front front, ElementAssembler elements, Matrix r, BiConsumer<Matrix, Matrix> qrUpdate) {
    int interiorCount = countInteriorColumns(front);
    try (StreamingQr qr = new StreamingQr(device, interiorCount, targetCount, qrUpdate)) {
      elements.addInteriorRows(front.elementIndex, qr);
      device.copy(qr.getR(), r.view(0, 0, interiorCount, interiorCount));
      device.copy(qr.getRightHandSides(), r.view(0, front.columnCount, interiorCount, targetCount));
      device.copy(
          qr.getAugmentedFactor().view(interiorCount, interiorCount, targetCount, targetCount),
          r.view(front.columnCount, front.columnCount, targetCount, targetCount));
    }
    Map<Integer, Integer> offsets = computeSeparatorOffsets(front);
    try (Matrix rows =
        device.allocate(
            front.columnCount - interiorCount + front.pivotCount - interiorCount, r.columns())) {
      int row = 0;
      for (int s : front.separators) {
        EliminationTree.Separator separator = tree.separators.get(s);
        double[] minusOnes = new double[separator.columnCount()];
        Arrays.fill(minusOnes, -1);
        for (int side = 0; side < 2; side++) {
          if ((side == 0 ? separator.first() : separator.second()) == front.elementIndex) {
            Matrix block = rows.rowRange(row, separator.columnCount());
            elements.writeSeparatorRows(
                s,
                side == 1,
                block.columnRange(0, interiorCount),
                block.columnRange(front.columnCount, targetCount));
            block
                .columnRange(Objects.requireNonNull(offsets.get(s)), separator.columnCount())
                .diagonal()
                .upload(minusOnes);
            row += separator.columnCount();
          }
        }
      }
      if (row > 0) {
        qrUpdate.accept(r, rows);
      }
    }
  }

  private void factorMergedFront(Front front, Matrix r, BiConsumer<Matrix, Matrix> qrUpdate) {
    Map<Integer, Integer> offsets = computeSeparatorOffsets(front);
    Front larger = front.children.get(0);
    try (Matrix contribution = Objects.requireNonNull(contributionBlocks.remove(larger))) {
      List<ColumnRun> runs = computeColumnRuns(larger, offsets, front.columnCount);
      for (int i = 0; i < runs.size() - 1; i++) {
        ColumnRun rows = runs.get(i);
        scatterColumns(
            contribution.rowRange(rows.sourceOffset, rows.length),
            runs.subList(i, runs.size()),
            r.rowRange(rows.destinationOffset, rows.length));
      }
    }
    Front smaller = front.children.get(1);
    try (Matrix contribution = Objects.requireNonNull(contributionBlocks.remove(smaller))) {
      List<ColumnRun> runs = computeColumnRuns(smaller, offsets, front.columnCount);
      for (int first = 0; first < contribution.rows(); first += ROW_BLOCK_SIZE) {
        int row = first;
        ColumnRun leading =
            runs.stream()
                .filter(run -> run.sourceOffset + run.length > row)
                .findFirst()
                .orElseThrow();
        int firstColumn = leading.destinationOffset + first - leading.sourceOffset;
        int trailingOrder = r.rows() - firstColumn;
        try (Matrix rows =
            device.allocate(Math.min(ROW_BLOCK_SIZE, contribution.rows() - first), r.columns())) {
          scatterColumns(contribution.rowRange(first, rows.rows()), runs, rows);
          qrUpdate.accept(
              r.view(firstColumn, firstColumn, trailingOrder, trailingOrder),
              rows.columnRange(firstColumn, trailingOrder));
        }
      }
    }
  }

  /** Columns that are contiguous both in a child's contribution block and in its parent. */
  private record ColumnRun(int sourceOffset, int destinationOffset, int length) {}

  private List<ColumnRun> computeColumnRuns(
      Front child, Map<Integer, Integer> offsets, int rightHandSideOffset) {
    List<ColumnRun> runs = new ArrayList<>();
    int sourceOffset = 0;
    for (int separator : child.getRemainingSeparators()) {
      ColumnRun run =
          new ColumnRun(
              sourceOffset,
              Objects.requireNonNull(offsets.get(separator)),
              getSeparatorColumnCount(separator));
      sourceOffset += run.length;
      if (!runs.isEmpty()
          && runs.getLast().destinationOffset + runs.getLast().length == run.destinationOffset) {
        ColumnRun last = runs.removeLast();
        run = new ColumnRun(last.sourceOffset, last.destinationOffset, last.length + run.length);
      }
      runs.add(run);
    }
    runs.add(new ColumnRun(sourceOffset, rightHandSideOffset, targetCount));
    return runs;
  }

  private void scatterColumns(Matrix source, List<ColumnRun> runs, Matrix destination) {
    for (ColumnRun run : runs) {
      device.copy(
          source.columnRange(run.sourceOffset, run.length),
          destination.columnRange(run.destinationOffset, run.length));
    }
  }

  /**
   * Returns each element's least-squares weights for a linear combination of the right-hand sides.
   */
  public double[][] solve(double... combination) {
    return backSubstitute(
        1,
        (front, rightHandSide) -> {
          try (Matrix factors = device.allocate(targetCount, 1)) {
            factors.upload(combination);
            device.gemm(
                1,
                Objects.requireNonNull(pivotRows.get(front))
                    .columnRange(front.columnCount, targetCount),
                Transpose.NO,
                factors,
                Transpose.NO,
                0,
                rightHandSide);
          }
        });
  }

  /**
   * Returns a matrix T such that |Tc| is the residual norm for the combination c of the right-hand
   * sides. It requires at least two right-hand sides.
   */
  public double[][] getTrailingBlock() {
    return tree.levels.stream()
        .flatMap(List::stream)
        .flatMap(front -> Arrays.stream(trailingBlocks.get(front)))
        .toArray(double[][]::new);
  }

  /**
   * Returns each element's least-squares weights for a new right-hand side. The factorization must
   * come from {@link #factorRetainingQ}.
   */
  public double[][] solve(RightHandSide rightHandSide) {
    Map<Front, double[]> reflected = new ConcurrentHashMap<>();
    for (List<Front> level : tree.levels) {
      forEachFront(
          level,
          front ->
              reflected.put(
                  front,
                  front.children.isEmpty()
                      ? reflectLeaf(front, rightHandSide)
                      : reflectMergedFront(front, reflected)));
    }
    return backSubstitute(
        1, (front, x) -> x.upload(Arrays.copyOf(reflected.get(front), front.pivotCount)));
  }

  private double[] reflectLeaf(Front front, RightHandSide rightHandSide) {
    int interiorCount = countInteriorColumns(front);
    double[] entries = rightHandSide.getInteriorEntries(front.elementIndex);
    double[] top = Arrays.copyOf(entries, front.columnCount + targetCount);
    Arrays.fill(top, interiorCount, top.length, 0);
    double[] rows =
        Arrays.copyOfRange(
            entries,
            interiorCount,
            entries.length + front.columnCount + front.pivotCount - 2 * interiorCount);
    int row = entries.length - interiorCount;
    for (int s : front.separators) {
      EliminationTree.Separator separator = tree.separators.get(s);
      if (separator.first() == front.elementIndex) {
        System.arraycopy(rightHandSide.getSeparatorJump(s), 0, rows, row, separator.columnCount());
      }
      row +=
          separator.first() == separator.second()
              ? 2 * separator.columnCount()
              : separator.columnCount();
    }
    Objects.requireNonNull(orthogonalFactors.get(front)).applyToLeaf(top, rows);
    return top;
  }

  private double[] reflectMergedFront(Front front, Map<Front, double[]> reflected) {
    Front larger = front.children.get(0);
    Front smaller = front.children.get(1);
    double[] top = new double[front.columnCount + targetCount];
    for (ColumnRun run :
        computeColumnRuns(larger, computeSeparatorOffsets(front), front.columnCount)) {
      System.arraycopy(
          reflected.get(larger),
          larger.pivotCount + run.sourceOffset,
          top,
          run.destinationOffset,
          run.length);
    }
    Objects.requireNonNull(orthogonalFactors.get(front))
        .applyToMergedFront(
            top,
            Arrays.copyOfRange(reflected.get(smaller), smaller.pivotCount, smaller.columnCount));
    return top;
  }

  /**
   * Returns each element's weights for {@code sampleCount} right-hand sides of random noise,
   * concatenated by sample. White noise is invariant under Qᵀ, so only R⁻¹ is applied.
   *
   * @param noiseLevels the standard deviation of the noise in each element's rows
   */
  public double[][] solveRandomPerturbations(double[] noiseLevels, int sampleCount, long seed) {
    return backSubstitute(
        sampleCount,
        (front, rightHandSide) -> {
          RandomGenerator random =
              new SplittableRandom(
                  seed
                      + 2L
                          * (front.children.isEmpty()
                              ? front.elementIndex
                              : ~front.separators.getFirst()));
          double[] noise = new double[front.pivotCount * sampleCount];
          int interiorCount = countInteriorColumns(front);
          int i = 0;
          for (int sample = 0; sample < sampleCount; sample++) {
            for (int end = i + interiorCount; i < end; i++) {
              noise[i] =
                  noiseLevels[front.elementIndex] * Math.sqrt(3) * (2 * random.nextDouble() - 1);
            }
            for (int s : front.separators.subList(0, front.eliminatedSeparatorCount)) {
              EliminationTree.Separator separator = tree.separators.get(s);
              double amplitude =
                  Math.sqrt(3 * noiseLevels[separator.first()] * noiseLevels[separator.second()]);
              for (int end = i + separator.columnCount(); i < end; i++) {
                noise[i] = amplitude * (2 * random.nextDouble() - 1);
              }
            }
          }
          rightHandSide.upload(noise);
        });
  }

  private double[][] backSubstitute(
      int rightHandSideCount, BiConsumer<Front, Matrix> rightHandSides) {
    double[][] weights = new double[tree.levels.getFirst().size()][];
    double[][] separatorValues = new double[tree.separators.size()][];
    for (int height = tree.levels.size() - 1; height >= 0; height--) {
      forEachFront(
          tree.levels.get(height),
          front -> {
            Matrix rows = Objects.requireNonNull(pivotRows.get(front));
            int trailingOrder = front.columnCount - front.pivotCount;
            double[] knownValues = new double[trailingOrder * rightHandSideCount];
            int row = 0;
            for (int separator : front.getRemainingSeparators()) {
              for (int k = 0; k < rightHandSideCount; k++) {
                System.arraycopy(
                    separatorValues[separator],
                    k * getSeparatorColumnCount(separator),
                    knownValues,
                    k * trailingOrder + row,
                    getSeparatorColumnCount(separator));
              }
              row += getSeparatorColumnCount(separator);
            }
            try (Matrix x = device.allocate(front.pivotCount, rightHandSideCount);
                Matrix solvedValues = device.allocate(trailingOrder, rightHandSideCount)) {
              rightHandSides.accept(front, x);
              solvedValues.upload(knownValues);
              device.gemm(
                  -1,
                  rows.columnRange(front.pivotCount, trailingOrder),
                  Transpose.NO,
                  solvedValues,
                  Transpose.NO,
                  1,
                  x);
              device.trsm(rows.columnRange(0, front.pivotCount), Transpose.NO, x);
              row = countInteriorColumns(front);
              if (front.children.isEmpty()) {
                weights[front.elementIndex] = x.rowRange(0, row).download();
              }
              for (int separator : front.separators.subList(0, front.eliminatedSeparatorCount)) {
                separatorValues[separator] =
                    x.rowRange(row, getSeparatorColumnCount(separator)).download();
                row += getSeparatorColumnCount(separator);
              }
            }
          });
    }
    return weights;
  }

  @Override
  public void close() {
    pivotRows.values().forEach(Matrix::close);
    contributionBlocks.values().forEach(Matrix::close);
    orthogonalFactors.values().forEach(HouseholderSequence::close);
  }
}
