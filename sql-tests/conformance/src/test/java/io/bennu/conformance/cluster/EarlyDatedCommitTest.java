package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.markTime;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cluster.wire.Service;
import io.bennu.conformance.Eventually;
import io.bennu.engine.disk.EntryKind;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Large commits whose timestamp is earlier than their end, and reads of the time between. */
@Timeout(120)
class EarlyDatedCommitTest {
  private static final String[] TABLES = {
    "CREATE TABLE t (k INTEGER PRIMARY KEY) TTL=100000",
    "CREATE TABLE other (k INTEGER PRIMARY KEY) TTL=100000",
    "CREATE TABLE seen (n BIGINT PRIMARY KEY)"
  };

  private static final String LOAD = "UPSERT INTO t VALUES (1), (2), (3)";

  private static String countAt(String table, long time) {
    return "SELECT COUNT(*) FROM %s FOR SYSTEM_TIME AS OF CAST(CAST(%d AS BIGINT) AS TIMESTAMP)"
        .formatted(table, time);
  }

  @Test
  void onlyAReadThatWouldMissItWaits() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLES)) {
      Connection large = fronts.staging();
      Connection reader = fronts.connect(2, "");
      long earlier = markTime();
      List<Future<Integer>> waiting = new ArrayList<>();
      fronts.beforeFirstRowOf("T", () -> {
        long between = markTime();
        assertThat(rows(fronts.second, "SELECT COUNT(*) FROM t")).containsExactly("0");
        assertThat(rows(fronts.second, countAt("t", earlier))).containsExactly("0");
        assertThat(rows(fronts.second, countAt("other", between))).containsExactly("0");
        waiting.add(fronts.start(reader, "UPSERT INTO seen " + countAt("t", between)));
        assertThat(TwoFronts.endsWithin(200, waiting.get(0))).isFalse();
      });
      run(large, LOAD);
      waiting.get(0).get();
      assertThat(rows(fronts.second, "SELECT n FROM seen")).containsExactly("3");
    }
  }

  @Test
  void aSnapshotOfThePastThatWasTakenMeanwhileSeesItAndNothingLater() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLES)) {
      Connection large = fronts.staging();
      List<Connection> readers = new ArrayList<>();
      long[] between = {0};
      fronts.beforeFirstRowOf("T", () -> {
        between[0] = markTime();
        Connection reader = fronts.connect(2, ";CurrentSCN=" + between[0]);
        reader.setAutoCommit(false);
        reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        rows(reader, "SELECT * FROM other");
        readers.add(reader);
      });
      run(large, LOAD);
      run(fronts.connect(2, ";CurrentSCN=" + (between[0] - 1)), "UPSERT INTO t VALUES (4)");
      assertThat(rows(readers.get(0), "SELECT COUNT(*) FROM t")).containsExactly("3");
    }
  }

  @Test
  void theWaitEndsWithTheWritersLease() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLES)) {
      Connection large = fronts.staging();
      fronts.beforeFirstRowOf("T", fronts.database.client(1)::cutOff);
      fails("08006", () -> run(large, LOAD));
      Future<Integer> waiting =
          fronts.start(fronts.second, "UPSERT INTO seen " + countAt("t", markTime()));
      assertThat(TwoFronts.endsWithin(200, waiting)).isFalse();
      assertThat(announcements(fronts)).hasSize(1);
      fronts.expireFirst();
      waiting.get();
      assertThat(rows(fronts.second, "SELECT n FROM seen")).containsExactly("0");
      assertThat(Eventually.get(() -> announcements(fronts), List::isEmpty)).isEmpty();
    }
  }

  private static List<byte[]> announcements(TwoFronts fronts) {
    List<byte[]> keys = new ArrayList<>();
    fronts.third.catchUp();
    fronts.third.parts().entries().forEach(EntryKind.EARLY.prefix(), (key, ids) -> keys.add(key));
    return keys;
  }

  @Test
  void theWaitEndsWhenTheOracleMoves() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLES)) {
      Connection large = fronts.staging();
      long[] between = {0};
      fronts.beforeFirstRowOf("T", () -> {
        between[0] = markTime();
        fronts.cluster.kill(fronts.cluster.oracleServer());
        assertThat(rows(fronts.second, countAt("t", between[0]))).containsExactly("0");
      });
      // The driver runs it again, at a later time.
      run(large, LOAD);
      assertThat(rows(fronts.second, countAt("t", between[0]))).containsExactly("0");
      assertThat(rows(fronts.second, "SELECT COUNT(*) FROM t")).containsExactly("3");
    }
  }

  @Tag("long")
  @Test
  void aSmallOneThatReadsKeepOvertakingEndsHoweverSlowItIs() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLES)) {
      CellTable cells = fronts.first.unwrap(CellStore.class).createTable("r", Family.named("A"));
      cells.increment("row", "A", "n", 1);
      AtomicInteger tries = new AtomicInteger();
      fronts
          .database
          .client(1)
          .beforeEachCall(request -> TwoFronts.unchecked(() -> {
            if (TwoFronts.isFor(Service.WRITE, request)) {
              // The first tries take no lock, and the others longer than any lead may be.
              Thread.sleep(tries.incrementAndGet() < 4 ? 0 : 5_500);
              rows(fronts.second, countAt("other", markTime()));
            }
          }));
      assertThat(cells.increment("row", "A", "n", 1)).isEqualTo(2);
      assertThat(tries).hasValue(5);
    }
  }

  @Test
  void aBackDatedOneIsRefusedIfACompactionPassesItsTimeMeanwhile() throws Exception {
    try (TwoFronts fronts =
        new TwoFronts("CREATE TABLE t (k INTEGER PRIMARY KEY) HISTORY='0 seconds'")) {
      run(fronts.second, "UPSERT INTO t VALUES (1)");
      Connection large = fronts.staging(";CurrentSCN=" + markTime());
      markTime();
      run(fronts.second, "DELETE FROM t WHERE k = 1");
      markTime();
      run(fronts.second, "UPSERT INTO t VALUES (9)");
      fronts.beforeFirstRowOf("T", () -> run(fronts.second, "COMPACT TABLE t"));
      fails("72000", () -> run(large, LOAD));
      assertThat(rows(fronts.second, "SELECT k FROM t")).containsExactly("9");
    }
  }
}
