package org.ulmus.spi;

import org.ulmus.compute.Device;
import org.ulmus.input.Options;

/** A method for linear least squares. */
public interface Solver extends Component {
  /**
   * Returns weights B for which A B approximates Y. An implementation uses the rows as already
   * weighted, must handle a rank-deficient A, and frees the matrices that it allocates. For
   * non-finite rows, it returns non-finite weights or throws {@link ArithmeticException}.
   */
  LeastSquares solve(Device device, Rows rows, Options options);
}
