package org.ulmus.assembly;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.ulmus.assembly.CollocationSet.CollocationBlock;
import org.ulmus.assembly.CollocationSet.InterfaceBlockPair;
import org.ulmus.compute.Matrix;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.numerics.Vectors;
import org.ulmus.solvers.dense.StreamingQr;
import org.ulmus.solvers.sparse.EliminationTree;
import org.ulmus.solvers.sparse.MultifrontalQr;

/**
 * The rows of a collocation set, linearized about given field values. Each row is equilibrated to
 * entries of order 1, so its residual is an error relative to the unknowns' scales, independent of
 * units.
 */
public final class Linearization implements MultifrontalQr.ElementAssembler {
  /**
   * Lower bound on a nonlinear form's row norm, relative to the RMS norm in its block. Without it,
   * the row weight would be unbounded where the coefficients vanish.
   */
  private static final double MIN_NONLINEAR_NORM_RATIO = 0.03;

  public final CollocationSet collocation;

  /** Indexed by block and form. */
  public final List<List<FormValues>> formValues;

  /** Indexed by block, form and point. */
  final double[][][] weights;

  private final TrialSpace space;
  private final RowWeights rowWeights;

  /** {@code fields} is indexed by block, field and point, and may be empty for a linear system. */
  public Linearization(
      TrialSpace space, CollocationSet collocation, double[][][] fields, RowWeights rowWeights) {
    this.space = space;
    this.rowWeights = rowWeights;
    this.collocation = collocation;
    formValues = new ArrayList<>(Collections.nCopies(collocation.blocks.size(), List.of()));
    weights = new double[collocation.blocks.size()][][];
    collocation.forEachBlock(
        space.getDevice(),
        s -> {
          CollocationBlock block = collocation.blocks.get(s);
          formValues.set(
              s,
              new FormEvaluator(block.group())
                  .evaluateForms(
                      space.getKernels(),
                      space.getFeatures(block.patch()),
                      block.points(),
                      fields.length == 0 ? new double[0][] : fields[s]));
          double[] fieldScales = space.computeFieldScales(block.patch(), block.group());
          weights[s] = new double[formValues.get(s).size()][];
          Arrays.setAll(
              weights[s],
              f ->
                  computeRowWeights(
                      formValues.get(s).get(f),
                      fieldScales,
                      block.group().forms.get(f).linear,
                      rowWeights.getBlockWeight(block)));
        });
    for (InterfaceBlockPair interfacePair : collocation.interfacePairs) {
      for (int f = 0; f < weights[interfacePair.first()].length; f++) {
        double[] first = weights[interfacePair.first()][f];
        double[] second = weights[interfacePair.second()][f];
        for (int i = 0; i < first.length; i++) {
          first[i] =
              first[i] == 0 || second[i] == 0
                  ? first[i] + second[i]
                  : Math.sqrt(first[i]) * Math.sqrt(second[i]);
        }
      }
      weights[interfacePair.second()] = weights[interfacePair.first()];
    }
  }

  private static double[] computeRowWeights(
      FormValues form, double[] fieldScales, boolean linear, double blockWeight) {
    double[] norms = form.computeRowNorms(fieldScales);
    double minNorm = linear ? 0 : MIN_NONLINEAR_NORM_RATIO * Vectors.computeRms(norms);
    for (int i = 0; i < norms.length; i++) {
      // A zero row is normalized by its source, so that its residual remains visible.
      double norm = norms[i] > 0 ? Math.max(norms[i], minNorm) : Math.abs(form.source[i]);
      norms[i] = norm == 0 ? 0 : blockWeight / norm;
    }
    return norms;
  }

  /**
   * Returns the residuals by block, form and point. Both blocks of an interface hold the jump
   * across it.
   */
  public double[][][] computeResiduals(double[][][] fields) {
    return evaluate(fields, FormValues::computeResidual);
  }

  /** Returns the change in the residuals caused by the increments {@code fields}. */
  public double[][][] computeResidualChanges(double[][][] fields) {
    return evaluate(fields, FormValues::computeLeftHandSide);
  }

  private double[][][] evaluate(
      double[][][] fields, BiFunction<FormValues, double[][], double[]> quantity) {
    double[][][] residuals = new double[fields.length][][];
    for (int s = 0; s < residuals.length; s++) {
      residuals[s] = new double[formValues.get(s).size()][];
      for (int f = 0; f < residuals[s].length; f++) {
        residuals[s][f] = quantity.apply(formValues.get(s).get(f), fields[s]);
      }
    }
    for (InterfaceBlockPair interfacePair : collocation.interfacePairs) {
      for (int f = 0; f < residuals[interfacePair.first()].length; f++) {
        Vectors.subtractScaled(
            residuals[interfacePair.first()][f], 1, residuals[interfacePair.second()][f]);
      }
      residuals[interfacePair.second()] = residuals[interfacePair.first()];
    }
    return residuals;
  }

