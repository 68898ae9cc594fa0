package io.bennu.exec.expr;

import io.bennu.api.type.DataType;
import io.bennu.api.type.DecimalBytes;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.ValueOrder;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Kernels that turn stored values into a {@link ScaledVector}, or throw ArithmeticException. */
final class ScaledSources {
  /** Asks for the least scale that holds every value of a batch. */
  static final int FITTING = -1;

  /** Two decimals below this many units never have the same nearest double. */
  private static final double DISTINCT_DOUBLES = 1e15;

  private ScaledSources() {}

  /** How numbers are written as bytes. */
  enum Notation {
    DECIMAL,
    /** Digits with a sign and a point, or without. */
    TEXT
  }

  static Kernel ofLongs(Kernel stored, int scale) {
    return rows -> {
      LongVector vector = (LongVector) stored.evaluate(rows);
      long[] values = vector.valuesAt(Batches.positions(rows), rows.rowCount());
      return new ScaledVector(values, vector.nulls(), scale, vector.bound());
    };
  }

  static Kernel ofConstant(RowExpr constant, Bindings bindings) {
    return new Kernel() {
      private @Nullable ScaledVector repeated;

      @Override
      public Vector evaluate(Batch rows) {
        if (repeated == null || repeated.values().length < rows.size()) {
          repeated = repeat(constant.evaluate(bindings), rows.size());
        }
        return repeated;
      }
    };
  }

  private static ScaledVector repeat(@Nullable Object value, int size) {
    long[] values = new long[size];
    if (value == null) {
      boolean[] nulls = new boolean[size];
      Arrays.fill(nulls, true);
      return new ScaledVector(values, nulls, 0);
    }
    BigDecimal number = ValueOrder.exact(value);
    int scale = Math.max(0, number.scale());
    long unscaled = number.scaleByPowerOfTen(scale).longValueExact();
    Arrays.fill(values, unscaled);
    return new ScaledVector(
        values,
        null,
        scale,
        unscaled == Long.MIN_VALUE ? LongVector.UNBOUNDED : Math.abs(unscaled));
  }

  /** The shortest decimal of each double, cut off as {@link DecimalBytes#scaled} does it. */
  static Kernel ofDoubles(Kernel doubles, int scale) {
    LongLoop loop = new LongLoop();
    return rows -> {
      double factor = (double) LongLoop.powerOfTen(scale);
      LongVector vector = (LongVector) doubles.evaluate(rows);
      return loop.run(rows, vector, vector, scale, (stored, same, positions, count, result) -> {
        for (int i = 0; i < count; i++) {
          result[positions[i]] = scaled(StoredForm.toDouble(stored[positions[i]]), factor);
        }
      });
    };
  }

  private static long scaled(double value, double factor) {
    double size = Math.abs(value);
    double nearest = Math.rint(size * factor);
    if (!(nearest < DISTINCT_DOUBLES)) {
      throw new ArithmeticException("too many digits");
    }
    long excess = Double.doubleToRawLongBits(size) - Double.doubleToRawLongBits(nearest / factor);
    long units = ((long) nearest + (excess >> 63)) | (excess | -excess) >>> 63;
    long sign = Double.doubleToRawLongBits(value) >> 63;
    return (units ^ sign) - sign;
  }

  /** Reads numbers that are stored as bytes. It has buffers, so it serves one thread. */
  static final class Reader {
    private final Notation notation;
    private long[] values = Buffers.NO_LONGS;
    private int[] present = Buffers.NO_INTS;

    Reader(Notation notation) {
      this.notation = notation;
    }

    /** Text can be read only at the {@link #FITTING} scale. */
    ScaledVector read(Batch all, BytesVector vector, int wantedScale) {
      present = Buffers.fit(present, all.rowCount());
      values = Buffers.fit(values, all.size());
      Batch rows = Batches.withoutNulls(all, vector, present);
      int[] positions = Batches.positions(rows);
      byte[] data = vector.data();
      boolean text = notation == Notation.TEXT;
      int scale = Math.max(0, wantedScale);
      int row = 0;
      while (row < rows.rowCount()) {
        int position = positions[row++];
        int from = vector.start(position);
        int to = vector.end(position);
        long value =
            text ? DecimalBytes.NOT_QUICK : DecimalBytes.quicklyScaled(data, from, to, scale);
        if (value == DecimalBytes.NOT_QUICK) {
          int own = text ? fraction(data, from, to) : DecimalBytes.scale(data, from, to);
          if (wantedScale == FITTING && own > scale) {
            ScaledLongs.requireModest(own);
            scale = own;
            row = 0;
          }
          value = text ? parse(data, from, to, scale) : DecimalBytes.scaled(data, from, to, scale);
        }
        values[position] = value;
      }
      return new ScaledVector(values, vector.nulls(), scale);
    }
  }

  private static int fraction(byte[] text, int from, int to) {
    for (int at = from; at < to; at++) {
      if (text[at] == '.') {
        return to - at - 1;
      }
    }
    return 0;
  }

  private static long parse(byte[] text, int from, int to, int scale) {
    boolean negative = from < to && text[from] == '-';
    int first = negative ? from + 1 : from;
    int point = -1;
    long size = 0;
    boolean plain = first < to && to - first <= DataType.MAX_LONG_DIGITS;
    for (int at = first; plain && at < to; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        size = size * 10 + digit;
      } else {
        plain = text[at] == '.' && point < 0 && at > first;
        point = at;
      }
    }
    if (!plain) {
      throw new ArithmeticException("not a plain number");
    }
    int own = point < 0 ? 0 : to - point - 1;
    return Math.multiplyExact(negative ? -size : size, LongLoop.powerOfTen(scale - own));
  }
}
