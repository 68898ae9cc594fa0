package io.bennu.exec.expr;

import io.bennu.api.io.Bytes;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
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
      // Halves can be subtracted without overflow.
      long min = (low == null ? Long.MIN_VALUE : Bytes.prefix(low, 0, low.length)) >> 1;
      long max = (high == null ? Long.MAX_VALUE : Bytes.prefix(high, 0, high.length)) >> 1;
      byte[] data = vector.data();
      int[] offsets = vector.offsets();
      int count = vector.entryCount();
      int passed = 0;
      int failed = 0;
      for (int entry = 0; entry < count; entry++) {
        long half = Bytes.prefix(data, offsets[entry], offsets[entry + 1]) >> 1;
        int inside = (int) (((min - half) & (half - max)) >>> 63);
        int outside = (int) (((half - min) | (max - half)) >>> 63);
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
