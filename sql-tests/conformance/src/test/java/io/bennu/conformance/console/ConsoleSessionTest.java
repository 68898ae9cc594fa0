package io.bennu.conformance.console;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static io.bennu.conformance.console.ConsoleClient.post;
import static io.bennu.conformance.console.ConsoleClient.send;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets an answer, and what the browser is told to allow. */
class ConsoleSessionTest extends OnAConsole {
  private static final Map<String, String> CREATE =
      Map.of("sql", "CREATE TABLE t (k INTEGER PRIMARY KEY)");

  private HttpRequest.Builder signed(String call) {
    return client.request(call, CREATE);
  }

  private HttpResponse<String> get(String path) {
    return send(HttpRequest.newBuilder(URI.create(url + path)));
  }

  @Test
  void thePageLoadsNothingFromElsewhere() {
    HttpResponse<String> page = get("/");

    assertThat(page.body()).contains("<title>Bennu</title>").doesNotContain("//");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
        .doesNotContain("unsafe", "*");
    assertThat(client.setCookie).contains("; HttpOnly", "; SameSite=Strict");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/Api.class",
        "/../Api.class",
        "/%2e%2e/app.js",
        "/web/app.js",
        "/none.js",
        "/app.js/"
      })
  void servesOnlyItsOwnFiles(String path) {
    assertThat(get(path).statusCode()).isEqualTo(404);
  }

  @Test
  void aFileThatTheBrowserHasIsNotSentAgain() {
    String tag = get("/ace.js").headers().firstValue("ETag").orElseThrow();

    assertThat(
            send(HttpRequest.newBuilder(URI.create(url + "/ace.js")).header("If-None-Match", tag))
                .statusCode())
        .isEqualTo(304);
  }

  @Test
  void aCallNeedsTheCookieAndTheTokenOfOneSession() throws SQLException {
    ConsoleClient other = new ConsoleClient(url, "", "");

    assertThat(List.of(
            post(url, "sql", CREATE),
            post(url, "sql", CREATE).header("Cookie", client.cookie),
            post(url, "sql", CREATE).header("X-Bennu-Token", client.token),
            signed("sql").setHeader("X-Bennu-Token", other.token),
            signed("sql").setHeader("Content-Type", "text/plain"),
            signed("sql").header("Origin", "http://elsewhere.example"),
            signed("sql").GET()))
        .map(request -> send(request).statusCode())
        .containsExactly(401, 401, 401, 401, 415, 403, 405);
    assertThat(rows(connection, "SHOW TABLES")).isEmpty();
    assertThat(send(signed("sql")).statusCode()).isEqualTo(200);
    assertThat(rows(connection, "SHOW TABLES")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "{",
        "{\"password\": secret}",
        "{\"name\": {}}",
        "{\"name\": \"T\", \"offset\": -1}"
      })
  void aBadBodyIsRefusedAndNotQuoted(String body) {
    for (String call : List.of("login", "sql", "rows")) {
      HttpResponse<String> reply =
          send(signed(call).POST(HttpRequest.BodyPublishers.ofString(body)));
      assertThat(reply.statusCode()).isEqualTo(400);
      assertThat(reply.body()).contains("sqlState").doesNotContain("secret");
    }
  }

  @Test
  void theFirstUserEndsOpenSessionsAndADroppedUsersEndToo() throws SQLException {
    run(connection, "CREATE USER root PASSWORD 'r' ADMIN", "CREATE USER ann PASSWORD 'a'");
    fails("28000", () -> client.call("tables", Map.of()));
    fails("28000", () -> client.call("recent", Map.of()));

    ConsoleClient ann = new ConsoleClient(url, "ann", "a");
    assertThat(ann.sql("SELECT CURRENT_USER")).containsExactly(List.of("ANN"));
    run(connection, "DROP USER ann");
    fails("28000", () -> ann.sql("SELECT 1"));
    fails("28000", () -> ann.call("recent", Map.of()));
  }

  @Test
  void cancellingOneOfItsConnectionsEndsTheSession() throws SQLException {
    String sessions = "SELECT session_id FROM system.sessions WHERE application = 'console'";
    run(connection, "CANCEL SESSION " + rows(connection, sessions).get(0));

    // One of these two meets it.
    send(signed("sql"));
    send(client.request("tables", Map.of()));
    fails("28000", () -> client.call("ping", Map.of()));
    assertThat(rows(connection, sessions)).isEmpty();
  }

  @Test
  void aWrongPasswordIsRefused() throws SQLException {
    run(connection, "CREATE USER root PASSWORD 'r' ADMIN");

    fails("28000", () -> new ConsoleClient(url, "root", "wrong"));
  }

  @Test
  void loggingOutRollsBackAndFreesTheConnections() throws SQLException {
    String sessions = "SELECT COUNT(*) FROM system.sessions WHERE application = 'console'";
    client.sql("CREATE TABLE t (k INTEGER PRIMARY KEY); BEGIN; UPSERT INTO t VALUES (1)");
    assertThat(rows(connection, sessions)).containsExactly("2");

    client.close();
    assertThat(rows(connection, sessions)).containsExactly("0");
    assertThat(rows(connection, "SELECT * FROM t")).isEmpty();
    fails("28000", () -> client.sql("COMMIT"));
  }
}
