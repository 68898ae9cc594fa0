package io.bennu.exec.aggregate;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.ValueCodec;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An exact total for each group: a long at the greatest scale so far, and a BigDecimal for what
 * would overflow that.
 */
final class ExactTotals {
  private static final int DECIMAL_BYTES = 96;

  private int scale;
  private long[] sums = Buffers.NO_LONGS;
  private @Nullable BigDecimal @Nullable [] wide;

  /** Set where a sum came to 0, which tells it from that of no values at no cost to the others. */
  private boolean[] wasZero = Buffers.NO_FLAGS;

  /** So much can be added to any of the longs without overflow. */
  private long headroom = Long.MAX_VALUE;

  ExactTotals(int scale) {
    this.scale = scale;
  }

  void grow(int groups) {
    sums = Arrays.copyOf(sums, groups);
    wasZero = Arrays.copyOf(wasZero, groups);
    if (wide != null) {
      wide = Arrays.copyOf(wide, groups);
    }
  }

  int scale() {
    return scale;
  }

  /** Adds the long at each position, which has this {@link #scale}, to the group there. */
  void addEach(int[] groups, LongVector values, int[] positions, int count) {
    long[] longs = values.valuesAt(positions, count);
    useHeadroom(values.canSum(count) ? values.bound() * count : Long.MAX_VALUE);
    if (headroom > 0 && positions == Batches.inOrder()) {
      addUnchecked(groups, longs, count);
      return;
    }
    int row = addUntilOverflow(groups, longs, positions, 0, count);
    while (row < count) {
      setAside(groups[positions[row]]);
      row = addUntilOverflow(groups, longs, positions, row, count);
    }
  }

  private void useHeadroom(long amount) {
    headroom = amount < 0 ? 0 : Math.max(0, headroom - amount);
  }

  private void addUnchecked(int[] groups, long[] longs, int count) {
    long[] totals = sums;
    for (int position = 0; position < count; position++) {
      set(totals, groups[position], totals[groups[position]] + longs[position]);
    }
  }

  private int addUntilOverflow(int[] groups, long[] longs, int[] positions, int from, int to) {
    long[] totals = sums;
    for (int row = from; row < to; row++) {
      int group = groups[positions[row]];
      long value = longs[positions[row]];
      long sum = totals[group] + value;
      if (overflowed(totals[group], value, sum)) {
        return row;
      }
      set(totals, group, sum);
    }
    return to;
  }

  private void set(long[] totals, int group, long sum) {
    totals[group] = sum;
    if (sum == 0) {
      wasZero[group] = true;
    }
  }

  /** Whether nothing was added to the group. */
  boolean isEmpty(int group) {
    return sums[group] == 0 && !wasZero[group] && isNarrow(group);
  }

  private static boolean overflowed(long first, long second, long sum) {
    return ((first ^ sum) & (second ^ sum)) < 0;
  }

  /** Adds {@code value} / 10^valueScale. */
  void add(int group, long value, int valueScale) {
    if (valueScale > scale) {
      int before = scale;
      scale = valueScale;
      for (int each = 0; each < sums.length; each++) {
        long sum = sums[each];
        if (sum != 0) {
          sums[each] = 0;
          add(each, sum, before);
        }
      }
    }
    long scaled = value;
    if (valueScale < scale && value != 0) {
      int digits = scale - valueScale;
      if (digits > DataType.MAX_LONG_DIGITS
          || !hasAtMost(DataType.MAX_LONG_DIGITS - digits, value)) {
        addWide(group, BigDecimal.valueOf(value, valueScale));
        return;
      }
      scaled *= DataType.powerOfTen(digits);
    }
    if (overflowed(sums[group], scaled, sums[group] + scaled)) {
      setAside(group);
    }
    useHeadroom(Math.abs(scaled));
    set(sums, group, sums[group] + scaled);
  }

  static boolean hasAtMost(int digits, long value) {
    return value > -DataType.powerOfTen(digits) && value < DataType.powerOfTen(digits);
  }

  private void setAside(int group) {
    addWide(group, BigDecimal.valueOf(sums[group], scale));
    sums[group] = 0;
  }

  void addWide(int group, BigDecimal value) {
    if (wide == null) {
      wide = new BigDecimal[sums.length];
    }
    BigDecimal before = wide[group];
    wide[group] = before == null ? value : before.add(value);
  }

  private @Nullable BigDecimal wideSum(int group) {
    return wide == null ? null : wide[group];
  }

  void combine(int group, ExactTotals other, int otherGroup) {
    if (other.isEmpty(otherGroup)) {
      return;
    }
    add(group, other.sums[otherGroup], other.scale);
    BigDecimal rest = other.wideSum(otherGroup);
    if (rest != null) {
      addWide(group, rest);
    }
  }

  /** Whether the group's {@link #unscaled} long is all of its total. */
  boolean isNarrow(int group) {
    return wideSum(group) == null;
  }

  long unscaled(int group) {
    return sums[group];
  }

  BigDecimal total(int group) {
    BigDecimal narrow = BigDecimal.valueOf(sums[group], scale);
    BigDecimal rest = wideSum(group);
    return rest == null ? narrow : narrow.add(rest);
  }

  long byteSize() {
    return (Long.BYTES + 1L) * sums.length
        + (wide == null ? 0 : (long) DECIMAL_BYTES * wide.length);
  }

  void export(int group, ByteWriter out) {
    out.putBoolean(isEmpty(group));
    if (!isEmpty(group)) {
      out.putLong(sums[group]);
      out.putSignedCount(scale);
      ValueCodec.write(wideSum(group), out);
    }
  }

  void addExported(int group, ByteReader in) {
    if (!in.getBoolean()) {
      add(group, in.getLong(), in.getSignedCount());
      if (ValueCodec.read(in) instanceof BigDecimal rest) {
        addWide(group, rest);
      }
    }
  }
}
