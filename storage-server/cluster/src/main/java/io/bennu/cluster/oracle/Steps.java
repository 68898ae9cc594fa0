package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Reads each kind of request, without the lock, into the step that answers it. */
final class Steps {
  private static final long SETTLING_PAUSE_NANOS = 200_000;
  private static final int MAX_SETTLING_PAUSES = 10;

  /** It runs under the lock, and returns what writes its reply. */
  interface Step {
    Consumer<ByteWriter> run(Lease lease);
  }

  private final Parts parts;
  private final SystemLog log;
  private final Tenure tenure;
  private final Leases leases;
  private final Ledger ledger;
  private final Definitions definitions;
  private final Verdicts verdicts;
  private final Housekeeper keeper;
  private final LongSupplier wallMillis;

  Steps(
      Parts parts,
      Definitions definitions,
      Verdicts verdicts,
      Housekeeper keeper,
      LongSupplier wallMillis) {
    this.parts = parts;
    log = parts.log();
    tenure = parts.tenure();
    leases = parts.leases();
    ledger = parts.ledger();
    this.definitions = definitions;
    this.verdicts = verdicts;
    this.keeper = keeper;
    this.wallMillis = wallMillis;
  }

  Step read(Ask ask, ByteReader in) {
    return switch (ask) {
      case JOIN ->
        lease -> {
          log.awaitBatch(lease.storedIn);
          return out -> out.putString(log.root.databaseId);
        };
      case LEAVE -> silent(keeper::leave);
      case REPORT -> {
        Report report = Report.read(in);
        yield silent(lease -> keeper.accept(lease, report));
      }
      case MARKS -> {
        Report report = Report.read(in);
        yield lease -> {
          keeper.accept(lease, report);
          Oracle.Marks marks = keeper.storeMarks();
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
        yield lease -> number(settle(before));
      }
      case COMMIT -> {
        long attempt = in.getLong();
        Proposal proposal = Messages.getProposal(in);
        yield lease -> {
          Verdict verdict = verdicts.decide(lease, attempt, proposal);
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
          long lastCommit = epoch == tenure.epoch()
              ? parts.locks().acquire(lease, request, verdicts::settleDeferred)
              : -1;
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
      case WRITTEN_AFTER -> {
        long tableId = in.getLong();
        long commit = in.getLong();
        yield lease -> {
          List<Proposal.Keys> keys = parts.conflicts().writtenAfter(tableId, commit);
          return out -> Messages.putKeysOfCommits(out, keys);
        };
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

  static Consumer<ByteWriter> number(long value) {
    return out -> out.putLong(value);
  }

  private void awaitEndOf(long millis) {
    tenure.clock().moveOnFrom(millis);
    for (int i = 0; i < MAX_SETTLING_PAUSES && wallMillis.getAsLong() == millis; i++) {
      LockSupport.parkNanos(SETTLING_PAUSE_NANOS);
    }
  }

  /** Returns the bound that it has settled, which is not in the future. */
  private long settle(long before) {
    long bound = Math.min(before, tenure.clock().fence());
    log.park(() -> CommitClock.millisOf(definitions.commit()) >= bound);
    ledger.settle(bound);
    return bound;
  }
}
