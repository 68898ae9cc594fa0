package io.bennu.exec.expiry;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells how far back a table's retention keeps a row whole, which is the same whether or not
 * compaction has run. It is shown what happened to one row after another, from new to old, and says
 * before each upsert whether the state that this left is safe. What an earlier retention let go
 * stays gone. One thread at a time.
 */
public final class KeptVersions {
  private final List<Rule> rules = new ArrayList<>();
  private final long heldAfter;

  /**
   * @param steps every schema that the table has had, oldest first
   * @param heldAfter an open read keeps whatever the commits after this one replaced
   * @param now no earlier than any compaction whose result is read
   */
  public KeptVersions(List<Lifetimes.Step> steps, long heldAfter, long now) {
    this.heldAfter = heldAfter;
    TableSchema today = steps.get(steps.size() - 1).schema();
    Set<String> mortal = new HashSet<>();
    for (int i = 0; i < steps.size(); i++) {
      TableOptions options = steps.get(i).schema().options();
      Lifetimes.Step next = i + 1 < steps.size() ? steps.get(i + 1) : null;
      if (next != null && keepsAlike(options, next.schema().options())) {
        continue;
      }
      long lastCommit = next == null ? Long.MAX_VALUE : next.commit();
      long until = next == null ? now : next.time();
      rules.add(new Rule(options.widestRetention(), null, false, lastCommit, until));
      for (String family : today.families()) {
        Retention own = options.retention(family);
        if (own.hasTtl()) {
          mortal.add(family);
        }
        BitSet columns = columnIds(today, family);
        if (!columns.isEmpty()
            && (mortal.contains(family) || !options.familyRetention().isEmpty())) {
          rules.add(new Rule(own, columns, mortal.contains(family), lastCommit, until));
        }
      }
    }
  }

  private static boolean keepsAlike(TableOptions one, TableOptions other) {
    return one.retention().equals(other.retention())
        && one.familyRetention().equals(other.familyRetention());
  }

  private static BitSet columnIds(TableSchema table, String family) {
    BitSet ids = new BitSet();
    table.columns().stream()
        .filter(column -> column.family().equals(family))
        .mapToInt(Column::id)
        .forEach(ids::set);
    return ids;
  }

  /** Whether it matters which columns an upsert set. */
  public boolean weighsColumns() {
    return rules.stream().anyMatch(rule -> rule.columns != null);
  }

  public void startRow() {
    for (int i = 0; i < rules.size(); i++) {
      rules.get(i).start();
    }
  }

  /**
   * Whether the state that the next older upsert left is whole. Once it is not, no older one is.
   */
  public boolean isWhole() {
    for (int i = 0; i < rules.size(); i++) {
      if (!rules.get(i).keeps()) {
        return false;
      }
    }
    return true;
  }

  /**
   * The same for a state that was replaced within its own millisecond. Only HISTORY keeps those.
   */
  public boolean isInHistory() {
    for (int i = 0; i < rules.size(); i++) {
      if (!rules.get(i).inHistory) {
        return false;
      }
    }
    return true;
  }

  /** {@code time} is that of the commit. The ids are needed only if it {@link #weighsColumns}. */
  public void passUpsert(long timestamp, long commit, long time, int[] columnIds) {
    for (int i = 0; i < rules.size(); i++) {
      Rule rule = rules.get(i);
      // A later commit that is dated within a rule's time may hide a version which counted then.
      if ((rule.pass(timestamp, commit, time) || timestamp <= rule.until)
          && rule.isTouchedBy(columnIds)) {
        rule.age(commit, time);
        rule.count(timestamp);
      }
    }
  }

  /** One that is dated back may hide a version which had pushed older ones out, so it counts. */
  public void passDelete(long timestamp, long commit, long time) {
    for (int i = 0; timestamp < time && i < rules.size(); i++) {
      if (timestamp <= rules.get(i).until) {
        rules.get(i).count(timestamp);
      }
    }
    end(timestamp, commit, time);
  }

  /**
   * An expiry, with the commit of the version that it ends and its own time. It also ended the
   * cells that the version took over, so it counts under a retention that is older than the commit.
   */
  public void passEnd(long timestamp, long commit, long time) {
    long earliest = commit;
    for (int i = 0; i < rules.size(); i++) {
      if (time <= rules.get(i).until) {
        earliest = Math.min(earliest, rules.get(i).lastCommit);
      }
    }
    end(timestamp, earliest, time);
  }

  private void end(long timestamp, long commit, long time) {
    for (int i = 0; i < rules.size(); i++) {
      Rule rule = rules.get(i);
      if (rule.pass(timestamp, commit, time)) {
        rule.age(commit, time);
        rule.deleted = true;
        rule.newestCounted = timestamp; // What it hid at once was never visible.
      }
    }
  }

  /**
   * A truncated table's cells go on expiring, so its last state is no safer than a replaced one.
   */
  public void passTruncation(long timestamp) {
    for (int i = 0; i < rules.size(); i++) {
      rules.get(i).allowForExpiredCells(timestamp);
    }
  }

  /** One retention, for as long as it held, over a family's columns or else over the marker. */
  private final class Rule {
    private final Retention retention;
    private final @Nullable BitSet columns;
    private final boolean cellsExpire;
    private final long lastCommit;
    private final long until;

    private boolean inHistory;
    private boolean deleted;
    private int newer;
    private long newestCounted;

    Rule(
        Retention retention,
        @Nullable BitSet columns,
        boolean cellsExpire,
        long lastCommit,
        long until) {
      this.retention = retention;
      this.columns = columns;
      this.cellsExpire = cellsExpire;
      this.lastCommit = lastCommit;
      this.until = until;
    }

    void start() {
      inHistory = true;
      deleted = false;
      newer = 0;
      newestCounted = -1;
    }

    boolean keeps() {
      return inHistory || (newer < retention.versions() && (!deleted || retention.keepDeleted()));
    }

    /** Returns whether it happened while this retention held, or before. */
    boolean pass(long timestamp, long commit, long time) {
      allowForExpiredCells(timestamp);
      return commit <= lastCommit && (time <= until || lastCommit == Long.MAX_VALUE);
    }

    /** A cell of the state that ended then may have expired right after, and left no trace. */
    void allowForExpiredCells(long timestamp) {
      if (cellsExpire && until - timestamp >= retention.historyMillis()) {
        inHistory = false;
        deleted = true;
      }
    }

    void count(long timestamp) {
      newer += timestamp == newestCounted ? 0 : 1;
      newestCounted = timestamp;
    }

    void age(long commit, long time) {
      inHistory &= commit > heldAfter || until - time < retention.historyMillis();
    }

    boolean isTouchedBy(int[] columnIds) {
      if (columns == null) {
        return true;
      }
      for (int id : columnIds) {
        if (columns.get(id)) {
          return true;
        }
      }
      return false;
    }
  }
}
