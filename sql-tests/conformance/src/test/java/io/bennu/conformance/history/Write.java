package io.bennu.conformance.history;

import java.util.Map;

/**
 * What a statement did to a row.
 *
 * @param committed the clock's time at its commit
 * @param cells the values that it set, with nulls; or null for a delete
 */
record Write(Key key, Stamp stamp, long committed, Map<Column, String> cells) {
  boolean isDelete() {
    return cells == null;
  }

  long time() {
    return stamp.time();
  }

  boolean clears(Column column) {
    return sets(column) && !column.equals(Column.MARKER) && cells.get(column) == null;
  }

  boolean sets(Column column) {
    return !isDelete() && (column.equals(Column.MARKER) || cells.containsKey(column));
  }
}
