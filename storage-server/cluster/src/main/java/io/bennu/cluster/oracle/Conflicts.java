package io.bennu.cluster.oracle;

import org.jspecify.annotations.Nullable;

/** Checks a proposal's keys against those of recent commits. */
final class Conflicts {
  private static final long WINDOW_BYTES = 48 << 20;

  private final KeyWindow writtenByTransaction = new KeyWindow(0, WINDOW_BYTES);
  private final KeyWindow writtenByCommit;
  private final KeyWindow lockedByCommit;

  /**
   * It knows nothing of the commits up to the epoch, but that no later one than this locked rows.
   */
  Conflicts(long epoch, long lockedUpTo) {
    writtenByCommit = new KeyWindow(epoch, WINDOW_BYTES);
    lockedByCommit = new KeyWindow(lockedUpTo, WINDOW_BYTES / 3);
  }

  /** Null if there is none. */
  @Nullable
  Verdict find(Proposal proposal) {
    for (Proposal.Unlocked rows : proposal.unlocked()) {
      if (lockedByCommit.touchedAfter(rows.keys(), rows.readCommit())) {
        return new Verdict.RowLocked(rows.keys().tableId());
      }
    }
    for (Proposal.Keys keys : proposal.written()) {
      if (writtenByTransaction.touchedAfter(keys, proposal.transaction())) {
        return new Verdict.Overtaken();
      }
    }
    for (Proposal.Keys keys : proposal.read()) {
      if (writtenByCommit.touchedAfter(keys, proposal.judgedAt())
          || lockedByCommit.touchedAfter(keys, proposal.judgedAt())) {
        return new Verdict.Overtaken();
      }
    }
    return null;
  }

  void add(Proposal proposal, long commit) {
    writtenByTransaction.add(proposal.written(), proposal.transaction());
    writtenByCommit.add(proposal.written(), commit);
    lockedByCommit.add(proposal.locked(), commit);
  }

  void forget(Oracle.Marks marks) {
    writtenByTransaction.forgetUpTo(marks.oldestTransaction());
    writtenByCommit.forgetUpTo(marks.oldestRead());
    lockedByCommit.forgetUpTo(marks.oldestRead());
  }
}
