package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.SqlError;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.Verdict;
import io.bennu.engine.commit.CommitClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class OracleLockTest extends OracleRig {
  private final BareFront one = new BareFront();
  private final BareFront two = new BareFront();

  private static Verdict write(BareFront front, long session, String tenant) {
    return front
        .draft()
        .writes(1)
        .with(draft -> draft.session = session)
        .with(draft -> draft.tenant = tenant)
        .propose();
  }

  @Test
  void aLockKeepsOthersOutUntilItsCommit() {
    one.lock(1, "", TABLE);
    assertThat(write(two, 1, "")).isEqualTo(new Verdict.TableLocked());
    assertThat(write(one, 2, "a")).isEqualTo(new Verdict.TableLocked());
    two.draft().with(draft -> draft.written.add(points(TABLE + 1, 1))).commit();

    one.draft()
        .with(draft -> draft.session = 1)
        .with(draft -> draft.deadline = 0)
        .propose();
    assertThat(two.tryLock(1, "", TABLE + 1, TABLE)).isFalse();
    assertThat(write(one, 1, "")).isInstanceOf(Verdict.Committed.class);
    assertThat(write(two, 1, "")).isInstanceOf(Verdict.Committed.class);
  }

  @Test
  void tenantsLockOnlyTheirOwnRows() {
    one.lock(1, "a", TABLE);
    assertThat(write(two, 1, "b")).isInstanceOf(Verdict.Committed.class);
    assertThat(write(two, 1, "a")).isEqualTo(new Verdict.TableLocked());
    assertThat(write(two, 1, "")).isEqualTo(new Verdict.TableLocked());
    assertThat(two.tryLock(1, "b", TABLE)).isTrue();
  }

  @Test
  void theSessionsOfAFrontShareTheCatalogAndPassThoseWhoWaitForIt() throws Exception {
    one.lock(1, "", Oracle.CATALOG);
    CountDownLatch asked = new CountDownLatch(2);
    two.client.beforeEachCall(request -> asked.countDown());
    Future<?> waiter = threads.submit(() -> two.lock(1, "", Oracle.CATALOG, TABLE));
    asked.await();
    one.lock(2, "", Oracle.CATALOG, TABLE);
    one.oracle.unlock(1);
    one.lock(2, "", Oracle.CATALOG);
    assertThat(waiter).isNotDone();
    one.oracle.unlock(2);
    waiter.get();
  }

  @Test
  void onlyAnIdleHolderLosesItsLock() {
    one.lock(1, "", TABLE);
    Draft draft = one.draft().writes(1).with(each -> each.session = 1);
    draft.needsLock = true;
    cluster.passSeconds(100, one.oracle::marks);
    assertThat(write(two, 1, "")).isEqualTo(new Verdict.TableLocked());

    one.idleSessions.add(1L);
    one.oracle.marks();
    two.lock(1, "", TABLE);
    two.oracle.unlock(1);
    assertThat(draft.propose()).isEqualTo(new Verdict.Overtaken());
  }

  @Test
  void aReleaseThatIsLostIsMadeUpFor() {
    one.lock(1, "", TABLE);
    one.client.cutOff();
    one.oracle.unlock(1);
    one.client.reconnect();
    two.lock(1, "", TABLE);
    assertThat(write(two, 1, "")).isInstanceOf(Verdict.Committed.class);
  }

  @Test
  void aCommitWithoutALockGoesBetweenTwoTurns() throws Exception {
    one.lock(1, "", TABLE);
    Draft draft = two.draft().writes(1);
    CountDownLatch askedTwice = new CountDownLatch(2);
    CompletableFuture<Void> heldUp = new CompletableFuture<>();
    Future<Verdict> verdict = threads.submit(() -> {
      Thread committer = Thread.currentThread();
      two.client.beforeEachCall(request -> {
        if (Thread.currentThread().equals(committer)) {
          askedTwice.countDown();
          if (askedTwice.getCount() == 0) {
            heldUp.join();
          }
        }
      });
      return draft.propose();
    });
    askedTwice.await();
    one.oracle.unlock(1);
    one.lock(2, "", TABLE);
    long commit = one.decision(draft.transaction);
    heldUp.complete(null);
    assertThat(verdict.get()).isEqualTo(new Verdict.Committed(CommitClock.stampOf(commit)));
  }

  @Test
  void anInterruptEndsAWait() {
    one.lock(1, "", TABLE);
    Thread.currentThread().interrupt();
    assertFails(SqlError.CANCELLED, () -> two.lock(1, "", TABLE));
    assertThat(Thread.interrupted()).isTrue();
    one.oracle.unlock(1);
    assertThat(one.tryLock(2, "", TABLE)).isTrue();
  }

  @Test
  void sessionsOfSeveralFrontsTakeTurnsOnOneRow() throws Exception {
    List<BareFront> fronts = List.of(one, two, new BareFront(), new BareFront());
    one.lock(0, "", TABLE);
    CountDownLatch ready = new CountDownLatch(64);
    Queue<Long> turns = new ConcurrentLinkedQueue<>();
    List<Future<?>> sessions = new ArrayList<>();
    for (long id = 1; id <= 64; id++) {
      long session = id;
      BareFront front = fronts.get((int) id % fronts.size());
      sessions.add(threads.submit(() -> {
        AtomicBoolean queued = new AtomicBoolean();
        for (int round = 0; round < 4; round++) {
          front.oracle.lock(session, Set.of(TABLE), "", () -> {
            if (!queued.getAndSet(true)) {
              ready.countDown();
            }
            return false;
          });
          turns.add(session);
          Draft draft = new Draft(front.oracle).reads(1).writes(1);
          draft.session = session;
          draft.needsLock = true;
          draft.commit();
        }
      }));
    }
    ready.await();
    one.oracle.unlock(0);
    for (Future<?> session : sessions) {
      session.get();
    }
    // A thread that is kept off the processor for a second is passed over, so some may be.
    assertThat(turns.stream().limit(64).distinct().count()).isGreaterThan(48);
  }
}
