package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.Visibility;
import io.bennu.exec.expiry.Ttl;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows one row after another through time, and stops at each of its states that a
 * {@link VersionListing} wants. A state is what one commit's upserts left. One thread at a time.
 */
final class RowTimeline {
  private static final int[] NO_IDS = {};

  private final VersionListing listing;
  
  /** Versions that are dated after the read's bound still push older ones out. */
  private final Visibility everyDate;

  private final WholeStates states;
  private final boolean datedByKeys;
  private final VersionWindows windows;
  private final List<Column> columns;

  /** For each column, the id of the one whose cells it follows; negative if there is none. */
  private final int[] cellIds;

  private final @Nullable Version[] cells;
  

  private @Nullable Rows rows;
  private int row;
  private int windowCount;
  private int nextWindow;
  private int index;
  private int end;
  private boolean rowEnded;
  private long written;
  private long from;
  private long to;

  /** When the state last held, which is when its cells' expiry is judged. */
  private long lastHeld;

  RowTimeline(VersionListing listing, List<Column> columns) {
    this.listing = listing;
    this.columns = columns;
    Visibility seen = listing.seen();
    everyDate = seen.before() == ReadView.UNBOUNDED
        ? seen
        : new Visibility(seen.commit(), ReadView.UNBOUNDED, seen.now(), seen.lifetimes());
    states = new WholeStates(listing.definition(), listing.now());
    TableSchema schema = listing.definition().current();
    datedByKeys = RowTimestamps.keyIndex(schema) != RowTimestamps.NONE;
    cellIds = columns.stream().mapToInt(RowTimeline::cellId).toArray();
    cells = new Version[cellIds.length];
    Map<Integer, Column> wanted = new HashMap<>();
    for (Column column : schema.columns()) {
      if (states.weighs(column.id()) || Arrays.stream(cellIds).anyMatch(id -> id == column.id())) {
        wanted.put(column.id(), column);
      }
    }
    columns.stream()
        .filter(column -> !PseudoColumns.isPseudo(column))
        .forEach(column -> wanted.put(column.id(), column));
    windows = new VersionWindows(wanted::get);
  }

  private static int cellId(Column column) {
    if (PseudoColumns.isWriteTime(column)) {
      return PseudoColumns.writtenId(column);
    }
    return column.isKey() ? -1 : column.id();
  }

  /** Moves to before the first state of a row, by its number in the block. */
  void open(Rows rows, int row) {
    this.rows = rows;
    this.row = row;
    windowCount = windows.open(rows, row);
    rowEnded = true;
    nextWindow = 0;
    index = 0;
    end = 0;
    findWholeStates(rows);
  }

  private void findWholeStates(Rows rows) {
    states.startRow(listing.truncatedAt());
    for (int window = windowCount - 1; window >= 0; window--) {
      RowVersions versions = windows.load(rows, row, window, everyDate);
      for (int at = windows.end() - 1; at >= windows.start(); at--) {
        if (!states.pass(versions, at)) {
          return;
        }
      }
    }
  }

  /** When the row expired after a version, or {@link Ttl#NEVER} if it has not. */
  private long expiry(RowVersions versions, int at) {
    long expiry = versions.expiresAt(at);
    return at + 1 < versions.size() || expiry <= listing.seen().now() ? expiry : Ttl.NEVER;
  }

  /** Moves to the row's next wanted state. Returns false if there is none. */
  boolean next() {
    while (hasVersion()) {
      RowVersions versions = windows.versions();
      int at = index++;
      Version version = versions.get(at);
      if (version.timestamp() > listing.last() || isOfLaterLife(version)) {
        return false;
      } else if (version.isDelete()) {
        rowEnded = true;
        continue;
      }
      apply(version);
      Version next = at + 1 < versions.size() ? versions.get(at + 1) : null;
      long expiry = expiry(versions, at);
      rowEnded = expiry != Ttl.NEVER;
      written = version.timestamp();
      from = Math.max(written, listing.restoredAt());
      long replaced = Math.min(expiry, next == null ? Ttl.NEVER : next.timestamp());
      to = Math.max(from, Math.min(replaced, listing.truncatedAt()));
      lastHeld = datedByKeys && next != null && replaced == written
          ? Math.max(from, next.time())
          : Math.max(from, to - 1);
      boolean sameCommit = next != null && replaced == written && next.commit() == version.commit();
      if (!sameCommit && Math.min(to, replaced) > listing.first() && isKept(version, replaced)) {
        return true;
      }
    }
    return false;
  }

  /** Rows can end, come back and be written again within one millisecond. */
  private boolean isOfLaterLife(Version version) {
    return version.timestamp() >= listing.truncatedAt() && version.commit() > listing.lastCommit();
  }

  private boolean hasVersion() {
    while (index == end && nextWindow < windowCount) {
      windows.load(requireNonNull(rows), row, nextWindow++, listing.seen());
      index = windows.start();
      end = windows.end();
    }
    return index < end;
  }

  private void apply(Version upsert) {
    for (int i = 0; i < cells.length; i++) {
      if (cellIds[i] >= 0 && upsert.sets(cellIds[i])) {
        cells[i] = upsert;
      } else if (rowEnded) {
        cells[i] = null;
      }
    }
  }

  /** No horizon tells of the loss of a state that never lasted a millisecond. */
  private boolean isKept(Version version, long replaced) {
    if (to == Ttl.NEVER) {
      return true;
    }
    return replaced == written || listing.truncatedAt() == written
        ? states.isInHistory(version)
        : !listing.keptOnly() || states.isWhole(version);
  }

  /** Appends the state's value of a column outside the key, by its place among the columns. */
  void append(int place, VectorBuilder out) {
    Column column = columns.get(place);
    Version cell = cells[place];
    if (cell != null && hasExpired(cellIds[place], cell)) {
      cell = null;
    }
    if (!PseudoColumns.isPseudo(column)) {
      if (cell == null) {
        out.appendValue(column.type(), column.defaultValue());
      } else {
        cell.appendValue(column, out);
      }
    } else if (PseudoColumns.isWriteTime(column)) {
      appendTime(cell == null ? Ttl.NEVER : cell.timestamp(), out);
    } else if (column.id() == PseudoColumns.ROW_TIMESTAMP.id()) {
      appendTime(written, out);
    } else {
      appendTime(column.id() == PseudoColumns.VALID_TO.id() ? to : from, out);
    }
  }

  /**
   * A state is shown as it last was, since an expired cell leaves no trace to date a new one by.
   */
  private boolean hasExpired(int columnId, Version cell) {
    Visibility seen = listing.seen();
    return seen.lifetimes().cellExpiresAt(columnId, cell.timestamp(), cell.commit())
        <= Math.min(seen.now(), lastHeld);
  }

  private static void appendTime(long timestamp, VectorBuilder out) {
    if (timestamp == Ttl.NEVER) {
      out.appendNull();
    } else {
      ((LongVectorBuilder) out).append(timestamp);
    }
  }
}
