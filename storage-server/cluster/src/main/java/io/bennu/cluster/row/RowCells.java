package io.bennu.cluster.row;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import java.util.List;

/** Looks up ascending rows of one family of a region, as they were when it was made. One thread. */
public final class RowCells implements AutoCloseable {
  private final RowReader reader;
  private final String family;

  /** The row that the reader is at, or {@link Key#MAX} past the last. */
  private Key at = Key.MIN;

  public RowCells(Region region, KeyRange rows, String family, long minTimestamp) {
    this.reader = region.scan(rows, false, List.of(family), minTimestamp);
    this.family = family;
  }

  /** Newest first. */
  public List<Cell> of(byte[] row) {
    Key key = Key.wrap(row);
    if (at.compareTo(key) < 0) {
      step();
    }
    if (at.compareTo(key) < 0) {
      reader.skipTo(row);
      step();
    }
    return at.equals(key) ? Markers.cellsOf(reader, family) : List.of();
  }

  private void step() {
    at = reader.next() ? Markers.keyOf(reader) : Key.MAX;
  }

  @Override
  public void close() {
    reader.close();
  }
}
