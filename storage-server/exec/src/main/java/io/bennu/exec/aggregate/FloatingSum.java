package io.bennu.exec.aggregate;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.ValueCodec;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * SUM and AVG of doubles. The rounding error of every addition is summed too, which gives about 106
 * bits, so the order of the rows shows only where values cancel to that depth. Values so large that
 * a partial sum could overflow, and those that are not finite, are summed apart as decimals.
 */
final class FloatingSum extends PortableSummary {
  private static final double LARGE = 0x1p900;
  private static final int WIDTH = 3;
  private static final int OUTLIER_BYTES = 256;

  /** The sum of a group's large values, and that of its infinities and NaNs. */
  private record Outliers(BigDecimal large, double notFinite) {
    Outliers plus(Outliers other) {
      return new Outliers(large.add(other.large), notFinite + other.notFinite);
    }
  }

  private final DataType type;
  private final boolean average;
  private final Map<Integer, Outliers> outliers = new HashMap<>();

  /** For each group: its sum, the error of that sum, and its count. */
  private double[] state = {};

  FloatingSum(DataType type, boolean average) {
    this.type = type;
    this.average = average;
  }

  @Override
  void grow(int groups) {
    state = Arrays.copyOf(state, WIDTH * groups);
  }

  /** What was lost when {@code a + b} was rounded to {@code sum}. */
  private static double error(double a, double b, double sum) {
    double partOfB = sum - a;
    return (a - (sum - partOfB)) + (b - partOfB);
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    long[] stored = ((LongVector) values).values();
    double sum = 0;
    double lost = 0;
    for (int row = from; row < to; row++) {
      double value = ordinary(group, StoredForm.toDouble(stored[positions[row]]));
      double next = sum + value;
      lost += error(sum, value, next);
      sum = next;
    }
    add(group, sum, to - from);
    state[WIDTH * group + 1] += lost;
  }

  @Override
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    long[] stored = ((LongVector) values).values();
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      int group = groups[position];
      add(group, ordinary(group, StoredForm.toDouble(stored[position])), 1);
    }
  }

  /** The value, or 0 if it had to be set apart. */
  private double ordinary(int group, double value) {
    if (Math.abs(value) < LARGE) {
      return value;
    }
    Outliers outlier = Double.isFinite(value)
        ? new Outliers(new BigDecimal(value), 0)
        : new Outliers(BigDecimal.ZERO, value);
    outliers.merge(group, outlier, Outliers::plus);
    return 0;
  }

  private void add(int group, double value, double count) {
    int at = WIDTH * group;
    double before = state[at];
    double sum = before + value;
    state[at] = sum;
    state[at + 1] += error(before, value, sum);
    state[at + 2] += count;
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    FloatingSum sums = (FloatingSum) other;
    add(group, sums.state[WIDTH * otherGroup], sums.state[WIDTH * otherGroup + 2]);
    state[WIDTH * group + 1] += sums.state[WIDTH * otherGroup + 1];
    Outliers apart = sums.outliers.isEmpty() ? null : sums.outliers.get(otherGroup);
    if (apart != null) {
      outliers.merge(group, apart, Outliers::plus);
    }
  }

  /** Adds a value that is not large, and what it lost to rounding, without counting it. */
  void addWithError(int group, double value, double error) {
    add(group, value, 0);
    state[WIDTH * group + 1] += error;
  }

  /** Adds a value of any size, without counting it. */
  void addExactly(int group, BigDecimal value) {
    outliers.merge(group, new Outliers(value, 0), Outliers::plus);
  }

  /** With all of its bits, or null if it is not finite. */
  @Nullable
  BigDecimal total(int group) {
    Outliers apart = outliers.getOrDefault(group, new Outliers(BigDecimal.ZERO, 0));
    return apart.notFinite != 0
        ? null
        : apart
            .large
            .add(new BigDecimal(state[WIDTH * group]))
            .add(new BigDecimal(state[WIDTH * group + 1]));
  }

  @Override
  Vector results(int from, int to) {
    LongVectorBuilder results = new LongVectorBuilder(to - from);
    for (int group = from; group < to; group++) {
      if (state[WIDTH * group + 2] == 0) {
        results.appendNull();
      } else if (type.kind() == TypeKind.DOUBLE) {
        results.append(StoredForm.fromDouble(result(group)));
      } else {
        results.appendValue(type, Values.cast(type, result(group)));
      }
    }
    return results.vector();
  }

  private double result(int group) {
    double sum = state[WIDTH * group] + state[WIDTH * group + 1];
    double divisor = average ? state[WIDTH * group + 2] : 1;
    Outliers apart = outliers.isEmpty() ? null : outliers.get(group);
    if (apart == null) {
      return sum / divisor;
    } else if (apart.notFinite != 0) {
      return apart.notFinite;
    }
    double result = apart
        .large
        .add(new BigDecimal(sum))
        .divide(new BigDecimal(divisor), MathContext.DECIMAL128)
        .doubleValue();
    if (Double.isInfinite(result)) {
      throw SqlError.OUT_OF_RANGE.with("A SUM is out of range for DOUBLE. Scale its values down.");
    }
    return result;
  }

  @Override
  long byteSize() {
    return (long) Double.BYTES * state.length + (long) OUTLIER_BYTES * outliers.size();
  }

  @Override
  void export(int group, ByteWriter out) {
    for (int part = 0; part < WIDTH; part++) {
      putDouble(state[WIDTH * group + part], out);
    }
    Outliers apart = outliers.isEmpty() ? null : outliers.get(group);
    ValueCodec.write(apart == null ? null : apart.large, out);
    if (apart != null) {
      putDouble(apart.notFinite, out);
    }
  }

  @Override
  void addExported(int group, ByteReader in) {
    addWithError(group, getDouble(in), getDouble(in));
    state[WIDTH * group + 2] += getDouble(in);
    if (ValueCodec.read(in) instanceof BigDecimal large) {
      outliers.merge(group, new Outliers(large, getDouble(in)), Outliers::plus);
    }
  }

  private static void putDouble(double value, ByteWriter out) {
    out.putLong(Double.doubleToRawLongBits(value));
  }

  private static double getDouble(ByteReader in) {
    return Double.longBitsToDouble(in.getLong());
  }
}
