package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.commit.CommitClock;
import io.bennu.exec.expiry.KeptVersions;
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
  private final Visibility everything;
  private final KeptVersions retention;
  private final boolean weighsColumns;
  private final boolean datedByKeys;
  private final VersionWindows windows;
  private final List<Column> columns;

  /** For each column, the id of the one whose cells it follows; negative if there is none. */
  private final int[] cellIds;

  private final @Nullable Version[] cells;
  private final Oldest whole = new Oldest();
  private final Oldest inHistory = new Oldest();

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

  /** The oldest version that something holds for. It holds for all later ones too. */
  private static final class Oldest {
    long timestamp;
    long commit;

    void reset() {
      timestamp = Long.MAX_VALUE;
      commit = Long.MAX_VALUE;
    }

    void set(Version version) {
      timestamp = version.timestamp();
      commit = version.commit();
    }

    boolean admits(Version version) {
      return version.timestamp() == timestamp
          ? version.commit() >= commit
          : version.timestamp() > timestamp;
    }
  }

  RowTimeline(VersionListing listing, List<Column> columns) {
    this.listing = listing;
    this.columns = columns;
    Visibility seen = listing.seen();
    everything = new Visibility(Long.MAX_VALUE, ReadView.UNBOUNDED, seen.now(), seen.lifetimes());
    retention = listing.retention().get();
    weighsColumns = retention.weighsColumns();
    datedByKeys = RowTimestamps.keyIndex(listing.schema()) != RowTimestamps.NONE;
    cellIds = columns.stream().mapToInt(RowTimeline::cellId).toArray();
    cells = new Version[cellIds.length];
    Map<Integer, Column> wanted = new HashMap<>();
    for (Column column : listing.schema().columns()) {
      if (weighsColumns || Arrays.stream(cellIds).anyMatch(id -> id == column.id())) {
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
    boolean loaded = findOldest(rows) && windowCount == 1;
    nextWindow = loaded ? 1 : 0;
    index = 0;
    end = loaded ? windows.end() : 0;
  }

  /**
   * Versions that the read does not see still push older ones out. Returns whether it met none, and
   * so has loaded what the read sees.
   */
  private boolean findOldest(Rows rows) {
    Visibility seen = listing.seen();
    boolean seesAll = seen.before() == ReadView.UNBOUNDED;
    whole.reset();
    inHistory.reset();
    retention.startRow();
    if (listing.truncatedAt() != Ttl.NEVER) {
      retention.passTruncation(listing.truncatedAt());
      if (!retention.isWhole()) {
        return false;
      }
    }
    for (int window = windowCount - 1; window >= 0 && retention.isWhole(); window--) {
      RowVersions versions = windows.load(rows, row, window, everything);
      for (int at = windows.end() - 1; at >= windows.start(); at--) {
        seesAll &= versions.get(at).commit() <= seen.commit();
        passBack(versions, at);
      }
    }
    return seesAll && windows.end() > 0;
  }

  private void passBack(RowVersions versions, int at) {
    Version version = versions.get(at);
    long commitTime = CommitClock.millisOf(version.commit());
    if (version.isDelete()) {
      retention.passDelete(version.timestamp(), version.commit(), commitTime);
      return;
    }
    long expiry = expiry(versions, at);
    if (expiry != Ttl.NEVER) {
      // Where keys date rows, it has the cells of earlier commits, whose HISTORY runs from then.
      long since = datedByKeys ? expiry : Math.max(expiry, commitTime);
      retention.passEnd(expiry, version.commit(), since);
    }
    if (retention.isWhole()) {
      whole.set(version);
      if (retention.isInHistory()) {
        inHistory.set(version);
      }
      retention.passUpsert(
          version.timestamp(),
          version.commit(),
          commitTime,
          weighsColumns ? version.columnIds() : NO_IDS);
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
      if (version.timestamp() > listing.last()) {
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
          ? Math.max(from, CommitClock.millisOf(next.commit()))
          : Math.max(from, to - 1);
      boolean sameCommit = next != null && replaced == written && next.commit() == version.commit();
      if (!sameCommit && Math.min(to, replaced) > listing.first() && isKept(version, replaced)) {
        return true;
      }
    }
    return false;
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
    return replaced == written
        ? inHistory.admits(version)
        : !listing.keptOnly() || whole.admits(version);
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
