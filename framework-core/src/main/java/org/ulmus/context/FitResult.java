package org.ulmus.context;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Region;
import org.ulmus.model.ParameterEstimation;
import org.ulmus.model.Report;
import org.ulmus.model.TerminationReason;
import org.ulmus.model.solution.Solution;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.spi.Basis;

/**
 * The result of any fit method.
 *
 * @param solution the computed functions
 * @param reason the termination reason
 * @param errorEstimate absent for a fixed-size fit
 * @param residual absent if there are no equations or conditions
 * @param sizes the sizes of the discretization
 * @param iterationCount the number of least-squares solves, or of integration runs
 */
public record FitResult(
    Solution solution,
    TerminationReason reason,
    OptionalDouble errorEstimate,
    OptionalDouble residual,
    Report.Sizes sizes,
    int iterationCount,
    Optional<Report.Marching> marching,
    ParameterEstimation inference) {
  /**
   * Returns the zero function, with a relative error of 1, for a solve that ended before it had any
   * result.
   */
  public static FitResult createEmpty(
      Region region, List<String> outputs, TerminationReason reason) {
    Box domain = region.getBox();
    FeatureSpace space =
        FeatureSpace.of(
            domain,
            new Basis(Basis.parameter(0), domain.dimensions(), new double[][] {{1}}),
            _ -> 1);
    PiecewiseExpansion zero =
        PiecewiseExpansion.of(
            region, new Expansion(space, Collections.nCopies(outputs.size(), new double[1])));
    return new FitResult(
        new Solution.Linear(outputs, zero, true, Optional.empty()),
        reason,
        OptionalDouble.of(1),
        OptionalDouble.empty(),
        new Report.Sizes(1, 1, 0, 0, OptionalInt.empty()),
        0,
        Optional.empty(),
        ParameterEstimation.NONE);
  }

  /** Returns this with another termination reason. */
  public FitResult withReason(TerminationReason newReason) {
    return new FitResult(
        solution, newReason, errorEstimate, residual, sizes, iterationCount, marching, inference);
  }
}
