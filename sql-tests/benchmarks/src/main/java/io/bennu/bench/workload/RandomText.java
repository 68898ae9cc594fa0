package io.bennu.bench.workload;

import io.bennu.bench.client.Draws;

/** Letters that do not compress beyond their alphabet. */
final class RandomText {
  private RandomText() {}

  static String of(int length, long seed) {
    char[] letters = new char[length];
    for (int i = 0; i < length; i++) {
      letters[i] = (char) ('a' + (Draws.mix(Draws.mix(seed) + i) >>> 1) % 26);
    }
    return new String(letters);
  }
}
