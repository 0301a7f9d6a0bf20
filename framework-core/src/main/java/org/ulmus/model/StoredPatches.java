package org.ulmus.model;

import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Region;
import org.ulmus.io.Json;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.spi.Basis;

/**
 * Serializes piecewise expansions in a model file. A feature space that several time steps share is
 * stored once.
 */
final class StoredPatches {
  final List<double[]> parameters = new ArrayList<>();
  final List<double[]> weights = new ArrayList<>();

  private final List<List<String>> formulas = new ArrayList<>();
  private final List<Map<String, Object>> patches = new ArrayList<>();
  private final IdentityHashMap<FeatureSpace, Integer> patchIndices = new IdentityHashMap<>();

  /**
   * Adds the metadata of {@code expansions}, which share one region, to {@code header}, and
   * collects their arrays in {@code parameters} and {@code weights}.
   */
  StoredPatches(List<PiecewiseExpansion> expansions, Map<String, Object> header) {
    PiecewiseExpansion first = expansions.getFirst();
    header.put(
        "materials",
        first.getSubdomains().stream()
            .map(subdomain ->
                StoredFormula.write(
                    subdomain.getCondition(), first.getDomain().coordinates(), List.of()))
            .toList());
    header.put("functions", first.getPatches().getFirst().expansion().weights().size());
    header.put(
        "patchworks",
        expansions.stream()
            .map(piecewiseExpansion ->
                piecewiseExpansion.getPatches().stream().map(this::addPatch).toList())
            .toList());
    header.put("formulas", formulas);
    header.put("patches", patches);
  }

  private int addPatch(PiecewiseExpansion.Patch patch) {
    weights.addAll(patch.expansion().weights());
    return patchIndices.computeIfAbsent(
        patch.expansion().space(),
        space -> {
          Basis basis = space.basis();
          List<String> formula =
              StoredFormula.write(basis.formula(), basis.coordinates(), basis.parameterSymbols());
          if (!formulas.contains(formula)) {
            formulas.add(formula);
          }
          patches.add(
              new TreeMap<>(
                  Map.of(
                      "material",
                      patch.subdomainIndex(),
                      "ranges",
                      ModelFile.toRanges(space.domain()),
                      "centres",
                      space.centers(),
                      "factors",
                      space.scaleFactors(),
                      "formula",
                      formulas.indexOf(formula),
                      "features",
                      space.getFeatureCount(),
                      "parameters",
                      basis.parameterSymbols().size())));
          parameters.addAll(List.of(basis.parameters()));
          return patches.size() - 1;
        });
  }

  static List<PiecewiseExpansion> read(
      Json header, Box domain, DoubleBuffer parameters, DoubleBuffer weights) {
    List<Expr> formulas =
        header
            .get("formulas")
            .asList(formula -> StoredFormula.read(formula, Basis::coordinate, Basis::parameter));
    List<Integer> subdomainIndices =
        header.get("patches").asList(patch -> patch.get("material").asInt());
    List<FeatureSpace> spaces =
        header
            .get("patches")
            .asList(patch ->
                new FeatureSpace(
                    new Basis(
                        formulas.get(patch.get("formula").asInt()),
                        domain.dimensions(),
                        ModelFile.readMatrix(
                            parameters,
                            patch.get("features").asInt(),
                            patch.get("parameters").asInt())),
                    ModelFile.readBox(domain.names(), patch.get("ranges")),
                    patch.get("centres").asList(Json::asDouble),
                    patch.get("factors").asList(Json::asDouble)));
    List<Region> subdomains =
        header
            .get("materials")
            .asList(condition ->
                new Region(
                    domain,
                    StoredFormula.read(
                        condition, domain.coordinates()::get, List.<Expr>of()::get)));
    int functionCount = header.get("functions").asInt();
    List<PiecewiseExpansion> expansions =
        header
            .get("patchworks")
            .asList(patchIndices ->
                new PiecewiseExpansion(
                    subdomains,
                    patchIndices.asList(patchIndex -> {
                      FeatureSpace space = spaces.get(patchIndex.asInt());
                      return new PiecewiseExpansion.Patch(
                          subdomainIndices.get(patchIndex.asInt()),
                          new Expansion(
                              space,
                              List.of(
                                  ModelFile.readMatrix(
                                      weights, functionCount, space.getFeatureCount()))));
                    })));
    if (parameters.hasRemaining() || weights.hasRemaining()) {
      throw new IllegalArgumentException(
          parameters.remaining()
              + " parameters and "
              + weights.remaining()
              + " weights belong to no patch");
    }
    return expansions;
  }
}
