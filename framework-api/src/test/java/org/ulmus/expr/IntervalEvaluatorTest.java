package org.ulmus.expr;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class IntervalEvaluatorTest {
  private static final Expr X = Expr.coordinate("x");
  private static final Expr Y = Expr.coordinate("y");
  private static final List<Expr> ARGUMENTS = List.of(X, Y);
  private static final List<Op> OPERATIONS =
      Arrays.stream(Op.values()).filter(op -> op.arity() > 0).toList();

  private static Expr generateExpr(Op op, int depth, SplittableRandom random) {
    Expr[] operands = new Expr[op.arity()];
    Arrays.setAll(
        operands,
        _ ->
            depth > 0 && random.nextInt(4) > 0
                ? generateExpr(OPERATIONS.get(random.nextInt(OPERATIONS.size())), depth - 1, random)
                : List.of(
                        X,
                        Y,
                        X,
                        Expr.constant(random.nextInt(-3, 5)),
                        Expr.constant(random.nextDouble(-2, 2)))
                    .get(random.nextInt(5)));
    return Expr.of(op, operands);
  }

  private static Interval generateInterval(SplittableRandom random) {
    double low = random.nextInt(4) == 0 ? random.nextInt(-2, 3) : random.nextDouble(-4, 4);
    return new Interval(low, low + Math.pow(10, random.nextDouble(-6, 1)));
  }

  private static double samplePoint(Interval range, SplittableRandom random) {
    return Math.clamp(
        range.low() + random.nextDouble(-0.2, 1.2) * range.getWidth(), range.low(), range.high());
  }

  @Test
  void enclosesPointValuesOfEveryOperation() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 400 * OPERATIONS.size(); trial++) {
      int depth = random.nextInt(4);
      Expr expr = generateExpr(OPERATIONS.get(trial % OPERATIONS.size()), depth, random);
      Interval[] box = {generateInterval(random), generateInterval(random)};
      Interval range = IntervalEvaluator.of(expr, ARGUMENTS).evaluate(box).range();
      Evaluator evaluator = new Evaluator(expr, ARGUMENTS);
      for (int i = 0; i < 8; i++) {
        double[] point = {samplePoint(box[0], random), samplePoint(box[1], random)};
        double value = evaluator.evaluate(point);
        // The bounds are on the exact value, and the point evaluation of a composition has rounding
        // errors of its own.
        double margin = depth == 0 ? 0 : 1e-12 * (1 + Math.abs(value));
        if (!(range.low() - margin <= value && value <= range.high() + margin)) {
          assertTrue(
              expr.nodes().stream()
                  .anyMatch(
                      node -> !Double.isFinite(new Evaluator(node, ARGUMENTS).evaluate(point))),
              expr + " is " + value + " at " + Arrays.toString(point) + ", outside " + range);
        }
      }
    }
  }

  @Test
  void roundsOutward() {
    Interval range =
        IntervalEvaluator.of(X.plus(Y), ARGUMENTS)
            .evaluate(Interval.of(1), Interval.of(1e-20))
            .range();
    assertTrue(range.low() <= 1 && range.high() > 1);
  }

  @Test
  void tightensDependentTermsQuadratically() {
    Expr expr = X.times(X).minus(X.times(2));
    assertTrue(
        IntervalEvaluator.of(expr, List.of(X))
                .evaluate(new Interval(1 - 1e-4, 1 + 1e-4))
                .range()
                .getWidth()
            < 5e-8);
  }

  @Test
  void boundsContributionByTheOtherFactor() {
    Expr expr = X.sin().times(Y.exp()).plus(X);
    IntervalEvaluator evaluator = IntervalEvaluator.of(expr, ARGUMENTS);
    double[] contributions =
        evaluator.boundContributions(
            evaluator.evaluateNodes(new Interval(0, 7), new Interval(-60, -50)));
    assertEquals(2, contributions[expr.nodes().indexOf(X.sin())] / Math.exp(-50), 1e-9);
  }
}
