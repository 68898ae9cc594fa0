package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.Values;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Arithmetic;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * SUM and AVG of exact numbers. They are added as scaled longs. What would overflow, or comes as
 * bytes, goes to a BigDecimal, so only the final result can be out of range.
 */
final class ExactSum extends Summary {
  private static final int DECIMAL_BYTES = 96;
  private static final int LONG_DIGITS = 18;

  private final DataType argumentType;
  private final int scale;
  private final DataType type;
  private final boolean average;

  /** For each group, its sum and then its count. */
  private long[] state = Buffers.NO_LONGS;

  private @Nullable BigDecimal @Nullable [] wide;

  /** A long stands for its value divided by 10^scale; bytes are of the argument's type. */
  ExactSum(DataType argumentType, int scale, DataType type, boolean average) {
    this.argumentType = argumentType;
    this.scale = scale;
    this.type = type;
    this.average = average;
  }

  @Override
  void grow(int groups) {
    state = Arrays.copyOf(state, 2 * groups);
    if (wide != null) {
      wide = Arrays.copyOf(wide, groups);
    }
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    state[2 * group + 1] += to - from;
    if (!(values instanceof LongVector vector)) {
      for (int row = from; row < to; row++) {
        addWide(group, (BigDecimal) requireNonNull(values.box(argumentType, positions[row])));
      }
      return;
    }
    // A run is too short to overflow a sum of the high halves.
    long[] longs = vector.values();
    long wrapped = 0;
    long high = 0;
    for (int row = from; row < to; row++) {
      long value = longs[positions[row]];
      wrapped += value;
      high += value >> 32;
    }
    if (Math.abs(high) < 1 << 30) {
      add(group, wrapped);
    } else {
      BigInteger low = BigInteger.valueOf(wrapped - (high << 32));
      addWide(group, new BigDecimal(BigInteger.valueOf(high).shiftLeft(32).add(low), scale));
    }
  }

  @Override
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    if (!(values instanceof LongVector vector)) {
      super.addEach(groups, values, positions, count);
      return;
    }
    long[] longs = vector.values();
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      int group = groups[position];
      add(group, longs[position]);
      state[2 * group + 1]++;
    }
  }

  void add(int group, long value) {
    long before = state[2 * group];
    long sum = before + value;
    if (((before ^ sum) & (value ^ sum)) < 0) {
      addWide(group, BigDecimal.valueOf(before, scale));
      sum = value;
    }
    state[2 * group] = sum;
  }

  void addWide(int group, BigDecimal value) {
    if (wide == null) {
      wide = new BigDecimal[state.length / 2];
    }
    BigDecimal before = wide[group];
    wide[group] = before == null ? value : before.add(value);
  }

  private @Nullable BigDecimal wideSum(int group) {
    return wide == null ? null : wide[group];
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    ExactSum sums = (ExactSum) other;
    add(group, sums.state[2 * otherGroup]);
    state[2 * group + 1] += sums.state[2 * otherGroup + 1];
    BigDecimal rest = sums.wideSum(otherGroup);
    if (rest != null) {
      addWide(group, rest);
    }
  }

  BigDecimal total(int group) {
    BigDecimal narrow = BigDecimal.valueOf(state[2 * group], scale);
    BigDecimal rest = wideSum(group);
    return rest == null ? narrow : narrow.add(rest);
  }

  @Override
  Vector results(int from, int to) {
    VectorBuilder results = VectorBuilder.of(type, to - from);
    boolean sameForm = !average && type.storedAsLong() && type.scale() == scale;
    boolean fitsBytes = !average
        && !type.storedAsLong()
        && (type.precision() == 0
            || (scale <= type.scale() && type.precision() - type.scale() + scale >= LONG_DIGITS));
    long bound = DataType.powerOfTen(LONG_DIGITS);
    for (int group = from; group < to; group++) {
      long sum = state[2 * group];
      long count = state[2 * group + 1];
      BigDecimal rest = wideSum(group);
      if (count == 0) {
        results.appendNull();
      } else if (sameForm && rest == null && sum >= type.minLong() && sum <= type.maxLong()) {
        ((LongVectorBuilder) results).append(sum);
      } else if (fitsBytes && rest == null && sum > -bound && sum < bound) {
        StoredForm.putDecimal(sum, scale, ((BytesVectorBuilder) results).nextValue());
        ((BytesVectorBuilder) results).endValue();
      } else {
        results.appendValue(type, result(total(group), count));
      }
    }
    return results.vector();
  }

  private Object result(BigDecimal total, long count) {
    try {
      return average
          ? Arithmetic.apply(Operator.DIVIDE, type, total, count)
          : Values.cast(type, total);
    } catch (BennuException e) {
      throw e.at(average ? "AVG" : "SUM");
    }
  }

  @Override
  long byteSize() {
    return (long) Long.BYTES * state.length
        + (wide == null ? 0 : (long) DECIMAL_BYTES * wide.length);
  }
}
