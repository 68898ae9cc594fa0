package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.exec.expiry.Lifetimes;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The kept versions of one row after another, oldest first, and what expiry does to them. To read
 * rows at one moment, {@link ResolvedRows} is much quicker. One thread at a time.
 *
 * <p>To follow a row through time, apply its versions in order: an upsert sets its cells, and a
 * delete or an {@link #expiresAt expiry} clears them all.
 */
public final class RowVersions {
  /** No version. */
  public static final int NONE = -1;

  private final VersionLoader loader;
  private List<Version> versions = new ArrayList<>();
  private Lifetimes lifetimes = Lifetimes.NONE;

  /** For each version, the least {@link Version#aliveSince} from it on. Only if rows can lapse. */
  private long[] aliveSince = {};

  /** Versions may lack the cells of a column for whose id {@code columns} gives null. */
  public RowVersions(IntFunction<@Nullable Column> columns) {
    this.loader = new VersionLoader(columns);
  }

  /**
   * Takes the versions that a read sees of a row, by its number in the block, expired ones too.
   * They are valid until the next call. The row's key columns are the block's to read.
   */
  public RowVersions load(Rows rows, int row, Visibility visibility) {
    List<Version> all = loader.load(rows, row, visibility, rows.block().archives(row));
    VersionLoader.applyErase(all, visibility.commit());
    return over(all, visibility.lifetimes());
  }

  /** Takes versions, without an erase, that are loaded already. It may change the list. */
  public RowVersions over(List<Version> oldestFirst, Lifetimes rules) {
    versions = oldestFirst;
    lifetimes = rules;
    if (rules.rowsLapse()) {
      aliveSince = aliveSince.length < size() ? new long[2 * size()] : aliveSince;
      long since = Long.MAX_VALUE;
      for (int index = size() - 1; index >= 0; index--) {
        since = Math.min(since, get(index).aliveSince());
        aliveSince[index] = since;
      }
    }
    return this;
  }

  /**
   * Adds an upsert of the marker alone, as a commit that is being judged would, and returns its
   * index.
   */
  public int suppose(Stamp upsert) {
    int index = lastUpTo(upsert.timestamp()) + 1;
    versions.add(index, Version.marker(upsert));
    over(versions, lifetimes);
    return index;
  }

  public int size() {
    return versions.size();
  }

  public Version get(int index) {
    return versions.get(index);
  }

  /** The last version that is not dated after the timestamp, or {@link #NONE}. */
  public int lastUpTo(long timestamp) {
    int low = 0;
    for (int high = size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (get(middle).timestamp() <= timestamp) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  /**
   * When the row expires after this version, even if that is still to come. {@link Ttl#NEVER} for a
   * delete, and if the next version comes in time.
   */
  public long expiresAt(int index) {
    Version version = get(index);
    return version.isDelete() || (index + 1 < size() && !lapses(index, index + 1))
        ? Ttl.NEVER
        : lifetimes.row().expiresAt(version.timestamp(), version.commit());
  }

  /**
   * From when the row's expiry after this version counts for retention, or {@link Ttl#NEVER}: not
   * before it was committed. Where keys date rows, one that was written again had expired even so.
   */
  public long hiddenByExpirySince(int index) {
    Version version = get(index);
    return lifetimes.rowsLapse() || version.isDelete()
        ? Math.max(expiresAt(index), version.time())
        : lifetimes.row().expiresAt(version.timestamp(), version.commit());
  }

  /** When a cell of this version expires on its own, whatever comes after it. */
  public long ownExpiry(int index, int columnId) {
    return lifetimes.versionExpiresAt(
        columnId, get(index).timestamp(), get(index).commit());
  }

  /** The time of the first delete or expiry of the row after this version, or {@link Ttl#NEVER}. */
  public long endOfLife(int index) {
    for (int at = index; at < size(); at++) {
      long end = get(at).isDelete() ? get(at).timestamp() : expiresAt(at);
      if (end != Ttl.NEVER) {
        return end;
      }
    }
    return Ttl.NEVER;
  }

  /**
   * The upsert whose cell a read sees, or {@link #NONE} if the column has its default. The read may
   * see less than was loaded. For {@link VersionFinder#MARKER}, NONE means that there is no row.
   */
  public int deciding(int columnId, Visibility read) {
    int newer = NONE;
    for (int index = lastUpTo(read.upTo()); index >= 0; index--) {
      Version version = get(index);
      if (version.commit() > read.commit()) {
        continue;
      } else if (version.isDelete()
          || (newer == NONE
              ? read.hasExpired(version.timestamp(), version.commit())
              : lapses(index, newer))) {
        return NONE;
      } else if (version.sets(columnId)) {
        boolean expired = columnId != VersionFinder.MARKER
            && read.hasExpired(columnId, version.timestamp(), version.commit());
        return expired ? NONE : index;
      }
      newer = index;
    }
    return NONE;
  }

  /** Whether the row expired between two of the versions. */
  public boolean hasLapsed() {
    return lifetimes.rowsLapse() && lastRevival() != Long.MIN_VALUE;
  }

  /** The earliest timestamp that a cell can have if the row has not lapsed since. */
  long lastRevival() {
    for (int index = size() - 1; index > 0; index--) {
      if (lapses(index - 1, index)) {
        return get(index).timestamp();
      }
    }
    return Long.MIN_VALUE;
  }

  /**
   * Notes in each upsert since when the row has lived, so that dropping some makes no lapse. A note
   * must hold for every read that sees its version, so it rests on no later commit that some read
   * may not see. Returns false if it had to leave a note out for that.
   *
   * @param settledCommit every read sees this commit
   */
  public boolean noteLives(long settledCommit) {
    boolean complete = true;
    for (int index = 1; lifetimes.rowsLapse() && index < size(); index++) {
      Version earlier = get(index - 1);
      Version version = get(index);
      if (earlier.isDelete() || version.isDelete() || lapses(index - 1, index)) {
        continue;
      }
      if (earlier.commit() > Math.max(version.commit(), settledCommit)) {
        complete = false;
      } else {
        versions.set(
            index, version.withAliveSince(Math.min(earlier.aliveSince(), version.aliveSince())));
      }
    }
    return complete;
  }

  private boolean lapses(int index, int next) {
    Version version = get(index);
    return lifetimes.rowsLapse()
        && aliveSince[next] > version.timestamp()
        && lifetimes
            .row()
            .lapses(
                version.timestamp(),
                version.commit(),
                get(next).timestamp(),
                get(next).commit());
  }
}
