package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.exec.expiry.Lifetimes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The versions that give some columns their values, as a {@link RowTimeline} moves through a row.
 * Columns go by their place in the list. One thread at a time.
 */
final class StateCells {
  private final List<Column> columns;
  private final Lifetimes lifetimes;

  /** For each column, the id of the one whose cells it follows; negative if there is none. */
  private final int[] ids;

  private final @Nullable Version[] declared;

  /** For each column that is a dynamic cell or its write time, and may have a value. */
  private final @Nullable DynamicTimeline[] dynamic;

  private long deletedAt;

  StateCells(VersionListing listing, List<Column> columns) {
    this.columns = columns;
    lifetimes = listing.seen().lifetimes();
    ids = columns.stream().mapToInt(StateCells::cellId).toArray();
    declared = new Version[ids.length];
    dynamic = new DynamicTimeline[ids.length];
    for (int place = 0; place < ids.length; place++) {
      Column column = columns.get(place);
      VersionListing.Companion companion = listing.companions().get(column.family());
      if (companion != null && VersionListing.isOfDynamicCell(column)) {
        dynamic[place] = new DynamicTimeline(listing, companion, column);
      }
    }
  }

  private static int cellId(Column column) {
    if (PseudoColumns.isWriteTime(column)) {
      return PseudoColumns.writtenId(column);
    }
    return column.isKey() ? -1 : column.id();
  }

  boolean follows(int columnId) {
    return Arrays.stream(ids).anyMatch(id -> id == columnId);
  }

  void open(Rows rows, int row) {
    deletedAt = 0;
    for (DynamicTimeline cell : dynamic) {
      if (cell != null) {
        cell.open(rows.block().keys(), row);
      }
    }
  }

  void passDelete(long timestamp) {
    deletedAt = timestamp;
  }

  /** @param startsAnew whether the row did not exist just before */
  void passUpsert(Version upsert, boolean startsAnew) {
    for (int place = 0; place < ids.length; place++) {
      if (ids[place] >= 0 && upsert.sets(ids[place])) {
        declared[place] = upsert;
      } else if (startsAnew) {
        declared[place] = null;
      }
    }
  }

  /**
   * The version of a column in the state that the last upsert left, or null if it has none.
   *
   * @param lastCommit the last that the state includes of the commits that wrote its timestamp
   * @param judged when expiry is judged
   */
  @Nullable
  Version find(int place, long timestamp, long lastCommit, long judged) {
    DynamicTimeline undeclared = dynamic[place];
    if (undeclared != null) {
      return undeclared.in(timestamp, lastCommit, deletedAt, judged);
    }
    Version cell = declared[place];
    return cell == null
            || lifetimes.cellExpiresAt(ids[place], cell.timestamp(), cell.commit()) <= judged
        ? null
        : cell;
  }

  /** Appends the value of what {@link #find} gave. */
  void append(int place, @Nullable Version cell, VectorBuilder out) {
    Column column = columns.get(place);
    DynamicTimeline undeclared = dynamic[place];
    if (cell == null) {
      out.appendValue(column.type(), column.defaultValue());
    } else if (undeclared == null) {
      cell.appendValue(column, out);
    } else {
      undeclared.append(cell, out);
    }
  }
}
