package org.ulmus.adaptivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Device;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.SobolRule;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.mesh.Cell;
import org.ulmus.mesh.Mesh;
import org.ulmus.numerics.KdTree;
import org.ulmus.numerics.Vectors;

/**
 * Checks that the sources of a second-order equation balance its boundary fluxes.
 *
 * <p>Collocation conserves nothing: it can lose the whole flux of a small source at an interface,
 * with a small residual and no change between iterations. The flux that a solution loses is
 *
 * <pre>
 * I = Σ ∫ z R dV + Σ ∫ z [F·n] dS − Σ ∫ z (F·n − g) dS
 * </pre>
 *
 * over the patches, their interfaces and the flux conditions F·n = g, where R is the residual and F
 * the flux. The weight z stands in for the adjoint solution: it is the scaled distance from the
 * conditions that fix the value, since those absorb any flux that is lost next to them.
 */
public final class FluxBalance {
  /** The part of I that is within this many standard errors of the quadrature does not count. */
  private static final double SIGNIFICANCE = 3;

  private static final double PARALLEL_COSINE = 0.999;

  /** The imbalance I over the total flux, and the location of the largest contribution to it. */
  public record Result(double relativeImbalance, int patch, Map<String, Double> point) {
    static final Result NONE = new Result(0, 0, Map.of());
  }

  private final FormSamples.Source source;
  private final Box domain;
  private final FormSystem system;
  private final Mesh mesh;
  private final int equationIndex;
  private final double[] scales;

  /** The unknowns of which the equation has second derivatives. */
  private final Set<Integer> diffusedUnknowns = new HashSet<>();

  private final List<double[]> absorbingPoints = new ArrayList<>();
  private final List<double[]> lossPoints = new ArrayList<>();
  private final DoubleStream.Builder losses = DoubleStream.builder();

  private double totalFlux;
  private double volume;

  /** The smallest magnitude of the second-order terms, for unknowns that vary by their scales. */
  private double minDiffusion = Double.POSITIVE_INFINITY;

  private FluxBalance(
      FormSystem system, Mesh mesh, FormSamples.Source source, int equationIndex, double[] scales) {
    this.system = system;
    this.mesh = mesh;
    this.source = source;
    this.equationIndex = equationIndex;
    this.scales = scales;
    domain = mesh.computationalDomain.domain;
  }

  /** Returns the worst equation's imbalance. {@code scales} are the unknowns' error scales. */
  public static Result compute(
      FormSystem system, Mesh mesh, Device device, FormSamples.Source source, double[] scales) {
    Result worst = Result.NONE;
    // A single patch has no interface, and in 1-D a basis can meet an interface's two rows exactly.
    if (system.getOrder() == 2
        && mesh.getPatchCount() > 1
        && mesh.computationalDomain.domain.dimensions() > 1) {
      for (int e = 0; e < system.equations.size(); e++) {
        Result result = new FluxBalance(system, mesh, source, e, scales).integrate(device);
        worst = result.relativeImbalance > worst.relativeImbalance ? result : worst;
      }
    }
    return worst;
  }

  private Result integrate(Device device) {
    Derivative.of(
            List.copyOf(system.equations.get(equationIndex).form.coefficients.keySet()),
            system.unknowns)
        .stream()
        .filter(this::isSecondOrder)
        .forEach(field -> diffusedUnknowns.add(field.functionIndex()));
    if (diffusedUnknowns.isEmpty()) {
      return Result.NONE;
    }
    for (int p = 0; p < mesh.getPatchCount(); p++) {
      Cancellation.check();
      addInterior(p);
      for (int c = 0; c < system.conditions.size(); c++) {
        for (TrimmedSurface surface : mesh.getCell(p).conditions.get(c)) {
          addCondition(p, c, surface);
        }
      }
    }
    mesh.interfaces.forEach(this::addInterface);
    double[] weighted =
        Vectors.multiplyElementwise(losses.build().toArray(), computeAdjointWeights(device));
    double imbalance =
        Math.abs(Arrays.stream(weighted).sum())
            - SIGNIFICANCE * Math.sqrt(Vectors.dot(weighted, weighted));
    if (!(imbalance > 0)) {
      return Result.NONE;
    }
    double[] point =
        lossPoints.get(Vectors.findMaxIndex(Arrays.stream(weighted).map(Math::abs).toArray()));
    return new Result(
        imbalance / (totalFlux + volume * minDiffusion),
        mesh.locatePatch(point),
        FormSystem.nameCoordinates(domain, point));
  }

