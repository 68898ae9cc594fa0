package io.bennu.api.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import java.util.Arrays;
import java.util.Objects;

/** A growing buffer. Numbers are little-endian; counts are unsigned LEB128. */
public final class ByteWriter {
  private static final int MAX_SIZE = Integer.MAX_VALUE - 16;

  private static final int SHORT_COPY = 2 * Long.BYTES;

  private byte[] bytes;
  private int size;

  public ByteWriter(int capacity) {
    bytes = new byte[capacity];
  }

  public int size() {
    return size;
  }

  /** The backing array, valid until the next write. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /**
   * Adds {@code length} bytes for the caller to fill in {@link #array}, and returns their start.
   */
  public int reserve(int length) {
    if (length > bytes.length - size) {
      grow(length);
    }
    int start = size;
    size += length;
    return start;
  }

  private void grow(int length) {
    long needed = (long) size + length;
    if (needed > MAX_SIZE) {
      throw SqlError.LIMIT_EXCEEDED.with("More than 2 GB in one batch. Use smaller batches.");
    }
    // A few more bytes mostly follow a large value, and should not double the array.
    long capacity = Math.max(needed + needed / 64, 2L * bytes.length);
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_SIZE, capacity));
  }

  public void putByte(int value) {
    int at = reserve(1);
    bytes[at] = (byte) value;
  }

  public void putBoolean(boolean value) {
    putByte(value ? 1 : 0);
  }

  public void putLong(long value) {
    int at = reserve(Long.BYTES);
    Bytes.setLong(bytes, at, value);
  }

  public void putCount(int value) {
    int rest = value;
    while ((rest & ~0x7F) != 0) {
      putByte(rest | 0x80);
      rest >>>= 7;
    }
    putByte(rest);
  }

  /** Zigzag: 0, -1, 1, -2 and so on are written as the counts 0, 1, 2, 3. */
  public void putSignedCount(int value) {
    putCount((value << 1) ^ (value >> 31));
  }

  public void put(byte[] source, int from, int to) {
    int length = to - from;
    if (length > bytes.length - size) {
      // A length that was read from damaged bytes must fail before it is allocated.
      Objects.checkFromToIndex(from, to, source.length);
    }
    int at = reserve(length);
    if (length <= SHORT_COPY
        && from <= source.length - SHORT_COPY
        && at <= bytes.length - SHORT_COPY) {
      // Two moves beat a call. What they write past the end is not yet part of the buffer.
      Bytes.setLong(bytes, at, Bytes.getLong(source, from));
      Bytes.setLong(bytes, at + Long.BYTES, Bytes.getLong(source, from + Long.BYTES));
    } else {
      System.arraycopy(source, from, bytes, at, length);
    }
  }

  /** Writes the length, then the bytes. */
  public void putBytes(byte[] value) {
    putCount(value.length);
    put(value, 0, value.length);
  }

  public void putString(String value) {
    putBytes(value.getBytes(UTF_8));
  }
}