  /** Returns the weighted 2-norm of {@code residuals}. */
  public double computeNorm(double[][][] residuals) {
    return Math.hypot(computeNorm(residuals, false), computeNorm(residuals, true));
  }

  /**
   * Returns the weighted 2-norm of the data blocks, or of all other blocks if {@code ofData} is
   * false.
   */
  public double computeNorm(double[][][] residuals, boolean ofData) {
    double sum = 0;
    for (int s = 0; s < residuals.length; s++) {
      // An interface jump is stored in both blocks, and each side's row carries half of it.
      double factor = collocation.blocks.get(s).constraintIndex() < 0 ? 0.25 : 1;
      for (int f = 0; collocation.isData(s) == ofData && f < residuals[s].length; f++) {
        double[] weighted = Vectors.multiplyElementwise(weights[s][f], residuals[s][f]);
        sum += factor * Vectors.dot(weighted, weighted);
      }
    }
    return Math.sqrt(sum);
  }

  /**
   * Returns the maximum, over blocks and forms, of the RMS weighted residual times the patch's
   * error weight.
   */
  public double computeMaxResidual(double[][][] residuals, double[] errorWeights) {
    double maxResidual = 0;
    for (int s = 0; s < residuals.length; s++) {
      for (int f = 0; f < residuals[s].length; f++) {
        maxResidual =
            Math.max(
                maxResidual,
                errorWeights[collocation.blocks.get(s).patch()]
                    * Vectors.computeRms(
                        Vectors.multiplyElementwise(weights[s][f], residuals[s][f])));
      }
    }
    return maxResidual;
  }

  public double[][][] getSources() {
    return collectByBlock(form -> form.source);
  }

  /** Returns the 2-norm of a parameter's column. */
  public double computeSensitivityNorm(int parameter) {
    return computeNorm(collectByBlock(form -> form.sensitivities.get(parameter)));
  }

  private double[][][] collectByBlock(Function<FormValues, double[]> selector) {
    return formValues.stream()
        .map(forms -> forms.stream().map(selector).toArray(double[][]::new))
        .toArray(double[][][]::new);
  }

  /**
   * Returns the symbolic factorization for {@code functionCount} expansions per patch, with rows at
   * {@code timeCount} times.
   */
  public static EliminationTree createEliminationTree(
      CollocationSet collocation, int functionCount, int timeCount) {
    return new EliminationTree(
        collocation.mesh.patches.stream()
            .mapToInt(patch -> patch.basisOrder().getFeatureCount() * functionCount)
            .toArray(),
        collocation.interfacePairs.stream()
            .map(interfacePair ->
                new EliminationTree.Separator(
                    collocation.blocks.get(interfacePair.first()).patch(),
                    collocation.blocks.get(interfacePair.second()).patch(),
                    timeCount * collocation.blocks.get(interfacePair.first()).getRowCount()))
            .toList());
  }

  /** A range of consecutive points of a block. */
  private record PointRange(int blockIndex, int firstIndex, int count) {}

  /** Partitions a patch's rows, excluding interface rows, into tiles of point ranges. */
  private List<List<PointRange>> createTiles(int patch) {
    int maxRowCount =
        Math.max(
            collocation.getInteriorBlock(patch).group().forms.size(),
            space.getDevice().tileRows(space.getColumnCount(patch)));
    List<List<PointRange>> tiles = new ArrayList<>();
    int rowOffset = maxRowCount;
    for (int s : collocation.blockIndicesByPatch.get(patch)) {
      CollocationBlock block = collocation.blocks.get(s);
      int formCount = block.group().forms.size();
      for (int first = 0; !block.isInterface() && first < block.points().getPointCount(); ) {
        if (rowOffset + formCount > maxRowCount) {
          tiles.add(new ArrayList<>());
          rowOffset = 0;
        }
        int count =
            Math.min(block.points().getPointCount() - first, (maxRowCount - rowOffset) / formCount);
        tiles.getLast().add(new PointRange(s, first, count));
        first += count;
        rowOffset += count * formCount;
      }
    }
    return tiles;
  }

  private int countRows(PointRange range) {
    return range.count * weights[range.blockIndex].length;
  }

