package io.bennu.cluster.upkeep;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.row.CellDecoder;
import io.bennu.cluster.row.Markers;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.FetchedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.feed.JournalUpkeep;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** The versions of some markers of one row, without the values in other families. */
final class CommittedRow {
  /** After this many writes that changed nothing, the next is taken for a change unread. */
  private static final int MOST_PASSED_OVER = 100;

  /** A marker, and where its versions lie among the row's. */
  record Part(Cell marker, long commit, int from, int to) {
    long position() {
      return commit + Markers.firstOrdinal(marker);
    }
  }

  private final List<Part> parts = new ArrayList<>();
  private final List<Version> versions = new ArrayList<>();
  private final ByteWriter changes = new ByteWriter(128);

  /**
   * @param markers newest first
   * @param commits gives a positive number for each marker that is to count
   */
  CommittedRow(List<Cell> markers, ToLongFunction<Cell> commits, CellDecoder decoder) {
    int count = 0;
    for (int index = markers.size() - 1; index >= 0; index--) {
      Cell marker = markers.get(index);
      long commit = commits.applyAsLong(marker);
      if (commit > 0) {
        int from = count;
        count += decoder.decode(Markers.changes(marker), commit, family -> null, changes);
        parts.add(new Part(marker, commit, from, count));
      }
    }
    for (int start = 0; start < changes.size(); start = Change.end(changes.array(), start)) {
      versions.add(new Version(changes.array(), start));
    }
  }

  /** Oldest first. */
  List<Part> parts() {
    return parts;
  }

  /** In the order of their commits. */
  List<Version> versions() {
    return versions;
  }

  /**
   * Of its last change in the feed that is after a position and up to a commit; or that position.
   */
  long lastChange(Table table, long after, long lastCommit) {
    Rows row = null;
    for (int index = parts.size() - 1, tries = 0;
        index >= 0 && parts.get(index).position() > after;
        index--) {
      Part part = parts.get(index);
      if (part.commit <= lastCommit) {
        row = row == null ? asRows(table) : row;
        if (++tries == MOST_PASSED_OVER || JournalUpkeep.isChange(table, row, part.commit)) {
          return part.position();
        }
      }
    }
    return after;
  }

  private Rows asRows(Table table) {
    byte[] key = parts.get(0).marker.row();
    ByteWriter out = new ByteWriter(key.length + changes.size() + 16);
    FetchedRows.beginRow(key, 0, key.length, versions.size(), out);
    out.put(changes.array(), 0, changes.size());
    return FetchedRows.read(table, new ByteReader(out.toArray()), 1, false);
  }
}
