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
  private final boolean hasNull;

  /** Sorted ranges; a BIGINT can equal a DOUBLE in many ways, but most ranges hold one value. */
  private final long[] mins;

  private final long[] maxes;
  private final BytesIds slices = new BytesIds();

  /** A bit for each value from the smallest on, if they lie close together. */
  private final long @Nullable [] bitmap;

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
    bitmap = mins.length == 0 ? null : bitmapOf(mins, maxes);
  }

  private static long @Nullable [] bitmapOf(long[] values, long[] maxes) {
    long words = ((values[values.length - 1] - values[0]) >>> 6) + 1;
    if (words > 16L * values.length || !Arrays.equals(values, maxes)) {
      return null;
    }
    long[] bits = new long[(int) words];
    for (long value : values) {
      bits[(int) ((value - values[0]) >>> 6)] |= 1L << (value - values[0]);
    }
    return bits;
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
    if (bitmap != null) {
      long offset = value - mins[0];
      long word = offset >>> 6;
      return word < bitmap.length ? (int) (bitmap[(int) word] >>> offset) & 1 : 0;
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
