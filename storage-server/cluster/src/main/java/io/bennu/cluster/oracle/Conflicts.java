package io.bennu.cluster.oracle;

import io.bennu.cluster.oracle.KeyWindow.Order;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a proposal's keys against those of recent commits. */
final class Conflicts {
  private final KeyWindow written;
  private final KeyWindow locked;

  /**
   * @param epoch it knows nothing of the commits up to this
   * @param lockedUpTo except that none after this one locked rows
   */
  Conflicts(long epoch, long lockedUpTo) {
    written = new KeyWindow(epoch, 64 << 20);
    locked = new KeyWindow(lockedUpTo, 16 << 20);
  }

  /** Null if there is none. */
  @Nullable
  Verdict find(Proposal proposal) {
    for (Proposal.Unlocked rows : proposal.unlocked()) {
      if (locked.touchedAfter(rows.keys(), Order.COMMIT, rows.readCommit())) {
        return new Verdict.RowLocked(rows.keys().tableId());
      }
    }
    for (Proposal.Keys keys : proposal.written()) {
      if (written.touchedAfter(keys, Order.TRANSACTION, proposal.transaction())) {
        return new Verdict.Overtaken();
      }
    }
    for (Proposal.Keys keys : proposal.read()) {
      if (written.touchedAfter(keys, Order.COMMIT, proposal.judgedAt())
          || locked.touchedAfter(keys, Order.COMMIT, proposal.judgedAt())) {
        return new Verdict.Overtaken();
      }
    }
    return null;
  }

  List<Proposal.Keys> writtenAfter(long tableId, long commit) {
    return written.listAfter(tableId, commit);
  }

  void add(Proposal proposal, long commit) {
    written.add(proposal.written(), proposal.transaction(), commit);
    locked.add(proposal.locked(), proposal.transaction(), commit);
  }

  void forget(Oracle.Marks marks) {
    written.forgetUpTo(Math.min(marks.oldestRead(), marks.oldestTransaction()));
    locked.forgetUpTo(marks.oldestRead());
  }
}
