package org.ulmus.assembly;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.IntToDoubleFunction;
import org.ulmus.assembly.CollocationSet.CollocationBlock;
import org.ulmus.expr.Expr;
import org.ulmus.forms.FormGroup;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.forms.UnknownScaling;
import org.ulmus.numerics.ErrorScale;
import org.ulmus.numerics.Vectors;

/**
 * The residuals and norms of a solution at validation points, which are not used for fitting. The
 * values may be NaN.
 */
public final class ResidualEvaluation {
  /** Lower bound on an unknown's standard deviation, relative to its RMS value. */
  public static final double MIN_RELATIVE_DEVIATION = 1e-7;

  public final CollocationSet collocation;
  public final double[] errorWeights;

  /** Per patch: the RMS residual of the weighted rows, and the point of the largest residual. */
  public final double[] patchResiduals;

  public final double[][] maxResidualPoints;

  private final boolean[] peaksAtCriticalPoint;

  /** Indexed by patch, unknown and interior point. */
  public final double[][][] values;

  /** The root mean square of each unknown. */
  public final double[] rmsValues;

  /** The mean, minimum and maximum of each unknown. */
  public final double[] means;

  public final double[] minima;
  public final double[] maxima;

  /**
   * Per unknown: the reference scale of its error, and the magnitude with which it enters the
   * equations.
   */
  public final double[] referenceScales;

  public final double[] couplingScales;

  /**
   * The largest residual of any constraint, relative to the magnitude of its terms over the domain.
   */
  public final double relativeResidual;

  /** The text of the equation or condition with that residual; empty for the interfaces. */
  public final String maxResidualConstraint;

  /**
   * The residual norm divided by the right-hand side norm. Unlike the relative residual, it remains
   * large when a very large solution nearly satisfies inconsistent constraints.
   */
  public final double residualToSourceRatio;

  private final FormSystem system;
  private final Linearization linearization;
  private final double[][][] fields;

  /** The unweighted residuals, indexed by block, form and point. */
  public final double[][][] pointResiduals;

  /** {@code fields} is indexed by block, field and point. */
  public ResidualEvaluation(
      FormSystem system,
      TrialSpace space,
      CollocationSet collocation,
      double[][][] fields,
      double[] errorWeights) {
    this.collocation = collocation;
    this.errorWeights = errorWeights;
    this.system = system;
    this.fields = fields;
    linearization = new Linearization(space, collocation, fields, _ -> 1);
    pointResiduals = linearization.computeResiduals(fields);
    int patchCount = collocation.mesh.getPatchCount();
    patchResiduals = new double[patchCount];
    maxResidualPoints = new double[patchCount][];
    peaksAtCriticalPoint = new boolean[patchCount];
    values = new double[patchCount][][];
    referenceScales = new double[system.unknowns.size()];
    for (int p = 0; p < patchCount; p++) {
      measurePatch(p);
      values[p] =
          Arrays.copyOf(
              fields[collocation.blockIndicesByPatch.get(p).getFirst()], referenceScales.length);
    }
    rmsValues = new double[referenceScales.length];
    Arrays.setAll(rmsValues, k -> computeRmsDeviation(k, 0));
    means = new double[rmsValues.length];
    minima = new double[rmsValues.length];
    maxima = new double[rmsValues.length];
    couplingScales = new double[rmsValues.length];
    for (int k = 0; k < rmsValues.length; k++) {
      measureUnknown(k);
    }
    double[] balanced =
        UnknownScaling.computeReferenceMagnitudes(system, couplingScales, rmsValues);
    // Only an unknown that is zero up to rounding takes its scale from the others.
    Arrays.setAll(
        referenceScales,
        k ->
            balanced[k] == couplingScales[k]
                ? referenceScales[k]
                : Math.max(balanced[k], referenceScales[k]));
    residualToSourceRatio =
        Vectors.computeRelativeError(
            linearization.computeNorm(pointResiduals),
            linearization.computeNorm(linearization.getSources()));
    double[] residuals = computeRelativeResiduals();
    relativeResidual = Vectors.computeMaxNorm(residuals);
    int index = Vectors.findMaxIndex(residuals);
    maxResidualConstraint =
        index < system.constraints.size() ? system.constraints.get(index).text : "";
  }

  private void measureUnknown(int k) {
    DoubleSummaryStatistics statistics = new DoubleSummaryStatistics();
    for (double[][] patchValues : values) {
      for (double value : patchValues[k]) {
        statistics.accept(value);
      }
    }
    minima[k] = statistics.getMin();
    maxima[k] = statistics.getMax();
    means[k] = computeMean(k);
    referenceScales[k] =
        ErrorScale.compute(rmsValues[k], maxima[k] - minima[k], system.problem.tolerance());
    // An unknown that occurs only in derivatives, such as a pressure, is scaled without its mean.
    couplingScales[k] =
        system.hasUndifferentiatedTerm(k)
            ? referenceScales[k]
            : Math.max(MIN_RELATIVE_DEVIATION * rmsValues[k], computeRmsDeviation(k, means[k]));
  }

  /**
   * Returns the denominator of an error where unknown {@code k} has a local {@code magnitude}:
   * within a peak it is the peak's height, but it never exceeds the range, and so excludes an
   * offset.
   */
  public double computeLocalScale(int k, double magnitude) {
    return Math.min(magnitude, Math.max(referenceScales[k], maxima[k] - minima[k]));
  }

  private double computeMean(int k) {
    return computeVolumeAverage(p -> Arrays.stream(values[p][k]).average().orElse(0));
  }

