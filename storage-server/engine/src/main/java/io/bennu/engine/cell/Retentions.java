package io.bennu.engine.cell;

import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.commit.CommitClock;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Tells which versions of a cell every retention that it has had keeps, so that a longer one brings
 * back nothing that compaction was free to drop. It is shown them newest first.
 */
final class Retentions {
  private final List<Period> periods = new ArrayList<>(1);

  /** One retention, which knew of the commits before {@code endCommit}. */
  private static final class Period {
    final Retention retention;
    final long endCommit;
    final LongSupplier endMillis;
    int newerCount;

    /** The earliest among the newer versions, which is when the next one was replaced. */
    long newerCommit;

    boolean deletedLater;

    Period(Retention retention, long endCommit, LongSupplier endMillis) {
      this.retention = retention;
      this.endCommit = endCommit;
      this.endMillis = endMillis;
    }

    boolean pass(long commit) {
      if (commit >= endCommit) {
        return true;
      }
      boolean kept = newerCount == 0
          || (newerCount < retention.versions() && (!deletedLater || retention.keepDeleted()))
          || endMillis.getAsLong() - CommitClock.millisOf(Math.max(commit, newerCommit))
              < retention.historyMillis();
      newerCount++;
      newerCommit = Math.min(newerCommit, commit);
      return kept;
    }
  }

  Retentions(Definition table, Function<TableOptions, Retention> ofCell, LongSupplier now) {
    List<Definition.Version> schemas = table.versions();
    for (int i = 0; i + 1 < schemas.size(); i++) {
      Retention retention = ofCell.apply(schemas.get(i).schema().options());
      Definition.Version next = schemas.get(i + 1);
      if (!retention.equals(ofCell.apply(next.schema().options()))) {
        periods.add(
            new Period(retention, next.commit(), () -> CommitClock.millisOf(next.commit())));
      }
    }
    periods.add(new Period(ofCell.apply(table.current().options()), Long.MAX_VALUE, now));
  }

  void startCell() {
    for (Period period : periods) {
      period.newerCount = 0;
      period.newerCommit = Long.MAX_VALUE;
      period.deletedLater = false;
    }
  }

  void passDelete(long commit) {
    for (Period period : periods) {
      period.deletedLater |= commit < period.endCommit;
    }
  }

  /** An expiry counts as a delete once its time has come, even for a read from before it. */
  void passExpiry(long time) {
    for (int i = 0; time != Ttl.NEVER && i < periods.size(); i++) {
      Period period = periods.get(i);
      period.deletedLater |= time <= period.endMillis.getAsLong();
    }
  }

  /** A version that a later commit replaced with one of the same timestamp. */
  void passReplaced(long commit) {
    for (Period period : periods) {
      if (commit < period.endCommit) {
        period.newerCount = Math.max(1, period.newerCount);
        period.newerCommit = Math.min(period.newerCommit, commit);
      }
    }
  }

  /** Returns whether the version is kept. */
  boolean pass(long commit) {
    boolean kept = true;
    for (Period period : periods) {
      kept &= period.pass(commit);
    }
    return kept;
  }
}
