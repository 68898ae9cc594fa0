package io.bennu.api.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Reads what a {@link ByteWriter} wrote. Reading past the end is {@link SqlError#DAMAGED_DATA}. */
public final class ByteReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  public ByteReader(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public ByteReader(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.position = from;
    this.end = to;
  }

  public byte[] array() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public boolean hasMore() {
    return position < end;
  }

  /** Fails unless so many bytes are left. */
  public void require(long length) {
    if (length < 0 || length > end - position) {
      throw SqlError.DAMAGED_DATA.with("A record ends before its contents do.");
    }
  }

  /** Passes over {@code length} bytes and returns their start in {@link #array}. */
  public int skip(long length) {
    require(length);
    int start = position;
    position += (int) length;
    return start;
  }

  public int getByte() {
    return bytes[skip(1)] & 0xFF;
  }

  public boolean getBoolean() {
    return getByte() != 0;
  }

  public long getLong() {
    return Bytes.getLong(bytes, skip(Long.BYTES));
  }

  public int getCount() {
    return getUnsigned(Integer.MAX_VALUE);
  }

  /** A count that sizes an array, and that the format keeps at or below {@code max}. */
  public int getCountUpTo(int max) {
    return getUnsigned(max);
  }

  /** A count of things that follow and take a byte each at least, so it may size an array. */
  public int getItemCount() {
    int count = getCount();
    require(count);
    return count;
  }

  public int getSignedCount() {
    int zigzag = getUnsigned(0xFFFF_FFFFL);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  private int getUnsigned(long max) {
    long value = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      int next = getByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80 && value <= max) {
        return (int) value;
      }
    }
    throw SqlError.DAMAGED_DATA.with("A record holds a count that is too large.");
  }

  public byte[] getBytes() {
    int start = skip(getCount());
    return Arrays.copyOfRange(bytes, start, position);
  }

  public String getString() {
    return new String(getBytes(), UTF_8);
  }

  /** Reads a count and then that many items. */
  public <T> List<T> getList(Function<ByteReader, T> item) {
    List<T> items = new ArrayList<>();
    for (int left = getCount(); left > 0; left--) {
      items.add(item.apply(this));
    }
    return List.copyOf(items);
  }
}
