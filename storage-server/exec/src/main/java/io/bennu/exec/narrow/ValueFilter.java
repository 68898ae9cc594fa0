package io.bennu.exec.narrow;

import io.bennu.api.scan.BlockFilter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;

/**
 * The bounds of a set of values, and a bit for each: at its distance from the least if they are
 * longs that lie close together, and else at its hash. It takes a few bytes for a value at most,
 * which the table of the values is charged for. Immutable.
 */
final class ValueFilter {
  private static final int BITS_PER_VALUE = 16;
  private static final int MAX_BITS = 1 << 30;

  /** This many bits stay in the processor's cache, however few are set. */
  private static final int CHEAP_BITS = 1 << 23;

  private static final int CHEAP_BITS_PER_VALUE = 1 << 13;

  /** More words than this do not stay in the processor's nearest cache. */
  private static final int CACHED_WORDS = 1 << 12;

  private static final int CLOSE = 1 << 15;

  private static final ThreadLocal<byte[]> PASSES =
      ThreadLocal.withInitial(() -> new byte[Batch.MAX_ROWS]);

  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;
  private boolean hasNull;
  private boolean hashed;
  private final long[] words;

  /** A value's bit is {@code (value - min) * multiplier >>> shift}. */
  private final long multiplier;

  private final int shift;

  ValueFilter(KeySet keys, int value) {
    keys.forEach(some -> widen(some, some.column(value)));
    long room = Math.min(MAX_BITS, (long) BITS_PER_VALUE * keys.count() + Long.SIZE);
    long cheap = Math.min(CHEAP_BITS, (long) CHEAP_BITS_PER_VALUE * keys.count());
    hashed |= min > max || max - min < 0 || max - min >= Math.max(room, cheap);
    multiplier = hashed ? 0x9E3779B97F4A7C15L : 1;
    shift = hashed ? Long.numberOfLeadingZeros(room - 1) : 0;
    int lastWord = (int) ((hashed ? -1L >>> shift : max - min) / Long.SIZE);
    words = new long[Math.max(1, 2 * Integer.highestOneBit(lastWord))];
    keys.forEach(some -> setBits(some, some.column(value)));
  }

  private void widen(Batch rows, Vector values) {
    hashed |= values instanceof BytesVector;
    for (int row = 0; row < rows.rowCount(); row++) {
      int position = rows.position(row);
      if (values.isNull(position)) {
        hasNull = true;
      } else {
        long bound = Vectors.prefix(values, position);
        min = Math.min(min, bound);
        max = Math.max(max, bound);
      }
    }
  }

  private void setBits(Batch rows, Vector values) {
    for (int row = 0; row < rows.rowCount(); row++) {
      int position = rows.position(row);
      if (!values.isNull(position)) {
        long bit = bit(values, position);
        words[(int) (bit >>> 6)] |= 1L << bit;
      }
    }
  }

  private long bit(Vector values, int position) {
    return ((Vectors.fingerprint(values, position) - min) * multiplier) >>> shift;
  }

  private int isSet(long bit) {
    long word = bit >>> 6;
    return word < words.length ? (int) (words[(int) word] >>> bit) & 1 : 0;
  }

  boolean mayMatch(BlockFilter.Statistics block, int column) {
    if (hasNull && block.hasNulls(column)) {
      return true;
    }
    long low = Math.max(min, block.min(column));
    long high = Math.min(max, block.max(column));
    if (low > high || hashed) {
      return low <= high;
    }
    for (int word = (int) ((low - min) >>> 6); word <= (high - min) >>> 6; word++) {
      if (words[word] != 0) {
        return true;
      }
    }
    return false;
  }

  /** Lists the rows whose value may be in the set, and returns their number. */
  int select(Batch rows, Vector values, int[] out) {
    int[] positions = Batches.positions(rows);
    int count = rows.rowCount();
    if (values instanceof LongVector vector && values.nulls() == null) {
      long[] longs = vector.valuesAt(positions, count);
      return hashed || (words.length > CACHED_WORDS && !seemClose(longs, positions, count))
          ? selectInTwoPasses(longs, positions, count, out)
          : selectDense(longs, positions, count, out);
    } else if (values instanceof BytesVector bytes && bytes.entryCount() < count) {
      return selectByEntry(bytes, positions, count, out);
    }
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      out[kept] = position;
      kept += values.isNull(position) ? (hasNull ? 1 : 0) : isSet(bit(values, position));
    }
    return kept;
  }

  /** As a table's first key is, whose bits then share a few cache lines. */
  private static boolean seemClose(long[] values, int[] positions, int count) {
    return count > 0 && Math.abs(values[positions[count - 1]] - values[positions[0]]) < CLOSE;
  }

  /** Listing the rows in the loop that reads their bits would keep its cache misses apart. */
  private int selectInTwoPasses(long[] values, int[] positions, int count, int[] out) {
    byte[] passes = PASSES.get();
    long[] bits = words;
    long least = min;
    for (int row = 0; row < count; row++) {
      long bit = ((values[positions[row]] - least) * multiplier) >>> shift;
      long inBounds = ((bit >>> 6) - bits.length) >>> 63;
      passes[row] = (byte) ((bits[(int) (bit >>> 6) & (bits.length - 1)] >>> bit) & inBounds);
    }
    int kept = 0;
    for (int row = 0; row < count; row++) {
      out[kept] = positions[row];
      kept += passes[row];
    }
    return kept;
  }

  private int selectByEntry(BytesVector values, int[] positions, int count, int[] out) {
    Vector entries =
        new BytesVector(values.data(), values.offsets(), values.entryCount(), null, null);
    byte[] passes = new byte[values.entryCount()];
    for (int entry = 0; entry < passes.length; entry++) {
      passes[entry] = (byte) isSet(bit(entries, entry));
    }
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      out[kept] = position;
      kept += values.isNull(position) ? (hasNull ? 1 : 0) : passes[values.entry(position)];
    }
    return kept;
  }

  private int selectDense(long[] values, int[] positions, int count, int[] out) {
    long[] bits = words;
    long least = min;
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      long bit = values[position] - least;
      out[kept] = position;
      long inBounds = ((bit >>> 6) - bits.length) >>> 63;
      kept += (int) ((bits[(int) (bit >>> 6) & (bits.length - 1)] >>> bit) & inBounds);
    }
    return kept;
  }
}
