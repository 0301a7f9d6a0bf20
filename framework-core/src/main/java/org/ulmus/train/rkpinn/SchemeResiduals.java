package org.ulmus.train.rkpinn;

import java.util.List;
import java.util.SplittableRandom;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.train.Residuals;

/** Evaluates the residuals of a time scheme on a known function. */
final class SchemeResiduals {
  private SchemeResiduals() {}

  static Residuals compute(
      EvolutionProblem evolutionProblem,
      ResolvedTrainSettings resolvedSettings,
      List<Expr> solution) {
    double[][] points =
        resolvedSettings.sampleSlabPoints(
            evolutionProblem,
            resolvedSettings.getSlabCount(),
            new SplittableRandom(resolvedSettings.settings.seed()));
    return new Residuals(
        computeNorm(
            evolutionProblem,
            resolvedSettings,
            solution,
            points,
            resolvedSettings.scheme.stageRows),
        computeNorm(
            evolutionProblem,
            resolvedSettings,
            solution,
            points,
            resolvedSettings.scheme.updateRows));
  }

  private static double computeNorm(
      EvolutionProblem evolutionProblem,
      ResolvedTrainSettings resolvedSettings,
      List<Expr> solution,
      double[][] points,
      List<TimeScheme.Row> rows) {
    double sum = 0;
    for (int k = 0; k < solution.size(); k++) {
      Evaluator value = new Evaluator(solution.get(k), evolutionProblem.domain.coordinates());
      Evaluator rate =
          new Evaluator(
              evolutionProblem.substituteUnknowns(solution, evolutionProblem.rates.get(k)),
              evolutionProblem.domain.coordinates());
      for (int i = 0; i < points.length; i++) {
        int slab = i / resolvedSettings.pointsPerSlab;
        double length = resolvedSettings.timeMesh[slab + 1] - resolvedSettings.timeMesh[slab];
        double[] point = points[i].clone();
        for (TimeScheme.Row row : rows) {
          double residual = 0;
          for (int node = 0; node < row.valueCoefficients.length; node++) {
            point[evolutionProblem.timeAxis] =
                resolvedSettings.timeMesh[slab] + length * resolvedSettings.scheme.nodes.get(node);
            residual +=
                row.valueCoefficients[node] * value.evaluate(point) / length
                    + row.rateCoefficients[node] * rate.evaluate(point);
          }
          sum += length * row.weight * residual * residual;
        }
      }
    }
    return Math.sqrt(sum / resolvedSettings.pointsPerSlab / evolutionProblem.getTimeSpan().width());
  }
}
