package io.bennu.cluster.oracle;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Changes to the catalog: the stamp that DDL holds, and writes that a front makes only once. */
final class Definitions {
  private record Open(Lease lease, long ticket, Stamp stamp) {}

  private final SystemLog log;
  private final Tenure tenure;
  private final CommitClock clock;
  private final Leases leases;
  private final Locks locks;
  private final Entries entries;
  private final Ledger ledger;
  private final Conflicts conflicts;
  private @Nullable Open open;

  Definitions(Parts parts) {
    log = parts.log();
    tenure = parts.tenure();
    clock = tenure.clock();
    leases = parts.leases();
    locks = parts.locks();
    entries = parts.entries();
    ledger = parts.ledger();
    conflicts = parts.conflicts();
  }

  boolean isOpen() {
    return open != null;
  }

  /** The number of the open one, or the greatest long. */
  long commit() {
    return open == null ? Long.MAX_VALUE : open.stamp.commit();
  }

  private boolean isOpen(Lease lease, long ticket) {
    return open != null && open.lease.equals(lease) && open.ticket == ticket;
  }

  Stamp begin(Lease lease, long ticket, long chosenTimestamp) {
    log.park(() -> open == null || isOpen(lease, ticket));
    if (!lease.isLive(ticket) || !lease.equals(locks.catalogHolder())) {
      throw lost();
    }
    if (open == null) {
      // This leaves the number below the stamp's for its transaction.
      tenure.take(1);
      open = new Open(lease, ticket, clock.next(chosenTimestamp));
      clock.reserve(open.stamp, 1);
      leases.setDefining(Oracle.transactionOf(open.stamp));
    }
    Stamp stamp = open.stamp;
    ledger.awaitPublished(clock.lastCommit());
    return stamp;
  }

  void finish(
      Lease lease,
      long number,
      long ticket,
      List<Oracle.Entry> changes,
      @Nullable Proposal writes) {
    once(lease, number, () -> {
      Open finished = isOpen(lease, ticket) ? open : null;
      cancelIf(lease, each -> each == ticket);
      lease.end(ticket);
      if (finished == null || !lease.equals(locks.catalogHolder())) {
        throw lost();
      }
      if (writes != null) {
        if (writes.transaction() != Oracle.transactionOf(finished.stamp)) {
          throw SqlError.PROTOCOL_VIOLATION.with("A definition has another's transaction.");
        }
        log.root.definedTransaction = writes.transaction();
        log.root.definedCommit = finished.stamp.commit();
        conflicts.add(writes, finished.stamp.commit());
      }
      entries.change(changes);
      ledger.issue(finished.stamp, writes);
    });
  }

  /** @param catalogTickets the locks on the catalog that the front believes it has */
  void write(Lease lease, long number, List<Long> catalogTickets, List<Oracle.Entry> changes) {
    once(lease, number, () -> {
      if (!catalogTickets.isEmpty()
          && catalogTickets.stream().noneMatch(ticket -> locks.holdsCatalog(lease, ticket))) {
        throw lost();
      }
      entries.change(changes);
    });
  }

  /** A front numbers its writes, and sends one at a time. The number is stored with the write. */
  void once(Lease lease, long number, Runnable write) {
    log.await(() -> number <= lease.lastWrite || !entries.isChanging());
    if (number > lease.lastWrite) {
      if (lease.ended) {
        throw new Again(0);
      }
      write.run();
      leases.recordWrite(lease, number);
    }
    log.awaitBatch(lease.storedIn);
  }

  void cancelIf(Lease lease, LongPredicate tickets) {
    if (open != null && open.lease.equals(lease) && tickets.test(open.ticket)) {
      ledger.abort(Oracle.transactionOf(open.stamp));
      leases.setDefining(0);
      open = null;
      log.signal();
    }
  }

  static BennuException lost() {
    return SqlError.CONFLICT.with(
        "The lock on the catalog was lost, as the oracle moved or this client was out of reach. Nothing was changed. Run the statement again.");
  }
}
