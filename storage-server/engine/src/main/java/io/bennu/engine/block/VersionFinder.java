package io.bennu.engine.block;

import io.bennu.exec.expiry.Ttl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for one read and row by row, whether a row exists and which version gives each cell.
 * Rows go by their number in the block. One thread at a time.
 */
public final class VersionFinder {
  /** Stands for the marker, which every upsert sets, in place of a column's id. */
  public static final int MARKER = -1;

  /** In place of a timestamp. */
  public static final long NO_VERSION = -1;

  private final Rows rows;
  private final Block block;
  private final Visibility visibility;
  private final boolean mortal;
  private final CellSearch search;
  private @Nullable RowVersions versions;

  public VersionFinder(Rows rows, Visibility visibility) {
    this.rows = rows;
    this.block = rows.block();
    this.visibility = visibility;
    this.mortal = visibility.lifetimes().areSet();
    this.search = new CellSearch(rows, visibility);
  }

  public boolean exists(int row) {
    search.find(row, MARKER);
    return search.foundLive(row) && !(mortal && hasExpired(row));
  }

  /** Judges the marker that was just found. */
  private boolean hasExpired(int row) {
    if (search.source == CellSearch.Source.STORED) {
      long cutoff = visibility.lifetimes().row().cutoff(visibility.now());
      if (block.minTimestamp() > cutoff || block.versions().timestamp(row) > cutoff) {
        return false;
      } else if (!visibility.lifetimes().row().hasChanged()) {
        return true;
      }
      search.locate(row, MARKER);
    }
    return visibility.hasExpired(search.timestamp, search.commit);
  }

  /** The timestamp of the row's last upsert, expired or not; {@link #NO_VERSION} after a delete. */
  public long lastWrite(int row) {
    search.find(row, MARKER);
    if (!search.foundLive(row)) {
      return NO_VERSION;
    }
    return search.source == CellSearch.Source.STORED
        ? block.versions().timestamp(row)
        : search.timestamp;
  }

  /** The timestamp of a cell of a row that exists, or {@link #NO_VERSION} if it has its default. */
  public long writeTime(int row, int columnId) {
    if (columnId == MARKER) {
      return lastWrite(row);
    }
    return locateLive(row, columnId) ? search.timestamp : NO_VERSION;
  }

  /** Whether any commit after the given one wrote the row. */
  public boolean changedAfter(int row, long commit) {
    ChangeList newest = rows.changes().touches(row) ? rows.changes() : Patch.changesOf(rows);
    int last = newest.last(row);
    if (last != ChangeList.NONE) {
      return Change.commit(newest.data(), newest.start(last)) > commit;
    }
    return block.maxCommit() > commit && block.versions().commit(row) > commit;
  }

  /** Whether the version that decides if the row exists is dated after the timestamp. */
  public boolean isDecidedAfter(int row, long after) {
    return isDecidedAfter(row, MARKER, after);
  }

  /** Whether the version that decides the cell is dated after the timestamp. */
  public boolean isDecidedAfter(int row, int columnId, long after) {
    return search.hasVersionAfter(row, columnId, after);
  }

  /** After {@link #exists}, it has the version that decided. */
  CellSearch search() {
    return search;
  }

  /** Corrects the stored value at an index to what the read sees of a row that exists. */
  void correct(int row, int columnId, ColumnPatch values, int index) {
    boolean live;
    if (mortal && (mayExpire(columnId) || mayHaveLapsed(row))) {
      live = locateLive(row, columnId);
    } else {
      search.find(row, columnId);
      live = search.foundLive(row);
    }
    if (!live) {
      values.setDefault(index);
    } else if (search.source == CellSearch.Source.CHANGE) {
      values.set(index, search.data, search.change, search.cell);
    }
  }

  private boolean mayExpire(int columnId) {
    return visibility.lifetimes().cellCutoff(columnId, visibility.now()) >= 0;
  }

  private boolean locateLive(int row, int columnId) {
    search.locate(row, columnId);
    if (!search.foundLive(row)
        || visibility.hasExpired(columnId, search.timestamp, search.commit)) {
      return false;
    }
    // A history keeps the cells from before a lapse, which the stored state does not show.
    boolean mayPredateLapse = visibility.lifetimes().rowsLapse()
        && (block.versions().columnsSet(row) == null || mayHaveLapsed(row));
    return !mayPredateLapse || search.timestamp >= lastRevival(row);
  }

  private long lastRevival(int row) {
    if (versions == null) {
      versions = new RowVersions(id -> null);
    }
    return versions.load(rows, row, visibility).lastRevival();
  }

  /** False if the row has not lapsed since its stored state, which takes earlier lapses in. */
  private boolean mayHaveLapsed(int row) {
    if (!visibility.lifetimes().rowsLapse()) {
      return false;
    }
    Ttl ttl = visibility.lifetimes().row();
    long cutoff = -1;
    for (ChangeList changes : List.of(rows.changes(), Patch.changesOf(rows))) {
      byte[] data = changes.data();
      for (int index = changes.last(row);
          index != ChangeList.NONE;
          index = changes.previous(index)) {
        int start = changes.start(index);
        long written = Change.timestamp(data, start);
        if (written <= visibility.upTo()
            && Change.isCommittedBy(data, start, visibility.commit())) {
          if (written <= cutoff || Change.isBackdated(data, start)) {
            return true;
          }
          cutoff = ttl.cutoff(written);
        }
      }
    }
    return !search.seesStoredState(row)
        || (block.minTimestamp() <= cutoff && block.versions().timestamp(row) <= cutoff);
  }
}
