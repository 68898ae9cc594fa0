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

  /** The first {@code count} values, packed into an array of their own. */
  public static PackedLongs of(long[] values, int count) {
    ByteWriter out = new ByteWriter(0);
    write(values, count, out);
    return read(new ByteReader(out.array()), count);
  }

  /** The memory that {@code count} of these numbers take. */
  public int byteSize(int count) {
    return width * count;
  }

  /** The numbers from an index on. */
  PackedLongs from(int index) {
    return index == 0 ? this : new PackedLongs(data, start + index * width, width, base);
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

  /** Copies the numbers at {@code indexes[from .. from + count)} to the start of the target. */
  public void gather(int[] indexes, int from, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = getAnyWidth(indexes[from + i]);
    }
  }

  /** Copies the number at each of the first {@code count} indexes to that index of the target. */
  void unpackAt(int[] indexes, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[indexes[i]] = getAnyWidth(indexes[i]);
    }
  }

  /** Reads the eight bytes that end with the distance. The header keeps them in bounds. */
  private long getAnyWidth(int index) {
    long word = Bytes.getLong(data, start - Long.BYTES + (index + 1) * width);
    return width == 0 ? base : base + (word >>> (-Byte.SIZE * width));
  }

  /**
   * Lists which of the first {@code count} numbers lie from {@code least} to {@code least + span},
   * or else which do not, and returns how many. The sum may wrap around.
   *
   * @param span at least -1, which holds no number
   */
  public int select(int count, long least, long span, boolean inside, int[] out) {
    byte[] bytes = data;
    int at = start;
    long shift = base - least;
    int flip = inside ? 1 : 0;
    int kept = 0;
    switch (width) {
      case 1 -> {
        for (int i = 0; i < count; i++) {
          out[kept] = i;
          kept += isOutside(shift + (bytes[at + i] & 0xFF), span) ^ flip;
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          out[kept] = i;
          kept += isOutside(shift + Bytes.getUnsignedShort(bytes, at + 2 * i), span) ^ flip;
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          out[kept] = i;
          kept += isOutside(shift + (Bytes.getInt(bytes, at + 4 * i) & 0xFFFF_FFFFL), span) ^ flip;
        }
      }
      case 8 -> {
        for (int i = 0; i < count; i++) {
          out[kept] = i;
          kept += isOutside(shift + Bytes.getLong(bytes, at + 8 * i), span) ^ flip;
        }
      }
      default -> {
        kept = count * (isOutside(shift, span) ^ flip);
        Arrays.setAll(out, i -> i);
      }
    }
    return kept;
  }

  /** See {@link LongVector#bound}. */
  long bound() {
    return width == Long.BYTES || base == Long.MIN_VALUE
        ? LongVector.UNBOUNDED
        : Math.min(Math.abs(base), LongVector.UNBOUNDED - mostDistance()) + mostDistance();
  }

  private long mostDistance() {
    return (1L << (Byte.SIZE * width)) - 1;
  }

  /** The sum of the numbers from one index up to another, if their vector can sum them. */
  public long sum(int from, int to) {
    byte[] bytes = data;
    int at = start;
    long sum = base * (to - from);
    for (int i = from; width == 1 && i < to; i++) {
      sum += bytes[at + i] & 0xFF;
    }
    for (int i = from; width == 2 && i < to; i++) {
      sum += Bytes.getUnsignedShort(bytes, at + 2 * i);
    }
    for (int i = from; width == 4 && i < to; i++) {
      sum += Bytes.getInt(bytes, at + 4 * i) & 0xFFFF_FFFFL;
    }
    return sum;
  }

  /** 0 if the distance is from 0 to the span, else 1. A span of -1 holds nothing. */
  public static int isOutside(long distance, long span) {
    return (int) ((distance | (span - distance)) >>> 63);
  }

  /** Unpacks numbers that fit an int, with {@code shift} added to each. */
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
