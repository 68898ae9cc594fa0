package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static io.bennu.conformance.cluster.TwoFronts.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Commits that are too large for memory, as another process sees them. */
@Timeout(120)
class SharedLargeCommitTest {
  private static final String[] TABLE = {
    "CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER, b.v INTEGER) SPLIT ON (20)",
    "CREATE UNIQUE INDEX by_u ON t (u)",
    "UPSERT INTO t " + numbers(40) + "SELECT i, i, 0 FROM n"
  };

  @Test
  void itShowsAllAtOnceAndUniqueIsJudgedOnWhatItLeaves() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      Connection large = fronts.staging();
      Set<String> seen = new HashSet<>();
      fronts.atEachRequest(
          request -> TwoFronts.unchecked(
              () -> seen.addAll(rows(fronts.second, "SELECT SUM(v), MIN(u) FROM t"))),
          () -> run(large, "UPDATE t SET u = u + 1, v = 1"));

      assertThat(seen).containsExactlyInAnyOrder("0 | 1", "40 | 2");
      fails("23505", () -> run(large, "UPDATE t SET u = u + 1, v = 2 WHERE k < 40"));
      assertThat(rows(fronts.second, "SELECT SUM(v) FROM t")).containsExactly("40");
      fronts.requireSound(1);
    }
  }

  @Test
  void writersAndDdlOfItsTableWaitAndOthersDoNot() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      Connection large = fronts.staging();
      Connection definer = fronts.connect(2, "");
      List<Future<Integer>> waiting = new ArrayList<>();
      fronts.beforeFirstRowOf("T", () -> {
        run(
            fronts.second,
            "CREATE TABLE other (k INTEGER PRIMARY KEY)",
            "UPSERT INTO other VALUES (1)");
        waiting.add(fronts.start(fronts.second, "UPSERT INTO t VALUES (99, 101, 0)"));
        waiting.add(fronts.start(definer, "CREATE INDEX by_v ON t (v)"));
        assertThat(waiting).noneMatch(Future::isDone);
      });

      run(large, "UPDATE t SET u = u + 100, v = 1");

      assertThatThrownBy(waiting.get(0)::get).hasMessageContaining("BY_U");
      waiting.get(1).get();
      fronts.requireSound(2);
    }
  }

  @Test
  void itConflictsWithARowThatWasLockedSinceItWasRead() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      Connection large = fronts.staging();
      large.setAutoCommit(false);
      large.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      fronts.second.setAutoCommit(false);
      run(large, "UPDATE t SET v = v + 1");
      rows(fronts.second, "SELECT v FROM t WHERE k = 30 FOR UPDATE");
      fronts.second.commit();

      fails("40001", large::commit);

      assertThat(rows(fronts.second, "SELECT SUM(v) FROM t")).containsExactly("0");
    }
  }

  @Test
  void aSerializableOneConflictsWithAWriteToWhatItReadEvenWhileItIsStored() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      run(fronts.second, "CREATE TABLE other (k INTEGER PRIMARY KEY)");
      Connection large = fronts.staging();
      large.setAutoCommit(false);
      large.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      run(large, "UPDATE t SET v = 1 WHERE NOT EXISTS (SELECT 1 FROM other)");
      fronts.beforeFirstRowOf("T", () -> run(fronts.second, "UPSERT INTO other VALUES (1)"));

      fails("40001", large::commit);

      assertThat(rows(fronts.second, "SELECT SUM(v) FROM t")).containsExactly("0");
    }
  }

  @Test
  void aLivingProcessGivesUpItsDraftOnceItReachesTheClusterAgain() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      fronts.beforeFirstRowOf("C", fronts.database.client(1)::cutOff);
      fails("08006", () -> run(fronts.first, "CREATE TABLE c AS SELECT k, u FROM t"));
      fronts.database.client(1).reconnect();

      run(fronts.second, "CREATE TABLE c (k INTEGER PRIMARY KEY)");

      assertThat(rows(fronts.second, "SELECT * FROM c")).isEmpty();
    }
  }

  @Test
  void aDraftIsHiddenFromOtherProcessesUntilItIsFilled() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      List<Future<Integer>> waiting = new ArrayList<>();
      fronts.beforeFirstRowOf("C", () -> {
        fronts.third.dropLeftovers();
        fails("42S02", () -> rows(fronts.second, "SELECT * FROM c"));
        assertThat(rows(fronts.second.getMetaData().getTables(null, null, "C", null)))
            .isEmpty();
        waiting.add(fronts.start(fronts.second, "CREATE TABLE c (k INTEGER PRIMARY KEY)"));
        assertThat(waiting.get(0)).isNotDone();
      });

      run(fronts.first, "CREATE TABLE c AS SELECT k, u FROM t");

      assertThatThrownBy(waiting.get(0)::get).hasMessageContaining("exists");
      assertThat(rows(fronts.second, "SELECT COUNT(u) FROM c")).containsExactly("40");
    }
  }
}
