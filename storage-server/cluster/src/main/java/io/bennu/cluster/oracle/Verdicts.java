package io.bennu.cluster.oracle;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides proposals. One that meets a lock is kept for a while, and tried before the lock passes to
 * the next session, so that sessions which take turns do not shut out those that need no lock.
 */
final class Verdicts {
  private static final long MAX_DEFERRAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** The proposal's session is the ticket of its lock. */
  private record Attempt(Lease lease, long number, Proposal proposal, long sinceNanos) {}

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
  private final LongSupplier nanoTime;
  private final Map<Long, Refusal> refusals = new HashMap<>();
  private final Map<Long, Attempt> deferred = new LinkedHashMap<>();

  Verdicts(Parts parts, Definitions definitions, LongSupplier nanoTime) {
    this.parts = parts;
    this.definitions = definitions;
    this.nanoTime = nanoTime;
    log = parts.log();
    clock = parts.tenure().clock();
    ledger = parts.ledger();
  }

  Verdict decide(Lease lease, long number, Proposal proposal) {
    long transaction = proposal.transaction();
    while (true) {
      long commit = ledger.commitOf(transaction);
      Refusal refusal = refusals.get(transaction);
      if (commit == Oracle.FORGOTTEN) {
        throw SqlError.COMMIT_OUTCOME_UNKNOWN.with("The oracle has forgotten the transaction.");
      } else if (commit != 0) {
        long chosen = proposal.chosenTimestamp();
        return published(
            chosen == Commit.CLOCK ? CommitClock.stampOf(commit) : new Stamp(chosen, commit, true));
      } else if (refusal != null && refusal.attempt >= number) {
        ledger.awaitPublished(refusal.lastCommit);
        return refusal.verdict;
      } else if (parts.entries().isChanging()) {
        log.awaitBatch(log.tail());
        continue;
      }
      Attempt waiting = deferred.get(transaction);
      Attempt attempt = waiting != null && waiting.number == number
          ? waiting
          : new Attempt(lease, number, proposal, nanoTime.getAsLong());
      Stamp stamp = settle(attempt);
      if (stamp != null) {
        return published(stamp);
      }
      log.park(() -> !deferred.containsKey(transaction) || !isLockedOut(attempt));
    }
  }

  /** Call before a lock is granted. Their fronts learn the outcome when they ask again. */
  void settleDeferred() {
    for (Attempt attempt : List.copyOf(deferred.values())) {
      // A chosen timestamp can be refused, which only its own request may hear.
      if (!parts.entries().isChanging() && attempt.proposal.chosenTimestamp() <= clock.fence()) {
        settle(attempt);
      }
    }
  }

  /** Commits it and returns its stamp, or else refuses or defers it. */
  private @Nullable Stamp settle(Attempt attempt) {
    Proposal proposal = attempt.proposal;
    deferred.remove(proposal.transaction());
    Stamp stamp = stamp(proposal);
    Verdict objection = objection(attempt, stamp);
    if (objection == null) {
      admit(attempt.lease, proposal, stamp);
      return stamp;
    }
    if (objection instanceof Verdict.TableLocked
        && nanoTime.getAsLong() - attempt.sinceNanos < MAX_DEFERRAL_NANOS) {
      deferred.put(proposal.transaction(), attempt);
    } else {
      refuse(attempt, objection);
    }
    return null;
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

  private boolean isLockedOut(Attempt attempt) {
    return definitions.isOpen() || parts.locks().block(attempt.lease, attempt.proposal);
  }

  private @Nullable Verdict objection(Attempt attempt, Stamp stamp) {
    Proposal proposal = attempt.proposal;
    long transaction = proposal.transaction();
    if (!attempt.lease.mayCommit(transaction)
        || !ledger.isOpen(transaction)
        || transaction >= stamp.commit()) {
      return new Verdict.Overtaken();
    }
    if (proposal.catalogVersion() != parts.entries().version()) {
      return new Verdict.StaleCatalog();
    }
    if (isLockedOut(attempt)) {
      return new Verdict.TableLocked();
    }
    Verdict conflict = parts.conflicts().find(proposal);
    boolean late = ledger.isPastDeadline(proposal, stamp)
        || (proposal.needsLock()
            && !parts.locks().isHeldSince(attempt.lease, proposal.session(), proposal.judgedAt()));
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

  private void refuse(Attempt attempt, Verdict verdict) {
    Proposal proposal = attempt.proposal;
    if (verdict instanceof Verdict.TableLocked) {
      parts.locks().release(attempt.lease, proposal.needsLock() ? 0 : proposal.session());
    } else if (!(verdict instanceof Verdict.StaleCatalog)) {
      ledger.abort(proposal.transaction());
    }
    refusals.put(proposal.transaction(), new Refusal(attempt.number, verdict, clock.lastCommit()));
  }

  void prune() {
    refusals.keySet().removeIf(transaction -> !parts.leases().mayBeOpen(transaction));
    deferred.keySet().removeIf(transaction -> !parts.leases().mayBeOpen(transaction));
  }
}
