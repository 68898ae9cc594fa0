package io.bennu.functions;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;

/** Counts and cuts text as UTF-8, eight bytes at a time. */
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
