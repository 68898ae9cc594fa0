package io.bennu.engine.stripe;

import io.bennu.api.type.StoredForm;
import java.util.Arrays;

/**
 * Doubles as small whole numbers, where that loses nothing. Most are decimals of a few places, and
 * are kept times a power of ten; those of a FLOAT column fit 32 bits.
 */
final class Reals {
  /** In place of an exponent: the numbers are the bits of floats. */
  static final int FLOATS = -1;

  /** In place of an exponent: the values stay as they are. */
  static final int NONE = -2;

  private static final double[] POWERS = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};

  private Reals() {}

  /** Replaces the stored doubles, and returns the exponent that restores every one exactly. */
  static int shrink(long[] values) {
    int exponent = 0;
    for (int index = 0; index < values.length && exponent < POWERS.length; ) {
      if (survives(values[index], exponent)) {
        index++;
      } else {
        exponent++;
        index = 0;
      }
    }
    if (exponent == POWERS.length) {
      if (!Arrays.stream(values).allMatch(value -> survives(value, FLOATS))) {
        return NONE;
      }
      exponent = FLOATS;
    }
    for (int index = 0; index < values.length; index++) {
      values[index] = shrink(values[index], exponent);
    }
    return exponent;
  }

  private static boolean survives(long stored, int exponent) {
    return restore(shrink(stored, exponent), exponent) == stored;
  }

  private static long shrink(long stored, int exponent) {
    double value = StoredForm.toDouble(stored);
    return exponent == FLOATS
        ? Float.floatToIntBits((float) value)
        : (long) Math.rint(value * POWERS[exponent]);
  }

  private static long restore(long number, int exponent) {
    return StoredForm.fromDouble(
        exponent == FLOATS ? Float.intBitsToFloat((int) number) : number / POWERS[exponent]);
  }

  static void restore(long[] numbers, int count, int exponent) {
    for (int index = 0; index < count; index++) {
      numbers[index] = restore(numbers[index], exponent);
    }
  }
}
