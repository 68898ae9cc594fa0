package io.bennu.engine.compaction;

import io.bennu.api.catalog.Retention;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.exec.expiry.KeptVersions;
import io.bennu.exec.expiry.KeptVersions.Standing;
import io.bennu.exec.expiry.Ttl;
import org.jspecify.annotations.Nullable;

/**
 * Walks a row's versions from new to old, and tells what ends each cell that {@link KeptVersions}
 * does not keep for good. Each version must be {@link #enter entered} in turn, and then passed: a
 * delete once, an upsert cell by cell.
 */
final class Succession {
  private static final int NONE = Integer.MAX_VALUE;
  private static final int MARKER = VersionFinder.MARKER;

  /** What the walk has met of one cell. */
  private static final class Trail {
    final KeptVersions kept;
    int walk;
    int lastIndex;
    boolean expired;
    long comingExpiry;

    /** The greatest commit among its newer versions that had no say, or 0. */
    long unsettled;

    Trail(KeptVersions kept) {
      this.kept = kept;
    }
  }

  private final Expiry expiry;
  private final boolean mortal;
  private final @Nullable Trail[] trails;
  private RowVersions versions = new RowVersions(id -> null);

  /** For each version, the greatest commit number up to it. */
  private long[] lastCommits = {};

  private long settledCommit;
  private int walk;
  private int index;
  private int lastDelete;

  /** Whether the versions after the last delete leave none before it to keep for good. */
  private boolean lastDeleteHidesAll;

  /** The nearest newer delete, or the nearest version after which the row expired. */
  private int lastClearing;

  private @Nullable End rowExpiry;
  private long comingRowExpiry;
  private boolean decides;

  /** Of the newer deletes: the earliest that has a say, or NONE, and the latest that has not. */
  private int earliestDelete;

  private long unsettledDelete;

  /** From when the nearest newer expiry of the row counts for retention. */
  private long expiredSince;

  Succession(Expiry expiry) {
    this.expiry = expiry;
    this.mortal = expiry.lifetimes().areSet();
    this.trails = new Trail[expiry.columnIdLimit() + 1];
  }

