package io.bennu.conformance.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.conformance.JavaProcess;
import io.bennu.conformance.ServerProcess;
import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import io.bennu.conformance.TestDatabase.Kind;
import io.bennu.console.ConsoleServer;
import io.bennu.engine.Engine;
import io.bennu.rpc.net.Endpoint;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The servers hold as many connections, statements and results as the manual says, and no more. */
@Tag("long")
@Timeout(600)
class ConnectionLimitsTest {
  private static final String SESSIONS = "Sessions of the storage port";
  private static final String SOCKETS = "Sockets of an HTTP port";
  private static final String STOCK_CONNECTIONS = "Connections of Apache's Avatica clients";
  private static final String STOCK_STATEMENTS = "Open statements of such a connection";
  private static final String RESULTS = "Unfinished result sets of a connection";
  private static final String CONSOLE_REQUEST = "Bytes in a request to the console";

  static final Set<String> ROWS =
      Set.of(SESSIONS, SOCKETS, STOCK_CONNECTIONS, STOCK_STATEMENTS, RESULTS, CONSOLE_REQUEST);

  private final HttpClient http = HttpClient.newBuilder()
      .version(HttpClient.Version.HTTP_1_1)
      .cookieHandler(new CookieManager())
      .build();

  @TempDir
  private Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPortHoldsItsConnections(boolean thin) throws Exception {
    LimitTable.Row row = LimitTable.row(thin ? SOCKETS : SESSIONS);
    List<Connection> held = new ArrayList<>();
    try (ServerProcess server = new ServerProcess(folder, List.of("-Xmx256m"))) {
      String url = thin ? server.thinUrl() : server.url();
      while (held.size() < row.limitWith(0)) {
        held.add(DriverManager.getConnection(url));
      }
      Trial.prepare(held.get(0));
      assertThat(
              Sql.fails(row.sqlState(), () -> DriverManager.getConnection(url)).getMessage())
          .contains(row.limitWith(0) + " s", "Close some");
      for (Connection connection : held) {
        assertThat(Sql.rows(connection, "SELECT a FROM t WHERE k = 2")).containsExactly("2");
        connection.close();
      }
      DriverManager.getConnection(url).close();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConnectionHoldsItsResults(boolean thin) throws Exception {
    LimitTable.Row row = LimitTable.row(RESULTS);
    try (ServerProcess server = new ServerProcess(folder, List.of("-Xmx1g"))) {
      String url = thin ? server.thinUrl() : server.url();
      assertThat(JavaProcess.run(folder, "-Xmx1g", Hoarder.class.getName(), url))
          .contains(row.limitWith(0) + " results, and then " + row.sqlState());
    }
  }

  /** Opens results until it is refused. It needs a large heap, as it holds the start of each. */
  static final class Hoarder {
    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = DriverManager.getConnection(arguments[0])) {
        String query = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r)"
            + " SELECT LPAD('' || n, 40) FROM r";
        int open = 0;
        try {
          for (; open < 11_000; open++) {
            connection.createStatement().executeQuery(query);
          }
        } catch (SQLException e) {
          System.out.println(open + " results, and then " + e.getSQLState() + ": " + e);
        }
      }
    }
  }

  @Test
  void theAvaticaPortHoldsItsConnectionsAndTheirStatements() throws Exception {
    try (TestDatabase database = TestDatabase.create(Kind.AVATICA)) {
      String url = database.url().substring(database.url().indexOf("http"));
      String request = "{\"request\":\"%s\",\"connectionId\":\"%024d\"}";
      fill(STOCK_CONNECTIONS, url, i -> request.formatted("openConnection", i));
      fill(STOCK_STATEMENTS, url, i -> request.formatted("createStatement", 0));
    }
  }

  private void fill(String limit, String url, IntFunction<String> request) throws Exception {
    LimitTable.Row row = LimitTable.row(limit);
    int most = (int) row.limitWith(0);
    for (int i = 0; i < most; i++) {
      assertThat(post(url, request.apply(i)).statusCode()).isEqualTo(200);
    }
    assertThat(post(url, request.apply(most)).body()).contains(row.sqlState(), "Close some");
  }

  @Test
  void theConsoleTakesRequestsOfItsSize() throws Exception {
    LimitTable.Row row = LimitTable.row(CONSOLE_REQUEST);
    try (Database database = Engine.open(folder);
        ConsoleServer console = ConsoleServer.start(database, Endpoint.loopback(0))) {
      String url = console.url() + "/api/login";
      String largest = "{" + " ".repeat((int) row.limitWith(0) - 2) + "}";
      assertThat(post(url, largest + " ").body()).contains(row.sqlState(), "4 MB");
      assertThat(post(url, largest).body()).doesNotContain(row.sqlState());
    }
  }

  private HttpResponse<String> post(String url, String json) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
