package io.bennu.cluster.row;

import io.bennu.api.error.BennuException;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Shows a region's markers from a transaction on, for one stretch of rows. Those of a row that is
 * too long for one read come in pages, and so not as of one moment. One thread, once.
 */
public final class MarkerWalk {
  private static final int FIRST_PAGE = 1 << 16;
  private static final int SHRINKING = 16;

  private final Region region;
  private final String family;
  private final long firstTransaction;
  private final ToLongFunction<Cell> action;
  private Key next = Key.MIN;
  private long bytesLeft;

  /** The action returns the bytes that a marker counts for. */
  public MarkerWalk(
      Region region, String family, long firstTransaction, ToLongFunction<Cell> action) {
    this.region = region;
    this.family = family;
    this.firstTransaction = firstTransaction;
    this.action = action;
  }

  /** Returns the bound of what is still to read. */
  public Key over(KeyRange range, long maxBytes) {
    next = range.start();
    bytesLeft = maxBytes;
    try {
      return rows(range.end(), Integer.MAX_VALUE);
    } catch (BennuException e) {
      if (!RowReader.isTooLong(e)) {
        throw e;
      }
      return rows(range.end(), 1);
    }
  }

  private Key rows(Key end, int versions) {
    try (RowReader reader = scan(new KeyRange(next, end), Long.MAX_VALUE, versions)) {
      while (reader.next()) {
        KeyRange row = KeyRange.only(Markers.keyOf(reader));
        long oldest = show(reader);
        if (reader.cellCount() == versions) {
          showOlder(row, oldest);
        }
        next = row.end();
        if (bytesLeft <= 0) {
          return next;
        }
      }
    }
    return end;
  }

  private void showOlder(KeyRange row, long shown) {
    long below = shown;
    for (int versions = FIRST_PAGE; below > firstTransaction; ) {
      try (RowReader reader = scan(row, below, versions)) {
        below = reader.next() ? show(reader) : firstTransaction;
      } catch (BennuException e) {
        if (!RowReader.isTooLong(e) || versions == 1) {
          throw e;
        }
        versions /= SHRINKING;
      }
    }
  }

  private RowReader scan(KeyRange rows, long below, int versions) {
    return region.scan(
        rows, false, List.of(family), new Region.Versions(firstTransaction, below, versions));
  }

  /** Returns the oldest marker's transaction. */
  private long show(RowReader row) {
    for (Cell marker : Markers.cellsOf(row, family)) {
      bytesLeft -= action.applyAsLong(marker);
    }
    return row.timestamp(row.cellCount() - 1);
  }
}
