package org.ulmus.compute;

/** A device ran out of memory, or its hardware failed. The message is user-facing. */
public final class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose {@code message} states the cause and the fix. */
  public DeviceException(String message) {
    super(message);
  }
}
