package org.ulmus.forms;

import java.util.List;
import java.util.function.Function;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.LevelSet;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Problem;

/**
 * The geometry that a mesh must cover: a region, its subdomains, and the surfaces of the
 * conditions.
 */
public final class ComputationalDomain {
  public final Region region;
  public final Box domain;
  public final List<String> periodic;
  public final Subdomains subdomains;

  /**
   * The surfaces of each condition, split at the discontinuities of its data so that each smooth
   * part is sampled.
   */
  public final List<List<TrimmedSurface>> conditionSurfaces;

  /** Partitions {@code region} into subdomains at the discontinuities of {@code expressions}. */
  public ComputationalDomain(
      Problem problem,
      Region region,
      List<Expr> expressions,
      Function<Constraint, List<TrimmedSurface>> surfaceFinder) {
    this.region = region;
    domain = region.getBox();
    periodic = problem.periodic();
    subdomains = new Subdomains(region, expressions);
    conditionSurfaces =
        problem.conditions().stream()
            .map(condition ->
                splitAtDiscontinuities(surfaceFinder.apply(condition), condition.residual()))
            .toList();
  }

  /**
   * Returns the problem's entire region, as a single subdomain unless {@code partitioned} is true.
   */
  public static ComputationalDomain of(Problem problem, boolean partitioned) {
    return new ComputationalDomain(
        problem,
        problem.region(),
        partitioned ? problem.equations().stream().map(Constraint::residual).toList() : List.of(),
        Constraint::surfaces);
  }

  private List<TrimmedSurface> splitAtDiscontinuities(
      List<TrimmedSurface> surfaces, Expr residual) {
    List<LevelSet> levelSets = LevelSet.findSpatialLevelSets(residual, domain);
    return levelSets.isEmpty()
        ? surfaces
        : surfaces.stream()
            .flatMap(surface -> surface.splitAtLevelSets(levelSets).stream())
            .toList();
  }
}
