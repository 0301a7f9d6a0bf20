package org.ulmus.adaptivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.assembly.FormEvaluator;
import org.ulmus.assembly.FormValues;
import org.ulmus.assembly.TrialSpace;
import org.ulmus.compute.Matrix;
import org.ulmus.expr.Expr;
import org.ulmus.forms.FormGroup;
import org.ulmus.forms.FormSystem;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Mesh;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.space.PointProgram;
import org.ulmus.spi.Basis;

/** A mesh with a basis on each patch. Each unknown is expressed in units of its scale. */
final class Discretization implements TrialSpace {

  final FormSystem system;
  final Mesh mesh;
  final KernelCache kernels;
  final double[] scales;

  /** Each patch's features, with each unknown's scale as all of its weights. */
  final List<Expansion> patchBases = new ArrayList<>();

  /** Each patch's highest frequency along each axis, which is mapped to [-1, 1]. */
  final List<double[]> bandwidths;

  Discretization(
      FormSystem system,
      Mesh mesh,
      KernelCache kernels,
      double[] scales,
      List<FeatureSpace> features,
      List<double[]> bandwidths) {
    this.system = system;
    this.mesh = mesh;
    this.kernels = kernels;
    this.scales = scales;
    this.bandwidths = bandwidths;
    for (FeatureSpace space : features) {
      List<double[]> weights = new ArrayList<>();
      for (double scale : scales) {
        weights.add(new double[space.getFeatureCount()]);
        Arrays.fill(weights.getLast(), scale);
      }
      patchBases.add(new Expansion(space, weights));
    }
  }

  /** Generates a basis for each patch, from its feature count and bandwidths. */
  static Discretization generate(
      FormSystem system,
      Mesh mesh,
      KernelCache kernels,
      double[] scales,
      Function<BasisOrder, double[]> bandwidthRule,
      BiFunction<Integer, Double, Basis> features) {
    List<double[]> bandwidths =
        mesh.patches.stream().map(patch -> bandwidthRule.apply(patch.basisOrder())).toList();
    List<FeatureSpace> spaces = new ArrayList<>();
    for (int p = 0; p < mesh.getPatchCount(); p++) {
      spaces.add(TrialSpace.generateFeatures(mesh.patches.get(p), bandwidths.get(p), features));
    }
    return new Discretization(system, mesh, kernels, scales, spaces, bandwidths);
  }

  @Override
  public KernelCache getKernels() {
    return kernels;
  }

  @Override
  public Expansion getFeatures(int patch) {
    return patchBases.get(patch);
  }

  @Override
  public void writeRows(
      CollocationSet.CollocationBlock block,
      List<FormValues> terms,
      double[][] weights,
      int first,
      Matrix rows) {
    new FormEvaluator(block.group()).bindCoefficients(block.points(), terms, weights);
    new FormEvaluator(block.group())
        .writeRows(
            kernels,
            "scaled",
            patchBases.get(block.patch()),
            block.points().getRange(first, rows.rows() / terms.size()),
            rows,
            (calculus, unknown, operator) -> {
              Map<List<String>, Expr> byAxes = new LinkedHashMap<>();
              operator.forEach((field, coefficient) -> byAxes.put(field.axes(), coefficient));
              return List.of(
                  calculus.applyOperator(byAxes).times(PointProgram.createWeightSymbol(unknown)));
            });
  }

  @Override
  public int getColumnCount(int patch) {
    return patchBases.get(patch).space().getFeatureCount() * scales.length;
  }

  @Override
  public double[] computeFieldScales(int patch, FormGroup group) {
    return group.derivatives.stream()
        .mapToDouble(field ->
            scales[field.functionIndex()]
                * TrialSpace.computeDerivativeScale(
                    field.axes(), mesh.getCell(patch).box, bandwidths.get(patch)))
        .toArray();
  }

  /** Returns the expansion of a patch's weights: one function per unknown and right-hand side. */
  Expansion createExpansion(int patch, double[] solvedWeights) {
    FeatureSpace space = patchBases.get(patch).space();
    List<double[]> weights = new ArrayList<>();
    for (int first = 0; first < solvedWeights.length; first += space.getFeatureCount()) {
      double[] functionWeights =
          Arrays.copyOfRange(solvedWeights, first, first + space.getFeatureCount());
      double scale = scales[weights.size() % scales.length];
      for (int j = 0; j < functionWeights.length; j++) {
        functionWeights[j] *= scale;
      }
      weights.add(functionWeights);
    }
    return new Expansion(space, weights);
  }

  PiecewiseExpansion createPiecewiseExpansion(double[][] solvedWeights) {
    return new PiecewiseExpansion(
        system.subdomains.regions,
        IntStream.range(0, mesh.getPatchCount())
            .mapToObj(p ->
                new PiecewiseExpansion.Patch(
                    mesh.getCell(p).subdomainIndex, createExpansion(p, solvedWeights[p])))
            .toList());
  }

  /**
   * Evaluates a solution on this mesh, followed by the parameters, indexed [block][field][point].
   */
  double[][][] evaluateFields(
      PiecewiseExpansion solution, double[] parameters, CollocationSet collocation) {
    return evaluateBlocks(
        collocation,
        parameters,
        block ->
            solution
                .getPatches()
                .get(block.patch())
                .expansion()
                .evaluate(kernels, block.group().derivatives, block.points()));
  }

  /** Evaluates arbitrary fields, followed by the parameters, indexed [block][field][point]. */
  double[][][] evaluateFields(
      FieldEvaluator fields, double[] parameters, CollocationSet collocation) {
    return evaluateBlocks(
        collocation,
        parameters,
        block ->
            fields.evaluate(
                kernels,
                block.group().fields,
                block.points(),
                mesh.getCell(block.patch()).subdomainIndex));
  }

  private double[][][] evaluateBlocks(
      CollocationSet collocation,
      double[] parameters,
      Function<CollocationSet.CollocationBlock, double[][]> values) {
    double[][][] blockValues = new double[collocation.blocks.size()][][];
    collocation.forEachBlock(
        getDevice(),
        s ->
            blockValues[s] = appendParameters(values.apply(collocation.blocks.get(s)), parameters));
    return blockValues;
  }

  /**
   * Returns {@code fields}, indexed [field][point], followed by a constant row for each parameter.
   */
  static double[][] appendParameters(double[][] fields, double[] parameters) {
    double[][] values = Arrays.copyOf(fields, fields.length + parameters.length);
    for (int j = 0; j < parameters.length; j++) {
      values[fields.length + j] = new double[fields[0].length];
      Arrays.fill(values[fields.length + j], parameters[j]);
    }
    return values;
  }
}
