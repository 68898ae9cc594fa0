package io.bennu.conformance.console;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleEditorTest extends OnAConsole {
  private static final String ENDLESS =
      "SELECT MAX(a.k + b.k + c.k + d.k + e.k + f.k) FROM t a, t b, t c, t d, t e, t f";

  private void createRows(int count) throws SQLException {
    run(
        connection,
        "CREATE TABLE t (k INTEGER PRIMARY KEY)",
        IntStream.range(0, count)
            .mapToObj(k -> "(" + k + ")")
            .collect(Collectors.joining(",", "UPSERT INTO t VALUES ", "")));
  }

  private JsonNode gridOf(String sql) throws SQLException {
    return client.call("sql", Map.of("sql", sql)).get("results").get(0).get("grid");
  }

  private CompletableFuture<HttpResponse<String>> start(String sql) {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .sendAsync(
            client.request("sql", Map.of("sql", sql)).build(),
            HttpResponse.BodyHandlers.ofString());
  }

  /** False if it waited in vain. */
  private boolean awaitRunning(boolean running) throws Exception {
    for (int look = 0; look < 1_000; look++) {
      if (rows(connection, "SELECT 1 FROM system.queries WHERE sql_text LIKE 'SELECT MAX%'")
              .isEmpty()
          != running) {
        return true;
      }
      Thread.sleep(30);
    }
    return false;
  }

  @Test
  void valuesArriveExactly() throws SQLException {
    assertThat(
            client.sql(
                "\uFEFF-- a; comment\r\nSELECT 9007199254740993, 0.10, 'a;''b\uD83D\uDE00', CAST(NULL AS VARCHAR), X'00FF';;\r\n"))
        .containsExactly(
            Arrays.asList("9007199254740993", "0.10", "a;'b\uD83D\uDE00", null, "00ff"));
  }

  @Test
  void aScriptStopsAtItsFirstFailure() throws SQLException {
    createRows(1);

    fails(
        "42S02",
        () -> client.sql(
            "UPSERT INTO t VALUES (1); SELECT * FROM nowhere; UPSERT INTO t VALUES (2)"));
    assertThat(rows(connection, "SELECT k FROM t")).containsExactly("0", "1");
  }

  @Test
  void explainingRunsNothing() throws SQLException {
    createRows(1);

    JsonNode results = client
        .call("sql", Map.of("sql", "DELETE FROM t; EXPLAIN DELETE FROM t", "explain", true))
        .get("results");
    assertThat(results)
        .hasSize(2)
        .allSatisfy(plan -> assertThat(plan.get("grid").toString()).contains("FULL SCAN"));
    assertThat(rows(connection, "SELECT k FROM t")).hasSize(1);
  }

  @Test
  void resultsAreBoundedAndSaySo() throws SQLException {
    createRows(101);

    JsonNode many = gridOf("SELECT a.k FROM t a, t b, t c, t d, t e");
    assertThat(many.get("rows")).hasSize(10_000);
    assertThat(many.get("more").asBoolean()).isTrue();
    assertThat(gridOf("SELECT a.k FROM t a, t b LIMIT 10000").get("more").asBoolean())
        .isFalse();

    JsonNode wide = gridOf("SELECT REPEAT('x', 20000) FROM t a, t b");
    assertThat(wide.get("more").asBoolean() && wide.get("cut").asBoolean()).isTrue();
    assertThat(wide.get("rows").get(0).get(0).asText()).hasSize(10_001).endsWith("…");
    assertThat(wide.toString().length()).isLessThan(4_100_000);

    JsonNode outcome = client.call("sql", Map.of("sql", "SELECT 1;".repeat(150)));
    assertThat(outcome.get("done").asInt()).isEqualTo(150);
    assertThat(outcome.get("results")).hasSize(100);
  }

  @Test
  void aCancelStopsTheScriptWhileBrowsingGoesOn() throws Exception {
    createRows(100);
    var reply = start(ENDLESS + "; DROP TABLE t");
    assertThat(awaitRunning(true)).isTrue();

    assertThat(client.call("rows", Map.of("name", "T")).get("keys")).hasSize(100);
    client.call("cancel", Map.of());
    assertThat(reply.join().body()).contains("57014");
    assertThat(client.sql("SELECT COUNT(*) FROM t")).containsExactly(List.of("100"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQueryEndsWithItsPageOrItsSession(boolean logOut) throws Exception {
    createRows(100);
    var reply = start(ENDLESS);
    assertThat(awaitRunning(true)).isTrue();

    if (logOut) {
      client.close();
    } else {
      reply.cancel(true);
    }
    assertThat(awaitRunning(false)).as("the query has ended").isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER USER root PASSWORD 'hush1'",
        "SELECT 1; create user ann password 'hush1'; SELECT 2",
        "CREATE USER ann PASSWORD hush1",
        "CREATE USER ann PASSWORD 'it's; hush1'",
        "CREATE USER ann IDENTIFIED BY 'hush1",
        "SELECT * FROM nowhere; CREATE USER ann PASSWORD 'hush1'",
        "SELECT 1; -- CREATE USER ann PASSWORD 'hush1'"
      })
  void aPasswordIsNeverRepeated(String sql) throws SQLException {
    run(connection, "CREATE USER root PASSWORD 'r' ADMIN");
    client = new ConsoleClient(url, "root", "r");
    client.sql("SELECT 'kept'");

    assertThat(start(sql).join().body()).contains("\"masked\"", "***").doesNotContain("hush1");
    assertThat(client.call("recent", Map.of()))
        .map(JsonNode::asText)
        .containsExactly("SELECT 'kept'");
  }
}
