package io.bennu.engine.stripe;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A table of frequent strings of up to eight bytes, each of which a byte then stands for. Unlike a
 * block compressor it shrinks short values, and each can be expanded alone. The idea is that of
 * Boncz, Neumann and Leis's FSST.
 *
 * <pre>
 * table  for each of 255 codes its bytes, padded (8); then their lengths (1 each)
 * value  codes, where 255 means that the next byte stands for itself
 * </pre>
 */
final class Symbols {
  static final int CODES = 255;
  static final int ESCAPE = CODES;
  static final int TABLE_BYTES = CODES * (Long.BYTES + 1);

  /** Longer symbols are found by so many first bytes, and no two may hash alike. */
  private static final int HASHED_BYTES = 3;

  private static final int HASH_BITS = 12;

  /** Tells it from every other table, in any database. */
  final long id = ThreadLocalRandom.current().nextLong();

  private final long[] words = new long[CODES + 1];
  private final byte[] lengths = new byte[CODES + 1];
  private final byte[] byHash = new byte[1 << HASH_BITS];
  private final byte[] byPair = new byte[1 << Short.SIZE];
  private final byte[] byByte = new byte[1 << Byte.SIZE];
  private int count;

  Symbols() {
    List.of(byHash, byPair, byByte).forEach(codes -> Arrays.fill(codes, (byte) ESCAPE));
    lengths[ESCAPE] = 1;
  }

  boolean isFull() {
    return count == CODES;
  }

  /** Does nothing if another symbol has its place. The word is little-endian. */
  void add(long word, int length) {
    byte[] codes = length >= HASHED_BYTES ? byHash : length == 2 ? byPair : byByte;
    int slot = length >= HASHED_BYTES ? hash(word) : (int) word;
    if (codes[slot] == (byte) ESCAPE) {
      codes[slot] = (byte) count;
      words[count] = word;
      lengths[count++] = (byte) length;
    }
  }

  private static int hash(long word) {
    return (((int) word << Byte.SIZE) * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
  }

  long word(int code) {
    return words[code];
  }

  /** How many bytes a code takes in, which is 1 for an escape. */
  int length(int code) {
    return lengths[code];
  }

  /** The code of the longest symbol that a word starts with, of which so many bytes count. */
  int match(long word, int available) {
    int code = byHash[hash(word)] & 0xFF;
    int length = lengths[code];
    if (code != ESCAPE
        && length <= available
        && (word ^ words[code]) << (Long.SIZE - Byte.SIZE * length) == 0) {
      return code;
    }
    code = byPair[(int) word & 0xFFFF] & 0xFF;
    return code != ESCAPE && available > 1 ? code : byByte[(int) word & 0xFF] & 0xFF;
  }

  void encode(byte[] data, int from, int to, ByteWriter out) {
    int end = out.reserve(2 * (to - from));
    byte[] codes = out.array();
    for (int at = from; at < to; ) {
      long word = Bytes.word(data, at, data.length);
      int code = match(word, to - at);
      codes[end] = (byte) code;
      codes[end + 1] = (byte) word;
      end += code == ESCAPE ? 2 : 1;
      at += lengths[code];
    }
    out.truncate(end);
  }

  void write(ByteWriter out) {
    for (int code = 0; code < CODES; code++) {
      out.putLong(words[code]);
    }
    out.put(lengths, 0, CODES);
  }

  /**
   * Expands codes by a stored table, and returns where the result ends. It may overwrite a word
   * beyond that.
   */
  static int decode(byte[] table, byte[] codes, int from, int to, byte[] target, int start) {
    int end = start;
    for (int at = from; at < to; at++) {
      int code = codes[at] & 0xFF;
      if (code == ESCAPE) {
        target[end++] = codes[++at];
      } else {
        Bytes.setLong(target, end, Bytes.getLong(table, code * Long.BYTES));
        end += table[CODES * Long.BYTES + code];
      }
    }
    return end;
  }
}
