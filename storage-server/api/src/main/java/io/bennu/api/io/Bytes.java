package io.bennu.api.io;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Numbers inside byte arrays, little-endian unless named otherwise, and order and hash of bytes.
 */
public final class Bytes {
  private static final VarHandle SHORT = view(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT = view(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG = view(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private Bytes() {}

  private static VarHandle view(Class<?> type, ByteOrder order) {
    return MethodHandles.byteArrayViewVarHandle(type, order);
  }

  public static int getUnsignedShort(byte[] bytes, int at) {
    return (short) SHORT.get(bytes, at) & 0xFFFF;
  }

  public static void setShort(byte[] bytes, int at, int value) {
    SHORT.set(bytes, at, (short) value);
  }

  public static int getInt(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  public static void setInt(byte[] bytes, int at, int value) {
    INT.set(bytes, at, value);
  }

  public static long getLong(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  public static void setLong(byte[] bytes, int at, long value) {
    LONG.set(bytes, at, value);
  }

  /** Reads eight bytes whose unsigned order is the signed order of the result. */
  public static long getOrderedLong(byte[] bytes, int at) {
    return Long.reverseBytes(getLong(bytes, at)) ^ Long.MIN_VALUE;
  }

  public static void setOrderedLong(byte[] bytes, int at, long value) {
    setLong(bytes, at, Long.reverseBytes(value ^ Long.MIN_VALUE));
  }

  /** The first eight bytes, padded with zeros, as a number: a smaller prefix is a smaller value. */
  public static long prefix(byte[] bytes, int from, int to) {
    return Long.reverseBytes(word(bytes, from, to)) ^ Long.MIN_VALUE;
  }

  /** Up to eight bytes as a little-endian number. */
  public static long word(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length >= Long.BYTES) {
      return getLong(bytes, from);
    }
    if (from <= bytes.length - Long.BYTES) {
      return getLong(bytes, from) & ((1L << (length << 3)) - 1);
    }
    long word = 0;
    for (int at = to - 1; at >= from; at--) {
      word = word << 8 | (bytes[at] & 0xFF);
    }
    return word;
  }

  /** Unsigned lexicographic order. Quicker than the JDK's on the short values that keys are. */
  public static int compare(byte[] a, int aFrom, int aTo, byte[] b, int bFrom, int bTo) {
    int common = Math.min(aTo - aFrom, bTo - bFrom);
    int done = 0;
    for (; done <= common - Long.BYTES; done += Long.BYTES) {
      long left = getLong(a, aFrom + done);
      long right = getLong(b, bFrom + done);
      if (left != right) {
        return Long.compareUnsigned(Long.reverseBytes(left), Long.reverseBytes(right));
      }
    }
    int order = Long.compare(
        prefix(a, aFrom + done, aFrom + common), prefix(b, bFrom + done, bFrom + common));
    return order != 0 ? order : (aTo - aFrom) - (bTo - bFrom);
  }

  /** A well-mixed hash. Bloom filters on disk are made of it, so it must not change. */
  public static long hash(byte[] bytes, int from, int to) {
    long hash = (to - from) * MULTIPLIER;
    int at = from;
    for (; at < to - Long.BYTES; at += Long.BYTES) {
      hash = (hash ^ getLong(bytes, at)) * MULTIPLIER;
      hash ^= hash >>> 29;
    }
    return mix(hash ^ word(bytes, at, to));
  }

  /** Spreads every bit of the value over the result. */
  public static long mix(long value) {
    long mixed = (value ^ value >>> 32) * MULTIPLIER;
    mixed = (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L;
    return mixed ^ mixed >>> 32;
  }

  public static boolean isAscii(byte[] text, int from, int to) {
    long seen = 0;
    int words = (to - from) / Long.BYTES;
    for (int i = 0; i < words; i++) {
      seen |= getLong(text, from + Long.BYTES * i);
    }
    return ((seen | word(text, from + Long.BYTES * words, to)) & 0x8080808080808080L) == 0;
  }
}
