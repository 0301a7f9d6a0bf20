package org.ulmus.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.model.solution.Solution;
import org.ulmus.network.Architecture;
import org.ulmus.space.Expansion;
import org.ulmus.space.PiecewiseExpansion;

/**
 * The polynomial resolution of one patch of a solution.
 *
 * @param box the patch, in all the coordinates
 * @param subdomainIndex the index of its subdomain
 * @param degrees for each axis, the degree of the polynomials that resolve as much as its features
 */
record PatchResolution(Box box, int subdomainIndex, List<Integer> degrees) {
  /** Returns the resolution of each of the solution's patch boxes, in their order. */
  static List<PatchResolution> listPatches(Solution solution) {
    List<Box> boxes = solution.getPatchBoxes();
    if (solution instanceof Solution.Trained trained) {
      Architecture architecture = trained.network().architecture();
      int dimensions = solution.getDomain().dimensions();
      return List.of(
          new PatchResolution(
              boxes.getFirst(),
              0,
              Collections.nCopies(
                  dimensions,
                  computeDegree(architecture.width() * architecture.depth(), dimensions))));
    }
    List<PiecewiseExpansion.Patch> patches =
        solution instanceof Solution.TimeStepped stepped
            ? stepped.denseOutput().getSlabs().stream()
                .flatMap(slab -> slab.series().getPatches().stream())
                .toList()
            : ((Solution.Linear) solution).piecewiseExpansion().getPatches();
    List<PatchResolution> resolutions = new ArrayList<>();
    for (int p = 0; p < boxes.size(); p++) {
      Expansion expansion = patches.get(p).expansion();
      List<String> featureAxes = expansion.space().domain().names();
      int featureDegree = computeDegree(expansion.space().getFeatureCount(), featureAxes.size());
      int timeDegree = expansion.weights().size() / solution.outputs().size() - 1;
      resolutions.add(
          new PatchResolution(
              boxes.get(p),
              patches.get(p).subdomainIndex(),
              boxes.get(p).names().stream()
                  .map(axis -> featureAxes.contains(axis) ? featureDegree : timeDegree)
                  .toList()));
    }
    return List.copyOf(resolutions);
  }

  private static int computeDegree(int featureCount, int dimensions) {
    int degree = 1;
    while (dimensions > 0 && BasisOrder.countPolynomials(degree, dimensions) < featureCount) {
      degree++;
    }
    return degree;
  }

  /**
   * Returns the factor by which {@code derivative} amplifies an oscillation of the patch's degree
   * p: 2p/h for each order, by Bernstein's inequality.
   */
  double computeInteriorGrowth(Derivative derivative) {
    double growth = 1;
    for (String name : derivative.axes()) {
      int axis = box.names().indexOf(name);
      growth *= 2 * degrees.get(axis) / box.axis(axis).width();
    }
    return growth;
  }

  /**
   * Returns the factor that also holds at the patch's faces: Π 2p²/((2j + 1) h) over the orders j,
   * by Markov's inequality.
   */
  double computeMaxGrowth(Derivative derivative) {
    double growth = computeInteriorGrowth(derivative);
    for (int axis = 0; axis < box.dimensions(); axis++) {
      for (int j = 0; j < Collections.frequency(derivative.axes(), box.names().get(axis)); j++) {
        growth *= Math.max(1, degrees.get(axis) / (2 * j + 1.0));
      }
    }
    return growth;
  }
}