  private boolean isSecondOrder(Derivative field) {
    return field.axes().size() == 2 && domain.names().containsAll(field.axes());
  }

  private void addInterior(int patch) {
    Cell cell = mesh.getCell(patch);
    if (cell.interior.isEmpty()) {
      return;
    }
    SobolRule rule = createRule(patch, cell.interior.get());
    if (rule.points.length == 0) {
      return;
    }
    FormSamples samples =
        source.sample(patch, system.getInteriorForms(cell.subdomainIndex), rule.points);
    double[] residuals = samples.computeResiduals(equationIndex);
    for (int i = 0; i < residuals.length; i++) {
      addLoss(rule, i, residuals[i]);
      double divergence = 0;
      double diffusion = 0;
      double lowerOrder = 0;
      for (Map.Entry<Derivative, Double> term :
          samples.getCoefficients(equationIndex, i).entrySet()) {
        if (isSecondOrder(term.getKey())) {
          divergence += term.getValue() * samples.getFieldValue(term.getKey(), i);
          diffusion += Math.abs(scaleTerm(term));
        } else {
          lowerOrder += Math.abs(scaleTerm(term));
        }
      }
      // Reaction and convection also remove flux, and so lessen the effect of a loss.
      totalFlux += rule.weights[i] * (Math.abs(divergence) + lowerOrder);
      volume += rule.weights[i];
      minDiffusion = Math.min(minDiffusion, diffusion);
    }
  }

  private void addInterface(Mesh.PatchInterface shared) {
    SobolRule rule = createRule(shared.first(), shared.surface());
    if (rule.points.length == 0) {
      return;
    }
    int dimensions = domain.dimensions();
    double[][] shifted = new double[rule.points.length][];
    for (int i = 0; i < shifted.length; i++) {
      shifted[i] = rule.points[i].clone();
      for (int axis = 0; axis < dimensions; axis++) {
        shifted[i][axis] += shared.periodicShift().get(axis);
      }
    }
    List<String> axes =
        IntStream.range(0, dimensions)
            .filter(
                axis -> Arrays.stream(rule.points).anyMatch(point -> point[dimensions + axis] != 0))
            .mapToObj(domain.names()::get)
            .toList();
    FormSamples first = evaluateFlux(shared.first(), shared.first(), axes, rule.points);
    double[] jumps =
        Vectors.subtract(
            evaluateFlux(shared.first(), shared.second(), axes, shifted)
                .computeResiduals(getFluxIndex(first)),
            first.computeResiduals(getFluxIndex(first)));
    for (int i = 0; i < jumps.length; i++) {
      addLoss(rule, i, jumps[i]);
    }
  }

  private void addCondition(int patch, int conditionIndex, TrimmedSurface surface) {
    SobolRule rule = createRule(patch, surface);
    if (rule.points.length == 0) {
      return;
    }
    FormSamples condition =
        source.sample(
            patch,
            system.getConditionForms(conditionIndex, mesh.getCell(patch).subdomainIndex),
            rule.points);
    FormSamples flux = evaluateFlux(patch, patch, domain.names(), rule.points);
    double[] residuals = condition.computeResiduals(0);
    double[] fluxes = flux.computeResiduals(getFluxIndex(flux));
    for (int i = 0; i < residuals.length; i++) {
      Map<Derivative, Double> coefficients = condition.getCoefficients(0, i);
      double onValues = sumTerms(coefficients, 0);
      double onGradients = sumTerms(coefficients, 1);
      if (surface.isBoundary() && onValues + onGradients > 0) {
        totalFlux += rule.weights[i] * Math.abs(fluxes[i]);
      }
      // A Robin condition with a Biot number above 1 acts like a Dirichlet condition.
      if (onValues > onGradients) {
        absorbingPoints.add(rule.points[i]);
      } else if (surface.isBoundary() && onGradients > 0) {
        addLoss(
            rule,
            i,
            -residuals[i]
                * findFluxFactor(coefficients, flux.getCoefficients(getFluxIndex(flux), i)));
      }
    }
  }

