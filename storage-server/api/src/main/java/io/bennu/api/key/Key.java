package io.bennu.api.key;

import io.bennu.api.io.Bytes;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A row key, or a bound between row keys. Immutable; compares as unsigned bytes. */
public final class Key implements Comparable<Key> {
  /** At or before every key. */
  public static final Key MIN = new Key(new byte[0]);

  /** After every key. */
  public static final Key MAX = new Key(new byte[0]);

  private final byte[] bytes;

  private Key(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Takes the array over: the caller must not change it afterwards. */
  public static Key wrap(byte[] bytes) {
    return new Key(bytes);
  }

  public static Key copyOf(byte[] bytes, int from, int to) {
    return new Key(Arrays.copyOfRange(bytes, from, to));
  }

  /** The key's own array, to read only. Meaningless for {@link #MAX}. */
  public byte[] bytes() {
    return bytes;
  }

  @SuppressWarnings("ReferenceEquality") // MAX has no bytes, only its identity.
  public boolean isMax() {
    return this == MAX;
  }

  /** The first bound after every key that starts with this one. */
  public Key afterPrefix() {
    int length = bytes.length;
    while (length > 0 && bytes[length - 1] == (byte) 0xFF) {
      length--;
    }
    if (length == 0) {
      return MAX;
    }
    byte[] after = Arrays.copyOf(bytes, length);
    after[length - 1]++;
    return new Key(after);
  }

  /** Compares with the key in {@code other[from .. to)}. */
  public int compareTo(byte[] other, int from, int to) {
    return isMax() ? 1 : Bytes.compare(bytes, 0, bytes.length, other, from, to);
  }

  @Override
  public int compareTo(Key other) {
    return other.isMax() ? (isMax() ? 0 : -1) : compareTo(other.bytes, 0, other.bytes.length);
  }

  public static Key min(Key a, Key b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  public static Key max(Key a, Key b) {
    return a.compareTo(b) >= 0 ? a : b;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && compareTo(key) == 0;
  }

  @Override
  public int hashCode() {
    return (int) Bytes.hash(bytes, 0, bytes.length);
  }

  @Override
  public String toString() {
    return isMax() ? "MAX" : HexFormat.of().formatHex(bytes);
  }
}
