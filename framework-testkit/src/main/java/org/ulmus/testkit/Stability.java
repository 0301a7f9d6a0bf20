package org.ulmus.testkit;

import java.util.stream.IntStream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.DecompositionSolver;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.ulmus.spi.Coefficients;

/** Linear stability analysis of a Runge-Kutta method on the test equation u' = zu. */
final class Stability {
  private Stability() {}

  /** Samples rays of the left half-plane, from the imaginary axis to the real one. */
  static boolean isAStable(Coefficients method) {
    for (double angle : new double[] {0, 0.3, Math.PI / 2}) {
      for (double radius = 0.05; radius < 1e5; radius *= 1.6) {
        if (computeAmplificationFactor(method, -radius * Math.sin(angle), radius * Math.cos(angle))
            > 1 + 1e-8) {
          return false;
        }
      }
    }
    return true;
  }

  /** Returns |1 + z bᵀ(I - zA)⁻¹1| for z = x + iy, with real and imaginary parts stacked. */
  private static double computeAmplificationFactor(Coefficients method, double x, double y) {
    int stageCount = method.stages();
    RealMatrix system = MatrixUtils.createRealIdentityMatrix(2 * stageCount);
    RealVector rightHandSide = new ArrayRealVector(2 * stageCount);
    for (int i = 0; i < stageCount; i++) {
      rightHandSide.setEntry(i, 1);
      for (int j = 0; j < stageCount; j++) {
        system.addToEntry(i, j, -x * method.a(i, j));
        system.addToEntry(i, stageCount + j, y * method.a(i, j));
        system.addToEntry(stageCount + i, j, -y * method.a(i, j));
        system.addToEntry(stageCount + i, stageCount + j, -x * method.a(i, j));
      }
    }
    DecompositionSolver solver = new LUDecomposition(system).getSolver();
    if (!solver.isNonSingular()) {
      return Double.POSITIVE_INFINITY;
    }
    RealVector stageValues = solver.solve(rightHandSide);
    double real =
        IntStream.range(0, stageCount)
            .mapToDouble(i -> method.b(i) * stageValues.getEntry(i))
            .sum();
    double imaginary =
        IntStream.range(0, stageCount)
            .mapToDouble(i -> method.b(i) * stageValues.getEntry(stageCount + i))
            .sum();
    return Math.hypot(1 + x * real - y * imaginary, x * imaginary + y * real);
  }
}
