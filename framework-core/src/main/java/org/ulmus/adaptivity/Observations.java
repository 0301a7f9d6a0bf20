package org.ulmus.adaptivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.expr.Expr;
import org.ulmus.forms.ConditionCount;
import org.ulmus.forms.Form;
import org.ulmus.forms.FormGroup;
import org.ulmus.forms.FormSystem;
import org.ulmus.mesh.Mesh;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.GoldenRatioSubsampler;
import org.ulmus.numerics.Vectors;
import org.ulmus.problem.Measurements;
import org.ulmus.space.PointBatch;

/**
 * A problem's measurements as collocation blocks, and the degrees of freedom that they determine.
 */
final class Observations {
  /**
   * One in this many measurements is held out, to estimate the solution's sensitivity to the data.
   */
  private static final int HOLDOUT_PERIOD = 8;

  private static final Expr MEASURED_VALUE = Expr.variable("$measured");

  final List<Measurements> sets;

  /**
   * Whether the data determine whole functions: missing boundary conditions or a coefficient field.
   */
  final boolean determinesFunctions;

  /** The number of scalars that the data determine, if they determine no functions. */
  final int degreesOfFreedom;

  private final FormSystem system;
  private final List<FormGroup> groups = new ArrayList<>();

  Observations(FormSystem system) {
    this.system = system;
    sets = system.problem.measurements();
    for (Measurements set : sets) {
      groups.add(
          new FormGroup(
              List.of(new Form(Expr.unknown(set.unknown()).minus(MEASURED_VALUE))),
              system.unknowns,
              system.parameters));
    }
    boolean isOneDimensional = system.domain.dimensions() == 1;
    ConditionCount count = new ConditionCount(system);
    determinesFunctions =
        !sets.isEmpty()
            && (system.equations.size() < system.unknowns.size()
                || (!isOneDimensional && count.findDeficit().isPresent()));
    degreesOfFreedom =
        system.parameters.size()
            + (isOneDimensional && !sets.isEmpty() ? count.countMissingConditions(0) : 0);
  }

  int countMeasurements() {
    return sets.stream().mapToInt(set -> set.samples().count()).sum();
  }

  int getUnknownIndex(int set) {
    return system.unknowns.indexOf(sets.get(set).unknown());
  }

  double[] getValues(int set) {
    return Arrays2D.transpose(sets.get(set).samples().outputs())[0];
  }

  /** Returns the measurement blocks of each patch. Their constraint indices follow the system's. */
  List<CollocationSet.CollocationBlock> createBlocks(Mesh mesh) {
    List<CollocationSet.CollocationBlock> blocks = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      double[][] points = sets.get(set).samples().inputs();
      Arrays.setAll(points, i -> Arrays.copyOf(points[i], 2 * points[i].length));
      double[] values = getValues(set);
      Map<Integer, List<Integer>> indicesByBlock = new TreeMap<>();
      for (int i = 0; i < points.length; i++) {
        // Index from the middle, so that even the smallest set has a held-out measurement.
        boolean heldOut =
            determinesFunctions
                && GoldenRatioSubsampler.isSelected(
                    Math.abs(i - points.length / 2), 1.0 / HOLDOUT_PERIOD);
        indicesByBlock
            .computeIfAbsent(
                2 * mesh.locatePatch(points[i]) + (heldOut ? 1 : 0), _ -> new ArrayList<>())
            .add(i);
      }
      for (Map.Entry<Integer, List<Integer>> entry : indicesByBlock.entrySet()) {
        List<Integer> rows = entry.getValue();
        PointBatch batch =
            new PointBatch(
                system.domain, rows.stream().map(i -> points[i]).toArray(double[][]::new));
        batch.bindValues(
            List.of(MEASURED_VALUE),
            new double[][] {rows.stream().mapToDouble(i -> values[i]).toArray()});
        blocks.add(
            new CollocationSet.CollocationBlock(
                entry.getKey() / 2,
                groups.get(set),
                batch,
                system.constraints.size() + 2 * set + entry.getKey() % 2,
                0,
                rows.size()));
      }
    }
    return blocks;
  }

  /** Returns the index of a block's measurement set; negative if it holds no measurements. */
  int getSetIndex(CollocationSet.CollocationBlock block) {
    return Math.floorDiv(block.constraintIndex() - system.constraints.size(), 2);
  }

  boolean isHeldOut(CollocationSet.CollocationBlock block) {
    return getSetIndex(block) >= 0
        && (block.constraintIndex() - system.constraints.size()) % 2 == 1;
  }

  /** Returns the unknowns' scales: the RMS of their data, or equilibrated scales if unmeasured. */
  double[] computeScales() {
    double[] balanced = system.getEquilibratedScales();
    double[] sizes = new double[balanced.length];
    for (int set = 0; set < sets.size(); set++) {
      sizes[getUnknownIndex(set)] =
          Math.max(sizes[getUnknownIndex(set)], Vectors.computeRms(getValues(set)));
    }
    double[] ratios =
        IntStream.range(0, sizes.length)
            .filter(k -> sizes[k] > 0)
            .mapToDouble(k -> sizes[k] / balanced[k])
            .toArray();
    double ratio = ratios.length == 0 ? 1 : Vectors.computeGeometricMean(ratios);
    Arrays.setAll(sizes, k -> sizes[k] > 0 ? sizes[k] : ratio * balanced[k]);
    return sizes;
  }
}
