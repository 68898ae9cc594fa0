package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Life;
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
  private final VersionListing listing;
  private final Life life;

  /** Versions that are dated after the read's bound still push older ones out. */
  private final Visibility everyDate;

  private final WholeStates states;
  private final boolean datedByKeys;
  private final VersionWindows windows;
  private final List<Column> columns;

  private final StateCells cells;

  /** The commits that altered the table, ascending. They write only cells that are taken over. */
  private final long[] alterations;

  private @Nullable Rows rows;
  private int row;
  private int windowCount;
  private int nextWindow;
  private int index;
  private int end;
  private boolean rowEnded;
  private long written;

  /** The last commit that the state includes of those that wrote its timestamp. */
  private long lastCommit;

  private long from;
  private long to;

  /** When the state last held, which is when its cells' expiry is judged. */
  private long lastHeld;

  RowTimeline(VersionListing listing, List<Column> columns) {
    this.listing = listing;
    this.life = listing.life();
    this.columns = columns;
    Visibility seen = listing.seen();
    everyDate = seen.before() == ReadView.UNBOUNDED
        ? seen
        : new Visibility(seen.commit(), ReadView.UNBOUNDED, seen.now(), seen.lifetimes());
    states = new WholeStates(listing);
    TableSchema schema = listing.definition().current();
    datedByKeys = life.table().isRowTimestamped();
    cells = new StateCells(listing, columns);
    alterations = listing.definition().versions().stream()
        .mapToLong(Definition.Version::commit)
        .toArray();
    Map<Integer, Column> wanted = new HashMap<>();
    for (Column column : schema.columns()) {
      if (states.weighs(column.id()) || cells.follows(column.id())) {
        wanted.put(column.id(), column);
      }
    }
    columns.stream()
        .filter(column -> column.id() >= 0)
        .forEach(column -> wanted.put(column.id(), column));
    windows = new VersionWindows(wanted::get);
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
    cells.open(rows, row);
  }

  private void findWholeStates(Rows rows) {
    states.startRow(life.end());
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
        cells.passDelete(version.timestamp());
        continue;
      }
      cells.passUpsert(version, rowEnded);
      Version next = at + 1 < versions.size() ? versions.get(at + 1) : null;
      long expiry = expiry(versions, at);
      rowEnded = expiry != Ttl.NEVER;
      written = version.timestamp();
      from = Math.max(written, life.began());
      long replaced = Math.min(expiry, next == null ? Ttl.NEVER : next.timestamp());
      to = Math.max(from, Math.min(replaced, life.end()));
      boolean isInstant = next != null && replaced == written;
      long ended =
          datedByKeys && isInstant ? rewrittenOrExpired(version, requireNonNull(next)) : to - 1;
      lastHeld = Math.max(from, ended);
      lastCommit = isInstant ? version.commit() : listing.seen().commit();
      if (!(isInstant && completes(requireNonNull(next), version))
          && isWanted(version, Math.min(to, replaced))
          && isKept(version, replaced)) {
        return true;
      }
    }
    return false;
  }

  private boolean isWanted(Version version, long ended) {
    boolean isOfThisLife =
        written >= life.began() && version.commit() > life.start().commit();
    return ended > listing.first() && (ended > life.began() || isOfThisLife);
  }

  /** The last time at which a state held whose key gives it no time of its own. */
  private long rewrittenOrExpired(Version version, Version next) {
    Ttl ttl = listing.seen().lifetimes().row();
    return Math.min(next.time(), ttl.expiresAt(version.timestamp(), version.commit()) - 1);
  }

  /** Whether a version of the same timestamp makes no state of its own. */
  private boolean completes(Version next, Version version) {
    return next.commit() == version.commit()
        || Arrays.binarySearch(alterations, next.commit()) >= 0;
  }

  /** Rows can end, come back and be written again within one millisecond. */
  private boolean isOfLaterLife(Version version) {
    return version.timestamp() >= life.end() && version.commit() > life.lastCommit();
  }

  private boolean hasVersion() {
    while (index == end && nextWindow < windowCount) {
      windows.load(requireNonNull(rows), row, nextWindow++, listing.seen());
      index = windows.start();
      end = windows.end();
    }
    return index < end;
  }

  /** No horizon tells of the loss of a state that never lasted a millisecond. */
  private boolean isKept(Version version, long replaced) {
    if (to == Ttl.NEVER) {
      return true;
    }
    return (replaced == written || life.end() == written)
        ? states.isInHistory(version)
        : !listing.keptOnly() || states.isWhole(version);
  }

  /** Appends the state's value of a column outside the key, by its place among the columns. */
  void append(int place, VectorBuilder out) {
    Column column = columns.get(place);
    // A state is shown as it last was, since an expired cell leaves no trace to date a new one by.
    Version cell =
        cells.find(place, written, lastCommit, Math.min(listing.seen().now(), lastHeld));
    if (!PseudoColumns.isPseudo(column)) {
      cells.append(place, cell, out);
    } else if (PseudoColumns.isWriteTime(column)) {
      appendTime(cell == null ? Ttl.NEVER : cell.timestamp(), out);
    } else if (column.id() == PseudoColumns.ROW_TIMESTAMP.id()) {
      appendTime(written, out);
    } else {
      appendTime(column.id() == PseudoColumns.VALID_TO.id() ? to : from, out);
    }
  }

  private static void appendTime(long timestamp, VectorBuilder out) {
    if (timestamp == Ttl.NEVER) {
      out.appendNull();
    } else {
      ((LongVectorBuilder) out).append(timestamp);
    }
  }
}
