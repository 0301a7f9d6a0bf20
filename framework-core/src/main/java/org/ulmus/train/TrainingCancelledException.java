package org.ulmus.train;

import java.util.concurrent.CancellationException;
import org.ulmus.model.Model;

/** Training was interrupted. Its checkpoint can be saved, used, and resumed from. */
public final class TrainingCancelledException extends CancellationException {
  private static final long serialVersionUID = 1L;

  private final transient Model checkpoint;

  /**
   * Creates the exception with the message of the checkpoint's report.
   *
   * @hidden
   */
  public TrainingCancelledException(Model checkpoint) {
    super(checkpoint.report().message());
    this.checkpoint = checkpoint;
  }

  /** Returns the model after the last completed step. */
  public Model checkpoint() {
    return checkpoint;
  }
}
