package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.base.Region;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;

/** The oracle in one opening of its region. Any thread may call it. */
final class Arbiter {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long MILESTONE_STORING_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long SETTLING_PAUSE_NANOS = 200_000;
  private static final int MAX_SETTLING_PAUSES = 10;

  /** A request that has been read. It runs under the lock, and returns what writes its reply. */
  interface Step {
    Consumer<ByteWriter> run(Lease lease);
  }

  private final Parts parts;
  private final SystemLog log;
  private final Tenure tenure;
  private final Leases leases;
  private final Ledger ledger;
  private final Definitions definitions;
  private final Judge judge;
  private final LongSupplier wallMillis;
  private final LongSupplier nanoTime;
  private long tickNanos;
  private long milestonesStoredNanos;

  Arbiter(Region region, LongSupplier wallMillis, OracleTiming timing) {
    parts = Parts.load(region, wallMillis, timing);
    log = parts.log();
    tenure = parts.tenure();
    leases = parts.leases();
    ledger = parts.ledger();
    definitions = new Definitions(parts);
    judge = new Judge(parts, definitions);
    this.wallMillis = wallMillis;
    nanoTime = timing.nanoTime();
    tickNanos = nanoTime.getAsLong();
    milestonesStoredNanos = tickNanos - MILESTONE_STORING_NANOS;
  }

  long forgottenBelow() {
    return ledger.forgottenBelow();
  }

  /** @throws Again before it has written any of the reply */
  void answer(ByteReader in, ByteWriter reply) {
    Ask ask = Ask.read(in);
    long front = in.getLong();
    long[] abandoned = Messages.getArray(in);
    Step step = read(ask, in);
    Lease lease;
    Consumer<ByteWriter> body;
    Head head;
    log.lock.lock();
    try {
      tick();
      if (ask == Ask.JOIN) {
        leases.join(front);
      }
      lease = leases.renew(front);
      for (long transaction : abandoned) {
        ledger.abort(transaction);
      }
      body = lease == null ? number(leases.lastWriteOfEnded(front)) : step.run(lease);
      head = new Head(
          tenure.epoch(),
          ledger.published(),
          millis(),
          parts.entries().version(),
          tenure.take(Head.IDS));
      tenure.prove();
    } finally {
      log.lock.unlock();
    }
    reply.putByte(lease == null ? Ask.NO_LEASE : Ask.DONE);
    head.write(reply);
    body.accept(reply);
  }

