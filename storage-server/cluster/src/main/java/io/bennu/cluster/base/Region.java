package io.bennu.cluster.base;

import io.bennu.api.key.KeyRange;
import java.util.List;

/**
 * One range of a table's rows, inside the server that holds it. Any thread may call it. Once it has
 * closed, calls throw {@link RegionGone}.
 */
public interface Region {
  /** Of each qualifier's cells from one timestamp up to below another, the newest few. */
  record Versions(long from, long below, int count) {}

  String table();

  KeyRange range();

  /** About how many bytes its cells take. */
  long byteSize();

  /**
   * Reads the rows of a range within its own, as they are now. Close the result.
   *
   * @param families those to read; one that the table lacks has no cells
   */
  RowReader scan(KeyRange rows, boolean reverse, List<String> families, Versions versions);

  /** The same with every cell from a timestamp on. */
  default RowReader scan(KeyRange rows, boolean reverse, List<String> families, long minTimestamp) {
    return scan(
        rows, reverse, families, new Versions(minTimestamp, Long.MAX_VALUE, Integer.MAX_VALUE));
  }

  /**
   * Stores cells, each in the place of one with the same row, family, qualifier and timestamp. The
   * cells of one row, which must be neighbours, show together. It returns once they are in the log.
   *
   * @param force whether the log must have reached the disk, and not only the operating system
   */
  void put(List<Cell> cells, boolean force);

  /**
   * Removes the cells at just these places, whatever their values, as durably as a forced
   * {@link #put}. A cell that is later put in such a place may stay hidden.
   */
  void delete(List<Cell> cells);
}
