package io.bennu.engine.feed;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.plan.ChangeColumns.Operation;
import io.bennu.engine.block.Archive;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionLoader;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.commit.CommitClock;
import io.bennu.exec.expiry.Lifetimes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Follows one row through a span of commits. Its versions are gathered once, and then applied one
 * after another, so a row that is written often costs little more for each change than any other.
 */
final class RowReplay {
  /**
   * What is read of a table's rows.
   *
   * @param columns none is a key column
   * @param byId gives one of those columns, and null for any other
   */
  record Reading(
      long tableId,
      List<Column> columns,
      IntFunction<@Nullable Column> byId,
      Lifetimes lifetimes) {}

  /**
   * What one commit did to the row. An image has, for each column that is read, the version that
   * gives its value or null for its default. It is null where there is no row.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Step(
      Operation operation,
      @Nullable Version @Nullable [] before,
      @Nullable Version @Nullable [] after) {}

  private static final Comparator<Version> BY_COMMIT = Comparator.comparingLong(Version::commit);

  /** It holds on to this many versions, and to a share of all, even if it is asked for fewer. */
  private static final int LOOK_AHEAD = 128;

  private static final int LOOK_AHEAD_SHARE = 16;

  private final Reading reading;

  /** The versions that the span's commits made, in the order that they were made. */
  private final List<Version> pending;

  /** The last version so far, and the one that gives each cell, both whether or not expired. */
  private @Nullable Version newest;

  private final @Nullable Version[] cells;
  private int next;
  private int versionsRead;

  /**
   * The span reaches from the first commit to the needed one, and may go on up to the last.
   *
   * @param row has just the one row
   */
  RowReplay(Rows row, Reading reading, long firstCommit, long neededCommit, long lastCommit) {
    this.reading = reading;
    this.cells = new Version[reading.columns.size()];
    long loaded = lastCommit;
    for (Archive archive : row.block().archives(row.from())) {
      loaded =
          archive.minCommit() > neededCommit ? Math.min(loaded, archive.minCommit() - 1) : loaded;
    }
    List<Version> earlier = new ArrayList<>();
    List<Version> later = new ArrayList<>();
    for (Version version : load(row, firstCommit, loaded)) {
      (version.commit() < firstCommit ? earlier : later).add(version);
    }
    later.sort(BY_COMMIT);
    int ahead = Math.max(LOOK_AHEAD, versionsRead / LOOK_AHEAD_SHARE);
    long lastKept =
        later.size() > ahead ? Math.max(neededCommit, later.get(ahead).commit()) : loaded;
    this.pending = lastKept == loaded
        ? later
        : later.stream().takeWhile(version -> version.commit() <= lastKept).toList();
    settle(earlier, firstCommit - 1);
  }

  int versionsRead() {
    return versionsRead;
  }

  boolean isDone() {
    return next == pending.size();
  }

  /** Whether a commit that wrote the row is the next in the span, and the row is read alike. */
  boolean goesOnWith(long commit, Reading other) {
    return isNext(commit)
        && reading.tableId == other.tableId
        && reading.columns.equals(other.columns);
  }

  private boolean isNext(long commit) {
    return !isDone() && pending.get(next).commit() == commit;
  }

  /** Leaves out the archives whose versions had all been replaced before the first commit. */
  private List<Version> load(Rows row, long firstCommit, long lastCommit) {
    List<Archive> archives = row.block().archives(row.from());
    if (!archives.isEmpty()) {
      archives =
          archives.stream().filter(each -> each.replacedBy() >= firstCommit).toList();
    }
    List<Version> versions = new VersionLoader(reading.byId)
        .load(row, row.from(), new Visibility(lastCommit, ReadView.UNBOUNDED), archives);
    versionsRead += versions.size();
    return versions;
  }

  /** Works the row out afresh from all of its versions up to a commit, oldest first. */
  private void settle(List<Version> versions, long commit) {
    newest = versions.isEmpty() ? null : versions.get(versions.size() - 1);
    if (newest == null) {
      Arrays.fill(cells, null);
      return;
    }
    Lifetimes lifetimes = reading.lifetimes.asOf(commit);
    RowVersions history = new RowVersions(reading.byId).over(versions, lifetimes);
    Visibility unexpired =
        new Visibility(commit, ReadView.UNBOUNDED, Visibility.BEFORE_EXPIRY, lifetimes);
    for (int i = 0; i < cells.length; i++) {
      int deciding = history.deciding(reading.columns.get(i).id(), unexpired);
      cells[i] = deciding == RowVersions.NONE ? null : history.get(deciding);
    }
  }

  /**
   * Moves past the next commit that wrote the row. Null if there was no row before it and is none
   * after it, or if it was taken back.
   *
   * @param row where the row lies now
   */
  @Nullable
  Step step(Rows row, long commit) {
    if (!isNext(commit)) {
      return null;
    }
    Lifetimes lifetimes = reading.lifetimes.asOf(commit);
    @Nullable Version[] before = image(lifetimes, CommitClock.millisOf(commit));
    boolean inOrder = true;
    for (; isNext(commit); next++) {
      inOrder = inOrder && apply(pending.get(next), lifetimes);
    }
    if (!inOrder) {
      settle(load(row, commit, commit), commit);
    }
    @Nullable Version[] after = image(lifetimes, CommitClock.millisOf(commit));
    if (after == null) {
      return before == null ? null : new Step(Operation.DELETE, before, null);
    }
    return new Step(before == null ? Operation.INSERT : Operation.UPDATE, before, after);
  }

  /** Returns false, and does nothing, unless the version comes after all of the others. */
  private boolean apply(Version version, Lifetimes lifetimes) {
    Version last = newest;
    if (last != null && version.timestamp() < last.timestamp()) {
      return false;
    }
    boolean lapsed = last != null
        && lifetimes.rowsLapse()
        && lifetimes
            .row()
            .lapses(last.timestamp(), last.commit(), version.timestamp(), version.commit());
    if (version.isDelete() || lapsed) {
      Arrays.fill(cells, null);
    }
    for (int i = 0; i < cells.length; i++) {
      cells[i] = version.sets(reading.columns.get(i).id()) ? version : cells[i];
    }
    newest = version;
    return true;
  }

  private @Nullable Version @Nullable [] image(Lifetimes lifetimes, long now) {
    if (newest == null
        || newest.isDelete()
        || lifetimes.row().expiresAt(newest.timestamp(), newest.commit()) <= now) {
      return null;
    }
    @Nullable Version[] image = cells.clone();
    for (int i = 0; lifetimes.cellsExpire() && i < image.length; i++) {
      Version cell = image[i];
      if (cell != null
          && lifetimes.cellExpiresAt(reading.columns.get(i).id(), cell.timestamp(), cell.commit())
              <= now) {
        image[i] = null;
      }
    }
    return image;
  }
}
