package io.bennu.cluster.oracle;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides proposals. */
final class Judge {
  /**
   * Kept so that a request that comes again, or late, cannot commit what its front has given up.
   *
   * @param lastCommit the front must hear of it with the verdict
   */
  private record Refusal(long attempt, Verdict verdict, long lastCommit) {}

  private final Parts parts;
  private final SystemLog log;
  private final CommitClock clock;
  private final Ledger ledger;
  private final Definitions definitions;
  private final Map<Long, Refusal> refusals = new HashMap<>();

  Judge(Parts parts, Definitions definitions) {
    this.parts = parts;
    this.definitions = definitions;
    log = parts.log();
    clock = parts.tenure().clock();
    ledger = parts.ledger();
  }

  /** The proposal's session is the ticket of its lock. */
  Verdict decide(Lease lease, long attempt, Proposal proposal) {
    long transaction = proposal.transaction();
    // A stamp is rarely held for long, and waiting saves the front a new attempt.
    log.tryPark(() -> !definitions.isOpen());
    long commit = ledger.commitOf(transaction);
    while (commit == 0 && parts.entries().isChanging()) {
      log.awaitBatch(log.tail());
      commit = ledger.commitOf(transaction);
    }
    if (commit == Oracle.FORGOTTEN) {
      throw SqlError.COMMIT_OUTCOME_UNKNOWN.with("The oracle has forgotten the transaction.");
    }
    if (commit != 0) {
      long chosen = proposal.chosenTimestamp();
      return published(
          chosen == Commit.CLOCK ? CommitClock.stampOf(commit) : new Stamp(chosen, commit, true));
    }
    Refusal refusal = refusals.get(transaction);
    if (refusal == null || refusal.attempt < attempt) {
      parts.leases().requireLive(lease);
      Stamp stamp = stamp(proposal);
      Verdict objection = objection(lease, proposal, stamp);
      if (objection == null) {
        admit(lease, proposal, stamp);
        return published(stamp);
      }
      refusal = refuse(lease, attempt, proposal, objection);
    }
    ledger.awaitPublished(refusal.lastCommit);
    return refusal.verdict;
  }

  private Stamp stamp(Proposal proposal) {
    try {
      return clock.next(proposal.chosenTimestamp());
    } catch (BennuException e) {
      ledger.abort(proposal.transaction());
      throw e;
    }
  }

  private Verdict published(Stamp stamp) {
    ledger.awaitPublished(stamp.commit());
    return new Verdict.Committed(stamp);
  }

  private @Nullable Verdict objection(Lease lease, Proposal proposal, Stamp stamp) {
    if (!ledger.mayCommit(lease, proposal.transaction())
        || proposal.transaction() >= stamp.commit()) {
      return new Verdict.Overtaken();
    }
    if (proposal.catalogVersion() != parts.entries().version()) {
      return new Verdict.StaleCatalog();
    }
    if (definitions.isOpen() || parts.locks().block(lease, proposal)) {
      return new Verdict.TableLocked();
    }
    Verdict conflict = parts.conflicts().find(proposal);
    boolean late = CommitClock.millisOf(stamp.commit()) >= proposal.deadline()
        || (proposal.needsLock()
            && !parts.locks().isHeldSince(lease, proposal.session(), proposal.judgedAt()));
    return conflict == null && late ? new Verdict.Overtaken() : conflict;
  }

  private void admit(Lease lease, Proposal proposal, Stamp stamp) {
    ledger.issue(stamp, proposal);
    parts.conflicts().add(proposal, stamp.commit());
    parts.locks().release(lease, proposal.session());
    if (!proposal.locked().isEmpty() && stamp.commit() > log.root.lockedUpTo) {
      log.root.lockedUpTo = CommitClock.lastCommitAt(log.root.ceilingMillis);
      log.putRoot();
    }
  }

  private Refusal refuse(Lease lease, long attempt, Proposal proposal, Verdict verdict) {
    if (verdict instanceof Verdict.TableLocked) {
      parts.locks().release(lease, proposal.session());
    } else if (!(verdict instanceof Verdict.StaleCatalog)) {
      ledger.abort(proposal.transaction());
    }
    Refusal refusal = new Refusal(attempt, verdict, clock.lastCommit());
    refusals.put(proposal.transaction(), refusal);
    return refusal;
  }

  void prune() {
    refusals.keySet().removeIf(transaction -> !parts.leases().mayBeOpen(transaction));
  }
}