  private PointRange getInterfaceRange(int interfaceIndex, boolean secondSide) {
    int s =
        secondSide
            ? collocation.interfacePairs.get(interfaceIndex).second()
            : collocation.interfacePairs.get(interfaceIndex).first();
    return new PointRange(s, 0, collocation.blocks.get(s).points().getPointCount());
  }

  private double computeDamping(int patch, List<List<PointRange>> tiles) {
    int rowCount = 0;
    for (List<PointRange> tile : tiles) {
      rowCount += countRows(tile);
    }
    return Math.max(
        StreamingQr.ROUNDING_DAMPING * Math.sqrt(rowCount / 2.0 + 1),
        rowWeights.getDamping() * Math.sqrt(space.getFeatures(patch).space().getFeatureCount()));
  }

  private int countRows(List<PointRange> tile) {
    int rowCount = 0;
    for (PointRange range : tile) {
      rowCount += countRows(range);
    }
    return rowCount;
  }

  @Override
  public void addInteriorRows(int patch, StreamingQr qr) {
    List<List<PointRange>> tiles = createTiles(patch);
    int columnCount = space.getColumnCount(patch);
    qr.addDamping(computeDamping(patch, tiles));
    for (List<PointRange> tile : tiles) {
      try (Matrix rows =
          space.getDevice().allocate(countRows(tile), columnCount + qr.getTargetCount())) {
        int rowOffset = 0;
        for (PointRange range : tile) {
          writeRows(
              range,
              rows.view(rowOffset, 0, countRows(range), columnCount),
              rows.view(rowOffset, columnCount, countRows(range), qr.getTargetCount()));
          rowOffset += countRows(range);
        }
        qr.addRows(rows);
      }
    }
  }

  @Override
  public void writeSeparatorRows(
      int interfaceIndex, boolean secondSide, Matrix rows, Matrix rightHandSides) {
    writeRows(getInterfaceRange(interfaceIndex, secondSide), rows, rightHandSides);
  }

  private void writeRows(PointRange range, Matrix rows, Matrix rightHandSides) {
    try (var _ = Profiler.enter(Phase.ASSEMBLY)) {
      List<FormValues> forms = formValues.get(range.blockIndex);
      space.writeRows(
          collocation.blocks.get(range.blockIndex),
          forms,
          weights[range.blockIndex],
          range.firstIndex,
          rows);
      double[] values = new double[rows.rows() * rightHandSides.columns()];
      writeWeightedValues(range, f -> forms.get(f).source, values, 0);
      for (int column = 1; column < rightHandSides.columns(); column++) {
        int parameter = column - 1;
        writeWeightedValues(
            range, f -> forms.get(f).sensitivities.get(parameter), values, column * rows.rows());
      }
      rightHandSides.upload(values);
    }
  }

  /** Writes one value per row of {@code range}, multiplied by the row weight. */
  private void writeWeightedValues(
      PointRange range, IntFunction<double[]> byForm, double[] destination, int offset) {
    for (int f = 0; f < weights[range.blockIndex].length; f++) {
      double[] values = byForm.apply(f);
      for (int i = 0; i < range.count; i++) {
        destination[offset + f * range.count + i] =
            weights[range.blockIndex][f][range.firstIndex + i] * values[range.firstIndex + i];
      }
    }
  }

  /**
   * Returns {@code residuals} as a right-hand side for these rows. It includes the residual of the
   * regularization rows, damping · {@code solutionByPatch}; otherwise components in the null space
   * would drift without bound.
   */
  public MultifrontalQr.RightHandSide createRightHandSide(
      double[][][] residuals, IntFunction<double[]> solutionByPatch) {
    return new MultifrontalQr.RightHandSide() {
      @Override
      public double[] getInteriorEntries(int patch) {
        List<List<PointRange>> tiles = createTiles(patch);
        double[] values =
            new double
                [space.getColumnCount(patch)
                    + tiles.stream().mapToInt(Linearization.this::countRows).sum()];
        double damping = computeDamping(patch, tiles);
        int rowOffset = 0;
        for (double weight : solutionByPatch.apply(patch)) {
          values[rowOffset++] = damping * weight;
        }
        rowOffset = space.getColumnCount(patch);
        for (List<PointRange> tile : tiles) {
          for (PointRange range : tile) {
            writeWeightedValues(range, f -> residuals[range.blockIndex][f], values, rowOffset);
            rowOffset += countRows(range);
          }
        }
        return values;
      }

      @Override
      public double[] getSeparatorJump(int interfaceIndex) {
        PointRange range = getInterfaceRange(interfaceIndex, false);
        double[] values = new double[countRows(range)];
        writeWeightedValues(range, f -> residuals[range.blockIndex][f], values, 0);
        return values;
      }
    };
  }
}
