package io.bennu.exec.hash;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;

/**
 * One thread's way to number pairs of ids. While the pairs that there can be are few, an array
 * indexed by the pair stands in front of their hash table.
 */
final class PairCache {
  private static final int MAX_BITS = 17;

  /** The array may have this many places for each row that was looked up without it. */
  private static final int PLACES_PER_ROW = 4;

  private final LongIds pairs;

  /** Each pair's id plus one, or 0 if it has none or was not yet asked for. */
  private int[] known = Buffers.NO_INTS;

  private int firstBits;
  private int secondBits;
  private long rowsSeen;
  private long[] paired = Buffers.NO_LONGS;
  private int[] misses = Buffers.NO_INTS;
  private int[] places = Buffers.NO_INTS;

  PairCache(LongIds pairs) {
    this.pairs = pairs;
  }

  /** Replaces each row's first id with that of its pair. A negative id stands for no value. */
  void lookUp(Batch rows, int[] ids, int[] seconds, boolean add, int[] scratch) {
    int[] positions = Batches.positions(rows);
    int count = rows.rowCount();
    paired = Buffers.fit(paired, rows.size());
    if (!covers(ids, seconds, positions, count)) {
      rowsSeen += count;
      search(positions, count, ids, seconds, add, scratch);
      return;
    }
    misses = Buffers.fit(misses, count);
    places = Buffers.fit(places, count);
    int missed = tryKnown(positions, count, ids, seconds);
    for (int i = 0; i < missed; i++) {
      ids[misses[i]] = places[i] >>> secondBits;
    }
    search(misses, missed, ids, seconds, add, scratch);
    for (int i = 0; i < missed; i++) {
      known[places[i]] = ids[misses[i]] + 1;
    }
  }

  private boolean covers(int[] firsts, int[] seconds, int[] positions, int count) {
    int anyFirst = 0;
    int anySecond = 0;
    for (int row = 0; row < count; row++) {
      anyFirst |= firsts[positions[row]];
      anySecond |= seconds[positions[row]];
    }
    int high = Math.max(firstBits, Integer.SIZE - Integer.numberOfLeadingZeros(anyFirst));
    int low = Math.max(secondBits, Integer.SIZE - Integer.numberOfLeadingZeros(anySecond));
    if (known.length > 0 && high == firstBits && low == secondBits) {
      return true;
    } else if (high + low > MAX_BITS || 1L << (high + low) > PLACES_PER_ROW * rowsSeen) {
      return false;
    }
    firstBits = high;
    secondBits = low;
    known = new int[1 << (high + low)];
    return true;
  }

  private int tryKnown(int[] positions, int count, int[] ids, int[] seconds) {
    int[] table = known;
    int shift = secondBits;
    int missed = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      int place = ids[position] << shift | seconds[position];
      ids[position] = table[place] - 1;
      if (table[place] == 0) {
        misses[missed] = position;
        places[missed++] = place;
      }
    }
    return missed;
  }

  private void search(
      int[] positions, int count, int[] ids, int[] seconds, boolean add, int[] scratch) {
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      paired[position] = (long) ids[position] << Integer.SIZE | seconds[position];
    }
    pairs.lookUp(new LongVector(paired, null), positions, count, add, ids, scratch);
  }
}
