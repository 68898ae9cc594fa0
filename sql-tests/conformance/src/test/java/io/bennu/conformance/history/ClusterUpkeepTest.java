package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.node.Node;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.OracleTiming;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.row.Markers;
import io.bennu.cluster.wire.Service;
import io.bennu.conformance.Sql;
import io.bennu.conformance.cluster.SimulatedClient;
import io.bennu.conformance.cluster.SimulatedRegion;
import io.bennu.engine.compaction.Depth;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What flushes, compactions and the sweep do to a cluster's cells, also when things go wrong. */
class ClusterUpkeepTest extends ClusterRig {
  private static final String CREATE =
      "CREATE TABLE t (k INTEGER PRIMARY KEY, p.a INTEGER, q.b INTEGER) HISTORY='0 seconds'";

  ClusterUpkeepTest() throws SQLException {}

  private long decision(Cell marker) {
    return simulation.front.oracle().decisions(new long[] {marker.timestamp()})[0];
  }

  /** Stores a transaction's cells, and gives it up. */
  private void failToCommit(String statement) {
    AtomicBoolean stored = new AtomicBoolean();
    Thread test = Thread.currentThread();
    client.beforeEachCall(request -> {
      if (Thread.currentThread().equals(test) && stored.get()) {
        stored.set(false);
        throw SqlError.CONNECTION_LOST.with("as the test asked");
      }
    });
    cluster.duringWrites(
        () -> stored.set(!cells("P").isEmpty() && Markers.isTentative(cells("P").get(0))));
    Sql.fails("08007", () -> sql(statement));
    cluster.duringWrites(() -> {});
    client.beforeEachCall(request -> {});
    simulation.bringReadsUpToDate();
  }

  @Test
  void aFlushSettlesCellsAndDropsThoseThatFailed() throws SQLException {
    sql(CREATE, "UPSERT INTO t VALUES (2, 1, 1)");
    region().flush();
    failToCommit("UPSERT INTO t VALUES (1, 2, 2)");
    assertThat(cells("P")).hasSize(2);

    region().flush();
    assertThat(cells("P")).hasSize(1).noneMatch(Markers::isTentative);
    region().compact();
    assertThat(cells("Q")).hasSize(1);
    assertThat(rows("SELECT * FROM t")).containsExactly("2|1|1");
  }

  @Test
  void theSweepSettlesCellsSoThatRecordsCanGo() throws SQLException {
    sql(CREATE, "UPSERT INTO t VALUES (2, 1, 1)");
    simulation.sweep();
    failToCommit("UPSERT INTO t VALUES (1, 2, 2)");
    sql("UPSERT INTO t VALUES (3, 3, 3)");
    simulation.sweep();

    assertThat(cells("P"))
        .hasSize(2)
        .noneMatch(Markers::isTentative)
        .allMatch(marker -> decision(marker) == Oracle.FORGOTTEN);
    assertThat(rows("SELECT * FROM t")).containsExactly("2|1|1", "3|3|3");
  }

  @Test
  void theBackgroundSweepLeavesYoungCellsToAFlush() throws SQLException {
    sql(CREATE, "UPSERT INTO t VALUES (1, 1, 1)");
    for (int minute = 1; minute <= 25; minute++) {
      simulation.setTime(1_000 + 60_000L * minute);
      simulation.bringReadsUpToDate();
      cluster.node(cluster.oracleServer()).upkeep().sweep(false);
      if (minute < 10) {
        assertThat(cells("P")).allMatch(Markers::isTentative);
      }
    }
    assertThat(decision(cells("P").get(0))).isEqualTo(Oracle.FORGOTTEN);
    assertThat(rows("SELECT * FROM t")).containsExactly("1|1|1");
  }

