package io.bennu.functions;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;

/** Counts, cuts and searches text as UTF-8, eight bytes at a time. */
public final class Utf8 {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  /** The number of characters. */
  public static int count(byte[] text, int from, int to) {
    int continuations = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      long word = Bytes.word(text, at, to);
      continuations += Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    return to - from - continuations;
  }

  /** The index after so many characters, or the nearest end. */
  public static int skip(byte[] text, int from, int to, long characters) {
    if (characters >= to - from) {
      return to;
    }
    int at = from;
    for (long left = characters; left > 0 && at < to; left--) {
      do {
        at++;
      } while (at < to && continues(text[at]));
    }
    return at;
  }

  static boolean continues(byte next) {
    return (next & 0xC0) == 0x80;
  }

  /** Whether the sought bytes start at an index and end by {@code to}. */
  public static boolean holds(byte[] text, int at, int to, byte[] sought) {
    if (sought.length > to - at) {
      return false;
    }
    int same = 0;
    while (same < sought.length && text[at + same] == sought[same]) {
      same++;
    }
    return same == sought.length;
  }

  /** The first index at which the sought bytes lie, or -1. */
  public static int find(byte[] text, int from, int to, byte[] sought) {
    if (sought.length == 0) {
      return from;
    }
    int last = sought.length - 1;
    long firsts = ONES * (sought[0] & 0xFF);
    long lasts = ONES * (sought[last] & 0xFF);
    int end = to - last;
    int wordsEnd = Math.min(end, text.length - last - (Long.BYTES - 1));
    int at = from;
    for (; at < wordsEnd; at += Long.BYTES) {
      // A byte of this word is zero where both the first and the last byte match.
      long word = (Bytes.getLong(text, at) ^ firsts) | (Bytes.getLong(text, at + last) ^ lasts);
      long candidates = (word - ONES) & ~word & HIGH_BITS;
      if (candidates != 0) {
        int found = firstOf(candidates, text, at, to, sought);
        if (found >= 0) {
          return found;
        }
      }
    }
    for (; at < end; at++) {
      if (holds(text, at, to, sought)) {
        return at;
      }
    }
    return -1;
  }

  private static int firstOf(long candidates, byte[] text, int word, int to, byte[] sought) {
    for (long left = candidates; left != 0; left &= left - 1) {
      int at = word + Long.numberOfTrailingZeros(left) / Byte.SIZE;
      if (holds(text, at, to, sought)) {
        return at;
      }
    }
    return -1;
  }

  /** Writes ASCII text in one letter case. Returns false, having written nothing, for any other. */
  static boolean writeAscii(byte[] text, int from, int to, boolean upper, ByteWriter out) {
    int start = out.reserve(to - from + Long.BYTES);
    byte[] target = out.array();
    long first = ONES * (0x80 - (upper ? 'a' : 'A'));
    long past = ONES * (0x7F - (upper ? 'z' : 'Z'));
    long seen = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      long word = Bytes.word(text, at, to);
      long letters = (word + first) & ~(word + past) & HIGH_BITS;
      Bytes.setLong(target, start + at - from, word ^ letters >>> 2);
      seen |= word;
    }
    boolean ascii = (seen & HIGH_BITS) == 0;
    out.truncate(ascii ? start + to - from : start);
    return ascii;
  }
}
