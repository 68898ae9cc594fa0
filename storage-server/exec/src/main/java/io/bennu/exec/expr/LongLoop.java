package io.bennu.exec.expr;

import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Computes a long from two others, for the rows where neither is NULL. It has buffers. */
final class LongLoop {
  /** Fills in the result at each position, or throws {@link ArithmeticException}. */
  interface Body {
    void run(long[] left, long[] right, int[] positions, int count, long[] result);
  }

  private static final int POSITIONS_PER_ROW = 4;

  private long[] values = Buffers.NO_LONGS;
  private boolean[] eitherNull = Buffers.NO_FLAGS;
  private int[] present = Buffers.NO_INTS;

  /** The result is valid until the next call. One vector may be both of the inputs. */
  ScaledVector run(Batch rows, LongVector left, LongVector right, int scale, Body body) {
    boolean[] nulls = nulls(left.nulls(), right.nulls(), rows.size());
    int[] positions = Batches.positions(rows);
    int count = rows.rowCount();
    if (nulls != null) {
      present = Buffers.fit(present, count);
      positions = present;
      count = Batches.flagged(rows, nulls, false, present);
    }
    values = Buffers.fit(values, rows.size());
    body.run(
        left.valuesAt(positions, count),
        right.valuesAt(positions, count),
        positions,
        count,
        values);
    return new ScaledVector(values, nulls, scale);
  }

  /**
   * Computes at every position, rows or not, in a loop that the JIT turns into vector instructions.
   * Null if the rows are few among the positions, or the operands' bounds allow an overflow.
   */
  @Nullable
  ScaledVector unchecked(
      Batch rows, Operator operator, LongVector left, LongVector right, int scale) {
    long bound = switch (operator) {
      case ADD, SUBTRACT -> sumOfBounds(left.bound(), right.bound());
      case MULTIPLY -> productOfBounds(left.bound(), right.bound());
      default -> LongVector.UNBOUNDED;
    };
    if (!isWorthwhile(rows, bound)) {
      return null;
    }
    int size = rows.size();
    values = Buffers.fit(values, size);
    switch (operator) {
      case ADD -> ArithmeticLoops.add(left.values(), right.values(), size, values);
      case SUBTRACT -> ArithmeticLoops.subtract(left.values(), right.values(), size, values);
      default -> ArithmeticLoops.multiply(left.values(), right.values(), size, values);
    }
    return new ScaledVector(values, nulls(left.nulls(), right.nulls(), size), scale, bound);
  }

  private static boolean isWorthwhile(Batch rows, long bound) {
    return bound != LongVector.UNBOUNDED && rows.rowCount() * POSITIONS_PER_ROW >= rows.size();
  }

  private static long sumOfBounds(long first, long second) {
    return first + second < 0 ? LongVector.UNBOUNDED : first + second;
  }

  static long productOfBounds(long first, long second) {
    return Math.multiplyHigh(first, second) != 0 || first * second < 0
        ? LongVector.UNBOUNDED
        : first * second;
  }

  private boolean @Nullable [] nulls(
      boolean @Nullable [] left, boolean @Nullable [] right, int size) {
    if (left == null || right == null || left == right) {
      return left == null ? right : left;
    }
    eitherNull = Buffers.fit(eitherNull, size);
    for (int position = 0; position < size; position++) {
      eitherNull[position] = Boolean.logicalOr(left[position], right[position]);
    }
    return eitherNull;
  }

  /** The same numbers at a scale that is at least theirs. */
  ScaledVector widen(Batch rows, ScaledVector numbers, int scale) {
    if (scale == numbers.scale()) {
      return numbers;
    }
    long factor = powerOfTen(scale - numbers.scale());
    long bound = productOfBounds(numbers.bound(), factor);
    if (isWorthwhile(rows, bound)) {
      values = Buffers.fit(values, rows.size());
      ArithmeticLoops.multiply(numbers.values(), factor, rows.size(), values);
      return new ScaledVector(values, numbers.nulls(), scale, bound);
    }
    return run(rows, numbers, numbers, scale, (given, same, positions, count, result) -> {
      for (int i = 0; i < count; i++) {
        result[positions[i]] = Math.multiplyExact(given[positions[i]], factor);
      }
    });
  }

  /** The numbers with at most so many digits after the point, which may be fewer than none. */
  ScaledVector round(Batch rows, ScaledVector numbers, int digits, RoundingMode mode) {
    if (digits >= numbers.scale()) {
      return numbers;
    }
    long unit = powerOfTen(numbers.scale() - digits);
    long factor = powerOfTen(Math.max(0, -digits));
    long half = mode == RoundingMode.HALF_UP ? unit / 2 : 0;
    long ifPositive = mode == RoundingMode.CEILING ? unit - 1 : half;
    long ifNegative = mode == RoundingMode.FLOOR ? 1 - unit : -half;
    ScaledVector rounded = run(
        rows, numbers, numbers, Math.max(0, digits), (given, same, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            long value = given[positions[i]];
            long push = ifPositive ^ ((ifPositive ^ ifNegative) & (value >> 63));
            result[positions[i]] = Math.multiplyExact(Math.addExact(value, push) / unit, factor);
          }
        });
    long bound = numbers.bound() == LongVector.UNBOUNDED
        ? LongVector.UNBOUNDED
        : productOfBounds(numbers.bound() / unit + 1, factor);
    return new ScaledVector(rounded.values(), rounded.nulls(), rounded.scale(), bound);
  }

  static long powerOfTen(int exponent) {
    if (exponent > DataType.MAX_LONG_DIGITS) {
      throw new ArithmeticException("too many digits");
    }
    return DataType.powerOfTen(exponent);
  }
}
