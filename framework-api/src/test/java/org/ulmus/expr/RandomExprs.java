package org.ulmus.expr;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** Seeded expressions that use every smooth operation, within its domain. */
final class RandomExprs {
  private RandomExprs() {}

  static Expr generateExpr(RandomGenerator random, Expr... leaves) {
    List<Expr> pool = new ArrayList<>(List.of(leaves));
    pool.add(Expr.constant(random.nextDouble(-2, 2)));
    for (int i = 0; i < 5; i++) {
      pool.add(
          applyRandomOperation(
              random,
              pool.get(pool.size() - 1 - random.nextInt(2)),
              pool.get(random.nextInt(pool.size()))));
    }
    return pool.getLast();
  }

  private static Expr applyRandomOperation(RandomGenerator random, Expr a, Expr b) {
    Op op = List.of(Op.values()).get(random.nextInt(Op.values().length));
    Expr positive = a.tanh().plus(1.5);
    return switch (op) {
      case ADD, SUBTRACT, MULTIPLY -> Expr.of(op, a, b);
      case DIVIDE, ATAN2 -> Expr.of(op, b, positive);
      case POWER -> random.nextBoolean() ? positive.pow(b.sin()) : a.sin().pow(3);
      case LOG, SQRT -> Expr.of(op, positive);
      case ASIN, ACOS, TAN, EXP, SINH, COSH -> Expr.of(op, a.tanh().times(0.8));
      case NEGATE, SIN, COS, ATAN, TANH, ERF, SIGMOID, SOFTPLUS -> Expr.of(op, a);
      default -> a.times(b).minus(b);
    };
  }
}
