package io.bennu.api.vector;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Numbers stored as their distance from the smallest, in 0, 1, 2, 4 or 8 bytes each, and readable
 * by position. The layout is: the width (1), the smallest value (8), the distances. Dates would
 * need 8 bytes, so the width 3 stands for distances in whole days, of 2 bytes each.
 *
 * <p>In memory the distances lie in an array of their own type. Until the optimising compiler has
 * got to a loop, reading them from bytes would take several times as long.
 */
public final class PackedLongs {
  private static final int DAYS = 3;
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final byte[] NO_BYTES = {};
  private static final char[] NO_CHARS = {};
  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};

  private final byte[] bytes;
  private final char[] chars;
  private final int[] ints;
  private final long[] longs;
  private final int start;
  private final int width;
  private final long base;

  /** With distances yet to be filled in. */
  private PackedLongs(int count, int width, long base) {
    this.bytes = width == Byte.BYTES ? new byte[count] : NO_BYTES;
    this.chars = width == Character.BYTES || width == DAYS ? new char[count] : NO_CHARS;
    this.ints = width == Integer.BYTES ? new int[count] : NO_INTS;
    this.longs = width == Long.BYTES ? new long[count] : NO_LONGS;
    this.start = 0;
    this.width = width;
    this.base = base;
  }

  private PackedLongs(PackedLongs all, int start) {
    this.bytes = all.bytes;
    this.chars = all.chars;
    this.ints = all.ints;
    this.longs = all.longs;
    this.start = start;
    this.width = all.width;
    this.base = all.base;
  }

  /** The first {@code count} values. */
  public static PackedLongs of(long[] values, int count) {
    long min = count == 0 ? 0 : values[0];
    long max = min;
    for (int i = 1; i < count; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    int needed = (Long.SIZE + 7 - Long.numberOfLeadingZeros(max - min)) / 8;
    if (needed > Integer.BYTES && areDaysApart(values, count, min, max - min)) {
      PackedLongs days = new PackedLongs(count, DAYS, min);
      for (int i = 0; i < count; i++) {
        days.chars[i] = (char) ((values[i] - min) / MILLIS_PER_DAY);
      }
      return days;
    }
    PackedLongs packed = new PackedLongs(count, needed <= 2 ? needed : needed <= 4 ? 4 : 8, min);
    for (int i = 0; i < packed.bytes.length; i++) {
      packed.bytes[i] = (byte) (values[i] - min);
    }
    for (int i = 0; i < packed.chars.length; i++) {
      packed.chars[i] = (char) (values[i] - min);
    }
    for (int i = 0; i < packed.ints.length; i++) {
      packed.ints[i] = (int) (values[i] - min);
    }
    for (int i = 0; i < packed.longs.length; i++) {
      packed.longs[i] = values[i] - min;
    }
    return packed;
  }

  private static boolean areDaysApart(long[] values, int count, long min, long span) {
    boolean whole = span > 0 && span <= Character.MAX_VALUE * MILLIS_PER_DAY;
    for (int i = 0; whole && i < count; i++) {
      whole = (values[i] - min) % MILLIS_PER_DAY == 0;
    }
    return whole;
  }

  public static void write(long[] values, int count, ByteWriter out) {
    PackedLongs packed = of(values, count);
    out.putByte(packed.width);
    out.putLong(packed.base);
    int at = out.reserve(packed.byteSize(count));
    switch (packed.width) {
      case 1 -> System.arraycopy(packed.bytes, 0, out.array(), at, count);
      case 2, DAYS -> view(out.array(), at).asCharBuffer().put(packed.chars);
      case 4 -> view(out.array(), at).asIntBuffer().put(packed.ints);
      case 8 -> view(out.array(), at).asLongBuffer().put(packed.longs);
      default -> {}
    }
  }

  /** The result is a copy. */
  public static PackedLongs read(ByteReader in, int count) {
    int width = in.getByte();
    if (width > 8 || (Integer.bitCount(width) > 1 && width != DAYS)) {
      throw SqlError.DAMAGED_DATA.with("Packed numbers have the unknown width " + width + ".");
    }
    long base = in.getLong();
    int at = in.skip((long) bytesEach(width) * count);
    PackedLongs packed = new PackedLongs(count, width, base);
    switch (width) {
      case 1 -> System.arraycopy(in.array(), at, packed.bytes, 0, count);
      case 2, DAYS -> view(in.array(), at).asCharBuffer().get(packed.chars);
      case 4 -> view(in.array(), at).asIntBuffer().get(packed.ints);
      case 8 -> view(in.array(), at).asLongBuffer().get(packed.longs);
      default -> {}
    }
    return packed;
  }

  private static ByteBuffer view(byte[] data, int at) {
    return ByteBuffer.wrap(data, at, data.length - at).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The memory that {@code count} of these numbers take. */
  public int byteSize(int count) {
    return bytesEach(width) * count;
  }

  private static int bytesEach(int width) {
    return width == DAYS ? Character.BYTES : width;
  }

  /** The numbers from an index on. */
  PackedLongs from(int index) {
    return index == 0 ? this : new PackedLongs(this, start + index);
  }

  public long get(int index) {
    return switch (width) {
      case 0 -> base;
      case 1 -> base + (bytes[start + index] & 0xFF);
      case 2 -> base + chars[start + index];
      case DAYS -> base + chars[start + index] * MILLIS_PER_DAY;
      case 4 -> base + (ints[start + index] & 0xFFFF_FFFFL);
      default -> base + longs[start + index];
    };
  }

  /** Copies {@code count} numbers from index {@code from} to the start of the target. */
  public void unpack(int from, int count, long[] target) {
    long min = base;
    int at = start + from;
    switch (width) {
      case 0 -> Arrays.fill(target, 0, count, min);
      case 1 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + (bytes[at + i] & 0xFF);
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + chars[at + i];
        }
      }
      case DAYS -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + chars[at + i] * MILLIS_PER_DAY;
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + (ints[at + i] & 0xFFFF_FFFFL);
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + longs[at + i];
        }
      }
    }
  }

  /** Copies the numbers at {@code indexes[from .. from + count)} to the start of the target. */
  public void gather(int[] indexes, int from, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] = get(indexes[from + i]);
    }
  }

  /** Copies the number at each of the first {@code count} indexes to that index of the target. */
  void unpackAt(int[] indexes, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[indexes[i]] = get(indexes[i]);
    }
  }

  /**
   * Lists which of the first {@code count} numbers lie from {@code least} to {@code least + span},
   * or else which do not, and returns how many. The sum may wrap around.
   *
   * @param span at least -1, which holds no number
   */
  public int select(int count, long least, long span, boolean inside, int[] out) {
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
          kept += isOutside(shift + chars[at + i], span) ^ flip;
        }
      }
      case DAYS -> {
        for (int i = 0; i < count; i++) {
          out[kept] = i;
          kept += isOutside(shift + chars[at + i] * MILLIS_PER_DAY, span) ^ flip;
        }
      }
      case 4 -> {
        for (int i = 0; i < count; i++) {
          out[kept] = i;
          kept += isOutside(shift + (ints[at + i] & 0xFFFF_FFFFL), span) ^ flip;
        }
      }
      case 8 -> {
        for (int i = 0; i < count; i++) {
          out[kept] = i;
          kept += isOutside(shift + longs[at + i], span) ^ flip;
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
    return width == Long.BYTES || width == DAYS || base == Long.MIN_VALUE
        ? LongVector.UNBOUNDED
        : Math.min(Math.abs(base), LongVector.UNBOUNDED - mostDistance()) + mostDistance();
  }

  private long mostDistance() {
    return (1L << (Byte.SIZE * width)) - 1;
  }

  /** The sum of the numbers from one index up to another, if their vector can sum them. */
  public long sum(int from, int to) {
    int at = start;
    long sum = base * (to - from);
    for (int i = from; width == 1 && i < to; i++) {
      sum += bytes[at + i] & 0xFF;
    }
    for (int i = from; width == 2 && i < to; i++) {
      sum += chars[at + i];
    }
    for (int i = from; width == 4 && i < to; i++) {
      sum += ints[at + i] & 0xFFFF_FFFFL;
    }
    return sum;
  }

  /** 0 if the distance is from 0 to the span, else 1. A span of -1 holds nothing. */
  public static int isOutside(long distance, long span) {
    return (int) ((distance | (span - distance)) >>> 63);
  }

  /** Unpacks numbers that fit an int, with {@code shift} added to each. */
  public void unpack(int from, int count, int shift, int[] target) {
    int min = (int) base + shift;
    int at = start + from;
    switch (width) {
      case 0 -> Arrays.fill(target, 0, count, min);
      case 1 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + (bytes[at + i] & 0xFF);
        }
      }
      case 2 -> {
        for (int i = 0; i < count; i++) {
          target[i] = min + chars[at + i];
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          target[i] = width == Integer.BYTES ? min + ints[at + i] : shift + (int) get(from + i);
        }
      }
    }
  }
}
