package io.bennu.cluster.oracle;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.wire.Calls;
import io.bennu.engine.block.Stamp;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@link Oracle} over {@link Calls}. */
public final class OracleClient implements Oracle {
  private static final System.Logger LOG = System.getLogger(OracleClient.class.getName());
  private static final long BEAT_MILLIS = 1_000;
  private static final long LEAVING_SECONDS = 3;
  private static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final int DECISIONS_PER_CALL = 8192;

  private final Front front;
  private final Holdings holdings = new Holdings();
  private final OracleLink link;
  private final Mirror mirror;
  private final SharedTrip catchingUp = new SharedTrip(() -> ask(Ask.CATCH_UP, out -> {}));
  private final Map<Long, Long> definitionTickets = new ConcurrentHashMap<>();
  private final AtomicLong settledBefore = new AtomicLong();
  private final Object writing = new Object();
  private final Object observing = new Object();

  /** One thread for each task, as the lease must not wait for the front. */
  private final ScheduledExecutorService background = Executors.newScheduledThreadPool(2, task -> {
    Thread thread = new Thread(task, "bennu-lease");
    thread.setDaemon(true);
    return thread;
  });

  private volatile long oldestRead;
  private volatile List<Long> idleTickets = List.of();
  private volatile boolean behind;

  /** Creates the database if there is none. The front has the whole catalog when this returns. */
  public OracleClient(Calls calls, Front front) {
    this.front = front;
    link = new OracleLink(calls, holdings);
    mirror = new Mirror(link, front);
    link.open();
    try {
      catchUp();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    oldestRead = published();
    everySecond(this::renew);
    everySecond(() -> {
      if (behind) {
        catchUp();
      }
      observe();
    });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It throws nothing, and ends with the executor.
  private void everySecond(Runnable task) {
    background.scheduleWithFixedDelay(
        () -> quietly(task), BEAT_MILLIS, BEAT_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** For a request that the next report, or the end of the lease, makes up for. */
  private static void quietly(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      LOG.log(
          e instanceof BennuException ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
          "A request to the oracle failed.",
          e);
    }
  }

  private void renew() {
    Head head =
        link.call(Ask.REPORT, holdings.report(oldestRead, idleTickets)::write).head();
    behind = mirror.needsChanges(head);
    if (!behind) {
      mirror.follow(head);
    }
  }

  private void observe() {
    synchronized (observing) {
      oldestRead = front.oldestRead();
      idleTickets = holdings.locks().entrySet().stream()
          .filter(
              lock -> lock.getValue().granted() && front.idleNanos(lock.getKey()) > MAX_IDLE_NANOS)
          .map(lock -> lock.getValue().ticket())
          .toList();
    }
  }

  private ByteReader ask(Ask ask, Consumer<ByteWriter> body) {
    OracleLink.Reply reply = link.call(ask, body);
    mirror.follow(reply.head());
    return reply.body();
  }

  /** Without catching up, so that it never waits for the front. */
  private ByteReader askAside(Ask ask, Consumer<ByteWriter> body) {
    return link.call(ask, body).body();
  }

  @Override
  public String databaseId() {
    return link.databaseId();
  }

  @Override
  public long frontId() {
    return link.frontId();
  }

  @Override
  public boolean isAlive(long frontId) {
    return askAside(Ask.IS_ALIVE, out -> out.putLong(frontId)).getBoolean();
  }

  @Override
  public void catchUp() {
    catchingUp.take();
  }

  @Override
  public long published() {
    return mirror.published();
  }

  @Override
  public long millis() {
    return mirror.millis();
  }

  @Override
  public long catalogVersion() {
    return mirror.catalogVersion();
  }

  @Override
  public void settle(long before) {
    if (before > settledBefore.get()) {
      long settled = ask(Ask.SETTLE, out -> out.putLong(before)).getLong();
      settledBefore.accumulateAndGet(settled, Math::max);
    }
  }

  @Override
  public long begin() {
    while (true) {
      long transaction = holdings.begin();
      if (transaction != 0) {
        return transaction;
      }
      askAside(Ask.CATCH_UP, out -> {});
    }
  }

  @Override
  public void abandon(long transaction) {
    holdings.abandon(transaction);
  }

  @Override
  public Verdict commit(Proposal proposal) {
    link.requireOpen();
    long attempt = holdings.number();
    long ticket = holdings.ticketOf(proposal.session());
    OracleLink.Reply reply;
    try {
      reply = link.call(Ask.COMMIT, out -> {
        out.putLong(attempt);
        Messages.putProposal(out, proposal, ticket);
      });
    } catch (BennuException e) {
      abandon(proposal.transaction());
      throw e.error() == SqlError.BAD_ARGUMENT ? e : outcomeUnknown(e);
    }
    Verdict verdict = Messages.getVerdict(reply.body());
    boolean committed = verdict instanceof Verdict.Committed;
    if (committed || (verdict instanceof Verdict.TableLocked && !proposal.needsLock())) {
      holdings.unlock(proposal.session());
    }
    if (!(verdict instanceof Verdict.TableLocked || verdict instanceof Verdict.StaleCatalog)) {
      holdings.decided(proposal.transaction());
    }
    if (committed) {
      quietly(() -> mirror.follow(reply.head()));
    } else {
      mirror.follow(reply.head());
    }
    return verdict;
  }

  private static BennuException outcomeUnknown(BennuException cause) {
    return SqlError.COMMIT_OUTCOME_UNKNOWN.with(
        "The oracle did not confirm this change, which may have taken effect, whole. Read what it changes before you try again. "
            + cause.getMessage(),
        cause);
  }

  @Override
  public Stamp beginDefinition(long chosenTimestamp) {
    long ticket = holdings.newTicket();
    try {
      Stamp stamp = Messages.getStamp(ask(Ask.BEGIN_DEFINITION, out -> {
        out.putLong(ticket);
        out.putLong(chosenTimestamp);
      }));
      definitionTickets.put(stamp.commit(), ticket);
      return stamp;
    } catch (RuntimeException | Error e) {
      release(ticket, e);
      throw e;
    }
  }

  @Override
  public void finishDefinition(Stamp stamp, List<Entry> changes, @Nullable Proposal writes) {
    Long ticket = definitionTickets.remove(stamp.commit());
    if (ticket == null) {
      throw Definitions.lost();
    }
    try {
      writeOnce(Ask.FINISH_DEFINITION, out -> {
        out.putLong(ticket);
        Messages.putEntries(out, changes);
        out.putBoolean(writes != null);
        if (writes != null) {
          Messages.putProposal(out, writes, 0);
        }
      });
    } finally {
      holdings.drop(ticket);
    }
  }

  @Override
  public void cancelDefinition(Stamp stamp) {
    Long ticket = definitionTickets.remove(stamp.commit());
    if (ticket != null) {
      release(ticket);
    }
  }

  @Override
  public void write(List<Entry> changes) {
    List<Long> catalogTickets = holdings.locks().values().stream()
        .filter(lock -> lock.catalog() && lock.granted())
        .map(Holdings.Held::ticket)
        .toList();
    writeOnce(Ask.WRITE, out -> {
      Messages.putLongs(out, catalogTickets);
      Messages.putEntries(out, changes);
    });
  }

  private void writeOnce(Ask ask, Consumer<ByteWriter> body) {
    link.requireOpen();
    try {
      Head head;
      synchronized (writing) {
        long number = holdings.number();
        head = link.write(ask, number, out -> {
          out.putLong(number);
          body.accept(out);
        });
      }
      mirror.follow(head);
    } catch (BennuException e) {
      boolean refused = e.error() == SqlError.CONFLICT || e.error() == SqlError.LIMIT_EXCEEDED;
      throw refused ? e : outcomeUnknown(e);
    }
  }

  @Override
  public void raise(byte[] key, long atLeast) {
    ask(Ask.RAISE, out -> {
      out.putBytes(key);
      out.putLong(atLeast);
    });
  }

  @Override
  public long count(long counterId, long amount, long limit, long ahead) {
    long request = holdings.number();
    Consumer<ByteWriter> body = out -> {
      out.putLong(request);
      out.putLong(counterId);
      out.putLong(amount);
      out.putLong(limit);
      out.putLong(ahead);
    };
    return (amount == 0 ? askAside(Ask.COUNT, body) : ask(Ask.COUNT, body)).getLong();
  }

  @Override
  public void setCount(long counterId, long value) {
    writeOnce(Ask.SET_COUNT, out -> {
      out.putLong(counterId);
      out.putLong(value);
    });
  }

  @Override
  public void lock(long session, Set<Long> tableIds, String tenant, BooleanSupplier cancelled) {
    try {
      while (!tryTicket(session, tableIds, tenant, cancelled)) {
        requireWanted(cancelled);
      }
    } catch (RuntimeException | Error e) {
      release(holdings.unlock(session), e);
      throw e;
    }
  }

  /** False if the oracle has ended the ticket, or is not the one that it was for. */
  private boolean tryTicket(
      long session, Set<Long> tableIds, String tenant, BooleanSupplier cancelled) {
    long ticket = holdings.newTicket();
    boolean catalog = tableIds.contains(CATALOG);
    long earlier = holdings.hold(session, new Holdings.Held(ticket, catalog, false));
    long epoch = link.epoch();
    try {
      OracleLink.Reply reply = link.call(
          Ask.LOCK,
          out -> {
            out.putLong(epoch);
            out.putLong(ticket);
            out.putLong(earlier);
            Messages.putLongs(out, tableIds);
            out.putString(tenant);
          },
          () -> requireWanted(cancelled));
      boolean granted = reply.body().getBoolean();
      holdings.hold(session, new Holdings.Held(ticket, catalog, granted));
      mirror.follow(reply.head());
      return granted;
    } finally {
      holdings.drop(earlier);
    }
  }

  private void requireWanted(BooleanSupplier cancelled) {
    link.requireOpen();
    if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw SqlError.CANCELLED.with(
          "Cancelled while waiting for a table's write lock. Nothing was written.");
    }
  }

  @Override
  public void unlock(long session) {
    release(holdings.unlock(session));
  }

  @Override
  public boolean isLockedSince(long session, long commit) {
    long ticket = holdings.ticketOf(session);
    return askAside(Ask.IS_LOCKED_SINCE, out -> {
          out.putLong(ticket);
          out.putLong(commit);
        })
        .getBoolean();
  }

  @Override
  public List<Proposal.Keys> writtenAfter(long tableId, long commit) {
    return askAside(Ask.WRITTEN_AFTER, out -> {
          out.putLong(tableId);
          out.putLong(commit);
        })
        .getList(Messages::getKeys);
  }

  /** Does not wait for the oracle a second time if that was out of reach. */
  private void release(long ticket, Throwable failure) {
    if (SqlError.of(failure) == SqlError.CONNECTION_LOST) {
      holdings.drop(ticket);
    } else {
      release(ticket);
    }
  }

  private void release(long ticket) {
    if (ticket != 0) {
      holdings.drop(ticket);
      quietly(() -> askAside(Ask.RELEASE, out -> out.putLong(ticket)));
    }
  }

  @Override
  public long[] decisions(long[] transactions) {
    long[] decisions = new long[transactions.length];
    for (int from = 0; from < transactions.length; from += DECISIONS_PER_CALL) {
      long[] some = Arrays.copyOfRange(
          transactions, from, Math.min(transactions.length, from + DECISIONS_PER_CALL));
      ByteReader in = askAside(Ask.DECISIONS, out -> Messages.putArray(out, some));
      System.arraycopy(Messages.getArray(in), 0, decisions, from, some.length);
    }
    return decisions;
  }

  @Override
  public Marks marks() {
    observe();
    ByteReader in = ask(Ask.MARKS, holdings.report(oldestRead, idleTickets)::write);
    return new Marks(in.getLong(), in.getLong());
  }

  @Override
  public long firstTransactionAfter(long commit) {
    return askAside(Ask.FIRST_TRANSACTION_AFTER, out -> out.putLong(commit)).getLong();
  }

  @Override
  public void forget(long belowTransaction) {
    askAside(Ask.FORGET, out -> out.putLong(belowTransaction));
  }

  /** It does not wait long for an oracle that is out of reach, as the lease ends by itself. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public synchronized void close() {
    if (background.isShutdown()) {
      return;
    }
    Runnable leave = link.close();
    background.execute(() -> quietly(leave));
    background.shutdown();
    try {
      background.awaitTermination(LEAVING_SECONDS, TimeUnit.SECONDS);
      background.shutdownNow();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
