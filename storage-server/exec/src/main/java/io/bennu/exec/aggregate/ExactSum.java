package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.DecimalBytes;
import io.bennu.api.type.DecimalSum;
import io.bennu.api.type.Values;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Arithmetic;
import io.bennu.exec.expr.ScaledVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/** SUM and AVG of exact numbers. Only the final result can be out of range. */
final class ExactSum extends PortableSummary {

  /** A shorter run of bytes is added value by value. */
  private static final int LONG_RUN = 32;

  private final DataType argumentType;
  private final DataType type;
  private final boolean average;
  private final ExactTotals totals;

  /** By group, for AVG alone. */
  private long[] counts = Buffers.NO_LONGS;

  /** It takes vectors of the argument's type, and {@link ScaledVector}s. */
  ExactSum(DataType argumentType, DataType type, boolean average) {
    this.argumentType = argumentType;
    this.totals = new ExactTotals(argumentType.storedAsLong() ? argumentType.scale() : 0);
    this.type = type;
    this.average = average;
  }

  ExactTotals totals() {
    return totals;
  }

  @Override
  void grow(int groups) {
    totals.grow(groups);
    counts = Arrays.copyOf(counts, average ? groups : 0);
  }

  private long count(int group) {
    return average ? counts[group] : totals.isEmpty(group) ? 0 : 1;
  }

  private void count(int group, long values) {
    if (average) {
      counts[group] += values;
    }
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    count(group, to - from);
    if (!(values instanceof LongVector vector)) {
      addBytes(group, (BytesVector) values, positions, from, to);
      return;
    }
    int given = ScaledVector.scaleOf(values, argumentType);
    if (vector.canSum(to - from)) {
      totals.add(group, sum(vector, positions, from, to), given);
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
      totals.add(group, wrapped, given);
    } else {
      BigInteger low = BigInteger.valueOf(wrapped - (high << 32));
      totals.addWide(
          group, new BigDecimal(BigInteger.valueOf(high).shiftLeft(32).add(low), given));
    }
  }

  private static long sum(LongVector small, int[] positions, int from, int to) {
    PackedLongs packed = small.packed();
    if (packed != null && positions == Batches.inOrder()) {
      return packed.sum(from, to);
    }
    long[] longs = small.values();
    long sum = 0;
    for (int row = from; row < to; row++) {
      sum += longs[positions[row]];
    }
    return sum;
  }

  private void addBytes(int group, BytesVector values, int[] positions, int from, int to) {
    if (to - from < LONG_RUN) {
      for (int row = from; row < to; row++) {
        totals.addWide(
            group, (BigDecimal) requireNonNull(values.box(argumentType, positions[row])));
      }
      return;
    }
    DecimalSum sum = new DecimalSum();
    for (int row = from; row < to; row++) {
      sum.add(values.data(), values.start(positions[row]), values.end(positions[row]));
    }
    totals.addWide(group, sum.total());
  }

  @Override
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    if (!(values instanceof LongVector vector)
        || ScaledVector.scaleOf(values, argumentType) != totals.scale()) {
      super.addEach(groups, values, positions, count);
      return;
    }
    totals.addEach(groups, vector, positions, count);
    if (average) {
      Count.each(counts, groups, positions, count);
    }
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    ExactSum added = (ExactSum) other;
    totals.combine(group, added.totals, otherGroup);
    count(group, added.count(otherGroup));
  }

  @Override
  Vector results(int from, int to) {
    VectorBuilder results = VectorBuilder.of(type, to - from);
    for (int group = from; group < to; group++) {
      if (count(group) == 0) {
        results.appendNull();
      } else if (!totals.isNarrow(group)
          || !appendNarrow(totals.unscaled(group), count(group), results)) {
        results.appendValue(type, result(totals.total(group), count(group)));
      }
    }
    return results.vector();
  }

  /** Returns false, having appended nothing, if the result must be rounded or may not fit. */
  private boolean appendNarrow(long sum, long count, VectorBuilder results) {
    int scale = totals.scale();
    if (results instanceof LongVectorBuilder longs) {
      boolean fits =
          !average && type.scale() == scale && sum >= type.minLong() && sum <= type.maxLong();
      if (fits) {
        longs.append(sum);
      }
      return fits;
    }
    boolean fits = ExactTotals.hasAtMost(DataType.MAX_LONG_DIGITS, sum)
        && scale <= DataType.MAX_DECIMAL_DIGITS
        && (type.precision() == 0
            || (!average
                && scale <= type.scale()
                && type.precision() - type.scale() + scale >= DataType.MAX_LONG_DIGITS));
    if (fits) {
      BytesVectorBuilder bytes = (BytesVectorBuilder) results;
      DecimalBytes.putQuotient(sum, count, scale, bytes.nextValue());
      bytes.endValue();
    }
    return fits;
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
    return totals.byteSize() + (long) Long.BYTES * counts.length;
  }

  @Override
  void export(int group, ByteWriter out) {
    totals.export(group, out);
    if (average) {
      out.putLong(counts[group]);
    }
  }

  @Override
  void addExported(int group, ByteReader in) {
    totals.addExported(group, in);
    if (average) {
      counts[group] += in.getLong();
    }
  }
}
