package io.bennu.conformance.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A row as one upsert left it.
 *
 * @param upserts those since the row last did not exist, newest first
 * @param next the row's next write, or null
 */
record RowVersion(List<Write> upserts, Write next, Life life) {
  Write write() {
    return upserts.get(0);
  }

  Stamp expiry() {
    return life.rules.rowTtl().expiry(write().stamp());
  }

  /** When it is replaced, is deleted or expires. */
  long end() {
    return Math.min(expiry().time(), next == null ? Stamp.FOREVER : next.time());
  }

  /** The writes whose values a cell holds at a time: one for each timestamp, newest first. */
  List<Write> versionsOf(Column column, long time) {
    List<Write> found = new ArrayList<>();
    for (Write write : upserts) {
      boolean replaced = !found.isEmpty() && found.get(found.size() - 1).time() == write.time();
      if (write.sets(column) && !replaced) {
        if (write.clears(column) || life.expiry(write, column) <= time) {
          break;
        }
        found.add(write);
      }
    }
    return found;
  }

  /** The values that are not NULL at a time. */
  Map<Column, String> values(long time) {
    Map<Column, String> values = new HashMap<>();
    for (Write write : upserts) {
      for (Column column : write.cells().keySet()) {
        versionsOf(column, time).stream()
            .findFirst()
            .ifPresent(newest -> values.put(column, newest.cells().get(column)));
      }
    }
    return values;
  }
}
