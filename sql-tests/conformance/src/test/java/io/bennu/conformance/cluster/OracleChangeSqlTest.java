package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.node.Node;
import io.bennu.cluster.oracle.OracleTiming;
import io.bennu.cluster.wire.Service;
import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What an application sees when the oracle's server dies. */
class OracleChangeSqlTest {
  private final SimulatedDatabase database = new SimulatedDatabase();
  private final SimulatedCluster cluster = database.cluster();

  @AfterEach
  void close() {
    cluster.duringWrites(() -> {});
    database.close();
  }

  private static long number(Statement statement, String sql) throws SQLException {
    try (ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getLong(1);
    }
  }

  @Test
  void aTransactionSpansItAndCommitsOnceWhereverItStrikes() throws SQLException {
    try (Connection first = DriverManager.getConnection(database.url());
        Connection second = DriverManager.getConnection(database.url(2));
        Statement writer = first.createStatement();
        Statement reader = second.createStatement()) {
      writer.execute("CREATE TABLE t (k INT PRIMARY KEY, v BIGINT) SPLIT ON (2)");
      writer.execute("CREATE SEQUENCE s CACHE 10");
      writer.execute("UPSERT INTO t VALUES (1, 0), (2, 0)");
      first.setAutoCommit(false);
      first.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      long drawn = 0;
      for (int step = 0; step < 9; step++) {
        writer.execute("UPDATE t SET v = v + 1");
        cluster.kill(cluster.oracleServer());
        AtomicInteger left = new AtomicInteger(step);
        cluster.duringWrites(() -> {
          if (left.getAndDecrement() == 0) {
            cluster.kill(cluster.oracleServer());
          }
        });
        first.commit();
        assertThat(number(reader, "SELECT SUM(v) FROM t")).isEqualTo(2L * (step + 1));
        long next = number(reader, "SELECT NEXT VALUE FOR s");
        assertThat(next).isGreaterThan(drawn);
        drawn = next;
        cluster.duringWrites(() -> {});
      }
    }
  }

  @Test
  void aServerThatHasLostTheOracleSendsItsClientsElsewhere() throws SQLException {
    List<byte[]> writes = new CopyOnWriteArrayList<>();
    try (Connection connection = DriverManager.getConnection(database.url())) {
      Sql.run(connection, "CREATE TABLE t (k INT PRIMARY KEY)");
      database.client(1).beforeEachCall(request -> {
        if (request[1] == Service.WRITE.letter()) {
          writes.add(request);
        }
      });
      Sql.run(connection, "UPSERT INTO t VALUES (1)");
    }
    SimulatedRegion region = cluster.regions().stream()
        .filter(each -> each.table().startsWith("T-"))
        .findFirst()
        .orElseThrow();
    SimulatedClient line = cluster.client();
    line.cutOff();
    try (Node stopping =
        new Node(line, System::currentTimeMillis, cluster.host(), OracleTiming.STANDARD)) {
      assertThatThrownBy(() -> stopping.answer(region, writes.get(0)))
          .isInstanceOf(RegionGone.class);
    }
  }
}
