package org.ulmus.timestepping;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ulmus.forms.Derivative;

/**
 * Accumulates the errors of oscillations that the scheme damps and the equations do not. Every run
 * may lose the same small fast mode, a little in each step, so the difference between runs does not
 * extrapolate to that error.
 *
 * <p>A Radau step's defect is d·(P_s - P_{s-1})/2 up to sign, where P is a shifted Legendre
 * polynomial and d is the jump of the highest derivative at the start of the step (Hairer and
 * Wanner, IV.8). The stage system's response to the part d·P_{s-1}/2 is the error at the end of the
 * step. Unlike the error of the dense output it is superconvergent, so its sum over the steps is
 * sharp.
 */
final class OscillationErrorEstimator {
  final PropagatedErrors errors;

  private final double[] accumulatedErrors;
  private double[] stepErrors;
  private @Nullable Step previousStep;
  private @Nullable SpatialDiscretization previousDiscretization;

  OscillationErrorEstimator(ErrorWeights errorWeights) {
    errors = new PropagatedErrors(errorWeights);
    accumulatedErrors = new double[errorWeights.peaks.length];
    stepErrors = new double[accumulatedErrors.length];
  }

  /** Adds an accepted step, whose dense output has the error {@code denseOutputError}. */
  void addStep(
      Step step,
      Step denseOutputError,
      StageFactorization factorization,
      ModeSpectrum spectrum,
      TimeSegment segment,
      double[] spatialWeights) {
    if (spectrum.hasUnresolvedOscillation()) {
      Tabulation tabulation = factorization.discretization.fittingTabulation;
      // At a breakpoint the jump is part of the solution. After a change of mesh it is not
      // available, and the last value stands in.
      if (previousStep == null || segment.elapsed == 0) {
        stepErrors = tabulation.computeMaxRmsValues(denseOutputError, spatialWeights);
      } else if (factorization.discretization.equals(previousDiscretization)) {
        stepErrors =
            tabulation.computeMaxRmsValues(
                computeEndError(step, previousStep, factorization), spatialWeights);
      }
      double amplification = Math.exp(spectrum.oscillationGrowthRate() * Math.abs(step.size));
      Arrays.setAll(
          accumulatedErrors,
          k ->
              (accumulatedErrors[k] == 0 ? 0 : amplification * accumulatedErrors[k])
                  + stepErrors[k]);
      errors.addSample(segment.getCurrentTime() + step.size, step.size, accumulatedErrors);
    }
    previousStep = step;
    previousDiscretization = factorization.discretization;
  }

  /**
   * Makes the next step start like one at a breakpoint, because the solution has crossed a
   * discontinuity.
   */
  void restart() {
    previousStep = null;
  }

  private static Step computeEndError(Step step, Step previous, StageFactorization factorization) {
    // These predictors hold the highest derivative at the common time in every stage.
    Step defect =
        step.createNext(false, step.size, 0).minus(previous.createNext(true, step.size, 1));
    int stageCount = step.scheme.stageCount;
    SpatialDiscretization discretization = factorization.discretization;
    double[] shape =
        Arrays.stream(step.scheme.atStages.times)
            .map(node -> evaluateLegendre(stageCount - 1, 2 * node - 1) / 2)
            .toArray();
    double[][][] fields =
        discretization.fittingTabulation.evaluateFields(defect, step.scheme.atStages);
    for (int s = 0; s < fields.length; s++) {
      for (int j = 0; j < fields[s].length; j++) {
        Derivative field =
            discretization.fittingTabulation.collocation.blocks.get(s).group().derivatives.get(j);
        boolean isHighestDerivative =
            field.getTimeOrder() > 0 && field.getTimeOrder() == step.orders[field.functionIndex()];
        for (int i = 0; i < fields[s][j].length; i++) {
          fields[s][j][i] *= isHighestDerivative ? shape[i % stageCount] : 0;
        }
      }
    }
    return factorization
        .computeError(factorization.stageSystem.linearization.computeResidualChanges(fields))
        .createNext(true, step.size, -1);
  }

  /** Evaluates a Legendre polynomial by Bonnet's recurrence. */
  static double evaluateLegendre(int degree, double x) {
    double previous = 0;
    double current = 1;
    for (int n = 0; n < degree; n++) {
      double next = ((2 * n + 1) * x * current - n * previous) / (n + 1);
      previous = current;
      current = next;
    }
    return current;
  }
}
