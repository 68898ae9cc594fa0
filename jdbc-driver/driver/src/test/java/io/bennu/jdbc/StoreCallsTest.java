package io.bennu.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.PreparedPlan;
import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.jdbc.session.Session;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How often the driver calls its store, since over a network each call is a round trip. */
class StoreCallsTest {
  private final List<String> calls = new ArrayList<>();
  private final String address = "mem:" + UUID.randomUUID();
  private Connection connection;

  @BeforeEach
  void createTable() throws SQLException {
    connection = connect();
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private Connection connect() {
    Store store = ServiceLoader.load(StoreProvider.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.accepts(address))
        .findFirst()
        .orElseThrow()
        .connect(address, Duration.ofSeconds(5));
    ConnectionSettings settings =
        ConnectionSettings.parse(ConnectionSettings.PREFIX + address, null);
    return new BennuConnection(
        new Session(recording(Store.class, store), settings.options()), settings);
  }

  private <T> T recording(Class<T> type, T target) {
    return type.cast(Proxy.newProxyInstance(
        type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
          if (!method.getName().matches("prepare|databaseId|close")) {
            calls.add(method.getName());
          }
          try {
            Object result = method.invoke(target, arguments);
            return result instanceof PreparedPlan plan
                ? recording(PreparedPlan.class, plan)
                : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        }));
  }

  private List<String> run(String sql) throws SQLException {
    calls.clear();
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return calls;
  }

  @Test
  void statementsThatDifferInLiteralsMakeOneCallOnAnyConnection() throws SQLException {
    run("UPSERT INTO t VALUES (1, 'a')");
    run("INSERT INTO t VALUES (2, 'b')");
    run("SELECT v FROM t WHERE k = 1");
    run("SELECT v FROM t WHERE k BETWEEN 1 AND 2");
    connection.close();
    connection = connect();
    assertThat(run("UPSERT INTO t VALUES (3, 'c')")).containsExactly("commit");
    assertThat(run("INSERT INTO t VALUES (4, 'd')")).containsExactly("commit");
    assertThat(run("SELECT v FROM t WHERE k = 3")).containsExactly("open");
    assertThat(run("SELECT v FROM t WHERE k BETWEEN 3 AND 9")).containsExactly("open");
  }

  @Test
  void upsertsInATransactionWaitForTheCommit() throws SQLException {
    run("UPSERT INTO t VALUES (1, 'a')");
    connection.setAutoCommit(false);
    assertThat(run("UPSERT INTO t VALUES (2, 'b')")).containsExactly("table");
    assertThat(run("UPSERT INTO t VALUES (3, 'c')")).isEmpty();
    connection.commit();
    assertThat(calls).containsExactly("commit");
  }

  @Test
  void batchOfInsertsInATransactionLooksItsKeysUpTogether() throws SQLException {
    connection.setAutoCommit(false);
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t (k) VALUES (?)");
    for (int k = 0; k < 1000; k++) {
      insert.setInt(1, k);
      insert.addBatch();
    }
    calls.clear();
    insert.executeBatch();
    assertThat(calls).containsExactly("table", "open");
  }
}
