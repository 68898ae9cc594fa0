package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.cluster.oracle.Verdict;
import io.bennu.cluster.wire.Calls;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class OracleFailoverTest extends OracleRig {
  @Test
  void clientsThatRaceMakeOneDatabase() throws Exception {
    Callable<String> open = () -> new BareFront().oracle.databaseId();
    Set<String> ids = new HashSet<>();
    for (Future<String> id : threads.invokeAll(Collections.nCopies(6, open))) {
      ids.add(id.get());
    }
    killOracle();
    assertThat(ids).containsExactly(open.call());
  }

  @Test
  void aCommitHasOneOutcomeWhereverTheOracleDies() {
    BareFront front = new BareFront();
    Set<Class<?>> outcomes = new HashSet<>();
    for (int step = 0; step < 5; step++) {
      Draft draft = front.draft().writes(1);
      killOracleAtStep(step);
      Verdict verdict = draft.propose();
      cluster.duringWrites(() -> {});
      outcomes.add(verdict.getClass());
      killOracle();
      assertThat(draft.propose()).isEqualTo(verdict);
      assertThat(front.decision(draft.transaction))
          .isEqualTo(
              verdict instanceof Verdict.Committed done ? done.stamp().commit() : Oracle.ABORTED)
          .isLessThanOrEqualTo(front.oracle.published());
    }
    assertThat(outcomes).containsOnly(Verdict.Committed.class, Verdict.Overtaken.class);
  }

  @Test
  void aWriteThatFailsIsMadeAgain() {
    BareFront front = new BareFront();
    Draft draft = front.draft().writes(1);
    AtomicInteger steps = new AtomicInteger();
    cluster.duringWrites(() -> {
      if (Set.of(0, 2, 3).contains(steps.getAndIncrement())) {
        throw new IllegalStateException("The log is not available");
      }
    });
    long commit = draft.commit();
    assertThat(steps).hasValueGreaterThan(4);
    front.lock(1, "", Oracle.CATALOG);
    Stamp stamp = front.oracle.beginDefinition(Commit.CLOCK);
    front.oracle.finishDefinition(
        stamp, List.of(), new Draft(front.oracle, Oracle.transactionOf(stamp)).proposal());
    // The next oracle writes while it loads.
    killOracle();
    steps.set(0);
    assertThat(front.decision(draft.transaction)).isEqualTo(commit);
  }

  @Test
  void timeAndNumbersNeverGoBackThoughClocksDo() {
    BareFront front = new BareFront();
    for (long shift : new long[] {0, -3_000, 60_000, -3_600_000}) {
      long commit =
          front.draft().with(draft -> draft.timestamp = front.oracle.millis()).commit();
      long transaction = front.draft().transaction;
      long millis = front.oracle.millis();
      clockShift.set(shift);
      killOracle();
      BareFront fresh = new BareFront();
      assertThat(fresh.oracle.published()).isGreaterThan(commit);
      assertThat(fresh.oracle.millis()).isGreaterThanOrEqualTo(millis);
      assertThat(fresh.oracle.begin()).isGreaterThan(transaction + 16);
    }
  }

  @Test
  void aCommitAheadOfTheClockRaisesTheCeilingFirst() {
    BareFront front = new BareFront();
    for (int step = 0; step < 5; step++) {
      Draft draft = front.draft();
      draft.timestamp = System.currentTimeMillis() + 1000 + 500L * step;
      killOracleAtStep(step);
      draft.propose();
      cluster.duringWrites(() -> {});
      killOracle();
      assertThat(front.draft().commit()).isGreaterThan(front.decision(draft.transaction));
      assertThat(front.decision(draft.transaction)).isNotEqualTo(Oracle.OPEN);
    }
  }

  @Test
  void failoversDoNotPushTheClockAhead() {
    BareFront front = new BareFront();
    for (int i = 0; i < 5; i++) {
      killOracle();
      long commit = front.draft().commit();
      assertThat(CommitClock.millisOf(commit)).isLessThanOrEqualTo(System.currentTimeMillis() + 1);
    }
  }

  @Test
  void anOracleThatHasLostItsRegionAnswersNothingOnceTheNextHas() {
    BareFront front = new BareFront();
    AtomicReference<byte[]> catchUp = new AtomicReference<>();
    front.client.beforeEachCall(catchUp::set);
    for (int round = 0; round < 8; round++) {
      front.oracle.catchUp();
      byte[] request = catchUp.get();
      SimulatedRegion old = cluster.usurp(Oracle.TABLE, Key.MIN);
      front.draft().writes(1).commit();
      assertThatThrownBy(() -> old.node().answer(old, request)).isInstanceOf(RegionGone.class);
    }
  }

  @Test
  void leasesAndMarksOutlastAFailover() {
    BareFront reader = new BareFront();
    BareFront writer = new BareFront();
    long pinned = reader.draft().commit();
    reader.pinned = pinned;
    Draft open = reader.draft();
    writer.draft().commit();
    reader.oracle.marks();
    Oracle.Marks marks = writer.oracle.marks();
    assertThat(marks).isEqualTo(new Oracle.Marks(pinned, open.transaction));

    reader.client.cutOff();
    killOracle();
    writer.draft().commit();
    cluster.passSeconds(20, writer.oracle::catchUp);
    assertThat(writer.oracle.marks()).isEqualTo(marks);
    assertThat(writer.oracle.isAlive(reader.oracle.frontId())).isTrue();
    cluster.passSeconds(12, writer.oracle::catchUp);
    assertThat(writer.oracle.marks().oldestRead()).isEqualTo(writer.oracle.published());
    killOracle();
    assertThat(writer.oracle.isAlive(reader.oracle.frontId())).isFalse();
  }

  @Test
  void newFrontsDoNotHoldTheMarksWhereTheyWere() {
    BareFront front = new BareFront();
    long commit = front.draft().commit();
    new BareFront();
    assertThat(front.oracle.marks().oldestRead()).isEqualTo(commit);
  }

  @Test
  void aFailoverCostsOldSnapshotsOnlyWhatItMust() {
    BareFront front = new BareFront();
    long before = front.draft().commit();
    front.pinned = before;
    Consumer<Draft> unlocked =
        draft -> draft.unlocked.add(new Proposal.Unlocked(before, points(TABLE, 1)));
    killOracle();
    front.draft().with(unlocked).commit();
    front.draft().with(draft -> draft.locked.add(points(TABLE, 1))).commit();
    killOracle();
    assertThat(front.draft().with(unlocked).propose()).isEqualTo(new Verdict.RowLocked(TABLE));
  }

  @Test
  void aSplitTableIsRefused() {
    BareFront front = new BareFront();
    cluster.split(Oracle.TABLE, key(1));
    assertThatThrownBy(front.oracle::catchUp).hasMessageContaining("Merge its regions");
  }

  @Test
  void aDatabaseThatWasMadeAnewIsNotTakenForTheOld() throws InterruptedException {
    BareFront front = new BareFront();
    // Leases are numbered by the clock, and HBase takes more than a millisecond to drop a table.
    Thread.sleep(2);
    front.client.cutOff();
    cluster.client().drop(Oracle.TABLE);
    new BareFront();
    front.client.reconnect();
    assertThatThrownBy(front.oracle::catchUp).isInstanceOf(BennuException.class);
    assertFails(SqlError.CONNECTION_CLOSED, front.oracle::catchUp);
  }

  @Test
  void aRequestThatIsCutShortIsRefusedAndChangesNothing() {
    BareFront front = new BareFront();
    List<byte[]> requests = new CopyOnWriteArrayList<>();
    Draft draft = front.draft().writes(1, 2).with(each -> each.read.add(range(TABLE, 1, 5)));
    front.client.cutOff();
    front.client.beforeEachCall(requests::add);
    assertFails(SqlError.COMMIT_OUTCOME_UNKNOWN, draft::propose);
    assertFails(SqlError.COMMIT_OUTCOME_UNKNOWN, () -> front.oracle.write(entries("a=1", "b")));
    for (byte[] request : requests) {
      for (int length = 0; length < request.length; length++) {
        ByteReader reply = new ByteReader(
            cluster.client().call(Oracle.TABLE, new byte[0], Arrays.copyOf(request, length)));
        assertThat(reply.getByte()).isEqualTo(Calls.FAILED);
        assertThat(reply.getString()).isEqualTo("DAMAGED_DATA");
      }
    }
    BareFront other = new BareFront();
    assertThat(other.entries).isEmpty();
    assertThat(other.oracle.published()).isEqualTo(draft.judgedAt);
  }

  @Test
  @Tag("long")
  void commitsThatHaveLeftMemoryAreFoundInTheRegion() {
    BareFront front = new BareFront();
    Draft open = front.draft();
    Draft first = front.draft();
    long commit = first.commit();
    for (int i = 0; i < 1_100_000; i++) {
      new Draft(front.oracle).propose();
    }
    assertThat(front.oracle.decisions(new long[] {open.transaction, first.transaction}))
        .containsExactly(Oracle.OPEN, commit);
    assertThat(first.commit()).isEqualTo(commit);
    assertThat(open.commit()).isEqualTo(front.decision(open.transaction));
  }
}
