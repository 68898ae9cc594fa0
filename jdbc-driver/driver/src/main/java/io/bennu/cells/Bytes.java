package io.bennu.cells;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A row key, qualifier or value. Immutable, and ordered as unsigned bytes. */
public final class Bytes implements Comparable<Bytes> {
  private final byte[] bytes;

  private Bytes(byte[] bytes) {
    this.bytes = bytes;
  }

  /** The text in UTF-8. */
  public static Bytes of(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  /** Eight bytes, big-endian, as a counter holds them. */
  public static Bytes of(long number) {
    return new Bytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
  }

  public static Bytes of(byte[] bytes) {
    return of(bytes, 0, bytes.length);
  }

  public static Bytes of(byte[] bytes, int from, int to) {
    return new Bytes(Arrays.copyOfRange(bytes, from, to));
  }

  public int length() {
    return bytes.length;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, bytes.length);
  }

  /** The bytes read as UTF-8. */
  public String toText() {
    return new String(bytes, UTF_8);
  }

  /** The reverse of {@link #of(long)}. */
  public long toLong() {
    if (bytes.length != Long.BYTES) {
      throw new IllegalStateException("A number has 8 bytes, and this value has " + bytes.length);
    }
    return ByteBuffer.wrap(bytes).getLong();
  }

  /** Whether it equals {@code other[from .. to)}. */
  public boolean matches(byte[] other, int from, int to) {
    return Arrays.equals(bytes, 0, bytes.length, other, from, to);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** Printable text as it is, and anything else in hexadecimal after {@code \x}. */
  @Override
  public String toString() {
    String text = toText();
    return equals(of(text)) && text.chars().noneMatch(Character::isISOControl)
        ? text
        : "\\x" + HexFormat.of().formatHex(bytes);
  }
}
