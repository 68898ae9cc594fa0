package io.bennu.engine.bulk;

import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A random sample of the keys that are written, by which to share them out among regions. */
public final class KeySample {
  private static final int SIZE = 4096;
  private static final int MAX_KEY_BYTES = 128;
  private static final int MAX_PARTS = 256;
  private static final long LEAST_PART_ROWS = 10_000;
  private static final long MOST_PART_BYTES = 1L << 30;

  private final List<Key> keys = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(0);
  private long rows;
  private long bytes;

  void add(KeyedWrite write) {
    bytes += write.rows().byteSize();
    BytesVector stored = write.keys();
    for (int row = 0; row < write.rows().size(); row++) {
      long place = rows++ < SIZE ? keys.size() : random.nextLong(rows);
      if (place < SIZE) {
        int start = stored.start(row);
        Key key =
            Key.copyOf(stored.data(), start, Math.min(stored.end(row), start + MAX_KEY_BYTES));
        if (place == keys.size()) {
          keys.add(key);
        } else {
          keys.set((int) place, key);
        }
      }
    }
  }

  /** Ascending bounds for about so many equal parts: fewer if those were tiny, and more if huge. */
  public List<Key> splits(int wantedParts) {
    int parts = (int) Math.min(
        MAX_PARTS,
        Math.max(Math.min(wantedParts, rows / LEAST_PART_ROWS), 1 + bytes / MOST_PART_BYTES));
    List<Key> sorted = keys.stream().sorted().toList();
    return IntStream.range(1, parts)
        .mapToObj(part -> sorted.get(part * sorted.size() / parts))
        .distinct()
        .toList();
  }
}
