package org.ulmus.spi;

/** Whether a {@link ComputeBackend} can run on this machine. */
public sealed interface Availability {
  /**
   * The backend is available.
   *
   * @param remark a performance hint for the user, or an empty string
   */
  record Ready(String remark) implements Availability {}

  /**
   * The backend is unavailable.
   *
   * @param reason the cause, as a sentence
   * @param remedy the fix, as a sentence
   */
  record Unavailable(String reason, String remedy) implements Availability {}
}
