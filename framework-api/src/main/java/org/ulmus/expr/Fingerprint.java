package org.ulmus.expr;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A 128-bit digest of a graph's structure. Comparing digests makes equality constant-time,
 * regardless of graph size, so a hash map keyed by expression eliminates common subexpressions.
 */
final class Fingerprint {
  static final Fingerprint EMPTY = new Fingerprint(0x243f6a8885a308d3L, 0x13198a2e03707344L);

  private final long high;
  private final long low;

  private Fingerprint(long high, long low) {
    this.high = high;
    this.low = low;
  }

  @SuppressWarnings("EnumOrdinal") // digests are never stored
  static Fingerprint of(Op op) {
    return EMPTY.append(op.ordinal());
  }

  /** Returns a digest that equals no other, for a node that has identity but no structure. */
  static Fingerprint createUnique() {
    return new Fingerprint(
        ThreadLocalRandom.current().nextLong(), ThreadLocalRandom.current().nextLong());
  }

  Fingerprint append(long word) {
    return append(word, 0);
  }

  Fingerprint append(String text) {
    Fingerprint digest = append(text.length());
    for (int i = 0; i < text.length(); i++) {
      digest = digest.append(text.charAt(i));
    }
    return digest;
  }

  Fingerprint append(Fingerprint next) {
    return append(next.high, next.low);
  }

  private Fingerprint append(long first, long second) {
    long mixed = mixBits(mixBits(high) + first + 0x9e3779b97f4a7c15L);
    long other = mixBits((mixBits(low) ^ second) + mixed);
    return new Fingerprint(mixBits(mixed + other), other);
  }

  /** Combines two digests regardless of their order. */
  Fingerprint combineUnordered(Fingerprint other) {
    return new Fingerprint(high + other.high, low + other.low);
  }

  /** The finalizer of the SplitMix64 generator. */
  private static long mixBits(long bits) {
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fingerprint digest && high == digest.high && low == digest.low;
  }

  @Override
  public int hashCode() {
    return (int) low;
  }
}
