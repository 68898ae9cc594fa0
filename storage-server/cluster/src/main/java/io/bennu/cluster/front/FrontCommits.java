package io.bennu.cluster.front;

import io.bennu.api.Commit;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.CatalogChange;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Commits;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Judge;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a front's commits. Only the engine's own checks refuse one: a loss at the oracle means that
 * it is judged again, and after a few losses under its tables' locks.
 */
final class FrontCommits implements Commits {
  private static final int TRIES_WITHOUT_LOCK = 3;

  /** The oracle's clock moves on to a timestamp that lies ahead of it. */
  private static final long MAX_LEAD_MILLIS = 200;

  private final Front front;
  private final Deque<Judge> idleJudges = new ConcurrentLinkedDeque<>();

  /** The sessions that have asked for a lock, and may still hold it. */
  private final Map<Long, Locker> locking = new ConcurrentHashMap<>();

  private record Locker(Readers.Pins session, long sinceNanos) {}

  FrontCommits(Front front) {
    this.front = front;
  }

  @Override
  public long commit(
      List<TableWrite> writes,
      long byteSize,
      long chosenTimestamp,
      Readers.@Nullable Pin reads,
      String tenant,
      Readers.Pins session,
      Completion completion) {
    long chosen = Judge.timestampOf(writes, chosenTimestamp);
    Attempt.Request request =
        new Attempt.Request(writes, chosen, reads, tenant, session, completion);
    boolean hadLock = locking.containsKey(session.id());
    session.setWorking(true);
    try {
      long timestamp = withJudge(judge -> commit(judge, request));
      locking.remove(session.id());
      return timestamp;
    } finally {
      session.setWorking(false);
      if (!hadLock) {
        unlockTable(session);
      }
    }
  }

  private long commit(Judge judge, Attempt.Request request) {
    Readers.Pins session = request.session();
    // The oracle checks what was read, so the first try may rest on an old snapshot.
    boolean fresh = dependsOnTheTime(request);
    long lead = 0;
    for (int losses = 0; ; fresh = true) {
      boolean lastResort = losses >= TRIES_WITHOUT_LOCK;
      long announced = lastResort ? prepareLastResort(request, lead) : Attempt.UNANNOUNCED;
      long ahead = announced == Attempt.UNANNOUNCED ? lead : 0;
      try (Readers.Pin pin = fresh ? session.pinVersions() : session.pinKnown();
          Trial trial = new Trial(pin.commit(), pin.millis() + ahead)) {
        Attempt attempt;
        try {
          attempt = new Attempt(
              front,
              judge,
              request,
              trial,
              locking.containsKey(session.id()),
              lastResort,
              lead > 0);
        } catch (BennuException e) {
          if (fresh || e.error() == SqlError.CONNECTION_LOST) {
            throw e;
          }
          continue;
        }
        Stamp stamp = attempt.commit(announced);
        if (stamp != null) {
          return stamp.timestamp();
        }
        losses++;
        if (lastResort && attempt.isDatedEarly()) {
          // No lock keeps reads of the present time away, so it is dated when it will be done.
          lead = 2 * Math.max(Math.min(lead, MAX_LEAD_MILLIS), front.millis() - pin.millis());
        }
      } finally {
        if (announced != Attempt.UNANNOUNCED) {
          front.oracle().abandon(announced);
        }
      }
    }
  }

  /** Locks the tables. If the lead would be too long, it begins a transaction that reads await. */
  private long prepareLastResort(Attempt.Request request, long lead) {
    Set<Long> tableIds = idsWithOwners(request.writes().stream().map(TableWrite::table));
    boolean slow = lead > MAX_LEAD_MILLIS;
    lock(tableIds, slow ? CatalogObject.GLOBAL : request.tenant(), request.session());
    return slow ? front.earlyCommits().announce(tableIds) : Attempt.UNANNOUNCED;
  }

  private static boolean dependsOnTheTime(Attempt.Request request) {
    return request.chosenTimestamp() != Commit.CLOCK
        || request.writes().stream()
            .map(write -> write.table().definition())
            .anyMatch(FrontCommits::dependsOnTheTime);
  }

  static boolean dependsOnTheTime(Definition table) {
    return table.current().options().raw() || table.lifetimes().areSet();
  }

  /** A companion's owner stands for it in the locks and reads of other sessions. */
  static Set<Long> idsWithOwners(Stream<Table> tables) {
    Set<Long> ids = new HashSet<>();
    tables.forEach(table -> {
      ids.add(table.id());
      Definition.Owner owner = table.definition().owner();
      if (owner != null) {
        ids.add(owner.tableId());
      }
    });
    return ids;
  }

  /** A judge keeps what it has compiled, and serves one thread at a time. */
  private <T> T withJudge(Function<Judge, T> work) {
    Judge idle = idleJudges.pollFirst();
    Judge judge = idle != null ? idle : new Judge(front.catalog(), front.readers());
    try {
      return work.apply(judge);
    } finally {
      idleJudges.addFirst(judge);
    }
  }

  @Override
  public void check(List<TableWrite> writes, Readers.Pins session) {
    try (Readers.Pin pin = session.pinVersions();
        Trial trial = new Trial(pin.commit(), pin.millis())) {
      writes.forEach(write -> write.table().tablets().expect(write.rows()));
      withJudge(judge -> {
        judge.check(writes, Judge.stampAfter(trial.commit(), trial.millis(), Commit.CLOCK));
        return writes;
      });
    }
  }

  @Override
  public void changeCatalog(
      long chosenTimestamp,
      Function<Stamp, List<TableWrite>> writesOf,
      Function<Stamp, CatalogChange> change) {
    new Redefinition(front, writesOf, change).commit(chosenTimestamp);
  }

  @Override
  public void lockTable(long tableId, String tenant, Readers.Pins session) {
    lock(Set.of(tableId), tenant, session);
  }

  boolean hasLock(Readers.Pins session) {
    return locking.containsKey(session.id());
  }

  void lock(Set<Long> tableIds, String tenant, Readers.Pins session) {
    locking.put(session.id(), new Locker(session, System.nanoTime()));
    front.oracle().lock(session.id(), tableIds, tenant, session::isCancelled);
    // Its session may have been closed meanwhile, and must be able to unlock again.
    locking.put(session.id(), new Locker(session, System.nanoTime()));
  }

  /** As {@link Oracle.Front#idleNanos}. */
  long idleNanos(long session) {
    Locker locker = locking.get(session);
    return locker == null ? 0 : locker.session.idleNanos(locker.sinceNanos);
  }

  @Override
  public void unlockTable(Readers.Pins session) {
    if (locking.remove(session.id()) != null) {
      front.oracle().unlock(session.id());
    }
  }
}
