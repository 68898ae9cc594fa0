package io.bennu.hbase.link;

import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.ForeignTables;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a foreign table. HBase's scanner gives up after the few tries that {@link Retries}
 * leaves it, and another then goes on after the last cell that was given.
 */
final class ForeignScan extends ResultCells {
  private static final int MOST_ROWS_PER_CALL = 8_192;

  private final HBaseForeignTables tables;
  private final String table;
  private final KeyRange rows;
  private final boolean reverse;
  private final ForeignTables.Wanted wanted;
  private final int rowLimit;

  /** What the scanner was opened for. */
  private List<KeyRange> left = List.of();

  private long rowCount;
  private @Nullable ResultScanner scanner;
  private @Nullable Cell last;
  private boolean inRow;

  /** Whether the scanner may give cells again, as it started in the row of the last. */
  private boolean repeats;

  ForeignScan(
      HBaseForeignTables tables,
      String table,
      KeyRange rows,
      boolean reverse,
      ForeignTables.Wanted wanted,
      int rowLimit) {
    this.tables = tables;
    this.table = table;
    this.rows = rows;
    this.reverse = reverse;
    this.wanted = wanted;
    this.rowLimit = rowLimit;
  }

  @Override
  @Nullable
  Result nextResult(Runnable checkCancelled) {
    if (rowCount == rowLimit && !inRow) {
      return null;
    }
    Result result = tables
        .attempt(table, name -> {
          checkCancelled.run();
          return fetch(name);
        })
        .orElse(null);
    if (result == null || result.isEmpty()) {
      return result;
    }
    byte[] row = result.getRow();
    if (!KeyPrefixes.holds(left, row, 0, row.length)) {
      return Result.EMPTY_RESULT;
    }
    Cell before = last;
    Cell[] cells = result.rawCells();
    if (before == null || !CellUtil.matchingRows(before, cells[0])) {
      if (rowCount == rowLimit) {
        return null;
      }
      rowCount++;
      repeats = false;
    } else if (repeats) {
      cells = Arrays.stream(cells).filter(cell -> follows(cell, before)).toArray(Cell[]::new);
    }
    last = cells.length == 0 ? last : cells[cells.length - 1];
    inRow = result.mayHaveMoreCellsInRow();
    return repeats ? Result.create(cells) : result;
  }

  private static boolean follows(Cell cell, Cell other) {
    return CellComparator.getInstance().compareWithoutRow(cell, other) > 0;
  }

  private Optional<Result> fetch(TableName name) throws IOException {
    boolean fetched = false;
    try {
      if (scanner == null) {
        scanner = open(name);
      }
      Result result = scanner == null ? null : scanner.next();
      fetched = true;
      return Optional.ofNullable(result);
    } finally {
      if (!fetched) {
        close();
      }
    }
  }

  /** Null if no row is left. */
  private @Nullable ResultScanner open(TableName name) throws IOException {
    Key start = rows.start();
    Key end = rows.end();
    if (last != null) {
      KeyRange row = ForeignTables.single(CellUtil.cloneRow(last));
      if (reverse) {
        end = inRow ? row.end() : row.start();
      } else {
        start = inRow ? row.start() : row.end();
      }
      repeats = inRow;
    }
    if (start.compareTo(end) >= 0) {
      return null;
    }
    left = List.of(new KeyRange(start, end));
    Scan scan = ForeignRequests.scan(left.get(0), reverse, wanted)
        .setCaching(Math.min(rowLimit, MOST_ROWS_PER_CALL));
    try (Table open = tables.open(name)) {
      return open.getScanner(scan);
    }
  }

  @Override
  public void close() {
    if (scanner != null) {
      scanner.close();
      scanner = null;
    }
  }
}
