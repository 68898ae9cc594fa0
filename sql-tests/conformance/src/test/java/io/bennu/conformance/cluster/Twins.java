package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cluster.wire.Service;
import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A database on one machine and one in a cluster, which are given the same statements. */
final class Twins implements AutoCloseable {
  private final TestDatabase local = TestDatabase.create(TestDatabase.Kind.MEM);
  final SimulatedDatabase shared = new SimulatedDatabase();

  /** One session of each. */
  record Pair(Connection local, Connection shared) implements AutoCloseable {
    /** Asserts the same count or the same SQLState. */
    void write(String sql) {
      assertThat(outcome(() -> Sql.run(shared, sql)))
          .as(sql)
          .isEqualTo(outcome(() -> Sql.run(local, sql)));
    }

    /** Asserts the same rows in the same order, or the same SQLState, and returns that. */
    Object read(String sql) {
      Object expected = outcome(() -> Sql.rows(local, sql));
      assertThat(expected).as(sql).isNotEqualTo("42000");
      assertThat(outcome(() -> Sql.rows(shared, sql))).as(sql).isEqualTo(expected);
      return expected;
    }

    private static Object outcome(SqlCall call) {
      try {
        return call.run();
      } catch (SQLException e) {
        return e.getSQLState().startsWith("42") ? "42000" : e.getSQLState();
      }
    }

    @Override
    public void close() throws SQLException {
      try (local) {
        shared.close();
      }
    }
  }

  private interface SqlCall {
    Object run() throws SQLException;
  }

  /** Each property is written as {@code NAME=VALUE}. */
  Pair connect(String... properties) throws SQLException {
    return new Pair(
        local.connect(properties),
        DriverManager.getConnection(shared.url() + ";" + String.join(";", properties)));
  }

  /** The name of the regions of the one table that starts so. */
  String regionsOf(String table) {
    return shared.cluster().tables().stream()
        .filter(name -> name.startsWith(table + "-"))
        .findFirst()
        .orElseThrow();
  }

  /** Runs before each request of the first front to a service. */
  void before(Service service, Runnable action) {
    shared.client(1).beforeEachCall(request -> {
      if (request[1] == service.letter()) {
        action.run();
      }
    });
  }

  @Override
  public void close() throws Exception {
    try (local) {
      shared.close();
    }
  }
}