  /** @param settledCommit later ones have no say in what is kept, as an open read misses them */
  void start(RowVersions row, long settledCommit) {
    this.settledCommit = settledCommit;
    versions = row;
    walk++;
    lastDelete = NONE;
    lastClearing = NONE;
    earliestDelete = NONE;
    unsettledDelete = 0;
    rowExpiry = null;
    expiredSince = Ttl.NEVER;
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
      expiredSince = Math.min(expiredSince, versions.hiddenByExpirySince(index));
    } else if (index == versions.size() - 1) {
      comingRowExpiry = expiresAt;
    }
    return versions.get(index);
  }

  /** Nothing goes before the older versions that it hides, so none of those can show again. */
  private End by(Version replacer) {
    return new End(replacer.timestamp(), Math.max(replacer.commit(), lastCommits[index]), false);
  }

  private End expiryAt(long time) {
    return new End(time, lastCommits[index], true);
  }

  /** Returns the next newer delete if that makes this one needless but for HISTORY. */
  @Nullable
  End passDelete() {
    Retention retention = expiry.retention(MARKER);
    boolean needless = lastDelete != NONE && (!retention.keepDeleted() || lastDeleteHidesAll);
    End newer = needless ? by(versions.get(lastDelete)) : null;
    lastDelete = index;
    lastDeleteHidesAll = expiry.isDatedByKeys() || !trail(MARKER).kept.protectsOlder();
    lastClearing = index;
    rowExpiry = null;
    long commit = versions.get(index).commit();
    if (commit > settledCommit) {
      unsettledDelete = Math.max(unsettledDelete, commit);
    } else if (earliestDelete == NONE || commit < versions.get(earliestDelete).commit()) {
      earliestDelete = index;
    }
    return newer;
  }

  /** Returns what ends a cell of an upsert, or null if it is kept for good. */
  @Nullable
  End passCell(int columnId) {
    Trail trail = trail(columnId);
    Version version = versions.get(index);
    int replacer = trail.lastIndex;
    decides = replacer == NONE && lastDelete == NONE;
    long expiresAt = mortal ? versions.ownExpiry(index, columnId) : Ttl.NEVER;
    End end = endOf(trail, expiresAt);
    trail.lastIndex = index;
    if (version.commit() > settledCommit) {
      trail.unsettled = Math.max(trail.unsettled, version.commit());
      return end != null ? end : coming(trail);
    }
    KeptVersions kept = trail.kept;
    if (earliestDelete != NONE) {
      kept.passDelete(
          versions.get(earliestDelete).commit(), versions.get(earliestDelete).time());
    }
    kept.passExpiry(Math.min(expiredSince, expiresAt));
    Standing standing = kept.standing(version.timestamp(), version.commit(), version.time());
    kept.pass(version.timestamp(), version.commit(), version.time());
    return switch (standing) {
      // No read can see a deleted row that its key dates.
      case KEPT ->
        expiry.isDatedByKeys() && lastDelete != NONE ? end : forecast(trail, end, columnId);
      case OVERWRITTEN -> datesReplacement(trail, columnId, replacer) ? coming(trail) : end;
      case OUTRANKED -> end;
      // A back-dated write can put the row's expiry off, until the horizon has passed it.
      case DELETED -> rowExpiry == null || trail.expired ? end : rowExpiry;
    };
  }

  /** What hides the cell from reads, or null if nothing does yet. */
  private @Nullable End endOf(Trail trail, long expiresAt) {
    int nearest = Math.min(trail.lastIndex, lastClearing);
    End end = nearest == NONE
        ? null
        : nearest < trail.lastIndex && rowExpiry != null ? rowExpiry : by(versions.get(nearest));
    if (!expiry.hasCome(expiresAt)) {
      trail.comingExpiry = Math.min(trail.comingExpiry, expiresAt);
      return end;
    }
    trail.expired = true;
    return end == null || expiresAt <= end.timestamp() ? expiryAt(expiresAt) : end;
  }

  /** For a cell that is kept: an end that is not over yet, and when to look at it again. */
  private @Nullable End forecast(Trail trail, @Nullable End end, int columnId) {
    long unsettled = Math.max(trail.unsettled, unsettledDelete);
    if (end != null && unsettled > 0) {
      return new End(end.timestamp(), Math.max(end.commit(), unsettled), false);
    }
    return expiry.retention(columnId).keepDeleted() ? null : coming(trail);
  }

  private @Nullable End coming(Trail trail) {
    long coming = Math.min(comingRowExpiry, trail.comingExpiry);
    return coming == Ttl.NEVER ? null : expiryAt(coming);
  }

  /** Whether an overwritten cell alone tells since when an older one that is kept is replaced. */
  private boolean datesReplacement(Trail trail, int columnId, int replacer) {
    Version version = versions.get(index);
    Version next = versions.get(replacer);
    if (!trail.kept.protectsOlder()
        || versions.get(0).timestamp() == version.timestamp()
        || (next.time() == version.time()
            && trail.kept.areInOnePeriod(version.commit(), next.commit()))) {
      return false;
    }
    for (int at = index - 1; at >= 0 && versions.get(at).timestamp() == version.timestamp(); at--) {
      if (versions.get(at).sets(columnId)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the cell that was last passed is the one in the row's stored state. */
  boolean decidesStoredState() {
    return decides;
  }

  private Trail trail(int columnId) {
    Trail trail = trails[columnId + 1];
    if (trail == null) {
      trail = new Trail(expiry.newRule(columnId));
      trails[columnId + 1] = trail;
    }
    if (trail.walk != walk) {
      trail.walk = walk;
      trail.kept.startCell();
      trail.lastIndex = NONE;
      trail.expired = false;
      trail.comingExpiry = Ttl.NEVER;
      trail.unsettled = 0;
    }
    return trail;
  }
}
