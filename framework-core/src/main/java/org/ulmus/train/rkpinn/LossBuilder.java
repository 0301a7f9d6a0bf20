package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Face;
import org.ulmus.network.NetworkProgram;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.train.Loss;

/** Builds the terms of the loss. */
final class LossBuilder {
  private final EvolutionProblem evolutionProblem;
  private final ResolvedTrainSettings resolvedSettings;
  private final Ansatz ansatz;
  private final Box domain;

  LossBuilder(
      EvolutionProblem evolutionProblem, ResolvedTrainSettings resolvedSettings, Ansatz ansatz) {
    this.evolutionProblem = evolutionProblem;
    this.resolvedSettings = resolvedSettings;
    this.ansatz = ansatz;
    domain = evolutionProblem.domain;
  }

  /**
   * Returns all terms, with the initial term at {@code initialPoints} and the equations on the
   * first {@code slabCount} slabs.
   */
  List<LossTerm> createTerms(double[][] initialPoints, int slabCount) {
    List<LossTerm> terms = new ArrayList<>(List.of(createEquationTerm(slabCount)));
    if (resolvedSettings.initialWeight > 0) {
      terms.add(createInitialTerm(initialPoints));
    }
    terms.addAll(createBoundaryTerms());
    return terms;
  }

  private LossTerm createEquationTerm(int slabCount) {
    Expr valueWeight = Expr.variable("$onValue");
    Expr rateWeight = Expr.variable("$onRate");
    int unknownCount = evolutionProblem.unknowns.size();
    List<Expr> values = new ArrayList<>();
    List<Expr> rates = new ArrayList<>();
    for (int k = 0; k < unknownCount; k++) {
      values.add(ansatz.formulas.get(k).times(valueWeight.dividedBy(ansatz.scales[k])));
      rates.add(
          evolutionProblem
              .substituteUnknowns(ansatz.formulas, evolutionProblem.rates.get(k))
              .times(rateWeight.dividedBy(ansatz.scales[k])));
    }
    // A slab endpoint that is not a stage needs only u, so it skips the derivative channels.
    int stageCount = resolvedSettings.method.stages();
    int endpointCount = resolvedSettings.scheme.nodes.size() - stageCount;
    List<LossTerm.Group> groups =
        new ArrayList<>(
            List.of(
                new LossTerm.Group(
                    stageCount, Stream.concat(values.stream(), rates.stream()).toList())));
    if (endpointCount > 0) {
      groups.add(new LossTerm.Group(endpointCount, values));
    }
    List<double[]> mixing = new ArrayList<>();
    for (int k = 0; k < unknownCount; k++) {
      for (TimeScheme.Row row : resolvedSettings.scheme.getLossRows()) {
        double[] combined = new double[unknownCount * (2 * stageCount + endpointCount)];
        System.arraycopy(row.valueCoefficients, 0, combined, k * stageCount, stageCount);
        System.arraycopy(
            row.rateCoefficients, 0, combined, (unknownCount + k) * stageCount, stageCount);
        System.arraycopy(
            row.valueCoefficients,
            stageCount,
            combined,
            2 * unknownCount * stageCount + k * endpointCount,
            endpointCount);
        mixing.add(
            Arrays.stream(combined)
                .map(coefficient -> Math.sqrt(row.weight) * coefficient)
                .toArray());
      }
    }
    return new LossTerm(
        sum -> new Loss(sum, 0, 0),
        groups,
        List.of(valueWeight, rateWeight),
        mixing,
        random -> sampleSlabs(slabCount, random));
  }

  private double[][][] sampleSlabs(int slabCount, RandomGenerator random) {
    double[][] startPoints =
        Arrays2D.transpose(resolvedSettings.sampleSlabPoints(evolutionProblem, slabCount, random));
    int dimensionCount = domain.dimensions();
    int pointCount = startPoints[0].length;
    double[][][] samples = new double[resolvedSettings.scheme.nodes.size()][][];
    double[] valueWeights = new double[pointCount];
    double[] rateWeights = new double[pointCount];
    for (int node = 0; node < samples.length; node++) {
      samples[node] = Arrays.copyOf(startPoints, dimensionCount + 2);
      samples[node][evolutionProblem.timeAxis] = new double[pointCount];
      samples[node][dimensionCount] = valueWeights;
      samples[node][dimensionCount + 1] = rateWeights;
    }
    for (int slab = 0; slab < slabCount; slab++) {
      int from = slab * resolvedSettings.pointsPerSlab;
      int to = from + resolvedSettings.pointsPerSlab;
      double length = resolvedSettings.timeMesh[slab + 1] - resolvedSettings.timeMesh[slab];
      double rootWeight =
          Math.sqrt(
              length * evolutionProblem.getTimeSpan().width() / resolvedSettings.pointsPerSlab);
      Arrays.fill(valueWeights, from, to, rootWeight / length);
      Arrays.fill(rateWeights, from, to, rootWeight);
      for (int node = 0; node < samples.length; node++) {
        Arrays.fill(
            samples[node][evolutionProblem.timeAxis],
            from,
            to,
            resolvedSettings.timeMesh[slab] + length * resolvedSettings.scheme.nodes.get(node));
      }
    }
    return samples;
  }

