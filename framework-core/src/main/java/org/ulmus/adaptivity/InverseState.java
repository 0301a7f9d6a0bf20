package org.ulmus.adaptivity;

import org.ulmus.problem.Problem;

/** The state of an inverse problem between iterations, apart from the fields. Immutable. */
final class InverseState {
  final double[] parameters;

  /** The weight of the most precise measurements, where that of an equation is 1. */
  final double dataWeight;

  /** The root mean square data misfit of each set; empty before the first solve. */
  final double[] dataMisfits;

  /** The root mean square residual of the equations, conditions and interface conditions. */
  final double rmsResidual;

  InverseState(double[] parameters, double dataWeight, double[] dataMisfits, double rmsResidual) {
    this.parameters = parameters;
    this.dataWeight = dataWeight;
    this.dataMisfits = dataMisfits;
    this.rmsResidual = rmsResidual;
  }

  static InverseState createInitial(Problem problem) {
    return new InverseState(
        problem.parameters().values().stream().mapToDouble(value -> value).toArray(),
        1,
        new double[0],
        1);
  }

  InverseState withDataWeight(double newDataWeight) {
    return new InverseState(parameters, newDataWeight, dataMisfits, rmsResidual);
  }
}
