package io.bennu.exec.expr;

import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The loops that test stored values. They write every position and advance only past the matches,
 * so that no branch depends on the data. None selects a NULL.
 */
final class Selectors {
  /** Testing every entry pays while there are at most this many for each row. */
  private static final int ENTRIES_PER_ROW = 2;

  private static final ThreadLocal<byte[]> VERDICTS =
      ThreadLocal.withInitial(() -> new byte[ENTRIES_PER_ROW * Batch.MAX_ROWS]);

  private Selectors() {}

  static Condition inRange(Kernel kernel, long min, long max, boolean inside) {
    // Distances wrap around, so the values outside a range are a range too. Test the shorter one.
    boolean wide = max - min < 0;
    long start = wide ? max + 1 : min;
    long span = wide ? min - max - 2 : max - min;
    boolean within = inside != wide;
    return (rows, out) -> {
      LongVector vector = (LongVector) kernel.evaluate(rows);
      PackedLongs packed = vector.packed();
      int[] positions = Batches.positions(rows);
      int count = rows.rowCount();
      int kept = packed != null && rows.selection() == null
          ? packed.select(count, start, span, within, out)
          : select(vector.valuesAt(positions, count), positions, count, start, span, within, out);
      return dropNulls(rows, vector, out, kept);
    };
  }

  private static int select(
      long[] values, int[] positions, int count, long start, long span, boolean within, int[] out) {
    int flip = within ? 1 : 0;
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      out[kept] = position;
      kept += PackedLongs.isOutside(values[position] - start, span) ^ flip;
    }
    return kept;
  }

  private static int dropNulls(Batch rows, Vector vector, int[] out, int kept) {
    boolean[] nulls = vector.nulls();
    return nulls == null ? kept : Batches.flagged(rows.select(out, kept), nulls, false, out);
  }

  static Condition inSet(Kernel kernel, ValueSet set, boolean wanted) {
    int flip = wanted ? 0 : 1;
    return (rows, out) -> {
      LongVector vector = (LongVector) kernel.evaluate(rows);
      int[] positions = Batches.positions(rows);
      long[] values = vector.valuesAt(positions, rows.rowCount());
      int kept = 0;
      for (int row = 0, count = rows.rowCount(); row < count; row++) {
        int position = positions[row];
        out[kept] = position;
        kept += set.count(values[position]) ^ flip;
      }
      return dropNulls(rows, vector, out, kept);
    };
  }

  /** The values of a type that lie in a range, or else those that do not. */
  static Condition inRange(Kernel kernel, DataType type, StoredRange.Slices range, boolean inside) {
    if (!inside || type.category() != Category.TEMPORAL) {
      return passing(kernel, range, inside);
    }
    return (rows, out) -> {
      BytesVector times = (BytesVector) kernel.evaluate(rows);
      boolean endToEnd = rows.selection() == null && times.codes() == null && times.nulls() == null;
      int kept = endToEnd ? range.selectTimes(times, rows.rowCount(), out) : -1;
      return kept >= 0 ? kept : passing(rows, times, range, true, out);
    };
  }

  static Condition passing(Kernel kernel, BytesTest test, boolean wanted) {
    return (rows, out) -> passing(rows, (BytesVector) kernel.evaluate(rows), test, wanted, out);
  }

  private static int passing(
      Batch rows, BytesVector vector, BytesTest test, boolean wanted, int[] out) {
    int count = rows.rowCount();
    int[] positions = Batches.positions(rows);
    if (vector.entryCount() > ENTRIES_PER_ROW * count) {
      int kept = 0;
      for (int row = 0; row < count; row++) {
        int position = positions[row];
        out[kept] = position;
        kept += test.test(vector.data(), vector.start(position), vector.end(position)) == wanted
            ? 1
            : 0;
      }
      return dropNulls(rows, vector, out, kept);
    }
    byte[] verdicts = VERDICTS.get();
    int passed = test.testEntries(vector, verdicts);
    if (passed == 0 || passed == vector.entryCount()) {
      return (passed > 0) == wanted ? Batches.withoutNulls(rows, vector, out).rowCount() : 0;
    }
    int[] codes = Objects.requireNonNullElse(vector.codes(), Batches.inOrder());
    return dropNulls(
        rows, vector, out, byVerdict(verdicts, codes, rows.selection(), count, wanted, out));
  }

  private static int byVerdict(
      byte[] verdicts,
      int[] codes,
      int @Nullable [] selection,
      int count,
      boolean wanted,
      int[] out) {
    int flip = wanted ? 0 : 1;
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int position = selection == null ? row : selection[row];
      out[kept] = position;
      kept += verdicts[codes[position]] ^ flip;
    }
    return kept;
  }

  /** For two kernels whose types have the same stored form. */
  static Condition comparing(Kernel lefts, Operator operator, Kernel rights, boolean wanted) {
    int outcomes = outcomes(operator, wanted);
    return (rows, out) -> {
      Vector left = lefts.evaluate(rows);
      Vector right = rights.evaluate(rows);
      int[] positions = Batches.positions(rows);
      int count = rows.rowCount();
      int kept = 0;
      if (left instanceof LongVector longs) {
        long[] firsts = longs.valuesAt(positions, count);
        long[] seconds = ((LongVector) right).valuesAt(positions, count);
        for (int row = 0; row < count; row++) {
          int position = positions[row];
          out[kept] = position;
          kept += holds(outcomes, firsts[position], seconds[position]);
        }
      } else {
        for (int row = 0; row < count; row++) {
          int position = positions[row];
          out[kept] = position;
          kept += holds(outcomes, Vectors.compare(left, position, right, position), 0);
        }
      }
      return dropNulls(rows, right, out, dropNulls(rows, left, out, kept));
    };
  }

  /** A bit each for less, equal and greater, set where the comparison has the wanted truth. */
  static int outcomes(Operator comparison, boolean wanted) {
    int bits = 0;
    for (int order = -1; order <= 1; order++) {
      bits |= comparison.holds(order) == wanted ? 1 << (order + 1) : 0;
    }
    return bits;
  }

  /** 1 if the two values compare with one of the {@link #outcomes}, else 0. */
  static int holds(int outcomes, long first, long second) {
    long difference = first - second;
    long less = (difference ^ ((first ^ second) & (difference ^ first))) >>> 63;
    long unequal = (difference | -difference) >>> 63;
    return outcomes >> (int) (1 + unequal - 2 * less) & 1;
  }
}
