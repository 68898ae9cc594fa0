package io.bennu.conformance.console;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.markTime;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The pages about tables: their structure, rows, history and heat. */
class ConsoleTablesTest extends OnAConsole {
  private static final Map<String, String> T = Map.of("name", "T");

  /** Each gets a millisecond of its own. */
  private void commit(String... statements) throws SQLException {
    for (String sql : statements) {
      run(connection, sql);
      rows(connection, "SELECT LAST_COMMIT_TIMESTAMP()");
    }
  }

  private List<List<String>> page(Map<String, ?> target) throws SQLException {
    return ConsoleClient.rows(client.call("rows", target).get("grid"));
  }

  /** That of the first row listed, as COLUMN=value. */
  private List<String> history(String table) throws SQLException {
    JsonNode key = client.call("rows", Map.of("name", table)).get("keys").get(0);
    List<String> events = new ArrayList<>();
    for (JsonNode event :
        client.call("history", Map.of("name", table, "key", key)).get("events")) {
      events.add(event.get("column").asText() + "=" + event.get("value").asText());
    }
    return events;
  }

  @Test
  void namesAreTakenExactly() throws SQLException {
    String name = "a_%\"\\; x";
    run(
        connection,
        "CREATE TABLE \"s.\".\"a_%\"\"\\; x\" (\"k'\" VARCHAR(9) PRIMARY KEY, f.v VARCHAR, g.v DECIMAL(7,2))",
        "CREATE TABLE \"s.\".\"abc\"\"\\; x\" (other INTEGER PRIMARY KEY)",
        "CREATE TABLE \"a_%\"\"\\; x\" (other INTEGER PRIMARY KEY)",
        "UPSERT INTO \"s.\".\"a_%\"\"\\; x\" VALUES ('k', 'text', 1.5)");
    Map<String, ?> target = Map.of("schema", "s.", "name", name, "key", List.of("k"));

    assertThat(client.call("tables", Map.of("search", "..A_%")).findValuesAsText("name"))
        .containsExactly(name);
    assertThat(client.call("table", target).get("columns").findValuesAsText("type"))
        .containsExactly("VARCHAR(9)", "VARCHAR", "DECIMAL(7,2)");
    assertThat(client.call("table", Map.of("name", name)).get("columns")).hasSize(1);
    assertThat(page(target)).containsExactly(List.of("k", "text", "1.50"));
    assertThat(client.call("history", target).findValuesAsText("family")).containsExactly("F", "G");
    assertThat(client.call("heat", target).findValuesAsText("writes")).contains("1");
    fails("42S02", () -> page(Map.of("name", "t; DROP TABLE t")));
  }

  @Test
  void everyListedTableOpens() throws Exception {
    run(
        connection,
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR UNIQUE, a INTEGER ARRAY)",
        "CREATE TABLE keyless (v INTEGER)",
        "CREATE VIEW few AS SELECT * FROM t WHERE k < 5",
        "CREATE VIEW sums AS SELECT v, SUM(k) AS s FROM t GROUP BY v",
        "UPSERT INTO t VALUES (1, 'a', ARRAY[1, 2])",
        "UPSERT INTO keyless VALUES (1)");
    connection
        .unwrap(CellStore.class)
        .createTable("raw", Family.named("A"))
        .mutate(Mutation.of("r").put("A", "q", "v"));

