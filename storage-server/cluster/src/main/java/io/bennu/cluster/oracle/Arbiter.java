package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.base.Region;
import io.bennu.engine.commit.CommitClock;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The oracle in one opening of its region. Any thread may call it. */
final class Arbiter {
  private final Parts parts;
  private final SystemLog log;
  private final Tenure tenure;
  private final Leases leases;
  private final Ledger ledger;
  private final Definitions definitions;
  private final Housekeeper keeper;
  private final Steps steps;

  Arbiter(Region region, LongSupplier wallMillis, OracleTiming timing) {
    parts = Parts.load(region, wallMillis, timing);
    log = parts.log();
    tenure = parts.tenure();
    leases = parts.leases();
    ledger = parts.ledger();
    definitions = new Definitions(parts);
    Verdicts verdicts = new Verdicts(parts, definitions, timing.nanoTime());
    keeper = new Housekeeper(parts, definitions, verdicts, timing.nanoTime());
    steps = new Steps(parts, definitions, verdicts, keeper, wallMillis);
  }

  long forgottenBelow() {
    return ledger.forgottenBelow();
  }

  /** @throws Again before it has written any of the reply */
  void answer(ByteReader in, ByteWriter reply) {
    Ask ask = Ask.read(in);
    long front = in.getLong();
    long[] abandoned = Messages.getArray(in);
    Steps.Step step = steps.read(ask, in);
    Lease lease;
    Consumer<ByteWriter> body;
    Head head;
    log.lock.lock();
    try {
      keeper.tick();
      if (ask == Ask.JOIN) {
        leases.join(front, ledger.published());
      }
      lease = leases.renew(front);
      for (long transaction : abandoned) {
        ledger.abort(transaction);
      }
      body = lease == null ? Steps.number(leases.lastWriteOfEnded(front)) : step.run(lease);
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

  /** No commit that is yet to be published is dated before this by the clock. */
  private long millis() {
    long undecided = Math.min(ledger.firstUnpublished(), definitions.commit());
    return Math.min(tenure.clock().fence(), CommitClock.millisOf(undecided));
  }
}
