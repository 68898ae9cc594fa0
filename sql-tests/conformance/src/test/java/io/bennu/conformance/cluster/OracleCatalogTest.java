package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.Verdict;
import io.bennu.engine.block.Stamp;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OracleCatalogTest extends OracleRig {
  private final BareFront one = new BareFront();
  private final BareFront two = new BareFront();

  @Test
  void entriesReachEveryFrontAndMakeOlderProposalsStale() {
    Draft draft = two.draft().writes(1);
    one.oracle.write(entries("a=1", "b=2", "c=", "a=3"));
    one.oracle.write(entries("b", "never"));
    assertThat(one.entries).isEqualTo(Map.of("a", "3", "c", ""));
    assertThat(draft.propose()).isEqualTo(new Verdict.StaleCatalog());
    assertThat(two.entries).isEqualTo(one.entries);
    assertThat(two.wholeCatalogs).isOne();
    draft.catalogVersion = two.oracle.catalogVersion();
    draft.commit();

    one.oracle.write(entries("b=again"));
    killOracle();
    assertThat(new BareFront().entries).isEqualTo(Map.of("a", "3", "b", "again", "c", ""));
    one.oracle.catchUp();
    assertThat(one.wholeCatalogs).isOne();
  }

  @Test
  void aFrontThatMissedARemovalGetsTheWholeCatalog() {
    one.oracle.write(entries("a=1", "b=2"));
    two.oracle.catchUp();
    two.client.cutOff();
    one.oracle.write(entries("a"));
    killOracle();
    two.client.reconnect();
    two.oracle.catchUp();
    assertThat(two.entries).isEqualTo(Map.of("b", "2"));

    two.client.cutOff();
    one.oracle.write(entries("b", "c=3"));
    one.oracle.write(
        entries(IntStream.range(0, 17_000).mapToObj(i -> "x" + i).toArray(String[]::new)));
    two.client.reconnect();
    two.oracle.catchUp();
    assertThat(two.entries).isEqualTo(Map.of("c", "3"));
  }

  @Test
  void aLargeCatalogComesInPiecesWhileItChanges() {
    two.client.cutOff();
    String padding = "x".repeat(300);
    one.oracle.write(entries(
        IntStream.range(0, 10_000).mapToObj(i -> "t" + i + "=" + padding).toArray(String[]::new)));
    AtomicInteger calls = new AtomicInteger();
    two.client.beforeEachCall(request -> {
      int call = calls.incrementAndGet();
      if (call < 5) {
        one.oracle.write(entries("t" + call, "t" + (100 + call) + "=changed"));
      }
    });
    two.client.reconnect();
    two.oracle.catchUp();
    assertThat(calls).hasValueGreaterThanOrEqualTo(4);
    assertThat(two.entries).hasSize(10_000 - 4).isEqualTo(one.entries);
  }

  @Test
  void aDefinitionHoldsCommitsBackAndCommitsItsWrites() {
    assertFails(SqlError.CONFLICT, () -> one.oracle.beginDefinition(Commit.CLOCK));
    one.lock(1, "", Oracle.CATALOG);
    Draft reader = two.draft().reads(1);
    Stamp stamp = one.oracle.beginDefinition(Commit.CLOCK);
    Draft writes = new Draft(one.oracle, Oracle.transactionOf(stamp)).writes(1);
    clockShift.set(1000);
    assertThat(reader.propose()).isEqualTo(new Verdict.TableLocked());
    assertThat(two.oracle.millis()).isLessThanOrEqualTo(stamp.timestamp());

    one.oracle.finishDefinition(stamp, entries("a=1"), writes.proposal());
    two.oracle.catchUp();
    assertThat(two.oracle.published()).isEqualTo(stamp.commit());
    assertThat(two.entries).isEqualTo(Map.of("a", "1"));
    assertThat(two.decision(writes.transaction)).isEqualTo(stamp.commit());
    reader.catalogVersion = two.oracle.catalogVersion();
    assertThat(reader.propose()).isEqualTo(new Verdict.Overtaken());
  }

  @Test
  void aDefinitionEndsWhenCancelledOrWithItsFront() {
    one.lock(1, "", Oracle.CATALOG);
    Stamp cancelled = one.oracle.beginDefinition(Commit.CLOCK);
    long transaction = Oracle.transactionOf(cancelled);
    Stream.of(two, two, one).forEach(front -> front.oracle.marks());
    assertThat(one.oracle.marks().oldestTransaction()).isEqualTo(transaction);
    assertThat(two.decision(transaction)).isEqualTo(Oracle.OPEN);
    one.oracle.cancelDefinition(cancelled);
    assertThat(two.decision(transaction)).isEqualTo(Oracle.ABORTED);
    two.draft().commit();
    assertFails(
        SqlError.CONFLICT, () -> one.oracle.finishDefinition(cancelled, entries("a=1"), null));

    Stamp lost = one.oracle.beginDefinition(Commit.CLOCK);
    one.client.cutOff();
    cluster.passSeconds(12, two.oracle::catchUp);
    two.draft().commit();
    one.client.reconnect();
    assertFails(SqlError.CONFLICT, () -> one.oracle.finishDefinition(lost, entries("a=1"), null));
    assertFails(SqlError.CONFLICT, () -> one.oracle.write(entries("a=1")));
    one.oracle.unlock(1);
    one.oracle.write(entries("b=1"));
    assertThat(one.entries).containsOnlyKeys("b");
  }

  @Test
  void aDefinitionIsWholeOrAbsentWhereverTheOracleDies() {
    Set<Boolean> outcomes = new HashSet<>();
    AtomicBoolean killed = new AtomicBoolean(true);
    for (int step = 0; killed.get(); step++) {
      one.oracle.write(entries("a=old", "b=old", "c"));
      one.lock(1, "", Oracle.CATALOG);
      Stamp stamp = one.oracle.beginDefinition(Commit.CLOCK);
      Draft writes = new Draft(one.oracle, Oracle.transactionOf(stamp)).writes(1);
      killed = killOracleAtStep(step);
      boolean done = true;
      try {
        one.oracle.finishDefinition(stamp, entries("a=new", "b", "c=new"), writes.proposal());
      } catch (BennuException e) {
        assertThat(e.error()).isEqualTo(SqlError.CONFLICT);
        done = false;
      }
      cluster.duringWrites(() -> {});
      outcomes.add(done);
      one.oracle.unlock(1);
      // A later version must not take in what the failure left.
      one.oracle.write(entries("later=1"));
      killOracle();
      assertThat(new BareFront().entries)
          .as("step %d", step)
          .isEqualTo(
              done
                  ? Map.of("a", "new", "c", "new", "later", "1")
                  : Map.of("a", "old", "b", "old", "later", "1"));
      assertThat(two.decision(writes.transaction))
          .isEqualTo(done ? stamp.commit() : Oracle.ABORTED);
    }
    assertThat(outcomes).hasSize(2);
  }

  @Test
  void lateRequestsChangeNothingEvenAfterAFailover() {
    List<byte[]> requests = new CopyOnWriteArrayList<>();
    one.client.beforeEachCall(requests::add);
    one.oracle.write(entries("a=1"));
    one.oracle.setCount(5, 10);
    one.lock(1, "", Oracle.CATALOG, TABLE);
    one.oracle.finishDefinition(one.oracle.beginDefinition(Commit.CLOCK), entries("b=1"), null);
    one.oracle.unlock(1);
    two.oracle.write(entries("a=2", "b"));
    two.oracle.setCount(5, 20);
    for (int round = 0; round < 2; round++) {
      requests.forEach(request -> two.client.call(Oracle.TABLE, new byte[0], request));
      assertThat(two.tryLock(1, "", Oracle.CATALOG, TABLE)).isTrue();
      two.draft().writes(1).with(draft -> draft.session = 1).commit();
      assertThat(two.entries).isEqualTo(Map.of("a", "2"));
      assertThat(two.oracle.count(5, 0, 100, 0)).isEqualTo(20);
      killOracle();
      two.oracle.catchUp();
    }
  }

  @Test
  void raisingNeverLowers() {
    byte[] key = {'k'};
    one.oracle.raise(key, 'b');
    long version = one.oracle.catalogVersion();
    two.oracle.raise(key, 'a');
    assertThat(two.oracle.catalogVersion()).isEqualTo(version);
    assertThat(two.entries.get("k")).isEqualTo("\0".repeat(7) + "b");
    two.oracle.raise(key, 'c');
    assertThat(two.entries.get("k")).endsWith("c");
  }

  @Test
  void countersHaveGapsOnlyAfterAFailover() {
    cluster.disturbRequests(3, 0.4);
    for (int i = 0; i < 50; i++) {
      assertThat((i % 2 == 0 ? one : two).oracle.count(1, 2, 1000, 98)).isEqualTo(2L * i);
    }
    cluster.disturbRequests(0, 0);
    assertThat(one.oracle.count(1, 901, 1000, 0)).isEqualTo(100);
    assertThat(one.oracle.count(1, 1, 1000, 9)).isEqualTo(100);
    killOracle();
    assertThat(one.oracle.count(1, 1, Long.MAX_VALUE, Long.MAX_VALUE)).isEqualTo(110);

    one.oracle.setCount(1, 0);
    assertThat(two.oracle.count(1, 7, 1000, 0)).isZero();
    killOracle();
    assertThat(two.oracle.count(1, 0, 1000, 0)).isEqualTo(7);
  }
}
