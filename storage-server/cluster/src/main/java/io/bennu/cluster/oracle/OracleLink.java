package io.bennu.cluster.oracle;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Carries a front's requests to the oracle, under a lease that it takes anew when it must. */
final class OracleLink {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(90);
  private static final long MAX_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final byte[] FIRST_ROW = {};

  /** @param leased false if the request was not run, as the lease had ended */
  record Reply(boolean leased, Head head, ByteReader body) {}

  private final Calls calls;
  private final Holdings holdings;
  private volatile long frontId;
  private volatile long epoch;
  private volatile String databaseId = "";
  private volatile boolean closed;

  OracleLink(Calls calls, Holdings holdings) {
    this.calls = calls;
    this.holdings = holdings;
  }

  long frontId() {
    return frontId;
  }

  long epoch() {
    return epoch;
  }

  String databaseId() {
    return databaseId;
  }

  /** Makes the oracle's table if there is none, and takes a lease. */
  void open() {
    try {
      join(0);
    } catch (BennuException e) {
      if (e.error() != SqlError.STALE_SCHEMA) {
        throw e;
      }
      calls
          .regions()
          .create(
              Oracle.TABLE,
              List.of(SystemCells.CATALOG_FAMILY, SystemCells.RECORD_FAMILY),
              List.of());
      join(0);
    }
  }

  /** A lease is named by a transaction id, which the oracle's refusal of the last name brings. */
  synchronized void join(long lostId) {
    for (long id = 0; frontId == lostId; ) {
      requireOpen();
      Reply reply = send(Ask.JOIN, id, out -> {}, patience());
      if (!reply.leased) {
        id = reply.head.firstId();
        continue;
      }
      String found = reply.body.getString();
      if (!databaseId.isEmpty() && !databaseId.equals(found)) {
        closed = true;
        throw SqlError.CONNECTION_LOST.with(
            "The database in " + calls.regions().address() + " has been replaced. Connect again.");
      }
      databaseId = found;
      frontId = id;
    }
  }

  Reply call(Ask ask, Consumer<ByteWriter> body) {
    return call(ask, body, patience());
  }

  /** @param beforePause throws to give up */
  Reply call(Ask ask, Consumer<ByteWriter> body, Runnable beforePause) {
    while (true) {
      requireOpen();
      long id = frontId;
      Reply reply = send(ask, id, body, beforePause);
      if (reply.leased) {
        return reply;
      }
      join(id);
    }
  }

  /** For a numbered write, which must not run again under a new lease if it has under the old. */
  Head write(Ask ask, long number, Consumer<ByteWriter> body) {
    while (true) {
      requireOpen();
      long id = frontId;
      Reply reply = send(ask, id, body, patience());
      long lastWrite = reply.leased ? number : reply.body.getLong();
      if (lastWrite >= number) {
        return reply.head;
      }
      join(id);
      if (lastWrite < 0) {
        throw SqlError.CONNECTION_LOST.with("This client was out of the oracle's reach too long.");
      }
    }
  }

  /** Refuses later calls, and returns what gives the lease back. */
  Runnable close() {
    closed = true;
    return () -> send(Ask.LEAVE, frontId, out -> {}, patience());
  }

  void requireOpen() {
    if (closed) {
      throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
    }
  }

  private Runnable patience() {
    long start = System.nanoTime();
    return () -> {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        throw SqlError.CONNECTION_LOST.with(
            "The oracle of " + calls.regions().address() + " has not answered in time.");
      }
    };
  }

  private Reply send(Ask ask, long id, Consumer<ByteWriter> body, Runnable beforePause) {
    boolean interrupted = false;
    try {
      while (true) {
        ByteReader in = calls.call(Oracle.TABLE, FIRST_ROW, Service.ORACLE, out -> {
          ask.write(out);
          out.putLong(id);
          Messages.putArray(out, holdings.takeAbandoned());
          body.accept(out);
        });
        int status = in.getByte();
        if (status != Ask.AGAIN) {
          Head head = Head.read(in);
          epoch = head.epoch();
          if (status == Ask.DONE) {
            holdings.offer(head.firstId());
          }
          return new Reply(status == Ask.DONE, head, in);
        }
        beforePause.run();
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(
            Math.min(MAX_PAUSE_NANOS, TimeUnit.MICROSECONDS.toNanos(in.getCount())));
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
