package io.bennu.jdbc.buffer;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks the uncommitted rows of a key selection in scan order. It finds each one by a search, so
 * that it costs nothing for rows that are not reached and the writes may grow meanwhile.
 */
public final class PendingRows {
  private final TableWrites table;
  private final long visibleWrites;
  private final KeySelection keys;
  private final boolean reverse;
  private int partsDone;
  private boolean inRange;
  private Key key = Key.MIN;
  private @Nullable RowWrite write;

  PendingRows(TableWrites table, long visibleWrites, KeySelection keys, boolean reverse) {
    this.table = table;
    this.visibleWrites = visibleWrites;
    this.keys = keys;
    this.reverse = reverse;
    advance();
  }

  private PendingRows(PendingRows other) {
    table = other.table;
    visibleWrites = other.visibleWrites;
    keys = other.keys;
    reverse = other.reverse;
    partsDone = other.partsDone;
    inRange = other.inRange;
    key = other.key;
    write = other.write;
  }

  /** Another walk, from the current row on. */
  PendingRows copy() {
    return new PendingRows(this);
  }

  /** The keys from the current row on; null if there are more than so many. */
  public @Nullable List<Key> keys(int most) {
    List<Key> all = new ArrayList<>();
    for (PendingRows ahead = copy(); ahead.hasRow(); ahead.advance()) {
      if (all.size() == most) {
        return null;
      }
      all.add(ahead.key);
    }
    return all;
  }

  Key key() {
    return key;
  }

  public boolean hasRow() {
    return write != null;
  }

  RowWrite write() {
    return requireNonNull(write);
  }

  /**
   * Negative if the current row comes before the given key in the scan; positive if none is left.
   */
  int compareTo(ByteWriter other) {
    if (write == null) {
      return 1;
    }
    int order = key.compareTo(other.array(), 0, other.size());
    return reverse ? -order : order;
  }

  void advance() {
    write = null;
    if (keys instanceof KeySelection.Points points) {
      while (write == null && partsDone < points.keys().size()) {
        key = part(points.keys());
        partsDone++;
        write = visible();
      }
    } else {
      List<KeyRange> ranges = ((KeySelection.Ranges) keys).ranges();
      while (write == null && partsDone < ranges.size()) {
        step(part(ranges));
      }
    }
  }

  private <T> T part(List<T> parts) {
    return parts.get(reverse ? parts.size() - 1 - partsDone : partsDone);
  }

  private void step(KeyRange range) {
    Key start = reverse ? range.end() : range.start();
    Key next = table.nearest(inRange ? key : start, reverse, !inRange && !reverse);
    inRange = false;
    if (next == null || next.compareTo(range.start()) < 0 || next.compareTo(range.end()) >= 0) {
      partsDone++;
    } else {
      inRange = true;
      key = next;
      write = visible();
    }
  }

  private @Nullable RowWrite visible() {
    RowWrite newest = table.find(key);
    return newest == null ? null : newest.asOf(visibleWrites);
  }
}
