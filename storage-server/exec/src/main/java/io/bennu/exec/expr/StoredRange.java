package io.bennu.exec.expr;

import io.bennu.api.io.Bytes;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.BytesVector;
import org.jspecify.annotations.Nullable;

/**
 * The stored values of a type that pass a comparison with a constant. Filters, block statistics and
 * key ranges all get their bounds here, so they cannot disagree.
 */
public sealed interface StoredRange {
  /** No value, of any type. */
  Longs NONE = new Longs(Long.MAX_VALUE, Long.MIN_VALUE);

  /** From {@code min} to {@code max}, both included. */
  record Longs(long min, long max) implements StoredRange {
    public boolean isEmpty() {
      return min > max;
    }
  }

  /** Between two values in unsigned byte order. A null bound is open. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and the arrays never change.
  record Slices(
      byte @Nullable [] low, boolean lowIncluded, byte @Nullable [] high, boolean highIncluded)
      implements StoredRange, BytesTest {
    @Override
    public boolean test(byte[] data, int from, int to) {
      return (low == null
              || Bytes.compare(data, from, to, low, 0, low.length) > (lowIncluded ? -1 : 0))
          && (high == null
              || Bytes.compare(data, from, to, high, 0, high.length) < (highIncluded ? 1 : 0));
    }

    /** The first eight bytes decide nearly always: for a timestamp they are its milliseconds. */
    @Override
    public int testEntries(BytesVector vector, byte[] verdicts) {
      long min = half(low, Long.MIN_VALUE);
      long max = half(high, Long.MAX_VALUE);
      byte[] data = vector.data();
      int[] offsets = vector.offsets();
      int count = vector.entryCount();
      int passed = 0;
      int failed = 0;
      for (int entry = 0; entry < count; entry++) {
        long half = Bytes.prefix(data, offsets[entry], offsets[entry + 1]) >> 1;
        int inside = isInside(half, min, max);
        int outside = isOutside(half, min, max);
        verdicts[entry] = (byte) (2 * inside + outside - 1); // -1 if it is still open.
        passed += inside;
        failed += outside;
      }
      for (int entry = 0; passed + failed < count; entry++) {
        if (verdicts[entry] < 0) {
          int verdict = test(data, offsets[entry], offsets[entry + 1]) ? 1 : 0;
          verdicts[entry] = (byte) verdict;
          passed += verdict;
          failed += 1 - verdict;
        }
      }
      return passed;
    }

    /**
     * Lists which of some timestamps that lie end to end pass, and returns how many. It gives -1 if
     * one is too near a bound to tell.
     */
    int selectTimes(BytesVector times, int count, int[] out) {
      long min = half(low, Long.MIN_VALUE);
      long max = half(high, Long.MAX_VALUE);
      byte[] data = times.data();
      int start = times.offsets()[0];
      int passed = 0;
      int failed = 0;
      for (int row = 0; row < count; row++) {
        long half = StoredForm.timestampMillis(data, start + StoredForm.TIMESTAMP_BYTES * row) >> 1;
        out[passed] = row;
        passed += isInside(half, min, max);
        failed += isOutside(half, min, max);
      }
      return passed + failed == count ? passed : -1;
    }

    /** Halves of prefixes can be subtracted without overflow. */
    private static long half(byte @Nullable [] bound, long open) {
      return (bound == null ? open : Bytes.prefix(bound, 0, bound.length)) >> 1;
    }

    private static int isInside(long half, long min, long max) {
      return (int) (((min - half) & (half - max)) >>> 63);
    }

    private static int isOutside(long half, long min, long max) {
      return (int) (((half - min) | (max - half)) >>> 63);
    }
  }

  /**
   * Returns null if the values that pass are not one range.
   *
   * @param operator any comparison but NOT_EQUAL, with the column on its left
   */
  static @Nullable StoredRange of(
      DataType column, Operator operator, Object value, DataType valueType) {
    return column.storedAsLong()
        ? StoredRanges.ofLongs(column, operator, value, valueType)
        : StoredRanges.ofBytes(column, operator, value, valueType);
  }

  /** For where {@link #of} returns null: a range that holds the values that pass, and others. */
  static StoredRange around(Operator operator, Object value, DataType valueType) {
    return StoredRanges.around(operator, value, valueType);
  }
}
