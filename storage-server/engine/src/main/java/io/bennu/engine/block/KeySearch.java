package io.bennu.engine.block;

import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.BytesVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Comparison, hash and binary search of keys in vectors without codes. */
public final class KeySearch {
  private KeySearch() {}

  public static int compare(BytesVector keys, int row, byte[] key, int from, int to) {
    int[] offsets = keys.offsets();
    return Bytes.compare(keys.data(), offsets[row], offsets[row + 1], key, from, to);
  }

  public static int compare(BytesVector keys, int row, BytesVector others, int otherRow) {
    int[] offsets = others.offsets();
    return compare(keys, row, others.data(), offsets[otherRow], offsets[otherRow + 1]);
  }

  public static long hash(BytesVector keys, int row) {
    return Bytes.hash(keys.data(), keys.start(row), keys.end(row));
  }

  public static Key keyAt(BytesVector keys, int row) {
    return Key.copyOf(keys.data(), keys.start(row), keys.end(row));
  }

  /** The index of the first sorted range that ends after the key; their number if none does. */
  public static int endingAfter(List<KeyRange> ranges, byte[] key, int from, int to) {
    int low = 0;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).end().compareTo(key, from, to) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The first of the first {@code count} sorted keys that is not below the given one, or count. */
  public static int lowerBound(BytesVector keys, int count, byte[] key, int from, int to) {
    return lowerBound(keys, null, 0, 0, count, key, from, to);
  }

  /**
   * Searches the indexes from start to end, each standing for the row {@code numbers[shift + i]}.
   */
  static int lowerBound(
      BytesVector keys,
      int @Nullable [] numbers,
      int shift,
      int start,
      int end,
      byte[] key,
      int from,
      int to) {
    int low = start;
    int high = end;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(keys, numbers == null ? shift + middle : numbers[shift + middle], key, from, to)
          < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
