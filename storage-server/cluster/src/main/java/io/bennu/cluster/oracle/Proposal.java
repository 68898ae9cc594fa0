package io.bennu.cluster.oracle;

import io.bennu.api.Commit;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import java.util.List;

/**
 * A transaction that asks to commit. It holds keys, and no values.
 *
 * <p>It is {@link Verdict.Overtaken} if a transaction with a greater id has committed to one of the
 * rows that it writes, so ids order each row's versions as commit numbers do. Likewise if a commit
 * after {@code judgedAt} wrote or locked anything that it read.
 *
 * @param session as for {@link Oracle#lock}
 * @param chosenTimestamp or {@link Commit#CLOCK}
 * @param rowCount how many commit numbers to leave for its rows' positions in a change feed
 * @param force whether its record must reach the disk
 * @param judgedAt the commit at which it read
 * @param deadline it is overtaken if the clock has reached this millisecond; or {@link #UNTIL_READ}
 * @param needsLock whether it is overtaken unless the session has held its lock since it judged
 */
public record Proposal(
    long transaction,
    long session,
    String tenant,
    long chosenTimestamp,
    long rowCount,
    boolean force,
    long catalogVersion,
    long judgedAt,
    long deadline,
    boolean needsLock,
    List<Keys> written,
    List<Keys> read,
    List<Keys> locked,
    List<Unlocked> unlocked) {
  /**
   * The deadline of a timestamp that the front took from the clock. It passes once a read has
   * settled a bound above that timestamp.
   */
  public static final long UNTIL_READ = -1;

  /** Some stored keys of a table. Each list ascends, and may cover more keys than it must. */
  public record Keys(long tableId, List<Key> points, List<KeyRange> ranges) {
    public static Keys all(long tableId) {
      return new Keys(tableId, List.of(), List.of(KeyRange.ALL));
    }
  }

  /** Rows that no commit after {@code readCommit} may have locked, as FOR UPDATE does. */
  public record Unlocked(long readCommit, Keys keys) {}
}
