package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.Values;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.expr.ScaledVector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/**
 * Variances and standard deviations, from the sums of the values and of their squares. Those are
 * exact for exact numbers and have about 106 bits for doubles, so subtracting them loses nothing.
 */
final class Variance extends PortableSummary {
  /** The squares of doubles within this factor of 1, and their rounding errors, are doubles. */
  private static final double MODERATE = 0x1p400;

  /** A spread this small beside the values' size is only the rounding of their sums. */
  private static final BigDecimal NOISE = new BigDecimal("1e-29");

  private static final MathContext DIGITS = new MathContext(DataType.MAX_DECIMAL_DIGITS + 2);

  private final DataType argumentType;
  private final AggregateCall.Kind kind;
  private final DataType type;
  private final ExactSum exactValues;
  private final ExactSum exactSquares;
  private final FloatingSum floatingValues = new FloatingSum(DataType.DOUBLE, false);
  private final FloatingSum floatingSquares = new FloatingSum(DataType.DOUBLE, false);
  private final Count counts = new Count();
  private final List<PortableSummary> parts;

  Variance(DataType argumentType, AggregateCall.Kind kind, DataType type) {
    this.argumentType = argumentType;
    this.kind = kind;
    this.type = type;
    this.exactValues = new ExactSum(argumentType, type, false);
    this.exactSquares = new ExactSum(argumentType, type, false);
    this.parts = isFloating()
        ? List.of(counts, floatingValues, floatingSquares)
        : List.of(counts, exactValues, exactSquares);
  }

  private boolean isFloating() {
    return argumentType.category() == Category.FLOATING;
  }

  @Override
  void grow(int groups) {
    parts.forEach(part -> part.ensure(groups));
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    counts.addRun(group, values, positions, from, to);
    parts.get(1).addRun(group, values, positions, from, to);
    boolean floating = isFloating();
    for (int row = from; row < to; row++) {
      addSquare(group, values, positions[row], floating);
    }
  }

  @Override
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    counts.addEach(groups, values, positions, count);
    parts.get(1).addEach(groups, values, positions, count);
    boolean floating = isFloating();
    for (int row = 0; row < count; row++) {
      addSquare(groups[positions[row]], values, positions[row], floating);
    }
  }

  private void addSquare(int group, Vector values, int position, boolean floating) {
    if (!(values instanceof LongVector longs)) {
      BigDecimal value = (BigDecimal) requireNonNull(values.box(argumentType, position));
      exactSquares.totals().addWide(group, value.pow(2));
    } else if (floating) {
      addSquare(group, StoredForm.toDouble(longs.values()[position]));
    } else {
      addSquare(group, longs.values()[position], ScaledVector.scaleOf(values, argumentType));
    }
  }

  private void addSquare(int group, long value, int scale) {
    if (value == (int) value) {
      exactSquares.totals().add(group, value * value, 2 * scale);
    } else {
      exactSquares.totals().addWide(group, BigDecimal.valueOf(value, scale).pow(2));
    }
  }

  private void addSquare(int group, double value) {
    double size = Math.abs(value);
    if (size < MODERATE && size > 1 / MODERATE) {
      double square = value * value;
      floatingSquares.addWithError(group, square, Math.fma(value, value, -square));
    } else if (size != 0 && Double.isFinite(value)) {
      floatingSquares.addExactly(group, new BigDecimal(value).pow(2));
    }
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    for (int i = 0; i < parts.size(); i++) {
      parts.get(i).combine(group, ((Variance) other).parts.get(i), otherGroup);
    }
  }

  @Override
  Vector results(int from, int to) {
    boolean sample = kind == AggregateCall.Kind.VAR_SAMP || kind == AggregateCall.Kind.STDDEV_SAMP;
    long[] sizes = ((LongVector) counts.results(from, to)).values();
    VectorBuilder results = VectorBuilder.of(type, to - from);
    for (int group = from; group < to; group++) {
      long count = sizes[group - from];
      long freedom = sample ? count - 1 : count;
      try {
        results.appendValue(
            type, freedom <= 0 ? null : Values.cast(type, result(group, count, freedom)));
      } catch (BennuException e) {
        throw e.at(kind.name());
      }
    }
    return results.vector();
  }

  private Object result(int group, long count, long freedom) {
    BigDecimal sum =
        isFloating() ? floatingValues.total(group) : exactValues.totals().total(group);
    BigDecimal squares =
        isFloating() ? floatingSquares.total(group) : exactSquares.totals().total(group);
    if (sum == null || squares == null) {
      return Double.NaN;
    }
    BigDecimal size = BigDecimal.valueOf(count);
    BigDecimal spread = squares.multiply(size).subtract(sum.pow(2));
    if (isFloating() && spread.compareTo(sum.pow(2).multiply(NOISE)) <= 0) {
      return BigDecimal.ZERO;
    }
    BigDecimal variance = spread.divide(size.multiply(BigDecimal.valueOf(freedom)), DIGITS);
    if (kind == AggregateCall.Kind.VAR_POP || kind == AggregateCall.Kind.VAR_SAMP) {
      return variance;
    }
    double approximate = variance.doubleValue();
    return type.category() == Category.FLOATING
            && approximate > Double.MIN_NORMAL
            && Double.isFinite(approximate)
        ? (Object) Math.sqrt(approximate)
        : variance.sqrt(DIGITS);
  }

  @Override
  long byteSize() {
    return parts.stream().mapToLong(Summary::byteSize).sum();
  }

  @Override
  void export(int group, ByteWriter out) {
    parts.forEach(part -> part.export(group, out));
  }

  @Override
  void addExported(int group, ByteReader in) {
    parts.forEach(part -> part.addExported(group, in));
  }
}
