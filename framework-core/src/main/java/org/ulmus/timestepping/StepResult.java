package org.ulmus.timestepping;

import org.ulmus.assembly.ResidualEvaluation;

/** A solved step, with its errors as ratios to the local tolerance. */
final class StepResult {
  final Step step;
  final ResidualEvaluation validation;
  final double temporalErrorRatio;
  final double[] spatialErrorRatios;
  final double relativeResidual;

  /** Whether the step of an ordinary differential equation crosses a discontinuity. */
  final boolean crossesDiscontinuity;

  StepResult(
      Step step,
      ResidualEvaluation validation,
      double temporalErrorRatio,
      double[] spatialErrorRatios,
      double relativeResidual,
      boolean crossesDiscontinuity) {
    this.step = step;
    this.validation = validation;
    this.temporalErrorRatio = temporalErrorRatio;
    this.spatialErrorRatios = spatialErrorRatios;
    this.relativeResidual = relativeResidual;
    this.crossesDiscontinuity = crossesDiscontinuity;
  }
}
