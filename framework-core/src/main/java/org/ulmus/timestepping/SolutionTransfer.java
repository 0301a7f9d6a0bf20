package org.ulmus.timestepping;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ulmus.forms.Derivative;
import org.ulmus.space.PiecewiseExpansion;

/** Moves the functions of a step from one mesh to another. */
final class SolutionTransfer {
  private SolutionTransfer() {}

  /** Returns the functions of {@code step} as a source for projections. */
  static Projection.Source createSource(SpatialDiscretization discretization, Step step) {
    PiecewiseExpansion functions = discretization.createExpansion(p -> List.of(step.weights[p]));
    List<Derivative> derivatives = Derivative.createZerothDerivatives(step.weights[0].length);
    return (points, subdomain) ->
        functions.evaluate(discretization.kernels, derivatives, points, _ -> subdomain);
  }

  /** Projects {@code source} onto each patch, in parallel. */
  static List<Projection> projectOntoPatches(
      IntegrationContext context,
      List<SpatialDiscretization.PatchBasis> patchBases,
      Projection.Source source) {
    long[] seeds = context.solveContext.random.longs(patchBases.size()).toArray();
    Projection[] projections = new Projection[seeds.length];
    context
        .kernels
        .getDevice()
        .forEach(
            seeds.length,
            i ->
                projections[i] =
                    new Projection(
                        context, patchBases.get(i), source, new SplittableRandom(seeds[i])));
    return List.of(projections);
  }

  /**
   * Returns {@code step} on {@code newBases}. A patch that is also in {@code oldBases} keeps its
   * weights, and any other gets the projection of {@code source}.
   */
  static Step transferStep(
      IntegrationContext context,
      Step step,
      List<SpatialDiscretization.PatchBasis> oldBases,
      List<SpatialDiscretization.PatchBasis> newBases,
      Projection.Source source) {
    Map<SpatialDiscretization.PatchBasis, double[][]> weights = new HashMap<>();
    IntStream.range(0, oldBases.size()).forEach(p -> weights.put(oldBases.get(p), step.weights[p]));
    List<SpatialDiscretization.PatchBasis> added =
        newBases.stream().filter(patchBasis -> !weights.containsKey(patchBasis)).toList();
    List<Projection> projected = projectOntoPatches(context, added, source);
    IntStream.range(0, added.size())
        .forEach(i -> weights.put(added.get(i), projected.get(i).weights));
    return step.withWeights(newBases.stream().map(weights::get).toArray(double[][][]::new));
  }
}
