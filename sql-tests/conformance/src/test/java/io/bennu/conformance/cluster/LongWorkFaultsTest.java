package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static io.bennu.conformance.cluster.TwoFronts.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bennu.api.key.Key;
import io.bennu.cluster.row.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Has a client die, or the oracle's server, at each request of a long statement in turn. */
@Timeout(300)
class LongWorkFaultsTest {
  private static final String[] TABLE = {
    "CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER, b.v INTEGER)",
    "CREATE UNIQUE INDEX by_u ON t (u)",
    "UPSERT INTO t VALUES (1, 1, 0), (2, 2, 0), (3, 3, 0)"
  };

  /** Each query gives one result without the statement's work, and the other with all of it. */
  enum Work {
    INDEX(
        "CREATE INDEX by_v ON t (v)",
        "SELECT COUNT(DISTINCT index_name) FROM system.tablets",
        "1",
        "2"),
    LARGE_COMMIT(
        "UPSERT INTO t VALUES (1, 3, 1), (2, 1, 1), (3, 2, 1)",
        "SELECT SUM(v) FROM t WHERE k < 9",
        "0",
        "3"),
    DRAFT(
        "CREATE TABLE c AS SELECT k, u FROM t WHERE k < 9",
        "SELECT SUM(row_count) FROM system.tablets WHERE table_name = 'C'",
        "NULL",
        "3");

    final String statement;
    final String query;
    final String without;
    final String with;

    Work(String statement, String query, String without, String with) {
      this.statement = statement;
      this.query = query;
      this.without = without;
      this.with = with;
    }
  }

  @ParameterizedTest
  @EnumSource(Work.class)
  void someRequests(Work work) throws Exception {
    tryEvery(11, work);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(Work.class)
  void everyRequest(Work work) throws Exception {
    tryEvery(1, work);
  }

  @Tag("long")
  @Test
  void regionsSplitAndMoveAndRequestsGetLostWhileAnotherProcessWrites() throws Exception {
    Random random = new Random(1);
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      Connection client = fronts.staging();
      run(client, "UPSERT INTO t " + numbers(20_000) + "SELECT i, i, 0 FROM n");
      fronts.cluster.disturbRequests(1, 0.1);
      List<Future<Integer>> writes = new ArrayList<>();
      fronts.atEachRequest(
          request -> {
            stirRows(fronts.cluster, random);
            if (writes.isEmpty() || writes.get(writes.size() - 1).isDone()) {
              writes.add(fronts.start(
                  fronts.second,
                  "UPDATE t SET v = v + 1 WHERE k = " + (1 + random.nextInt(20_000))));
            }
          },
          () -> run(
              client,
              "UPDATE t SET u = 20001 - u, v = v + 1",
              "CREATE INDEX by_v ON t (v) INCLUDE (u)",
              "UPDATE t SET v = v + 1",
              "ALTER INDEX by_u ON t REBUILD"));
      for (Future<Integer> write : writes) {
        write.get();
      }

      assertThat(rows(fronts.second, "SELECT SUM(v) FROM t"))
          .containsExactly("" + (40_000 + writes.size()));
      fronts.requireSound(2);
    }
  }

  /** Splits or moves a region other than the oracle's. */
  private static void stirRows(SimulatedCluster cluster, Random random) {
    List<SimulatedRegion> regions = cluster.regions().stream()
        .filter(region -> Layout.idOf(region.table()) != Layout.NO_TABLE)
        .toList();
    SimulatedRegion region = regions.get(random.nextInt(regions.size()));
    List<Key> keys = region.keys();
    if (keys.size() > 5_000) {
      cluster.split(region.table(), keys.get(random.nextInt(keys.size())));
    } else {
      cluster.move(region.table(), region.range().start(), random.nextInt(cluster.serverCount()));
    }
  }

  private static void tryEvery(int stride, Work work) throws Exception {
    int at = stride - 1;
    for (boolean reached = true; reached; at += stride) {
      reached = clientDies(at, work);
      reached |= oracleDies(at, work);
    }
    assertThat(at).isGreaterThan(2 * stride);
  }

  /** Returns whether the statement came as far as that request. */
  private static boolean clientDies(int at, Work work) throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      Connection doomed = fronts.staging();
      AtomicBoolean reached = new AtomicBoolean();
      Throwable failure = catchThrowable(() -> fronts.atEachRequest(
          request -> {
            if (request == at) {
              reached.set(true);
              fronts.database.client(1).cutOff();
            }
          },
          () -> run(doomed, work.statement)));
      fronts.expireFirst();

      String outcome = rows(fronts.second, work.query).get(0);
      assertThat(outcome)
          .as("request %d", at)
          .isIn(work.with, failure == null ? work.with : work.without);
      if (outcome.equals(work.without)) {
        run(fronts.second, work.statement);
      }
      fronts.third.dropLeftovers();
      requireDone(fronts, work);
      return reached.get();
    }
  }

  /** The other process then writes, as the locks are gone. */
  private static boolean oracleDies(int at, Work work) throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      Connection client = fronts.staging();
      List<Future<Integer>> write = new ArrayList<>();
      SQLException failure = catchThrowableOfType(
          SQLException.class,
          () -> fronts.atEachRequest(
              request -> {
                if (request == at) {
                  fronts.cluster.kill(fronts.cluster.oracleServer());
                  Future<Integer> started =
                      fronts.start(fronts.second, "UPSERT INTO t VALUES (9, 9, 9)");
                  TwoFronts.endsWithin(200, started);
                  write.add(started);
                }
              },
              () -> run(client, work.statement)));
      for (Future<Integer> each : write) {
        each.get();
      }

      if (failure != null) {
        assertThat(failure.getSQLState()).as("request %d: %s", at, failure).isEqualTo("40001");
        assertThat(rows(fronts.second, work.query)).containsExactly(work.without);
        run(client, work.statement);
      }
      fronts.third.dropLeftovers();
      requireDone(fronts, work);
      return !write.isEmpty();
    }
  }

  private static void requireDone(TwoFronts fronts, Work work) throws SQLException {
    assertThat(rows(fronts.second, work.query)).containsExactly(work.with);
    assertThat(fronts.unownedStorages()).isZero();
    fronts.requireSound(work == Work.INDEX ? 2 : 1);
    run(fronts.second, "DROP TABLE t");
  }
}
