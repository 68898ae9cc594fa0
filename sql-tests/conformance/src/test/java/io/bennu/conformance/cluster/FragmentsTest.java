package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.wire.Service;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that run in the regions answer as on one machine, whatever happens to the regions. */
class FragmentsTest {
  private final Twins twins = new Twins();
  private final SimulatedCluster cluster = twins.shared.cluster();
  private final AtomicInteger requests = new AtomicInteger();

  @AfterEach
  void close() throws Exception {
    twins.close();
  }

  @Test
  void answersAsOneMachineDoes() throws Exception {
    compare(1, 2);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("bennu.seeds", 24));
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("seeds")
  void answersAsOneMachineDoesOnManySeeds(int seed) throws Exception {
    compare(seed, 8);
  }

  private void compare(int seed, int rounds) throws Exception {
    RandomScans scans = new RandomScans(seed);
    Random chance = new Random(seed);
    long past = System.currentTimeMillis() - 60_000;
    try (Twins.Pair now = twins.connect();
        Twins.Pair then = twins.connect("CurrentSCN=" + (past + 5))) {
      now.write(scans.createTable());
      twins.before(Service.FRAGMENT, () -> {
        requests.incrementAndGet();
        if (chance.nextInt(10) == 0) {
          cluster.stir(chance);
        }
      });
      for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < 150; i++) {
          now.write(scans.write());
        }
        try (Twins.Pair dated = twins.connect("CurrentSCN=" + (past + (round * 7L) % 10))) {
          for (int i = 0; i < 30; i++) {
            dated.write(scans.write());
          }
        }
        for (int i = 0; i < 50; i++) {
          (i % 5 == 0 ? then : now).read(scans.query());
        }
        now.write("BEGIN");
        for (int i = 0; i < 10; i++) {
          now.write(scans.write());
          now.read(scans.query());
        }
        now.write("COMMIT");
      }
    }
    assertThat(requests).hasValueGreaterThan(20 * rounds);
  }

  private Twins.Pair numbers(int count, String options) throws SQLException {
    Twins.Pair pair = twins.connect();
    pair.write("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) " + options);
    pair.write("""
        UPSERT INTO t WITH RECURSIVE n (k) AS (VALUES 0 UNION ALL SELECT k + 1 FROM n WHERE k < %d)
        SELECT k, MOD(k, 7) FROM n
        """.formatted(count - 1));
    twins.before(Service.FRAGMENT, requests::incrementAndGet);
    return pair;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "SALT_BUCKETS = 3"})
  void aScanGoesOnAcrossSplitsMovesAndKills(String options) throws Exception {
    try (Twins.Pair pair = numbers(3000, options)) {
      String table = twins.regionsOf("T");
      Random random = new Random(1);
      twins.before(Service.FRAGMENT, () -> {
        synchronized (random) {
          List<SimulatedRegion> regions = cluster.regions(table);
          SimulatedRegion region = regions.get(random.nextInt(regions.size()));
          List<Key> keys = region.keys();
          int request = requests.incrementAndGet();
          if (request % 8 == 2) {
            cluster.kill(region.server());
          } else if (request % 2 == 0) {
            cluster.move(table, region.range().start(), 1 - region.server());
          } else if (regions.size() < 12 && !keys.isEmpty()) {
            cluster.split(table, keys.get(keys.size() / 2));
          }
        }
      });
      // The filter keeps the first replies short of the limit.
      pair.read("SELECT k FROM t WHERE v = 3 ORDER BY k LIMIT 400");
      pair.read("SELECT k, v FROM t ORDER BY k DESC");
      pair.read("SELECT v, COUNT(*), SUM(k) FROM t GROUP BY v ORDER BY v");
      assertThat(cluster.regions(table)).hasSizeGreaterThan(4);
    }
  }

  @Test
  void everyRegionIsAskedBeforeAnyHasAnswered() throws Exception {
    try (Twins.Pair pair = numbers(100, "SALT_BUCKETS = 24")) {
      for (String query : List.of("SELECT SUM(v) FROM t", "SELECT k FROM t ORDER BY k")) {
        CountDownLatch asked = new CountDownLatch(24);
        twins.before(Service.FRAGMENT, () -> {
          asked.countDown();
          assertThat(awaited(asked)).isTrue();
        });
        pair.read(query);
        assertThat(asked.getCount()).isZero();
      }
    }
  }

  private static boolean awaited(CountDownLatch latch) {
    try {
      return latch.await(30, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void aLimitAsksOnlyTheRegionsThatItNeeds() throws Exception {
    try (Twins.Pair pair = numbers(400, "SPLIT ON (100, 200, 300)")) {
      long before = cellsRead();
      pair.read("SELECT k FROM t ORDER BY k LIMIT 10");
      pair.read("SELECT k FROM t ORDER BY k DESC LIMIT 10");
      assertThat(requests).hasValue(2);
      assertThat(cellsRead() - before).isEqualTo(20);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "SALT_BUCKETS = 2"})
  void aRegionDecodesRowsAgainOnlyWhereTheyWereWritten(String options) throws Exception {
    try (Twins.Pair pair = numbers(5000, options);
        Twins.Pair early = twins.connect()) {
      String sum = "SELECT COUNT(*), SUM(v) FROM t";
      early.local().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      early.shared().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      early.write("BEGIN");
      early.read(sum);
      long before = cellsRead();
      pair.read(sum);
      pair.read("SELECT k, v FROM t WHERE k BETWEEN 1000 AND 3000 ORDER BY k LIMIT 1500");
      assertThat(cellsRead()).isEqualTo(before);

      pair.write("UPSERT INTO t VALUES (7, 1000)");
      // An older snapshot must neither leave its block for a newer one, nor take that one's.
      early.read(sum);
      before = cellsRead();
      pair.read(sum);
      assertThat(cellsRead() - before).isBetween(1L, 2049L);
      early.read(sum);
      for (String write : List.of(
          "DELETE FROM t WHERE k = 4000",
          "UPSERT INTO t VALUES (-1, 5)",
          "UPSERT INTO t VALUES (9999, 5)")) {
        pair.write(write);
        pair.read(sum);
      }
    }
  }

  @Test
  void aScanBetweenACommitsCellsAndItsRecordLeavesNothingStale() throws Exception {
    try (Twins.Pair pair = numbers(600, "");
        Connection other = DriverManager.getConnection(twins.shared.url(2))) {
      twins.before(Service.ORACLE, () -> {
        try {
          rows(other, "SELECT SUM(v) FROM t");
        } catch (SQLException e) {
          throw new IllegalStateException(e);
        }
      });
      pair.write("UPSERT INTO t VALUES (7, 1000)");
      twins.before(Service.ORACLE, () -> {});
      pair.read("SELECT SUM(v) FROM t");
    }
  }

  @Tag("long")
  @Test
  void scansBesideTransfersSeeEveryCommitWhole() throws Exception {
    try (Twins.Pair pair = numbers(3000, "")) {
      List<String> total = rows(pair.shared(), "SELECT SUM(v) FROM t");
      CompletableFuture<Void> transfers = CompletableFuture.runAsync(() -> {
        Random random = new Random(1);
        try (Connection writer = DriverManager.getConnection(twins.shared.url(2))) {
          for (int i = 0; i < 100; i++) {
            run(
                writer,
                "UPDATE t SET v = v + CASE WHEN k < 2048 THEN 1 ELSE -1 END WHERE k IN (%d, %d)"
                    .formatted(random.nextInt(2048), 2048 + random.nextInt(900)));
          }
        } catch (SQLException e) {
          throw new IllegalStateException(e);
        }
      });
      do {
        assertThat(rows(pair.shared(), "SELECT SUM(v) FROM t")).isEqualTo(total);
      } while (!transfers.isDone());
      transfers.join();
      assertThat(rows(pair.shared(), "SELECT SUM(v) FROM t")).isEqualTo(total);
    }
  }

  @Test
  void aSkipScanPassesOverRows() throws Exception {
    try (Twins.Pair pair = numbers(400, "")) {
      pair.write(
          "CREATE TABLE u (v INTEGER NOT NULL, k INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY (v, k))");
      pair.write("UPSERT INTO u SELECT v, k FROM t");
      pair.read("SELECT v, k FROM u WHERE k BETWEEN 200 AND 203 ORDER BY v, k");
      assertThat(cluster.table(twins.regionsOf("U")).rows().cellsRead()).isBetween(4L, 30L);
    }
  }

  private long cellsRead() {
    return cluster.table(twins.regionsOf("T")).rows().cellsRead();
  }

  @Test
  void aRowThatIsNotTakenFailsNoQuery() throws Exception {
    try (Twins.Pair pair = numbers(400, "SPLIT ON (100, 200, 300)")) {
      assertThat(pair.read("SELECT k FROM t WHERE 1000 / (k - 399) < 0 ORDER BY k LIMIT 250"))
          .isInstanceOf(List.class);
      assertThat(pair.read("SELECT k FROM t WHERE 1000 / (k - 399) < 0")).isEqualTo("22012");
    }
  }

  @Test
  void groupsThatOutgrowAReplyAreMadeOfFewerRows() throws Exception {
    try (Twins.Pair pair = numbers(200, "")) {
      pair.read("SELECT COUNT(DISTINCT LPAD(CAST(k AS VARCHAR), 100000, 'x')) FROM t");
      assertThat(requests).hasValueGreaterThan(1);
    }
  }

  @Test
  void aCancelEndsAScanBetweenRequests() throws Exception {
    try (Twins.Pair pair = numbers(400, "SPLIT ON (100, 200, 300)");
        Statement statement = pair.shared().createStatement()) {
      twins.before(Service.FRAGMENT, () -> {
        try {
          statement.cancel();
        } catch (SQLException e) {
          throw new IllegalStateException(e);
        }
      });
      fails("57014", () -> statement.executeQuery("SELECT SUM(v) FROM t").next());
    }
  }

  @Test
  void aSerializableTransactionConflictsWithAWriteToWhatItSummed() throws Exception {
    try (Twins.Pair pair = numbers(20, "SPLIT ON (10)");
        Twins.Pair other = twins.connect()) {
      Connection reader = pair.shared();
      reader.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      reader.setAutoCommit(false);
      rows(reader, "SELECT SUM(v) FROM t WHERE k > 5");
      run(reader, "UPSERT INTO t VALUES (0, 1)");
      run(other.shared(), "UPSERT INTO t VALUES (99, 1)");
      fails("40001", reader::commit);
      assertThat(requests).hasValue(2);
    }
  }

  @Test
  void aCounterCostsTheSameHoweverOftenItHasCounted() throws Exception {
    try (Twins.Pair pair = twins.connect();
        Twins.Pair early = twins.connect()) {
      pair.write("CREATE TABLE t (k INTEGER PRIMARY KEY, name VARCHAR, unset VARCHAR, f.n BIGINT)");
      pair.write("CREATE INDEX by_name ON t (name)");
      pair.write("UPSERT INTO t (k, name, n) VALUES (1, 'first', 0)");
      early.local().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      early.shared().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      long[] costs = new long[4];
      for (int hundred = 0; hundred < costs.length; hundred++) {
        if (hundred == 1) {
          early.write("BEGIN");
          early.read("SELECT * FROM t WHERE k = 1");
        }
        long before = cellsRead();
        for (int i = 0; i < 100; i++) {
          pair.write("UPDATE t SET n = n + 1 WHERE k = 1");
          pair.read("SELECT * FROM t WHERE k = 1");
        }
        costs[hundred] = cellsRead() - before;
      }
      assertThat(costs[3]).isLessThan(costs[1] * 11 / 10);
      assertThat(early.read("SELECT * FROM t WHERE k = 1"))
          .isEqualTo(List.of("1 | first | NULL | 100"));
    }
  }

  @Test
  void aDeleteThatWasCompactedAwayStillHidesWhatAServerRemembers() throws Exception {
    try (Twins.Pair pair = twins.connect()) {
      pair.write("CREATE TABLE t (k INTEGER PRIMARY KEY, name VARCHAR, n BIGINT) ");
      pair.write("UPSERT INTO t VALUES (1, 'first', 0)");
      for (int life = 0; life < 2; life++) {
        for (int i = 0; i < 20; i++) {
          pair.write("UPSERT INTO t (k, n) VALUES (1, " + i + ")");
        }
        pair.read("SELECT * FROM t WHERE k = 1");
        pair.write("DELETE FROM t WHERE k = 1");
        removeEveryCell(cluster.regions(twins.regionsOf("T")).get(0));
      }
    }
  }

  /** As a compaction does, once the history of the one deleted row is over. */
  private static void removeEveryCell(SimulatedRegion region) {
    List<Cell> cells = new ArrayList<>();
    try (RowReader row = region.scan(KeyRange.ALL, false, List.of("0"), 0)) {
      assertThat(row.next()).isTrue();
      for (int cell = 0; cell < row.cellCount(); cell++) {
        cells.add(new Cell(
            region.keys().get(0).bytes(),
            "0",
            row.qualifier(cell),
            row.timestamp(cell),
            new byte[0]));
      }
    }
    region.delete(cells);
  }
}
