package io.bennu.bench.endurance;

import java.util.HexFormat;
import java.util.SplittableRandom;

/** Values that look random, and follow from a number. */
final class Mixing {
  private Mixing() {}

  /** From 0 up to the bound. */
  static long below(long bound, long seed) {
    return new SplittableRandom(seed).nextLong(bound);
  }

  /** So many hexadecimal digits, an even number of them. */
  static String text(int length, long seed) {
    byte[] bytes = new byte[length / 2];
    new SplittableRandom(seed).nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