  /**
   * Uses the H¹ seminorm, plus the value residual if no Dirichlet condition fixes the additive
   * constant.
   */
  private LossTerm createInitialTerm(double[][] points) {
    List<Expr> targets =
        NetworkProgram.createSymbols("$target", points[0].length - domain.dimensions());
    Iterator<Expr> target = targets.iterator();
    List<Expr> quantities = new ArrayList<>();
    for (int k = 0; k < evolutionProblem.unknowns.size(); k++) {
      Expr u = ansatz.formulas.get(k);
      double factor = Math.sqrt(resolvedSettings.initialWeight / points.length) / ansatz.scales[k];
      Expr valueResidual = u.minus(target.next()).times(factor);
      if (!evolutionProblem.dirichletConditions.containsKey(evolutionProblem.unknowns.get(k))) {
        quantities.add(valueResidual);
      }
      for (int axis : evolutionProblem.getSpaceAxes()) {
        quantities.add(
            u.diff(domain.coordinates().get(axis))
                .minus(target.next())
                .times(factor * domain.axes().get(axis).width()));
      }
    }
    double[][][] samples = {Arrays2D.transpose(points)};
    return LossTerm.ofIndependentQuantities(
        sum -> new Loss(0, sum, 0), quantities, targets, _ -> samples, 1);
  }

  /** Returns the terms of the penalized and the periodic boundary conditions. */
  List<LossTerm> createBoundaryTerms() {
    List<LossTerm> terms = new ArrayList<>();
    int pointCount = Math.max(64, resolvedSettings.pointsPerSlab);
    for (EvolutionProblem.BoundaryCondition condition : evolutionProblem.penalizedConditions) {
      Expr residual =
          evolutionProblem
              .substituteUnknowns(ansatz.formulas, condition.expression())
              .dividedBy(
                  evolutionProblem.estimateTermMagnitude(condition, ansatz.lifts, ansatz.scales)
                      * Math.sqrt(pointCount));
      terms.add(
          createFaceTerm(
              condition.face(),
              pointCount,
              List.of(residual),
              table -> new double[][][] {table},
              1));
    }
    for (String name : evolutionProblem.problem.periodic()) {
      int axis = domain.names().indexOf(name);
      Box.Axis range = domain.axes().get(axis);
      List<Expr> continuousQuantities = new ArrayList<>();
      for (int k = 0; k < evolutionProblem.unknowns.size(); k++) {
        for (int order = 0;
            order < Math.max(1, evolutionProblem.getOrder(evolutionProblem.unknowns.get(k), axis));
            order++) {
          continuousQuantities.add(
              ansatz
                  .formulas
                  .get(k)
                  .diff(Expr.coordinate(name), order)
                  .times(
                      Math.pow(range.width() / (2 * Math.PI), order)
                          / ansatz.scales[k]
                          / Math.sqrt(pointCount)));
        }
      }
      Function<double[][], double[][][]> addPeriodicImage =
          table -> {
            double[][] opposite = table.clone();
            opposite[axis] = new double[pointCount];
            Arrays.fill(opposite[axis], range.high());
            return new double[][][] {table, opposite};
          };
      terms.add(
          createFaceTerm(
              Face.ofInterior(domain).withFixedCoordinate(axis, range.low()),
              pointCount,
              continuousQuantities,
              addPeriodicImage,
              1,
              -1));
    }
    return terms;
  }

  private static LossTerm createFaceTerm(
      Face face,
      int pointCount,
      List<Expr> quantities,
      Function<double[][], double[][][]> nodes,
      double... nodeCoefficients) {
    return LossTerm.ofIndependentQuantities(
        sum -> new Loss(0, 0, sum),
        quantities,
        List.of(),
        random ->
            nodes.apply(
                Arrays2D.transpose(
                    face.samplePoints(StandardSampler.CHEBYSHEV, pointCount, random))),
        nodeCoefficients);
  }
}
