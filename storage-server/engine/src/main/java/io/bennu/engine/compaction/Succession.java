package io.bennu.engine.compaction;

import io.bennu.api.catalog.Retention;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.exec.expiry.Ttl;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Walks a row's versions from new to old, and tells what ends each cell that VERSIONS and
 * KEEP_DELETED_CELLS do not protect. Each version must be {@link #enter entered} in turn, and then
 * passed: a delete once, an upsert cell by cell.
 */
final class Succession {
  private static final int NONE = Integer.MAX_VALUE;

  /** What the walk has met of one cell. */
  private static final class Trail {
    int walk;
    int lastIndex;
    int newerVersions;
    boolean expired;
    long comingExpiry;
  }

  private final Expiry expiry;
  private final boolean mortal;
  private final Trail[] trails;
  private RowVersions versions = new RowVersions(id -> null);

  /** For each version, the greatest commit number up to it. */
  private long[] lastCommits = {};

  private int walk;
  private int index;
  private int lastDelete;

  /**
   * While these are fewer than VERSIONS, an older delete hides cells from a version that is kept.
   */
  private int upsertsAfterLastDelete;

  /** The nearest newer delete, or the nearest version after which the row expired. */
  private int lastClearing;

  private @Nullable End rowExpiry;
  private long comingRowExpiry;
  private boolean decides;

  Succession(Expiry expiry) {
    this.expiry = expiry;
    this.mortal = expiry.lifetimes().areSet();
    this.trails = new Trail[expiry.columnIdLimit() + 1];
    Arrays.setAll(trails, id -> new Trail());
  }

  void start(RowVersions row) {
    versions = row;
    walk++;
    lastDelete = NONE;
    lastClearing = NONE;
    upsertsAfterLastDelete = 0;
    rowExpiry = null;
    comingRowExpiry = Ttl.NEVER;
    lastCommits = lastCommits.length < row.size() ? new long[2 * row.size()] : lastCommits;
    for (int i = 0; i < row.size(); i++) {
      lastCommits[i] = Math.max(i == 0 ? 0 : lastCommits[i - 1], row.get(i).commit());
    }
  }

  Version enter(int next) {
    index = next;
    long expiresAt = mortal ? versions.expiresAt(index) : Ttl.NEVER;
    if (expiry.hasCome(expiresAt)) {
      rowExpiry = expiryAt(expiresAt);
      lastClearing = index;
    } else if (index == versions.size() - 1) {
      comingRowExpiry = expiresAt;
    }
    return versions.get(index);
  }

  /** No expiry is written down, so what it ended must not go before the versions that it hides. */
  private End expiryAt(long time) {
    return new End(time, lastCommits[index], true);
  }

  /** Returns the next newer delete if that makes this one needless but for HISTORY. */
  @Nullable
  End passDelete() {
    Retention retention = expiry.retention(VersionFinder.MARKER);
    boolean needless = lastDelete != NONE
        && (!retention.keepDeleted() || upsertsAfterLastDelete >= retention.versions());
    End newer = needless ? End.by(versions.get(lastDelete), versions.get(index)) : null;
    lastDelete = index;
    upsertsAfterLastDelete = trail(VersionFinder.MARKER).newerVersions;
    lastClearing = index;
    rowExpiry = null;
    return newer;
  }

  /** Returns what ends a cell of an upsert, or null if it is kept for good. */
  @Nullable
  End passCell(int columnId) {
    Trail trail = trail(columnId);
    Version version = versions.get(index);
    int nearest = Math.min(trail.lastIndex, lastClearing);
    decides = trail.lastIndex == NONE && lastDelete == NONE;
    End end = nearest == NONE
        ? null
        : (nearest < trail.lastIndex && rowExpiry != null)
            ? rowExpiry
            : End.by(versions.get(nearest), version);
    long expiresAt = mortal && columnId != VersionFinder.MARKER
        ? versions.cellExpiresAt(index, columnId)
        : Ttl.NEVER;
    if (expiry.hasCome(expiresAt) && (end == null || expiresAt <= end.timestamp())) {
      end = expiryAt(expiresAt);
      trail.expired = true;
    } else if (end == null) {
      trail.comingExpiry = expiresAt;
    }
    trail.lastIndex = index;
    Retention retention = expiry.retention(columnId);
    boolean everVisible = end == null || end.timestamp() > version.timestamp();
    if (!everVisible || trail.newerVersions++ >= retention.versions()) {
      return end;
    } else if (retention.keepDeleted()) {
      return null;
    } else if (lastClearing != NONE || trail.expired) {
      return end;
    }
    long coming = Math.min(comingRowExpiry, trail.comingExpiry);
    return coming == Ttl.NEVER ? null : expiryAt(coming);
  }

  /** Whether the cell that was last passed is the one in the row's stored state. */
  boolean decidesStoredState() {
    return decides;
  }

  private Trail trail(int columnId) {
    Trail trail = trails[columnId + 1];
    if (trail.walk != walk) {
      trail.walk = walk;
      trail.lastIndex = NONE;
      trail.newerVersions = 0;
      trail.expired = false;
      trail.comingExpiry = Ttl.NEVER;
    }
    return trail;
  }
}
