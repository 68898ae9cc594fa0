package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.bennu.jdbc.BennuDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What one borrower of a connection sets must not reach the next. */
class PoolStateTest extends OnEveryUrl {
  @BeforeEach
  void createObjects() throws SQLException {
    run(
        "CREATE TABLE home.t (k INTEGER PRIMARY KEY)",
        "CREATE SEQUENCE home.s",
        "CREATE SCHEMA away");
  }

  private static void makeAMess(Connection borrowed) throws SQLException {
    rows(borrowed, "SELECT NEXT VALUE FOR s");
    borrowed.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    borrowed.setClientInfo("ApplicationName", "first");
    Sql.run(
        borrowed,
        "DECLARE c CURSOR FOR SELECT k FROM t",
        "OPEN c",
        "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE",
        "BEGIN",
        "INSERT INTO t VALUES (1)",
        "SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY",
        "USE away");
    borrowed.clearWarnings();
    assertThat(borrowed.getSchema()).isEqualTo("AWAY");
  }

  private void assertClean(Connection borrowed) throws SQLException {
    assertThat(borrowed.getSchema()).isEqualTo("HOME");
    assertThat(borrowed.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(borrowed.getClientInfo()).isEmpty();
    fails("34000", () -> rows(borrowed, "FETCH NEXT FROM c"));
    fails("55000", () -> rows(borrowed, "SELECT CURRENT VALUE FOR s"));
    Sql.run(borrowed, "INSERT INTO t VALUES (2)");
    assertThat(query("SELECT k FROM home.t")).containsExactly("2");
  }

  @Test
  void endRequestGoesBackToTheFirstBeginRequest() throws SQLException {
    Connection borrowed = connect("schema=home");
    borrowed.endRequest();
    borrowed.beginRequest();
    makeAMess(borrowed);
    borrowed.beginRequest();
    borrowed.endRequest();

    assertClean(borrowed);
  }

  @Test
  void hikariNeedsNoSettingAndKeepsWhatItsInitSqlSet() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSourceClassName(BennuDataSource.class.getName());
      pool.addDataSourceProperty("url", database.url());
      pool.setConnectionInitSql("USE home");
      pool.setMaximumPoolSize(1);
      Connection underlying;
      try (Connection borrowed = pool.getConnection()) {
        underlying = borrowed.unwrap(Connection.class);
        makeAMess(borrowed);
      }
      try (Connection borrowed = pool.getConnection()) {
        assertThat(borrowed.unwrap(Connection.class)).isSameAs(underlying);
        assertClean(borrowed);
      }
    }
  }

  @Test
  void hikarisOwnResetNeitherCommitsNorTripsOverATransactionThatItDidNotSee() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(new BennuDataSource(database.url() + ";schema=home"));
      pool.setMaximumPoolSize(1);
      try (Connection borrowed = pool.getConnection()) {
        borrowed.setAutoCommit(false);
        Sql.run(borrowed.unwrap(Connection.class), "INSERT INTO t VALUES (1)");
      }
      try (Connection borrowed = pool.getConnection()) {
        borrowed.setReadOnly(true);
        Sql.run(borrowed, "BEGIN", "USE away");
        rows(borrowed, "SELECT k FROM home.t");
      }
      try (Connection borrowed = pool.getConnection()) {
        assertClean(borrowed);
      }
    }
  }

  @Test
  void hikariIsRecognizedBehindWrappersThatSetATimeoutOfTheirOwn() throws SQLException {
    Connection wrapped = connect("schema=home");
    wrapped.setNetworkTimeout(Runnable::run, 60_000);
    for (int layer = 0; layer < 12; layer++) {
      Connection inner = wrapped;
      wrapped = proxy(Connection.class, (self, method, values) -> method.invoke(inner, values));
    }
    Connection only = wrapped;
    DataSource plain = new BennuDataSource();
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(proxy(
          DataSource.class,
          (self, method, values) ->
              method.getName().equals("getConnection") ? only : method.invoke(plain, values)));
      pool.setMaximumPoolSize(1);
      try (Connection borrowed = pool.getConnection()) {
        makeAMess(borrowed);
      }
      try (Connection borrowed = pool.getConnection()) {
        assertClean(borrowed);
      }
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(
        PoolStateTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @Test
  void autoCommitCanBeChosenAsInPhoenix() throws SQLException {
    Sql.run(connect("Mode=phoenix", "AutoCommit=true"), "UPSERT INTO home.t VALUES (1)");
    Sql.run(connect("autocommit=FALSE"), "UPSERT INTO home.t VALUES (2)");
    assertThat(query("SELECT k FROM home.t")).containsExactly("1");
    fails("08001", () -> connect("AutoCommit=maybe"));
  }

  @Test
  void insertCanBeMadeRepeatable() throws SQLException {
    Connection repeating = connect("Insert=upsert");
    Sql.run(repeating, "/* INSERT */ insert INTO home.t VALUES (1)");
    bind(repeating.prepareStatement("INSERT INTO home.t VALUES (?)"), 1).executeUpdate();

    assertThat(query("SELECT k FROM home.t")).containsExactly("1");
    fails("23505", () -> run("INSERT INTO home.t VALUES (1)"));
    fails("08001", () -> connect("Insert=replace"));
  }
}
