package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.cluster.oracle.Verdict;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OracleCommitTest extends OracleRig {
  private static final Verdict OVERTAKEN = new Verdict.Overtaken();

  private final BareFront one = new BareFront();
  private final BareFront two = new BareFront();

  @Test
  void aCommitIsPublishedToAllAndDecidesItsTransaction() {
    Draft draft = one.draft().writes(1);
    assertThat(two.decision(draft.transaction)).isEqualTo(Oracle.OPEN);
    long commit = draft.commit();
    assertThat(commit).isGreaterThan(draft.transaction);
    assertThat(one.oracle.published()).isEqualTo(commit);
    two.oracle.catchUp();
    assertThat(two.oracle.published()).isEqualTo(commit);
    assertThat(two.decision(draft.transaction)).isEqualTo(commit);
    assertThat(draft.commit()).isEqualTo(commit);
    assertThat(two.oracle.databaseId()).isEqualTo(one.oracle.databaseId()).isNotEmpty();
  }

  @Test
  void idsOrderTheVersionsOfARow() {
    Draft early = one.draft().writes(1);
    Draft elsewhere = one.draft().writes(2);
    Draft late = two.draft().writes(1);
    Draft later = two.draft().writes(1);
    long commit = late.commit();
    assertThat(early.propose()).isEqualTo(OVERTAKEN);
    assertThat(one.oracle.published()).isEqualTo(commit);
    assertThat(one.oracle.begin()).isGreaterThan(commit);
    assertThat(two.decision(early.transaction)).isEqualTo(Oracle.ABORTED);
    elsewhere.commit();
    later.commit();
    early.written.clear();
    assertThat(early.propose()).isEqualTo(OVERTAKEN);
  }

  /** Points, ranges, and lists that are too long to hash, against each other. */
  @Test
  void aReadConflictsWithJustTheKeysWrittenOrLockedSince() {
    Random random = new Random(1);
    int conflicts = 0;
    for (int round = 0; round < 150; round++) {
      Set<Integer> touched = new HashSet<>();
      Set<Integer> read = new HashSet<>();
      Draft reader = one.draft();
      reader.read.add(someKeys(random, read, 100_000));
      for (int commits = random.nextInt(3); commits > 0; commits--) {
        Draft writer = two.draft();
        (random.nextBoolean() ? writer.written : writer.locked)
            .add(someKeys(random, touched, 200_000));
        writer.written.add(range(TABLE + 1, 0, 100));
        writer.commit();
      }
      boolean disjoint = Collections.disjoint(touched, read);
      conflicts += disjoint ? 0 : 1;
      assertThat(reader.propose())
          .as("round %d: %s and %s", round, touched, read)
          .isInstanceOf(disjoint ? Verdict.Committed.class : Verdict.Overtaken.class);
    }
    assertThat(conflicts).isBetween(20, 130);
  }

  private static Proposal.Keys someKeys(Random random, Set<Integer> covered, int paddingFrom) {
    List<Key> points = new ArrayList<>();
    List<KeyRange> ranges = new ArrayList<>();
    boolean withRanges = random.nextBoolean();
    for (int at = random.nextInt(12); at < 24; at += 1 + random.nextInt(12)) {
      covered.add(at);
      if (withRanges && random.nextBoolean()) {
        covered.add(at + 1);
        ranges.add(new KeyRange(key(at), key(at + 2)));
        at++;
      } else {
        points.add(key(at));
      }
    }
    if (random.nextInt(10) == 0) {
      IntStream.range(paddingFrom, paddingFrom + 3000).forEach(at -> points.add(key(at)));
    }
    return new Proposal.Keys(TABLE, points, ranges);
  }

  @Test
  void aRowThatWasLockedSinceIsNamed() {
    Draft loser = one.draft().writes(1);
    Draft winner = one.draft().writes(2);
    two.draft().with(draft -> draft.locked.add(points(TABLE, 1))).commit();
    loser.unlocked.add(new Proposal.Unlocked(loser.judgedAt, points(TABLE, 1)));
    winner.unlocked.add(new Proposal.Unlocked(winner.judgedAt, points(TABLE, 2)));
    assertThat(loser.propose()).isEqualTo(new Verdict.RowLocked(TABLE));
    assertThat(two.decision(loser.transaction)).isEqualTo(Oracle.ABORTED);
    winner.commit();
  }

  @Test
  void hugeCommitsCostOnlyTheirOwnTableItsPrecision() {
    Draft elsewhere = one.draft().reads(1).writes(1);
    Draft victim = one.draft().reads(2);
    Draft sameTable = one.draft().with(draft -> draft.read.add(points(TABLE + 1, 0)));
    one.pinned = elsewhere.judgedAt;
    two.draft().writes(2).commit();
    byte[] padding = new byte[30_000];
    Proposal.Keys huge = new Proposal.Keys(
        TABLE + 1,
        IntStream.range(1, 120)
            .mapToObj(i -> Key.wrap(ByteBuffer.wrap(padding.clone()).putInt(i).array()))
            .toList(),
        List.of());
    for (int i = 0; i < 20; i++) {
      two.draft().with(draft -> draft.written.add(huge)).commit();
    }
    assertThat(sameTable.propose()).isEqualTo(OVERTAKEN);
    assertThat(victim.propose()).isEqualTo(OVERTAKEN);
    elsewhere.commit();
  }

  @Test
  void keysThatAreSentAsRangesStillConflict() {
    Draft inside = one.draft().reads(2 * 12_345);
    Draft outside = one.draft().reads(90_000);
    two.draft().writes(IntStream.range(0, 40_000).map(i -> 2 * i).toArray()).commit();
    assertThat(inside.propose()).isEqualTo(OVERTAKEN);
    outside.commit();
  }

  @Test
  void stampsFollowTheEnginesClock() {
    long commit = one.draft().with(draft -> draft.rowCount = 1_000_000).commit();
    assertThat(one.draft().commit()).isGreaterThanOrEqualTo(commit + 1_000_000);
    assertThat(one.draft().with(draft -> draft.timestamp = 5).propose())
        .isInstanceOfSatisfying(
            Verdict.Committed.class,
            verdict ->
                assertThat(verdict.stamp()).isEqualTo(new Stamp(5, one.oracle.published(), true)));
    Draft future = one.draft().with(draft -> draft.timestamp = one.oracle.millis() + 60_000);
    assertFails(SqlError.BAD_ARGUMENT, future::propose);
    assertThat(two.decision(future.transaction)).isEqualTo(Oracle.ABORTED);
    assertThat(one.draft().with(draft -> draft.deadline = one.oracle.millis()).propose())
        .isEqualTo(OVERTAKEN);
  }

  @Test
  void nothingIsDatedBelowASettledBound() {
    for (int i = 0; i < 20; i++) {
      long before = System.currentTimeMillis() + 1;
      one.oracle.settle(before);
      assertThat(CommitClock.millisOf(two.draft().commit())).isGreaterThanOrEqualTo(before);
    }
  }

  @Test
  void aTimestampFromTheFrontsClockHoldsUntilAReadHasPassedIt() {
    long now = one.oracle.millis() - 1;
    Consumer<Draft> dated = draft -> {
      draft.timestamp = now;
      draft.deadline = Proposal.UNTIL_READ;
    };
    two.oracle.settle(now);
    one.draft().with(dated).commit();
    two.oracle.settle(now + 1);
    assertThat(one.draft().with(dated).propose()).isEqualTo(OVERTAKEN);
    killOracle();
    assertThat(one.draft().with(dated).propose()).isEqualTo(OVERTAKEN);
  }

  @Test
  void aPositionWithinACommitDoesNotPassItsTransaction() {
    Draft draft = one.draft().with(each -> each.rowCount = 10);
    long commit = draft.commit();
    List.of(one, two, one, two).forEach(front -> front.oracle.marks());
    assertThat(one.oracle.firstTransactionAfter(commit + 8)).isLessThanOrEqualTo(draft.transaction);
    assertThat(one.oracle.firstTransactionAfter(commit + 9)).isGreaterThan(draft.transaction);
  }

  @Test
  void aLateRequestCannotCommitWhatWasRefused() {
    two.lock(1, "", TABLE);
    Draft draft = one.draft().writes(1);
    List<byte[]> requests = new CopyOnWriteArrayList<>();
    one.client.beforeEachCall(requests::add);
    assertThat(draft.propose()).isEqualTo(new Verdict.TableLocked());
    two.oracle.unlock(1);
    requests.forEach(request -> two.client.call(Oracle.TABLE, new byte[0], request));
    assertThat(two.decision(draft.transaction)).isEqualTo(Oracle.OPEN);
    draft.commit();
  }

  @Test
  void anAbandonedTransactionIsAbortedWithTheNextRequest() {
    Draft draft = one.draft();
    one.oracle.abandon(draft.transaction);
    one.oracle.catchUp();
    assertThat(two.decision(draft.transaction)).isEqualTo(Oracle.ABORTED);
    assertThat(draft.propose()).isEqualTo(OVERTAKEN);
  }

  @Test
  void aSilentFrontLosesWhatItHeldAndCanGoOn() {
    Draft older = two.draft();
    Draft draft = one.draft().writes(1);
    long lease = one.oracle.frontId();
    one.pinned = draft.judgedAt;
    one.lock(1, "", TABLE);
    one.client.cutOff();
    assertFails(SqlError.COMMIT_OUTCOME_UNKNOWN, draft::propose);
    long commit = two.draft().commit();
    cluster.passSeconds(5, two.oracle::catchUp);
    assertThat(two.oracle.isAlive(lease)).isTrue();
    assertThat(two.oracle.marks().oldestRead()).isLessThan(commit);
    assertThat(two.decision(draft.transaction)).isEqualTo(Oracle.OPEN);

    cluster.passSeconds(7, two.oracle::catchUp);
    assertThat(two.oracle.isAlive(lease)).isFalse();
    assertThat(two.oracle.marks()).isEqualTo(new Oracle.Marks(commit, older.transaction));
    assertThat(two.decision(draft.transaction)).isEqualTo(Oracle.ABORTED);
    two.draft().writes(1).commit();
    older.commit();

    one.client.reconnect();
    assertThat(draft.propose()).isEqualTo(OVERTAKEN);
    one.draft().writes(1).commit();
    assertThat(one.oracle.frontId()).isNotEqualTo(lease);
    assertThat(two.oracle.isAlive(one.oracle.frontId())).isTrue();
    assertThat(one.oracle.marks().oldestRead()).isGreaterThanOrEqualTo(commit);
  }

  @Test
  void aClosedFrontHoldsNothing() {
    Draft draft = one.draft();
    one.lock(1, "", TABLE, Oracle.CATALOG);
    one.oracle.close();
    assertThat(two.oracle.isAlive(one.oracle.frontId())).isFalse();
    assertThat(two.tryLock(1, "", TABLE, Oracle.CATALOG)).isTrue();
    assertThat(two.oracle.marks().oldestTransaction()).isGreaterThan(draft.transaction);
    assertFails(SqlError.CONNECTION_CLOSED, one.oracle::catchUp);
  }

  @Test
  void recordsAreForgottenOnlyBelowTheOldestOpenTransaction() {
    Draft first = one.draft();
    first.commit();
    Draft open = one.draft();
    Draft last = one.draft();
    long commit = last.commit();
    two.oracle.marks();
    two.oracle.marks();
    assertThat(one.oracle.marks().oldestTransaction()).isEqualTo(open.transaction);
    one.oracle.forget(Long.MAX_VALUE);
    SimulatedRegion region = cluster.region(Oracle.TABLE, Key.MIN);
    int rows = region.keys().size();
    region.compact();
    assertThat(region.keys()).hasSize(rows - 1);
    killOracle();
    assertThat(two.oracle.decisions(
            new long[] {last.transaction, first.transaction, open.transaction}))
        .containsExactly(commit, Oracle.FORGOTTEN, Oracle.ABORTED);
  }

  @Test
  void noLaterCommitHasATransactionBelowTheFirstAfter() {
    Random random = new Random(2);
    List<Draft> open = new ArrayList<>();
    NavigableMap<Long, Long> transactionsByCommit = new TreeMap<>();
    for (int i = 0; i < 400; i++) {
      open.add((i % 2 == 0 ? one : two).draft());
      if (open.size() > 3) {
        Draft draft = open.remove(random.nextInt(open.size()));
        transactionsByCommit.put(draft.commit(), draft.transaction);
        draft.oracle.marks();
      }
    }
    long smallestLater = open.get(0).transaction;
    for (Map.Entry<Long, Long> each : transactionsByCommit.descendingMap().entrySet()) {
      assertThat(one.oracle.firstTransactionAfter(each.getKey()))
          .isLessThanOrEqualTo(smallestLater);
      smallestLater = Math.min(smallestLater, each.getValue());
    }
    long last = transactionsByCommit.lastKey();
    long halfway = List.copyOf(transactionsByCommit.keySet()).get(200);
    assertThat(one.oracle.firstTransactionAfter(last)).isGreaterThan(halfway);
    cluster.passSeconds(61, () -> List.of(one, two).forEach(front -> front.oracle.catchUp()));
    killOracle();
    assertThat(one.oracle.firstTransactionAfter(last)).isGreaterThan(halfway);
  }

  @Test
  void commitsThatWaitTogetherArePublishedTogetherAndOnlyWhenStored() throws Exception {
    List<Draft> drafts =
        IntStream.range(0, 8).mapToObj(i -> one.draft().writes(i)).toList();
    CountDownLatch writing = new CountDownLatch(1);
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    cluster.duringWrites(() -> {
      writing.countDown();
      stalled.join();
    });
    List<Future<Long>> commits =
        drafts.stream().map(draft -> threads.submit(draft::commit)).toList();
    writing.await();
    Thread.sleep(100);
    assertThat(commits).noneMatch(Future::isDone);
    assertThat(one.oracle.published()).isEqualTo(drafts.get(0).judgedAt);
    stalled.complete(null);
    for (int i = 0; i < drafts.size(); i++) {
      long commit = commits.get(i).get();
      assertThat(two.decision(drafts.get(i).transaction)).isEqualTo(commit);
    }
  }
}
