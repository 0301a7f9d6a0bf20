package benchmarks;

import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.DormandPrince853Integrator;

/** Reference solutions of ODEs by Commons Math's Dormand-Prince 8(5,3), at a tolerance of 1e-13. */
final class OdeReference {
  /** A right-hand side. Switches are evaluated at {@code midpoint}, where they are unambiguous. */
  interface RightHandSide {
    double[] evaluate(double time, double midpoint, double[] state);
  }

  private OdeReference() {}

  /**
   * Integrates from time 0, and restarts at each of {@code times} and {@code breakpoints}. Returns
   * the first component of the state, as a function that is defined only at those times.
   */
  static DoubleUnaryOperator integrate(
      RightHandSide rightHandSide, double[] initialState, double[] times, double[] breakpoints) {
    double[] state = initialState.clone();
    Map<Double, Double> values = new HashMap<>();
    double start = 0;
    for (double end :
        DoubleStream.concat(DoubleStream.of(times), DoubleStream.of(breakpoints))
            .filter(time -> time >= 0)
            .sorted()
            .toArray()) {
      if (end > start) {
        integrateSegment(rightHandSide, state, start, end - start);
      }
      values.put(end, state[0]);
      start = end;
    }
    return values::get;
  }

  /** Integrates over [0, 1] in scaled time, since the integrator rejects very short intervals. */
  private static void integrateSegment(
      RightHandSide rightHandSide, double[] state, double start, double length) {
    FirstOrderDifferentialEquations equations =
        new FirstOrderDifferentialEquations() {
          @Override
          public int getDimension() {
            return state.length;
          }

          @Override
          public void computeDerivatives(double fraction, double[] values, double[] derivatives) {
            double[] rates =
                rightHandSide.evaluate(start + fraction * length, start + length / 2, values);
            for (int i = 0; i < rates.length; i++) {
              derivatives[i] = length * rates[i];
            }
          }
        };
    DormandPrince853Integrator integrator = new DormandPrince853Integrator(0, 1, 1e-13, 1e-13);
    integrator.setInitialStepSize(0.5);
    integrator.integrate(equations, 0, state, 1, state);
  }
}
