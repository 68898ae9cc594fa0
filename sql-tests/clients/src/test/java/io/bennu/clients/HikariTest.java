package io.bennu.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HikariTest {
  /** A pool of one connection lends the same one again, unless it has dropped it. */
  static HikariDataSource pool(TestDatabase database, int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(database.url());
    pool.setMaximumPoolSize(size);
    return pool;
  }

  private static void createCounter(HikariDataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      Sql.run(
          connection,
          "CREATE TABLE counter (id INTEGER PRIMARY KEY, hits INTEGER)",
          "INSERT INTO counter VALUES (1, 0)",
          "CREATE SCHEMA other",
          "CREATE SEQUENCE ticket");
    }
  }

  private static List<String> hits(HikariDataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      return Sql.rows(connection, "SELECT hits FROM counter");
    }
  }

  private static void assertFresh(Connection connection) throws SQLException {
    assertThat(connection.getAutoCommit()).isTrue();
    assertThat(connection.isReadOnly()).isFalse();
    assertThat(connection.getSchema()).isNull();
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(Sql.rows(connection, "SELECT hits FROM counter")).containsExactly("0");
  }

  @OnEveryUrl
  void eightThreadsShareThreeConnections(TestDatabase database) throws Exception {
    try (HikariDataSource pool = pool(database, 3)) {
      createCounter(pool);
      Callable<Integer> hit = () -> {
        try (Connection connection = pool.getConnection()) {
          return Sql.run(connection, "UPDATE counter SET hits = hits + 1 WHERE id = 1");
        }
      };
      ExecutorService threads = Executors.newFixedThreadPool(8);
      for (Future<Integer> count : threads.invokeAll(Collections.nCopies(80, hit))) {
        assertThat(count.get()).isEqualTo(1);
      }
      threads.shutdown();
      assertThat(hits(pool)).containsExactly("80");
    }
  }

  @OnEveryUrl
  void whatJdbcSetIsUndoneAndErrorsKeepTheConnection(TestDatabase database) throws Exception {
    try (HikariDataSource pool = pool(database, 1)) {
      createCounter(pool);
      Connection physical;
      ResultSet leftOpen;
      try (Connection first = pool.getConnection()) {
        physical = first.unwrap(Connection.class);
        first.setAutoCommit(false);
        first.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        Sql.run(first, "UPDATE counter SET hits = 7");
        leftOpen = first.createStatement().executeQuery("SELECT * FROM counter");
        Sql.fails("23505", () -> Sql.run(first, "INSERT INTO counter VALUES (1, 1)"));
        Sql.fails("42000", () -> Sql.run(first, "CREATE TABLE t (id INT REFERENCES counter)"));
      }
      assertThat(leftOpen.isClosed()).isTrue();
      try (Connection second = pool.getConnection()) {
        assertFresh(second);
        second.setReadOnly(true);
      }
      try (Connection third = pool.getConnection()) {
        assertThat(third.unwrap(Connection.class)).isSameAs(physical);
        assertFresh(third);
      }
    }
  }

  @OnEveryUrl
  void whatSqlSetIsUndone(TestDatabase database) throws Exception {
    try (HikariDataSource pool = pool(database, 1)) {
      createCounter(pool);
      try (Connection first = pool.getConnection()) {
        Sql.rows(first, "SELECT NEXT VALUE FOR ticket");
        Sql.run(
            first,
            "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE",
            "DECLARE page CURSOR FOR SELECT * FROM counter",
            "OPEN page",
            "BEGIN",
            "UPDATE counter SET hits = 7",
            "USE other");
      }
      try (Connection second = pool.getConnection()) {
        assertFresh(second);
        Sql.fails("34000", () -> Sql.rows(second, "FETCH NEXT FROM page"));
        Sql.fails("55000", () -> Sql.rows(second, "SELECT CURRENT VALUE FOR ticket"));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SERVER", "AVATICA"})
  void recoversWhenTheServerRestarts(TestDatabase.Kind kind) throws Exception {
    try (TestDatabase database = TestDatabase.create(kind);
        HikariDataSource pool = pool(database, 2)) {
      createCounter(pool);
      try (Connection caught = pool.getConnection()) {
        caught.setAutoCommit(false);
        Sql.run(caught, "UPDATE counter SET hits = 7");
        database.restart();
        SQLException lost = catchThrowableOfType(SQLException.class, caught::commit);
        assertThat(lost.getSQLState()).startsWith("08");
      }
      // The pool checks a connection only once it has lain idle for half a second.
      Thread.sleep(600);
      assertThat(hits(pool)).containsExactly("0");
    }
  }
}