  /**
   * Returns the factor that turns a condition's gradient terms into the flux, or 0 if they are not
   * parallel to it.
   */
  private static double findFluxFactor(
      Map<Derivative, Double> condition, Map<Derivative, Double> flux) {
    double product = multiplyGradientTerms(condition, flux);
    double conditionSquare = multiplyGradientTerms(condition, condition);
    return Math.abs(product)
            > PARALLEL_COSINE * Math.sqrt(conditionSquare * multiplyGradientTerms(flux, flux))
        ? product / conditionSquare
        : 0;
  }

  private static double multiplyGradientTerms(
      Map<Derivative, Double> first, Map<Derivative, Double> second) {
    double sum = 0;
    for (Map.Entry<Derivative, Double> term : first.entrySet()) {
      sum +=
          term.getKey().axes().size() == 1
              ? term.getValue() * second.getOrDefault(term.getKey(), 0.0)
              : 0;
    }
    return sum;
  }

  /** Returns the magnitude of the terms of one order in the diffused unknowns. */
  private double sumTerms(Map<Derivative, Double> coefficients, int order) {
    double sum = 0;
    for (Map.Entry<Derivative, Double> term : coefficients.entrySet()) {
      if (term.getKey().axes().size() == order
          && diffusedUnknowns.contains(term.getKey().functionIndex())) {
        sum += Math.abs(scaleTerm(term));
      }
    }
    return sum;
  }

  /** Returns a term's value if its unknown varies by its scale across the domain. */
  private double scaleTerm(Map.Entry<Derivative, Double> term) {
    double value = term.getValue() * scales[term.getKey().functionIndex()];
    for (String axis : term.getKey().axes()) {
      value /= system.domain.axis(system.domain.names().indexOf(axis)).width();
    }
    return value;
  }

  private FormSamples evaluateFlux(
      int referencePatch, int patch, List<String> axes, double[][] points) {
    return source.sample(
        patch,
        system.getMaterialInterfaceForms(
            mesh.getCell(referencePatch).subdomainIndex, mesh.getCell(patch).subdomainIndex, axes),
        points);
  }

  /** The interface forms end with the flux of each equation. */
  private int getFluxIndex(FormSamples interfaceForms) {
    return interfaceForms.getFormCount() - system.equations.size() + equationIndex;
  }

  /**
   * A rule needs well over {@code SIGNIFICANCE²} nodes, or a constant loss would pass for noise.
   */
  private SobolRule createRule(int patch, TrimmedSurface surface) {
    return SobolRule.of(
        surface,
        (int)
            Math.max(
                4 * SIGNIFICANCE * SIGNIFICANCE,
                mesh.patches.get(patch).estimateTraceDimension(surface) / 4));
  }

  private void addLoss(SobolRule rule, int index, double density) {
    lossPoints.add(rule.points[index]);
    losses.add(rule.weights[index] * density);
  }

  /**
   * Returns z at each loss point: the distance to the nearest absorbing point, scaled to a maximum
   * of 1.
   */
  private double[] computeAdjointWeights(Device device) {
    KdTree tree =
        new KdTree(absorbingPoints.stream().map(this::normalizePoint).toArray(double[][]::new));
    double diagonal = Math.sqrt(domain.dimensions());
    double[] distances = new double[lossPoints.size()];
    device.forEach(
        distances.length,
        i -> distances[i] = tree.findDistance(normalizePoint(lossPoints.get(i)), diagonal));
    return Vectors.scale(distances, 1 / Vectors.computeMaxNorm(distances));
  }

  private double[] normalizePoint(double[] point) {
    double[] normalized = new double[domain.dimensions()];
    Arrays.setAll(normalized, axis -> point[axis] / domain.axis(axis).width());
    return normalized;
  }
}
