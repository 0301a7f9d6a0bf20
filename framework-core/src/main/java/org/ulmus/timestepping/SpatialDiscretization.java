package org.ulmus.timestepping;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.Linearization;
import org.ulmus.assembly.TrialSpace;
import org.ulmus.expr.Expr;
import org.ulmus.mesh.Mesh;
import org.ulmus.solvers.sparse.EliminationTree;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.spi.Basis;

/**
 * The spatial mesh with its bases and collocation points, which are reused until the mesh changes.
 */
final class SpatialDiscretization implements AutoCloseable {
  /** A patch and its features. */
  static final class PatchBasis {
    final Mesh.Patch patch;

    /** The highest frequency along each axis. */
    final double[] bandwidths;

    private final FeatureSpace space;

    PatchBasis(
        Mesh.Patch patch, double[] bandwidths, BiFunction<Integer, Double, Basis> basisFactory) {
      this.patch = patch;
      this.bandwidths = bandwidths;
      space = TrialSpace.generateFeatures(patch, bandwidths, basisFactory);
    }

    FeatureSpace getSpace() {
      return space;
    }
  }

  final KernelCache kernels;
  final List<PatchBasis> patchBases;
  final Mesh mesh;

  /** The collocation points of the stage equations, and the validation points. */
  final Tabulation fittingTabulation;

  final Tabulation validationTabulation;
  final EliminationTree eliminationTree;

  /** The symbols from {@link StageSpace#createCoefficientSymbols}. */
  final List<List<List<Expr>>> stageCoefficientSymbols;

  SpatialDiscretization(IntegrationContext context, List<PatchBasis> patchBases) {
    this.patchBases = patchBases;
    kernels = context.kernels;
    stageCoefficientSymbols = context.stageCoefficientSymbols;
    mesh =
        new Mesh(
            context.system.computationalDomain,
            patchBases.stream().map(patchBasis -> patchBasis.patch).toList());
    List<FeatureSpace> spaces = patchBases.stream().map(PatchBasis::getSpace).toList();
    fittingTabulation =
        new Tabulation(
            kernels,
            new CollocationSet(
                kernels.getDevice(),
                context.system,
                mesh,
                context.fittingPolicy,
                List.of(),
                context.solveContext.random),
            spaces);
    validationTabulation =
        new Tabulation(
            kernels,
            new CollocationSet(
                kernels.getDevice(),
                context.system,
                mesh,
                context.validationPolicy,
                context.criticalPoints,
                context.solveContext.random),
            spaces);
    eliminationTree =
        Linearization.createEliminationTree(
            fittingTabulation.collocation,
            context.system.unknowns.size() * context.scheme.stageCount,
            context.scheme.stageCount);
  }

  /** Returns the piecewise expansion with the given feature weights on each patch. */
  PiecewiseExpansion createExpansion(IntFunction<List<double[]>> weights) {
    return new PiecewiseExpansion(
        mesh.computationalDomain.subdomains.regions,
        IntStream.range(0, patchBases.size())
            .mapToObj(p ->
                new PiecewiseExpansion.Patch(
                    mesh.getCell(p).subdomainIndex,
                    new Expansion(patchBases.get(p).space, weights.apply(p))))
            .toList());
  }

  @Override
  public void close() {
    fittingTabulation.close();
    validationTabulation.close();
  }
}
