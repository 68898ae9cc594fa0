package io.bennu.exec.expr;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.exec.hash.BytesIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The constants of an IN list, as stored values of the tested type. Immutable. */
final class ValueSet implements BytesTest {
  private static final int WORDS_PER_VALUE = 16;

  /** The bitmap grows no further beyond this many values. */
  private static final int MANY = 1 << 12;

  private final boolean hasNull;

  /** Sorted ranges; a BIGINT can equal a DOUBLE in many ways, but most ranges hold one value. */
  private final long[] mins;

  private final long[] maxes;
  private final BytesIds slices = new BytesIds();

  /**
   * A bit for each value: at its distance from the smallest if they lie close together, and else at
   * its hash. All are set if some range holds several values.
   */
  private final long[] bitmap;

  private final boolean exact;
  private final int hashShift;

  private ValueSet(List<StoredRange> ranges, boolean hasNull) {
    this.hasNull = hasNull;
    List<StoredRange.Longs> longs = new ArrayList<>();
    for (StoredRange range : ranges) {
      if (range instanceof StoredRange.Slices single) {
        byte[] value = requireNonNull(single.low());
        slices.idOf(value, 0, value.length, true);
      } else if (range instanceof StoredRange.Longs some && !some.isEmpty()) {
        longs.add(some);
      }
    }
    longs.sort(Comparator.comparingLong(StoredRange.Longs::min));
    mins = new long[longs.size()];
    maxes = new long[longs.size()];
    for (int i = 0; i < mins.length; i++) {
      mins[i] = longs.get(i).min();
      maxes[i] = Math.max(longs.get(i).max(), i == 0 ? Long.MIN_VALUE : maxes[i - 1]);
    }
    boolean single = Arrays.equals(mins, maxes);
    bitmap = new long[WORDS_PER_VALUE * Integer.highestOneBit(Math.min(mins.length, MANY) | 1)];
    hashShift = Long.numberOfLeadingZeros(bitmap.length * (long) Long.SIZE - 1);
    exact = single && mins.length > 0 && (mins[mins.length - 1] - mins[0]) >>> 6 < bitmap.length;
    Arrays.fill(bitmap, single ? 0 : -1);
    for (long value : mins) {
      long bit = exact ? value - mins[0] : hash(value);
      bitmap[(int) (bit >>> 6)] |= 1L << bit;
    }
  }

  private long hash(long value) {
    return (value * 0x9E3779B97F4A7C15L) >>> hashShift;
  }

  /** The set for each run of an IN call, or empty if stored forms cannot decide it. */
  static Function<Bindings, Optional<ValueSet>> of(Expr.Call in) {
    DataType type = in.operands().get(0).type();
    List<Expr> listed = in.operands().subList(1, in.operands().size());
    List<RowExpr> values = listed.stream().map(RowExpr::comparand).toList();
    return Bindings.once(bindings -> {
      List<StoredRange> ranges = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        Object value = values.get(i).evaluate(bindings);
        if (value != null) {
          StoredRange range =
              StoredRange.of(type, Operator.EQUAL, value, listed.get(i).type());
          if (range == null) {
            return Optional.empty();
          }
          ranges.add(range);
        }
      }
      return Optional.of(new ValueSet(ranges, ranges.size() < values.size()));
    });
  }

  boolean hasNull() {
    return hasNull;
  }

  /** 1 if the set holds the value, else 0. */
  int count(long value) {
    long bit = exact ? value - mins[0] : hash(value);
    long inBounds = ((bit >>> 6) - bitmap.length) >>> 63;
    int isSet = (int) (bitmap[(int) (bit >>> 6) & (bitmap.length - 1)] >>> bit & inBounds);
    if (exact || isSet == 0) {
      return isSet;
    }
    int found = Arrays.binarySearch(mins, value);
    return found >= 0 || (found < -1 && value <= maxes[-found - 2]) ? 1 : 0;
  }

  @Override
  public boolean test(byte[] data, int from, int to) {
    return slices.idOf(data, from, to, false) >= 0;
  }

  /** The result of IN for a canonical value of the tested type. */
  @Nullable
  Boolean lookUp(DataType type, Object value) {
    boolean found;
    if (type.storedAsLong()) {
      found = count(StoredForm.toLong(type, value)) > 0;
    } else {
      byte[] bytes = StoredForm.toBytes(type, value);
      found = test(bytes, 0, bytes.length);
    }
    return (found || !hasNull) ? found : null;
  }
}
