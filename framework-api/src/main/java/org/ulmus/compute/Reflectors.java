package org.ulmus.compute;

/**
 * The orthogonal factor Q of {@link Device#qr}, to be applied to any number of right-hand sides.
 */
public interface Reflectors extends AutoCloseable {
  /**
   * Overwrites [top; bottom] with op(Q) [top; bottom].
   *
   * @param top the block with the row count of R
   * @param bottom the block with the row count of the appended rows
   */
  void apply(Transpose opQ, Matrix top, Matrix bottom);

  /** Frees the stored reflectors. */
  @Override
  default void close() {}
}
