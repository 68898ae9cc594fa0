package io.bennu.exec.expr;

import io.bennu.api.plan.Operator;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import java.util.Arrays;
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
    int flip = inside == wide ? 0 : 1;
    return (rows, out) -> {
      LongVector vector = (LongVector) kernel.evaluate(rows);
      int[] selection = rows.selection();
      int kept = selection == null
          ? within(vector.values(), rows.rowCount(), start, span, flip, out)
          : within(vector.values(), selection, rows.rowCount(), start, span, flip, out);
      return dropNulls(rows, vector, out, kept);
    };
  }

  private static int within(long[] values, int count, long start, long span, int flip, int[] out) {
    int kept = 0;
    for (int position = 0; position < count; position++) {
      out[kept] = position;
      kept += isOutside(values[position] - start, span) ^ flip;
    }
    return kept;
  }

  private static int within(
      long[] values, int[] positions, int count, long start, long span, int flip, int[] out) {
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      out[kept] = position;
      kept += isOutside(values[position] - start, span) ^ flip;
    }
    return kept;
  }

  /** 0 if the distance is from 0 to the span, else 1. A span of -1 holds nothing. */
  private static int isOutside(long distance, long span) {
    return (int) ((distance | (span - distance)) >>> 63);
  }

  private static int dropNulls(Batch rows, Vector vector, int[] out, int kept) {
    boolean[] nulls = vector.nulls();
    return nulls == null ? kept : Batches.flagged(rows.select(out, kept), nulls, false, out);
  }

  static Condition inSet(Kernel kernel, ValueSet set, boolean wanted) {
    int flip = wanted ? 0 : 1;
    return (rows, out) -> {
      LongVector vector = (LongVector) kernel.evaluate(rows);
      long[] values = vector.values();
      int[] positions = Batches.positions(rows);
      int kept = 0;
      for (int row = 0, count = rows.rowCount(); row < count; row++) {
        int position = positions[row];
        out[kept] = position;
        kept += set.count(values[position]) ^ flip;
      }
      return dropNulls(rows, vector, out, kept);
    };
  }

  static Condition passing(Kernel kernel, BytesTest test, boolean wanted) {
    return (rows, out) -> {
      BytesVector vector = (BytesVector) kernel.evaluate(rows);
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
    };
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
    int[] passes = new int[3];
    Arrays.setAll(passes, i -> operator.holds(i - 1) == wanted ? 1 : 0);
    return (rows, out) -> {
      Vector left = lefts.evaluate(rows);
      Vector right = rights.evaluate(rows);
      int[] positions = Batches.positions(rows);
      int kept = 0;
      for (int row = 0, count = rows.rowCount(); row < count; row++) {
        int position = positions[row];
        out[kept] = position;
        kept += passes[1 + Integer.signum(Vectors.compare(left, position, right, position))];
      }
      return dropNulls(rows, right, out, dropNulls(rows, left, out, kept));
    };
  }
}