  @Test
  void theSweepGoesOnAcrossSplits() throws SQLException {
    sql(CREATE, "UPSERT INTO t VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3), (4, 4, 4)");
    List<Key> splits = new ArrayList<>(region().keys().subList(1, 4));
    simulation.bringReadsUpToDate();
    cluster.duringWrites(() -> {
      boolean settling = cells("P").stream().anyMatch(marker -> !Markers.isTentative(marker));
      if (settling && !splits.isEmpty()) {
        cluster.split(tables().get(0), splits.remove(splits.size() - 1));
      }
    });
    cluster.node(cluster.oracleServer()).upkeep().sweep(true);

    assertThat(cluster.regions(tables().get(0))).hasSizeGreaterThan(1);
    assertThat(decision(cells("P").get(0))).isEqualTo(Oracle.FORGOTTEN);
    assertThat(rows("SELECT k FROM t")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aWriteThatComesAgainLateChangesNothing() throws SQLException {
    sql(CREATE);
    List<byte[]> writes = new ArrayList<>();
    before(Service.WRITE, writes::add);
    sql(
        "UPSERT INTO t VALUES (1, 1, 1)",
        "UPSERT INTO t VALUES (2, 2, 2)",
        "DELETE FROM t WHERE k = 2");
    List<byte[]> late = List.copyOf(writes.subList(0, 2));
    Runnable repeat = () -> late.forEach(
        request -> assertThat(region().node().answer(region(), request)[0]).isZero());
    region().flush();
    repeat.run();
    assertThat(cells("P")).noneMatch(Markers::isTentative);

    simulation.setTime(1_001);
    simulation.compactAll(Depth.MAJOR);
    simulation.sweep();
    repeat.run();
    cluster.move(tables().get(0), Key.MIN, 1 - region().server());
    repeat.run();
    assertThat(rows("SELECT * FROM t")).containsExactly("1|1|1");
    assertThat(cells("P")).noneMatch(Markers::isTentative);
  }

  @Test
  void compactTableLeavesOnlyWhatRetentionKeeps() throws SQLException {
    sql(CREATE, "UPSERT INTO t VALUES (1, 1, 1), (2, 2, 2)");
    simulation.setTime(1_001);
    sql("UPSERT INTO t VALUES (1, 3, 3)", "DELETE FROM t WHERE k = 2", "COMPACT TABLE t");

    assertThat(cells("P")).hasSize(1);
    assertThat(cells("Q")).hasSize(1);
    assertThat(rows("SELECT * FROM t")).containsExactly("1|3|3");
    Sql.fails("72000", () -> rows("SELECT * FROM t FOR SYSTEM_TIME AS OF 1000"));
  }

  @Test
  void expiredRowsGoWithTheirDynamicCellsAndIndexEntries() throws SQLException {
    sql(
        CREATE + ", TTL=1",
        "CREATE INDEX i ON t (a)",
        "UPSERT INTO t (k, a, b, p.x INTEGER) VALUES (1, 1, 1, 1)");
    simulation.setTime(3_000);
    sql("COMPACT TABLE t");

    assertThat(cluster.regions())
        .filteredOn(region -> Layout.idOf(region.table()) != Layout.NO_TABLE)
        .hasSize(3)
        .allSatisfy(region -> assertThat(region.byteSize()).as(region.table()).isZero());
  }

  @Test
  void aPartialCompactionDropsWhatItHasAndLaterVersionsHide() throws SQLException {
    sql(CREATE);
    for (int version = 0; version < 3; version++) {
      simulation.setTime(1_000 + version);
      sql("UPSERT INTO t VALUES (1, " + version + ", 0)");
      if (version > 0) {
        sql("UPSERT INTO t VALUES (2, " + version + ", 0)");
      }
      region().flush();
    }
    simulation.bringReadsUpToDate();
    region().compactNewest(2);

    assertThat(cells("P")).hasSize(2 + 1);
    assertThat(rows("SELECT k, a FROM t")).containsExactly("1|2", "2|2");
  }

  @Test
  void aDeleteOrAnExpiredVersionOutlastsWhatAnOlderFileHas() throws SQLException {
    sql(CREATE + ", p.TTL=1", "UPSERT INTO t VALUES (1, 1, 1), (2, 1, 1)");
    region().flush();
    simulation.setTime(1_001);
    sql("DELETE FROM t WHERE k = 1", "UPSERT INTO t (k, a) VALUES (2, 2)");
    region().flush();
    simulation.setTime(5_000);
    for (int pass = 0; pass < 2; pass++) {
      simulation.bringReadsUpToDate();
      region().compactNewest(1);
    }

    assertThat(cells("P")).hasSize(4);
    assertThat(rows("SELECT * FROM t")).containsExactly("2|null|1");
  }

  @Test
  void aBusyRowThatIsThinnedInPartsDoesNotSeemToHaveExpired() throws SQLException {
    sql(CREATE + ", TTL=1", "UPSERT INTO t VALUES (1, 0, 7)");
    for (int write = 1; write <= 12; write++) {
      simulation.setTime(1_000 + 600L * write);
      sql("UPSERT INTO t (k, a) VALUES (1, " + write + ")");
      simulation.bringReadsUpToDate();
      if (write == 2 || write == 9) {
        region().flush();
      } else if (write == 11) {
        region().compactNewest(1);
        assertThat(cells("P")).hasSize(3 + 1 + 2);
      }
      assertThat(rows("SELECT * FROM t")).containsExactly("1|" + write + "|7");
    }
    sql("COMPACT TABLE t");
    assertThat(cells("P")).hasSize(2);
    assertThat(rows("SELECT * FROM t")).containsExactly("1|12|7");
  }

  @Test
  void aCompactionThatABackDatedWriteOvertakesIsGivenUp() throws SQLException {
    sql(CREATE + ", TTL=1", "UPSERT INTO t VALUES (1, 1, 1)");
    region().flush();
    simulation.setTime(2_500);
    simulation.bringReadsUpToDate();
    Rewrite compaction = region().node().rewrite(region(), "P", Rewrite.Scope.ALL_FILES);
    assertThat(compaction.row(cells("P"))).isEmpty();
    Call.atScn(1_900, "UPSERT INTO t (k, a) VALUES (1, 2)").work().on(server);

    assertThatThrownBy(compaction::finish).isInstanceOf(RegionGone.class);
    compaction.close();
    sql("COMPACT TABLE t");
    assertThat(rows("SELECT * FROM t")).containsExactly("1|2|1");
  }

  /** Has the first process's next request to a service wait for a compaction. */
  private void compactBefore(Service service) {
    AtomicBoolean due = new AtomicBoolean(true);
    simulation.bringReadsUpToDate();
    before(service, request -> {
      if (due.getAndSet(false)) {
        region().compact();
      }
    });
  }

  private void overwriteOnce() throws SQLException {
    sql(CREATE, "UPSERT INTO t VALUES (1, 1, 1)");
    simulation.setTime(1_010);
    sql("UPSERT INTO t VALUES (1, 2, 2)");
  }

  @Test
  void aReadOfThePastThatACompactionOvertakesIsRefused() throws SQLException {
    overwriteOnce();
    compactBefore(Service.READ);
    Sql.fails("72000", () -> rows("SELECT * FROM t FOR SYSTEM_TIME AS OF 1005 WHERE k = 1"));
  }

  @Test
  void anAggregateOfThePastThatACompactionOvertakesIsRefused() throws SQLException {
    overwriteOnce();
    compactBefore(Service.FRAGMENT);
    Sql.fails("72000", () -> Call.atScn(1_005, "SELECT SUM(a) FROM t").work().on(server));
  }

  @Test
  void aFeedThatACompactionOvertakesIsRefused() throws SQLException {
    overwriteOnce();
    compactBefore(Service.CHANGES);
    Sql.fails("72000", () -> rows("SELECT * FROM TABLE(CHANGES('t'))"));
  }

  @Test
  void aBackDatedWriteThatACompactionOvertakesIsRefused() throws SQLException {
    overwriteOnce();
    compactBefore(Service.WRITE);
    Sql.fails(
        "72000",
        () -> Call.atScn(1_005, "UPSERT INTO t VALUES (2, 2, 2)").work().on(server));
    assertThat(rows("SELECT k FROM t")).containsExactly("1");
  }

  @Test
  void aSnapshotHoldsVersionsOnlyWhileItsProcessHasALease() throws SQLException {
    sql(CREATE, "UPSERT INTO t VALUES (1, 1, 1)", "BEGIN ISOLATION LEVEL REPEATABLE READ");
    assertThat(rows("SELECT a FROM t")).containsExactly("1");
    simulation.setTime(1_010);
    Sql.run(process().usual(), "UPSERT INTO t VALUES (1, 2, 2)");
    simulation.bringReadsUpToDate();
    region().compact();
    assertThat(rows("SELECT a FROM t")).containsExactly("1");

    client.cutOff();
    cluster.passSeconds(12, simulation::bringReadsUpToDate);
    region().compact();
    client.reconnect();
    for (String query : List.of(
        "SELECT a FROM t WHERE k = 1", "SELECT SUM(a) FROM t", "SELECT a FROM t WHERE b > 0")) {
      Sql.fails("72000", () -> rows(query));
    }
    sql("ROLLBACK");
    assertThat(rows("SELECT a FROM t")).containsExactly("2");
  }

  @Test
  void aFlushLeavesCellsAsTheyAreWhileTheOracleIsAway() throws SQLException {
    sql(CREATE, "UPSERT INTO t VALUES (1, 1, 1)");
    SimulatedClient away = cluster.client();
    CompletableFuture<Void> back = new CompletableFuture<>();
    away.beforeEachCall(request -> back.join());
    try (Node node = new Node(away, () -> 1_000, cluster.host(), OracleTiming.STANDARD)) {
      assertThat(node.rewrite(region(), "P", Rewrite.Scope.FLUSH)).isNull();
      assertThat(node.rewrite(region(), "P", Rewrite.Scope.FLUSH)).isNull();
    } finally {
      away.cutOff();
      back.complete(null);
    }
  }

  @Test
  void droppedTablesAndWhatFailedDdlLeftGoInTheEnd() throws SQLException {
    sql(
        CREATE.replace("0 seconds", "1 second"),
        "CREATE INDEX i ON t (a)",
        "UPSERT INTO t (k, a, p.x INTEGER) VALUES (1, 1, 1)");
    List<String> all = tables();
    client.create("LOST-1", List.of("0"), List.of());
    client.create("COMING-99", List.of("0"), List.of());
    sql("DROP TABLE t");
    simulation.setTime(1_999);
    simulation.sweep();
    assertThat(cluster.tables()).containsAll(all).doesNotContain("LOST-1");
    sql("FLASHBACK TABLE t TO BEFORE DROP");
    assertThat(rows("SELECT x FROM t (p.x INTEGER)")).containsExactly("1");

    sql("TRUNCATE TABLE t", "DROP TABLE t");
    simulation.setTime(2_999);
    simulation.sweep();
    assertThat(cluster.tables())
        .filteredOn(name -> Layout.idOf(name) != Layout.NO_TABLE)
        .containsExactly("COMING-99");
    Sql.fails("72000", () -> sql("FLASHBACK TABLE t TO BEFORE DROP"));
    assertThat(simulation.front.catalog().all()).isEmpty();
  }

  @Test
  void aLargeFlashbackBringsBackTheDynamicCellsOfExpiredRows() throws SQLException {
    sql(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, p.a INTEGER) TTL=1",
        "UPSERT INTO t (k, a, p.x INTEGER) VALUES (1, 1, 1), (2, 2, 2)");
    simulation.setTime(2_500);
    try (Server large = new Server(simulation, Server.Route.LARGE_COMMITS)) {
      // Each cell is deleted for its row's expiry, and then put back.
      simulation.client.beforeEachCall(request -> {
        if (request[1] == Service.WRITE.letter()) {
          cluster.regions(tables().get(1)).forEach(SimulatedRegion::flush);
        }
      });
      Call.run(large.usual(), "FLASHBACK TABLE t TO TIMESTAMP ?", 1_500);
    }
    for (int pass = 0; pass < 2; pass++) {
      assertThat(rows("SELECT k, x FROM t (p.x INTEGER)")).containsExactly("1|1", "2|2");
      assertThat(rows("SELECT k, x FROM t (p.x INTEGER) FOR SYSTEM_TIME ALL WHERE k = 1"))
          .containsExactly("1|1", "1|1");
      sql("COMPACT TABLE t");
    }
  }
}
