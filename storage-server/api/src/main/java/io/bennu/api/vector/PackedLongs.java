package io.bennu.api.vector;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.util.Arrays;

/**
 * Numbers stored as their distance from the smallest, in 0, 1, 2, 4 or 8 bytes each, and readable
 * by position. The layout is: the width (1), the smallest value (8), the distances.
 */
public final class PackedLongs {
  private final byte[] data;
  private final int start;
  private final int width;
  private final long base;

  private PackedLongs(byte[] data, int start, int width, long base) {
    this.data = data;
    this.start = start;
    this.width = width;
    this.base = base;
  }

  public static void write(long[] values, int count, ByteWriter out) {
    long min = count == 0 ? 0 : values[0];
    long max = min;
    for (int i = 1; i < count; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    int bytes = (Long.SIZE + 7 - Long.numberOfLeadingZeros(max - min)) / 8;
    int width = bytes <= 2 ? bytes : bytes <= 4 ? 4 : 8;
    out.putByte(width);
    out.putLong(min);
    int at = out.reserve(width * count);
    byte[] data = out.array();
    for (int i = 0; width > 0 && i < count; i++) {
      long distance = values[i] - min;
      switch (width) {
        case 1 -> data[at + i] = (byte) distance;
        case 2 -> Bytes.setShort(data, at + 2 * i, (int) distance);
        case 4 -> Bytes.setInt(data, at + 4 * i, (int) distance);
        default -> Bytes.setLong(data, at + 8 * i, distance);
      }
    }
  }

  /** The result refers to the reader's array. */
  public static PackedLongs read(ByteReader in, int count) {
    int width = in.getByte();
    if (width > 8 || Integer.bitCount(width) > 1) {
      throw SqlError.DAMAGED_DATA.with("Packed numbers have the unknown width " + width + ".");
    }
    long base = in.getLong();
    return new PackedLongs(in.array(), in.skip((long) width * count), width, base);
  }

  public long get(int index) {
    return switch (width) {
      case 0 -> base;
      case 1 -> base + (data[start + index] & 0xFF);
      case 2 -> base + Bytes.getUnsignedShort(data, start + 2 * index);
      case 4 -> base + (Bytes.getInt(data, start + 4 * index) & 0xFFFF_FFFFL);
      default -> base + Bytes.getLong(data, start + 8 * index);
    };
  }

  /** Copies {@code count} numbers from index {@code from} to the start of the target. */
  public void unpack(int from, int count, long[] target) {
    byte[] bytes = data;
    long min = base;
    int at = start + from * width;
    switch (width) {
      case 0 -> Arrays.fill(target, 0, count, min);
      case 1 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + (bytes[at + i] & 0xFF);
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + Bytes.getUnsignedShort(bytes, at + 2 * i);
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + (Bytes.getInt(bytes, at + 4 * i) & 0xFFFF_FFFFL);
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + Bytes.getLong(bytes, at + 8 * i);
        }
      }
    }
  }

  /** The same for numbers that fit an int, with {@code shift} added to each. */
  public void unpack(int from, int count, int shift, int[] target) {
    byte[] bytes = data;
    int min = (int) base + shift;
    int at = start + from * width;
    switch (width) {
      case 0 -> Arrays.fill(target, 0, count, min);
      case 1 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + (bytes[at + i] & 0xFF);
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + Bytes.getUnsignedShort(bytes, at + 2 * i);
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + Bytes.getInt(bytes, at + width * i);
        }
      }
    }
  }
}
