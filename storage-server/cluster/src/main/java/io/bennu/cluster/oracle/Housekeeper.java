package io.bennu.cluster.oracle;

import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;

/**
 * Lets go of what fronts no longer hold. The oracle has no thread, so this runs on requests, of
 * which each front sends one a second at least.
 */
final class Housekeeper {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long MILESTONE_STORING_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Parts parts;
  private final SystemLog log;
  private final Tenure tenure;
  private final Leases leases;
  private final Ledger ledger;
  private final Definitions definitions;
  private final Verdicts verdicts;
  private final LongSupplier nanoTime;
  private long tickNanos;
  private long milestonesStoredNanos;

  Housekeeper(Parts parts, Definitions definitions, Verdicts verdicts, LongSupplier nanoTime) {
    this.parts = parts;
    log = parts.log();
    tenure = parts.tenure();
    leases = parts.leases();
    ledger = parts.ledger();
    this.definitions = definitions;
    this.verdicts = verdicts;
    this.nanoTime = nanoTime;
    tickNanos = nanoTime.getAsLong();
    milestonesStoredNanos = tickNanos - MILESTONE_STORING_NANOS;
  }

  void accept(Lease lease, Report report) {
    lease.accept(report);
    release(lease, ticket -> !lease.isLive(ticket));
  }

  void leave(Lease lease) {
    end(lease);
    survey();
    log.awaitBatch(lease.storedIn);
  }

  private void end(Lease lease) {
    leases.end(lease);
    release(lease, ticket -> true);
  }

  private void release(Lease lease, LongPredicate tickets) {
    parts.locks().releaseIf(lease, tickets);
    definitions.cancelIf(lease, tickets);
  }

  /** Runs before each request. */
  void tick() {
    long now = nanoTime.getAsLong();
    tenure.requireStarted(now);
    if (now - tickNanos >= TICK_NANOS) {
      leases.expired(now - tickNanos).forEach(this::end);
      tickNanos = now;
      survey();
      if (now - milestonesStoredNanos >= MILESTONE_STORING_NANOS) {
        milestonesStoredNanos = now;
        log.putState(
            SystemCells.state(SystemCells.MILESTONES, parts.milestones().toBytes()));
        tenure.cover();
      }
    }
  }

  private Oracle.Marks survey() {
    Oracle.Marks needed = leases.survey(ledger.published());
    parts.milestones().add(ledger.lastPosition(), leases.oldestOpen());
    parts.conflicts().forget(needed);
    ledger.prune();
    verdicts.prune();
    return needed;
  }

  /** Marks are stored before they are told, and the next oracle starts from them. */
  Oracle.Marks storeMarks() {
    Oracle.Marks needed = survey();
    Oracle.Marks old = log.root.marks;
    Oracle.Marks marks = new Oracle.Marks(
        Math.max(old.oldestRead(), needed.oldestRead()),
        Math.max(old.oldestTransaction(), needed.oldestTransaction()));
    if (!marks.equals(old)) {
      log.root.marks = marks;
      log.putRoot();
      log.force();
      tenure.cover();
    }
    log.awaitBatch(log.tail());
    return marks;
  }
}
