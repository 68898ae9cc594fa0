package io.bennu.exec.hash;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers pairs of ids in the order that they are added. While they fill enough of the pairs that
 * there can be, a grid indexed by the pair stands in for the hash table. Any number of threads may
 * look up while none adds.
 */
final class PairIds {
  private static final int PLACES_PER_PAIR = 8;

  /** A grid of up to this many places need only be paid for by the rows that were looked up. */
  private static final int SMALL = 1 << 17;

  private static final int MAX_PLACES = 1 << 28;

  /** Null while there is a grid. */
  private @Nullable LongIds hashed;

  /** Each pair's id, or else the complement of its place. One more place stands for all others. */
  private int[] grid = {~0, ~1};

  private long[] listed = new long[4];
  private int listedCount;
  private int firstBits;
  private int secondBits;

  /**
   * The id with fewer bits takes the low ones of a place, so that the other's pairs lie together.
   */
  private int firstShift;

  private int secondShift;
  private long rowsSeen;

  int size() {
    return hashed == null ? listedCount : hashed.size;
  }

  /** By id: the first in the high half, and the second in the low. */
  long[] pairs() {
    return hashed == null ? listed : hashed.values().values();
  }

  long byteSize() {
    return hashed == null
        ? (long) Integer.BYTES * grid.length + (long) Long.BYTES * listed.length
        : hashed.byteSize();
  }

  /** Must precede adding some rows, whose ids are below these counts. */
  void prepare(int firstCount, int secondCount, int rows) {
    rowsSeen += rows;
    int high = bitsFor(firstCount);
    int low = bitsFor(secondCount);
    if (hashed == null && high == firstBits && low == secondBits) {
      return;
    }
    long allowed = Math.max(
        PLACES_PER_PAIR * ((long) size() + rows), Math.min(SMALL, PLACES_PER_PAIR * rowsSeen));
    if (1L << (high + low) <= Math.min(allowed, MAX_PLACES)) {
      buildGrid(high, low);
    } else if (hashed == null) {
      hashed = new LongIds();
      for (int id = 0; id < listedCount; id++) {
        hashed.idOf(listed[id], true);
      }
      grid = Buffers.NO_INTS;
      listed = Buffers.NO_LONGS;
    }
  }

  private static int bitsFor(int count) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, count - 1));
  }

  private void buildGrid(int high, int low) {
    listedCount = size();
    listed = pairs();
    hashed = null;
    firstBits = high;
    secondBits = low;
    firstShift = high > low ? low : 0;
    secondShift = high > low ? 0 : high;
    int[] places = new int[(1 << (high + low)) + 1];
    for (int place = 0; place < places.length; place++) {
      places[place] = ~place;
    }
    for (int id = 0; id < listedCount; id++) {
      places[(int) (listed[id] >>> Integer.SIZE) << firstShift | (int) listed[id] << secondShift] =
          id;
    }
    grid = places;
  }

  /**
   * Replaces each row's first id with that of its pair. A negative id stands for no value.
   *
   * @param paired scratch, by position
   */
  void lookUp(Batch rows, int[] ids, int[] seconds, boolean add, long[] paired, int[] scratch) {
    int[] positions = Batches.positions(rows);
    int count = rows.rowCount();
    if (hashed != null) {
      for (int row = 0; row < count; row++) {
        paired[positions[row]] = pair(ids[positions[row]], seconds[positions[row]]);
      }
      hashed.lookUp(new LongVector(paired, null), positions, count, add, ids, scratch);
      return;
    }
    if (add && 2 * count > rows.size()) {
      placeAll(ids, seconds, rows.size());
    } else {
      place(ids, seconds, positions, count);
    }
    if (Batches.translate(ids, grid, positions, count, ids) < 0 && add) {
      int absent = ValueIds.listAbsent(positions, count, ids, scratch);
      for (int i = 0; i < absent; i++) {
        int position = positions[scratch[i]];
        ids[position] = add(~ids[position]);
      }
    }
  }

  private static long pair(int first, int second) {
    return (long) first << Integer.SIZE | second;
  }

  /** For rows whose ids are all within the grid. */
  private void placeAll(int[] ids, int[] seconds, int size) {
    int first = firstShift;
    int second = secondShift;
    for (int position = 0; position < size; position++) {
      ids[position] = ids[position] << first | seconds[position] << second;
    }
  }

  private void place(int[] ids, int[] seconds, int[] positions, int count) {
    int others = grid.length - 1;
    for (int row = 0; row < count; row++) {
      int first = ids[positions[row]];
      int second = seconds[positions[row]];
      int excess = first >>> firstBits | second >>> secondBits;
      int outside = (excess | -excess) >> 31;
      ids[positions[row]] =
          ((first << firstShift | second << secondShift) & ~outside) | (others & outside);
    }
  }

  private int add(int place) {
    if (grid[place] < 0) {
      if (listedCount == listed.length) {
        listed = Arrays.copyOf(listed, 2 * listedCount);
      }
      listed[listedCount] = pair(
          place >>> firstShift & ((1 << firstBits) - 1),
          place >>> secondShift & ((1 << secondBits) - 1));
      grid[place] = listedCount++;
    }
    return grid[place];
  }
}
