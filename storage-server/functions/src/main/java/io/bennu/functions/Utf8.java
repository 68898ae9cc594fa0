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
    long left = characters;
    while (left > 0 && at < to) {
      int step = (int) Math.min(left, Long.BYTES);
      if (step > to - at || (Bytes.word(text, at, at + step) & HIGH_BITS) != 0) {
        break;
      }
      at += step;
      left -= step;
    }
    for (; left > 0 && at < to; left--) {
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
    int start = out.size();
    int words = copyAsWords(text, from, to, out);
    byte[] target = out.array();
    long first = ONES * (0x80 - (upper ? 'a' : 'A'));
    long past = ONES * (0x7F - (upper ? 'z' : 'Z'));
    long seen = 0;
    for (int i = 0; i < words; i++) {
      long word = Bytes.getLong(target, start + Long.BYTES * i);
      long letters = (word + first) & ~(word + past) & HIGH_BITS;
      Bytes.setLong(target, start + Long.BYTES * i, word ^ letters >>> 2);
      seen |= word;
    }
    boolean ascii = (seen & HIGH_BITS) == 0;
    out.truncate(ascii ? start + to - from : start);
    return ascii;
  }

  /** Writes text with one ASCII character in the place of another. */
  static void writeReplacing(
      byte[] text, int from, int to, byte replaced, byte replacement, ByteWriter out) {
    int start = out.size();
    int words = copyAsWords(text, from, to, out);
    byte[] target = out.array();
    long sought = ONES * replaced;
    long change = replaced ^ replacement;
    for (int i = 0; i < words; i++) {
      long word = Bytes.getLong(target, start + Long.BYTES * i);
      long unlike = word ^ sought;
      long matches = ~(((unlike & ~HIGH_BITS) + ~HIGH_BITS) | unlike) & HIGH_BITS;
      Bytes.setLong(target, start + Long.BYTES * i, word ^ (matches >>> 7) * change);
    }
    out.truncate(start + to - from);
  }

  /** Writes the text and eight zeros, and returns how many words hold all of the text. */
  private static int copyAsWords(byte[] text, int from, int to, ByteWriter out) {
    out.put(text, from, to);
    out.putLong(0);
    return (to - from + Long.BYTES - 1) / Long.BYTES;
  }

  /** Writes the characters from the last to the first. */
  static boolean writeReversed(byte[] text, int from, int to, ByteWriter out) {
    int at = out.reserve(to - from);
    byte[] target = out.array();
    int end = to;
    while (end - from >= Long.BYTES && (Bytes.getLong(text, end - Long.BYTES) & HIGH_BITS) == 0) {
      end -= Long.BYTES;
      Bytes.setLong(target, at, Long.reverseBytes(Bytes.getLong(text, end)));
      at += Long.BYTES;
    }
    for (int start = end - 1; start >= from; start--) {
      if (!continues(text[start])) {
        for (int i = start; i < end; i++) {
          target[at++] = text[i];
        }
        end = start;
      }
    }
    return true;
  }
}
