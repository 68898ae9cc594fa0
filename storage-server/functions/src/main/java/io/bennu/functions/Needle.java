package io.bennu.functions;

import io.bennu.api.io.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes to search for. It tries three of them at eight places at once. Immutable. */
public final class Needle {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private static final int LONG_FROM = 512;

  private final byte[] sought;
  private final @Nullable LongNeedle whenLong;
  private final long head;
  private final int middle;
  private final int last;
  private final long firsts;
  private final long middles;
  private final long lasts;

  public Needle(byte[] sought) {
    this.sought = sought;
    this.whenLong = sought.length < LONG_FROM ? null : new LongNeedle(sought);
    this.head = Bytes.word(sought, 0, sought.length);
    this.middle = sought.length / 2;
    this.last = sought.length - 1;
    this.firsts = repeated(0);
    this.middles = repeated(middle);
    this.lasts = repeated(last);
  }

  private long repeated(int index) {
    return sought.length == 0 ? 0 : ONES * (sought[index] & 0xFF);
  }

  public int length() {
    return sought.length;
  }

  /** Whether it starts at an index, and ends by {@code to}. */
  public boolean isAt(byte[] text, int at, int to) {
    int end = at + sought.length;
    return end <= to
        && Bytes.word(text, at, end) == head
        && (sought.length <= Long.BYTES || Arrays.equals(text, at, end, sought, 0, sought.length));
  }

  /** The first index at which it lies, or -1. */
  public int find(byte[] text, int from, int to) {
    if (sought.length == 0) {
      return from;
    } else if (whenLong != null) {
      return whenLong.find(text, from, to);
    }
    int at = from;
    for (int end = wordsEnd(text, to); at < end; at += Long.BYTES) {
      for (long left = candidates(text, at); left != 0; left &= left - 1) {
        int place = at + Long.numberOfTrailingZeros(left) / Byte.SIZE;
        if (isAt(text, place, to)) {
          return place;
        }
      }
    }
    for (; at < to - last; at++) {
      if (isAt(text, at, to)) {
        return at;
      }
    }
    return -1;
  }

  /** A word that starts before this can be read, and may hold the start of a match. */
  private int wordsEnd(byte[] text, int to) {
    return Math.min(to, text.length - (Long.BYTES - 1)) - last;
  }

  /** The top bit of each byte of a word at which the needle may start. */
  private long candidates(byte[] text, int at) {
    long unlike = (Bytes.getLong(text, at) ^ firsts)
        | (Bytes.getLong(text, at + middle) ^ middles)
        | (Bytes.getLong(text, at + last) ^ lasts);
    return (unlike - ONES) & ~unlike & HIGH_BITS;
  }
}