    JsonNode tables = client.call("tables", Map.of()).get("tables");
    assertThat(tables.findValuesAsText("name"))
        .startsWith("FEW", "KEYLESS", "RAW", "SUMS", "T")
        .contains("HEAT", "COLUMNS");
    for (JsonNode table : tables) {
      Map<String, ?> target = Map.of("schema", table.get("schema"), "name", table.get("name"));
      assertThat(client.call("rows", target).get("grid").get("columns"))
          .hasSameSizeAs(client.call("table", target).get("columns"));
    }
    long now = markTime();
    for (String name : List.of("FEW", "KEYLESS", "RAW", "SUMS", "T")) {
      assertThat(client.call("rows", Map.of("name", name, "asOf", now)).get("keys"))
          .as(name)
          .isEqualTo(client.call("rows", Map.of("name", name)).get("keys"));
    }
    assertThat(history("FEW")).containsExactly("V=a", "A=[1, 2]");
  }

  @Test
  void rowsComeInPagesInTheKeysOrderAndAsOfATime() throws Exception {
    run(
        connection,
        "CREATE TABLE t (a INTEGER NOT NULL, b INTEGER NOT NULL, v INTEGER, PRIMARY KEY (a, b DESC)) SALT_BUCKETS=4",
        IntStream.range(0, 150)
            .mapToObj(i -> "(%d, %d, 0)".formatted(i / 10, i % 10))
            .collect(Collectors.joining(",", "UPSERT INTO t VALUES ", "")));
    long before = markTime();
    run(connection, "UPDATE t SET v = 1", "ALTER TABLE t RENAME COLUMN b TO c");

    assertThat(page(T)).hasSize(100).startsWith(List.of("0", "9", "1"), List.of("0", "8", "1"));
    assertThat(page(Map.of("name", "T", "offset", 100)))
        .hasSize(50)
        .startsWith(List.of("10", "9", "1"));
    assertThat(page(Map.of("name", "T", "key", List.of("3")))).hasSize(10);
    assertThat(page(Map.of("name", "T", "key", List.of("3", "4"), "asOf", before)))
        .containsExactly(List.of("3", "4", "0"));
    assertThat(page(Map.of("name", "T", "asOf", before - 600_000))).isEmpty();
    fails("22018", () -> page(Map.of("name", "T", "key", List.of("x"))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t DROP COLUMN x; ALTER TABLE t RENAME COLUMN k TO id",
        "ALTER TABLE t RENAME COLUMN k TO id; ALTER TABLE t RENAME COLUMN x TO k;"
            + " ALTER TABLE t RENAME COLUMN id TO x",
        "DROP TABLE t CASCADE; CREATE TABLE t (x INTEGER PRIMARY KEY, k INTEGER)"
      })
  void thePastHasTheKeyOfItsTime(String changes) throws Exception {
    run(
        connection,
        "CREATE TABLE t (x INTEGER, k INTEGER NOT NULL, v INTEGER, PRIMARY KEY (k DESC))",
        "CREATE VIEW w AS SELECT * FROM t",
        "UPSERT INTO t VALUES (2, 1, 10), (1, 2, 20)");
    long before = markTime();
    run(connection, changes.split(";", -1));

    for (String name : changes.contains("CASCADE") ? List.of("T") : List.of("T", "W")) {
      assertThat(page(Map.of("name", name, "key", List.of("1"), "asOf", before)))
          .containsExactly(List.of("2", "1", "10"));
      assertThat(client.call("rows", Map.of("name", name, "asOf", before)).get("keys"))
          .hasToString("[[\"2\"],[\"1\"]]");
    }
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      BIGINT         | 9007199254740993
      FLOAT          | 0.1
      DOUBLE         | 1e-300
      DECIMAL(9,2)   | 1.50
      BOOLEAN        | true
      CHAR(5)        | 'ab'
      VARCHAR        | REPEAT('long', 3000)
      VARCHAR        | NULL
      VARBINARY      | X'00FF'
      BINARY(3)      | X'01'
      DATE           | DATE '2031-03-09'
      TIME           | TIMESTAMP '2031-03-09 14:00:00.123'
      TIMESTAMP      | TIMESTAMP '2031-03-09 02:30:00.123456789'
      INTEGER ARRAY  | ARRAY[1, 2]
      VARCHAR ARRAY  | ARRAY['a, b', 'c''"']
      """)
  void aListedKeyFindsItsHistory(String type, String key) throws SQLException {
    commit(
        "CREATE TABLE t (n INTEGER NOT NULL, k %s, v INTEGER, PRIMARY KEY (n, k))".formatted(type),
        "UPSERT INTO t VALUES (0, %s, 1)".formatted(key),
        "UPDATE t SET v = 2");

    assertThat(history("T")).containsExactly("V=1", "V=2");
  }

  @Test
  void aHistoryHasNullsRewritesDynamicCellsAndDeletes() throws SQLException {
    commit(
        "CREATE TABLE t (\"FAMILY\" INTEGER PRIMARY KEY, v VARCHAR)",
        "UPSERT INTO t VALUES (1, 'gone'), (2, 'other')",
        "DELETE FROM t WHERE family = 1",
        "UPSERT INTO t VALUES (1, 'a')",
        "UPSERT INTO t (family, extra INTEGER) VALUES (1, 7)",
        "UPSERT INTO t VALUES (1, NULL)",
        "UPSERT INTO t VALUES (1, 'b')",
        "UPSERT INTO t VALUES (1, 'b')");

    assertThat(history("T")).containsExactly("V=gone", "V=a", "EXTRA=7", "V=null", "V=b", "V=b");
    assertThat(client.call("history", Map.of("name", "T", "key", List.of("1"))).get("ends"))
        .hasSize(1);
  }

  @Test
  void aLongHistoryKeepsItsNewestVersionsAndSaysSo() throws SQLException {
    Mutation versions = Mutation.of("r");
    for (int time = 1; time <= 1_100; time++) {
      versions = versions.put("A", "q", time, "v" + time);
    }
    connection
        .unwrap(CellStore.class)
        .createTable("t", Family.named("A").versions(2_000))
        .mutate(versions);

    assertThat(history("T")).hasSize(1_000).startsWith("q=v101").endsWith("q=v1100");
    assertThat(client
            .call("history", Map.of("name", "T", "key", List.of("72")))
            .get("more")
            .asBoolean())
        .isTrue();
  }

  @Test
  void aRawTableHasAHistory() throws SQLException {
    CellTable table =
        connection.unwrap(CellStore.class).createTable("t", Family.named("A").versions(3));
    table.mutate(Mutation.of("r")
        .put("A", "q", 4, "old")
        .put("A", "q", 15, "new")
        .put("A", "_0", 16, "own"));

    assertThat(history("T")).containsExactly("q=old", "q=new", "_0=own");

    run(connection, "CREATE VIEW t (id VARCHAR PRIMARY KEY, a.\"q\" VARCHAR)");
    assertThat(page(T)).containsExactly(List.of("r", "new"));
    assertThat(history("T")).containsExactly("q=old", "q=new", "_0=own");
  }

  @Test
  void aGrantOnAFamilyHoldsOnEveryPage() throws Exception {
    commit(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, card.name VARCHAR, pay.hidden VARCHAR)",
        "CREATE INDEX hidden_index ON t (hidden)",
        "CREATE TABLE hidden_table (k INTEGER PRIMARY KEY)",
        "UPSERT INTO t VALUES (1, 'Ann', 'hidden value')",
        "UPSERT INTO t (k, name, pay.hidden_cell VARCHAR) VALUES (1, 'Anne', 'x')",
        "CREATE USER root PASSWORD 'r' ADMIN",
        "CREATE USER ann PASSWORD 'a'",
        "GRANT SELECT ON FAMILY t.card TO ann");
    client = new ConsoleClient(url, "ann", "a");
    Map<String, ?> row = Map.of("name", "T", "key", List.of("1"), "asOf", markTime());

    assertThat(page(row)).containsExactly(List.of("1", "Anne"));
    assertThat(history("T")).containsExactly("NAME=Ann", "NAME=Anne");
    assertThat(client.call("tables", Map.of()).toString())
        .contains("\"T\"")
        .doesNotContain("HIDDEN");
    for (String call : List.of("table", "rows", "history", "heat", "spots")) {
      assertThat(client.call(call, row).toString()).as(call).doesNotContainIgnoringCase("hidden");
    }
    fails("42501", () -> page(Map.of("name", "HIDDEN_TABLE")));
    fails("42501", () -> page(Map.of("name", "MISSING")));
  }

  @Test
  void aTenantSeesOnlyItsOwnRowsHistoryAndHeat() throws SQLException {
    commit(
        "CREATE TABLE t (org VARCHAR NOT NULL, k VARCHAR NOT NULL, v VARCHAR, PRIMARY KEY (org, k)) MULTI_TENANT=true",
        "UPSERT INTO t VALUES ('acme', 'k', 'own'), ('bolt', 'k', 'foreign'), ('bolt', 'foreign', 'x')",
        "CREATE USER root PASSWORD 'r' ADMIN",
        "CREATE USER ann PASSWORD 'a' TENANT 'acme'",
        "GRANT SELECT ON t TO ann");
    client = new ConsoleClient(url, "ann", "a");

    assertThat(page(T)).containsExactly(List.of("k", "own"));
    assertThat(history("T")).containsExactly("V=own");
    assertThat(client.call("heat", T).get("rangeStarts"))
        .map(JsonNode::asText)
        .containsExactly("('k')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(k INTEGER PRIMARY KEY, v VARCHAR)",
        "(k INTEGER, v VARCHAR)",
        "(k INTEGER GENERATED BY DEFAULT AS IDENTITY, v VARCHAR UNIQUE, n BIGINT GENERATED ALWAYS AS IDENTITY, CONSTRAINT \"p k\" PRIMARY KEY (k DESC), CHECK (v <> ') CONSTRAINT x')) HISTORY='2 days'"
      })
  void theSuggestedSaltedCopyRuns(String definition) throws SQLException {
    run(
        connection,
        "CREATE TABLE \"s(\".t " + definition,
        IntStream.range(0, 200)
            .mapToObj(k -> "(%d, '%<d')".formatted(k))
            .collect(Collectors.joining(",", "UPSERT INTO \"s(\".t (k, v) VALUES ", "")));

    client.sql(client
        .call("heat", Map.of("schema", "s(", "name", "T"))
        .get("saltedCopy")
        .asText());
    assertThat(rows(connection, "SELECT * FROM \"s(\".t_salted ORDER BY k"))
        .hasSize(200)
        .isEqualTo(rows(connection, "SELECT * FROM \"s(\".t ORDER BY k"));
    assertThat(rows(connection, "SHOW CREATE TABLE \"s(\".t_salted").get(0))
        .contains("SALT_BUCKETS=8");
    assertThat(client.call("spots", Map.of()).findValuesAsText("name")).containsExactly("T");
  }
}
