package io.bennu.exec.expiry;

import io.bennu.api.catalog.Retention;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * The rule of retention: which of a cell's versions HISTORY, VERSIONS and KEEP_DELETED_CELLS keep.
 * Compaction drops no others than it lets go, and listings show no others than it keeps. It is
 * shown what happened to one cell after another, from new to old. One thread at a time.
 *
 * <p>Two things make a listing the same whether or not compaction has run. What was let go stays
 * so, whatever is written later and however retention is changed. And no verdict rests on a version
 * that was let go, but for the one case that {@link #protectsOlder} names.
 *
 * <p>Every {@code time} is that of the commit, by the clock.
 */
public final class KeptVersions {
  /** A retention, with the last commit under it and the time when another took its place. */
  public record Period(Retention retention, long lastCommit, long end) {
    /** One that still holds. */
    public Period(Retention retention) {
      this(retention, Long.MAX_VALUE, Ttl.NEVER);
    }
  }

  /** What today's retention makes of a version, apart from HISTORY. */
  public enum Standing {
    KEPT,
    /** A later version has the same timestamp. */
    OVERWRITTEN,
    /** The cell has VERSIONS newer ones. */
    OUTRANKED,
    /** It has expired or was deleted, and KEEP_DELETED_CELLS is off. */
    DELETED
  }

  private static final long NO_TIMESTAMP = -1;

  /** Oldest first. */
  private final Tally[] tallies;

  /** Today's retention, counting also what an earlier one has let go. */
  private final Tally ofAll;

  private final LongSupplier now;

  /** The periods come oldest first, and the last still holds. */
  public KeptVersions(List<Period> periods, LongSupplier now) {
    this.tallies = periods.stream().map(Tally::new).toArray(Tally[]::new);
    this.ofAll = new Tally(periods.get(periods.size() - 1));
    this.now = now;
  }

  public void startCell() {
    for (Tally tally : tallies) {
      tally.start();
    }
    ofAll.start();
  }

  public void passDelete(long commit, long time) {
    for (Tally tally : tallies) {
      if (commit <= tally.period.lastCommit) {
        tally.delete(time);
      }
    }
    ofAll.delete(time);
  }

  /** It counts as a delete once its time has come. {@link Ttl#NEVER} does nothing. */
  public void passExpiry(long time) {
    if (time != Ttl.NEVER && time <= now.getAsLong()) {
      for (Tally tally : tallies) {
        if (time <= tally.period.end) {
          tally.delete(time);
        }
      }
      ofAll.delete(time);
    }
  }

  /** Passes the next older version, and returns whether it is kept. */
  public boolean pass(long timestamp, long commit, long time) {
    ofAll.count(timestamp, time);
    for (Tally tally : tallies) {
      if (commit <= tally.period.lastCommit) {
        boolean kept = tally.keeps(timestamp, time);
        tally.count(timestamp, time);
        if (!kept) {
          return false;
        }
      }
    }
    return true;
  }

  /** That of the next older version. Ask before passing it. */
  public Standing standing(long timestamp, long commit, long time) {
    int today = tallies.length - 1;
    for (int i = 0; i < today; i++) {
      if (commit <= tallies[i].period.lastCommit && !tallies[i].keeps(timestamp, time)) {
        // It is listed no more, but reads of the past keep what today's options promise them.
        return ofAll.standing(timestamp);
      }
    }
    return tallies[today].standing(timestamp);
  }

  /**
   * Whether today's retention would keep a version of an older timestamp for good. Then the first
   * commit that wrote the last timestamp must stay, as it tells since when that one is replaced.
   */
  public boolean protectsOlder() {
    return tallies[tallies.length - 1].standing(Long.MIN_VALUE) == Standing.KEPT;
  }

  /** Whether the same retention held at both commits. */
  public boolean areInOnePeriod(long commit, long otherCommit) {
    for (Tally tally : tallies) {
      if ((commit <= tally.period.lastCommit) != (otherCommit <= tally.period.lastCommit)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Passes an upsert that may or may not have set the cell. What is then {@link #keepsAnyOlder
   * kept} holds in either case.
   */
  public void passPossible(long timestamp, long commit, long time) {
    for (Tally tally : tallies) {
      if (commit <= tally.period.lastCommit) {
        tally.count(timestamp, time);
      }
    }
  }

  /** Whether a version of an older timestamp is kept, however long ago it was committed. */
  public boolean keepsAnyOlder() {
    for (Tally tally : tallies) {
      if (!tally.keeps(Long.MIN_VALUE, 0)) {
        return false;
      }
    }
    return true;
  }

  /** Whether HISTORY alone keeps the next older version, however long ago it was committed. */
  public boolean isInHistory() {
    for (Tally tally : tallies) {
      if (!tally.isInHistory(0)) {
        return false;
      }
    }
    return true;
  }

  /** What has been passed of the cell, as one period knew it. */
  private final class Tally {
    private final Period period;
    private int timestamps;
    private long lastTimestamp;
    private boolean deleted;

    /** The earliest time of all that was passed, which is since when older versions are hidden. */
    private long hiddenSince;

    Tally(Period period) {
      this.period = period;
    }

    void start() {
      timestamps = 0;
      lastTimestamp = NO_TIMESTAMP;
      deleted = false;
      hiddenSince = Ttl.NEVER;
    }

    /** A version counts even if it was deleted at once, or that delete would bring one back. */
    void count(long timestamp, long time) {
      timestamps += timestamp == lastTimestamp ? 0 : 1;
      lastTimestamp = timestamp;
      hiddenSince = Math.min(hiddenSince, time);
    }

    void delete(long time) {
      deleted = true;
      hiddenSince = Math.min(hiddenSince, time);
    }

    Standing standing(long timestamp) {
      if (timestamp == lastTimestamp) {
        return Standing.OVERWRITTEN;
      } else if (timestamps >= period.retention.versions()) {
        return Standing.OUTRANKED;
      }
      return deleted && !period.retention.keepDeleted() ? Standing.DELETED : Standing.KEPT;
    }

    boolean keeps(long timestamp, long time) {
      return standing(timestamp) == Standing.KEPT || isInHistory(time);
    }

    boolean isInHistory(long time) {
      if (hiddenSince == Ttl.NEVER) {
        return true;
      }
      long until = period.end == Ttl.NEVER ? now.getAsLong() : period.end;
      return until - Math.max(time, hiddenSince) < period.retention.historyMillis();
    }
  }
}