  /** Returns the RMS deviation of unknown {@code k} from {@code center}. */
  private double computeRmsDeviation(int k, double center) {
    double[] byPatch = new double[values.length];
    Arrays.setAll(byPatch, p -> computeRmsDeviation(values[p][k], center));
    double largest = Vectors.computeMaxNorm(byPatch);
    return largest
        * Math.sqrt(
            computeVolumeAverage(
                p -> Math.pow(Vectors.computeRelativeError(byPatch[p], largest), 2)));
  }

  private static double computeRmsDeviation(double[] samples, double center) {
    double[] deviations = new double[samples.length];
    for (int i = 0; i < samples.length; i++) {
      deviations[i] = samples[i] - center;
    }
    return Vectors.computeRms(deviations);
  }

  private double computeVolumeAverage(IntToDoubleFunction patchValue) {
    double sum = 0;
    double volume = 0;
    for (int p = 0; p < values.length; p++) {
      sum += collocation.getInteriorBlock(p).extent() * patchValue.applyAsDouble(p);
      volume += collocation.getInteriorBlock(p).extent();
    }
    return sum / volume;
  }

  /** Equations, conditions and interfaces have equal weight, regardless of their row counts. */
  private void measurePatch(int patch) {
    double[] byKind = new double[3];
    double largest = -1;
    for (int s : collocation.blockIndicesByPatch.get(patch)) {
      CollocationBlock block = collocation.blocks.get(s);
      int kind =
          block.constraintIndex() < 0
              ? 2
              : block.constraintIndex() < system.equations.size() ? 0 : 1;
      for (int f = 0; f < pointResiduals[s].length; f++) {
        double[] weighted =
            Vectors.multiplyElementwise(linearization.weights[s][f], pointResiduals[s][f]);
        byKind[kind] = Math.max(byKind[kind], Vectors.computeRms(weighted));
        for (int i = 0; i < weighted.length; i++) {
          if (!(Math.abs(weighted[i]) <= largest)) {
            peaksAtCriticalPoint[patch] =
                kind < 2 && weighted.length > 4 && i >= block.sampledCount();
            largest = Math.abs(weighted[i]);
            maxResidualPoints[patch] = block.points().getPoints()[i];
          }
        }
      }
    }
    patchResiduals[patch] = Vectors.computeRms(byKind);
  }

  /** Returns whether a patch's largest residual is at a critical point. */
  public boolean isMaxResidualAtCriticalPoint(int patch) {
    return peaksAtCriticalPoint[patch];
  }

  /**
   * Returns the relative residual of each constraint, followed by that of the interfaces. Patches
   * are weighted by volume, as in an integral, so a residual that concentrates in smaller patches
   * with a constant integral is still detected.
   */
  private double[] computeRelativeResiduals() {

    double[] residualNorms = new double[system.constraints.size() + 1];
    double[] termMagnitudes = new double[residualNorms.length];
    for (int s = 0; s < pointResiduals.length; s++) {
      CollocationBlock block = collocation.blocks.get(s);
      double weight = block.extent() * errorWeights[block.patch()];
      for (int f = 0; f < pointResiduals[s].length; f++) {
        double magnitude = computeTermMagnitude(s, linearization.formValues.get(s).get(f));
        if (block.constraintIndex() < 0) {
          residualNorms[system.constraints.size()] +=
              weight
                  * Vectors.computeRelativeError(
                      Vectors.computeRms(pointResiduals[s][f]), magnitude)
                  / (2 * pointResiduals[s].length);
        } else {
          residualNorms[block.constraintIndex() + f] +=
              weight * Vectors.computeRms(pointResiduals[s][f]);
          termMagnitudes[block.constraintIndex() + f] += block.extent() * magnitude;
        }
      }
    }
    termMagnitudes[system.constraints.size()] = 1;
    Arrays.setAll(
        residualNorms, i -> Vectors.computeRelativeError(residualNorms[i], termMagnitudes[i]));
    return residualNorms;
  }

  /**
   * Returns the sum of the RMS magnitudes of a form's terms, with each unknown's mean moved into
   * the source. A vanishing term, such as u_xx for a linear u, is given the magnitude it would have
   * if the unknown varied on the scale of the domain. Otherwise rounding error would be normalized
   * by rounding error.
   */
  private double computeTermMagnitude(int s, FormValues form) {
    FormGroup group = collocation.blocks.get(s).group();
    int interiorBlockIndex =
        collocation.blockIndicesByPatch.get(collocation.blocks.get(s).patch()).getFirst();
    double[] source = form.source.clone();
    double sum = 0;
    for (int j = 0; j < form.fieldIndices.size(); j++) {
      int fieldIndex = form.fieldIndices.get(j);
      Expr field = group.fields.get(fieldIndex);
      int interiorFieldIndex =
          collocation.blocks.get(interiorBlockIndex).group().fields.indexOf(field);
      double offset =
          field.derivativeAxes().isEmpty()
              ? means[group.derivatives.get(fieldIndex).functionIndex()]
              : 0;
      if (!collocation.blocks.get(s).isInterface()) {
        Vectors.subtractScaled(source, offset, form.coefficients.get(j));
      }
      double magnitude =
          Math.max(
              computeRmsDeviation(fields[s][fieldIndex], offset),
              interiorFieldIndex < 0
                  ? 0
                  : computeRmsDeviation(fields[interiorBlockIndex][interiorFieldIndex], offset));
      double minMagnitude =
          referenceScales[group.derivatives.get(fieldIndex).functionIndex()]
              * LinearizedConstraint.estimateFieldMagnitude(field, system.domain);
      sum += Vectors.computeRms(form.coefficients.get(j)) * Math.max(magnitude, minMagnitude);
    }
    return sum + Vectors.computeRms(source);
  }
}