  private Step read(Ask ask, ByteReader in) {
    return switch (ask) {
      case JOIN ->
        lease -> {
          log.awaitBatch(lease.storedIn);
          return out -> out.putString(log.root.databaseId);
        };
      case LEAVE ->
        silent(lease -> {
          end(lease);
          survey();
          log.awaitBatch(lease.storedIn);
        });
      case REPORT -> {
        Report report = Report.read(in);
        yield silent(lease -> accept(lease, report));
      }
      case MARKS -> {
        Report report = Report.read(in);
        yield lease -> {
          accept(lease, report);
          Oracle.Marks marks = storeMarks();
          return out -> {
            out.putLong(marks.oldestRead());
            out.putLong(marks.oldestTransaction());
          };
        };
      }
      case CATCH_UP -> silent(lease -> {});
      case CHANGES -> {
        long base = in.getLong();
        long cursor = in.getLong();
        yield lease -> parts.entries().after(base, cursor)::write;
      }
      case SETTLE -> {
        long before = in.getLong();
        awaitEndOf(before - 1);
        yield silent(lease -> settle(before));
      }
      case COMMIT -> {
        long attempt = in.getLong();
        Proposal proposal = Messages.getProposal(in);
        yield lease -> {
          Verdict verdict = judge.decide(lease, attempt, proposal);
          return out -> Messages.putVerdict(out, verdict);
        };
      }
      case BEGIN_DEFINITION -> {
        long ticket = in.getLong();
        long chosenTimestamp = in.getLong();
        yield lease -> {
          Stamp stamp = definitions.begin(lease, ticket, chosenTimestamp);
          return out -> Messages.putStamp(out, stamp);
        };
      }
      case FINISH_DEFINITION -> {
        long number = in.getLong();
        long ticket = in.getLong();
        List<Oracle.Entry> changes = Messages.getEntries(in);
        Proposal writes = in.getBoolean() ? Messages.getProposal(in) : null;
        yield silent(lease -> definitions.finish(lease, number, ticket, changes, writes));
      }
      case WRITE -> {
        long number = in.getLong();
        List<Long> catalogTickets = Messages.getLongs(in);
        List<Oracle.Entry> changes = Messages.getEntries(in);
        yield silent(lease -> definitions.write(lease, number, catalogTickets, changes));
      }
      case RAISE -> {
        byte[] key = Messages.getEntryKey(in);
        long atLeast = in.getLong();
        yield silent(lease -> parts.entries().raise(key, atLeast));
      }
      case COUNT -> {
        long request = in.getLong();
        long id = in.getLong();
        long amount = in.getLong();
        long limit = in.getLong();
        long ahead = in.getLong();
        yield lease -> {
          long before =
              lease.countOnce(request, () -> parts.counts().add(id, amount, limit, ahead));
          parts.counts().awaitStored(id);
          return number(before);
        };
      }
      case SET_COUNT -> {
        long number = in.getLong();
        long id = in.getLong();
        long value = in.getLong();
        yield silent(
            lease -> definitions.once(lease, number, () -> parts.counts().set(id, value)));
      }
      case LOCK -> {
        long epoch = in.getLong();
        Locks.Request request = new Locks.Request(
            in.getLong(),
            in.getLong(),
            Messages.getLongs(in).stream().distinct().toList(),
            in.getString());
        yield lease -> {
          // A late request must not bring back a lock that an earlier oracle granted.
          long lastCommit = epoch == tenure.epoch() ? parts.locks().acquire(lease, request) : -1;
          ledger.awaitPublished(lastCommit);
          return out -> out.putBoolean(lastCommit >= 0);
        };
      }
      case RELEASE -> {
        long ticket = in.getLong();
        yield silent(lease -> {
          parts.locks().release(lease, ticket);
          definitions.cancelIf(lease, each -> each == ticket);
        });
      }
      case DECISIONS -> {
        long[] transactions = Messages.getArray(in);
        yield lease -> {
          long[] decisions = ledger.decisions(transactions);
          return out -> Messages.putArray(out, decisions);
        };
      }
      case FIRST_TRANSACTION_AFTER -> {
        long commit = in.getLong();
        yield lease -> number(parts.milestones().firstTransactionAfter(commit));
      }
      case FORGET -> {
        long below = in.getLong();
        yield silent(lease -> ledger.forget(below));
      }
      case IS_LOCKED_SINCE -> {
        long ticket = in.getLong();
        long commit = in.getLong();
        yield lease -> {
          boolean held = parts.locks().isHeldSince(lease, ticket, commit);
          return out -> out.putBoolean(held);
        };
      }
      case IS_ALIVE -> {
        long front = in.getLong();
        yield lease -> {
          boolean alive = leases.isAlive(front);
          return out -> out.putBoolean(alive);
        };
      }
    };
  }

  private static Step silent(Consumer<Lease> action) {
    return lease -> {
      action.accept(lease);
      return out -> {};
    };
  }

  private static Consumer<ByteWriter> number(long value) {
    return out -> out.putLong(value);
  }

  /** No commit that is yet to be published is dated before this by the clock. */
  private long millis() {
    return Math.min(tenure.clock().fence(), undecidedMillis());
  }

  private long undecidedMillis() {
    return CommitClock.millisOf(Math.min(ledger.firstUnpublished(), definitions.commit()));
  }

  private void awaitEndOf(long millis) {
    tenure.clock().moveOnFrom(millis);
    for (int i = 0; i < MAX_SETTLING_PAUSES && wallMillis.getAsLong() == millis; i++) {
      LockSupport.parkNanos(SETTLING_PAUSE_NANOS);
    }
  }

  private void settle(long before) {
    long bound = Math.min(before, tenure.clock().fence());
    log.park(() -> CommitClock.millisOf(definitions.commit()) >= bound);
    log.await(() -> CommitClock.millisOf(ledger.firstUnpublished()) >= bound);
  }

  private void accept(Lease lease, Report report) {
    lease.accept(report);
    release(lease, ticket -> !lease.isLive(ticket));
  }

  private void end(Lease lease) {
    leases.end(lease);
    release(lease, ticket -> true);
  }

  private void release(Lease lease, LongPredicate tickets) {
    parts.locks().releaseIf(lease, tickets);
    definitions.cancelIf(lease, tickets);
  }

  /** The oracle has no thread. Requests keep its house, and fronts send one every second. */
  private void tick() {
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
    parts.milestones().add(tenure.clock().lastCommit(), leases.oldestOpen());
    parts.conflicts().forget(needed);
    ledger.prune();
    judge.prune();
    return needed;
  }

  /** Marks are stored before they are told, and the next oracle starts from them. */
  private Oracle.Marks storeMarks() {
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
