package io.bennu.functions;

/**
 * Searches for many bytes in linear time, after Knuth, Morris and Pratt. Comparing them at each
 * place would take the product of the two lengths, in text that repeats itself. Immutable.
 */
final class LongNeedle {
  private final byte[] sought;

  /** For each prefix, by its last index: the longest shorter prefix that it ends with. */
  private final int[] borders;

  LongNeedle(byte[] sought) {
    this.sought = sought;
    this.borders = new int[sought.length];
    for (int at = 1; at < sought.length; at++) {
      borders[at] = extend(borders[at - 1], sought[at]);
    }
  }

  private int extend(int matched, byte next) {
    int length = matched;
    while (length > 0 && sought[length] != next) {
      length = borders[length - 1];
    }
    return sought[length] == next ? length + 1 : 0;
  }

  /** The first index at which it lies, or -1. */
  int find(byte[] text, int from, int to) {
    int matched = 0;
    for (int at = from; at < to; at++) {
      matched = extend(matched, text[at]);
      if (matched == sought.length) {
        return at + 1 - matched;
      }
    }
    return -1;
  }
}
