package io.bennu.engine.catalog;

import io.bennu.api.ReadView;
import io.bennu.exec.expiry.Ttl;
import org.jspecify.annotations.Nullable;

/**
 * A span of time in which one stored table held the rows of a table. TRUNCATE and DROP end one, and
 * FLASHBACK begins another.
 *
 * @param lastCommit no later commit belongs to it
 * @param end its last timestamp plus one, or {@link Ttl#NEVER}
 */
public record Life(Table table, Definition.Version start, long lastCommit, long end) {
  /** The one that a read sees of a table, which for that read has not ended. */
  public static Life at(Table table, long commit, long before) {
    return of(table, commit, before, Ttl.NEVER);
  }

  private static Life of(Table table, long commit, long before, long end) {
    Definition.Version start = table.definition().starts().get(0);
    for (Definition.Version each : table.definition().starts()) {
      start = each.commit() <= commit && each.schema().timestamp() < before ? each : start;
    }
    return new Life(table, start, commit, end);
  }

  /**
   * When TRUNCATE or FLASHBACK began it, or -1 if CREATE did, or it stands for forgotten lives too.
   */
  public long began() {
    return (start.ends() == null && start.replaces() == 0) || table.followsForgotten(start)
        ? -1
        : start.schema().timestamp();
  }

  public @Nullable Life previous() {
    Table replaced = table.atCommit(start.commit() - 1);
    if (!replaced.equals(table)) {
      return of(replaced, start.commit() - 1, ReadView.UNBOUNDED, start.schema().timestamp());
    }
    Definition.Absence gap = start.ends();
    return gap == null ? null : of(table, gap.commit() - 1, ReadView.UNBOUNDED, gap.timestamp());
  }
}
