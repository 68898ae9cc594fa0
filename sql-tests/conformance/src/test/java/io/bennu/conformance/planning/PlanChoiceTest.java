package io.bennu.conformance.planning;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which plans are chosen for tables of realistic shapes, and that they give the right rows. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PlanChoiceTest {
  private static final int ORDERS = 60_000;
  private static final int CUSTOMERS = 6_000;
  private static final Pattern STEP = Pattern.compile(
      "(\\w+ \\w+)(?: HASH)? JOIN|(?:KEY|(FULL|RANGE|SKIP|POINT)) .*OVER (?:INDEX )?(\\w+)|^\\s*(SORT|TOP-N)");

  private final Connection db = DriverManager.getConnection("jdbc:bennu:mem:planChoice");

  PlanChoiceTest() throws SQLException {
    Sql.run(
        db,
        "CREATE TABLE region (id INT PRIMARY KEY, name VARCHAR)",
        "CREATE TABLE customer (id INT PRIMARY KEY, email VARCHAR, region INT, name VARCHAR)",
        "CREATE TABLE orders (id INT PRIMARY KEY, customer INT, placed INT, total INT, state VARCHAR, kind INT, note VARCHAR)",
        "CREATE UNIQUE INDEX by_name ON customer (name)",
        "CREATE INDEX by_email ON customer (LOWER(email))",
        "CREATE INDEX by_customer ON orders (customer, placed DESC) INCLUDE (total)",
        "CREATE LOCAL INDEX by_placed ON orders (placed)",
        "CREATE INDEX by_kind ON orders (kind)",
        "CREATE INDEX open_orders ON orders (total) WHERE state = 'open'");
    fill("region", 5, id -> List.of(id, "r" + id));
    fill("customer", CUSTOMERS, id -> List.of(id, "C" + id + "@x", id % 5, "n" + id));
    fill(
        "orders",
        ORDERS,
        id -> List.of(
            id,
            id % CUSTOMERS,
            ORDERS - id,
            id % 997,
            id % 100 == 0 ? "open" : "done",
            id % 3,
            "o" + id));
  }

  @AfterAll
  void close() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT SUM(total) FROM orders WHERE customer = 7 => RANGE BY_CUSTOMER => 880
      SELECT MAX(note) FROM orders WHERE customer = 7 => INNER LOOKUP, RANGE BY_CUSTOMER, ORDERS => o7
      SELECT MAX(note) FROM orders WHERE kind = 1 => FULL ORDERS => o9997
      SELECT COUNT(*) FROM orders WHERE kind = 1 => RANGE BY_KIND => 20000
      SELECT note FROM orders WHERE id = 7 AND customer = 7 => POINT ORDERS => o7
      SELECT MIN(note) FROM orders WHERE placed > 59990 => INNER LOOKUP, RANGE BY_PLACED, ORDERS => o0
      SELECT MIN(note) FROM orders WHERE placed > 100 => FULL ORDERS => o0
      SELECT id FROM customer WHERE LOWER(email) = 'c9@x' => RANGE BY_EMAIL => 9
      SELECT id FROM customer WHERE UPPER(email) = 'C9@X' => FULL CUSTOMER => 9
      SELECT region FROM customer WHERE name = 'n9' => INNER LOOKUP, RANGE BY_NAME, CUSTOMER => 4
      SELECT COUNT(*) FROM orders WHERE state = 'open' AND total = 100 => RANGE OPEN_ORDERS => 1
      SELECT COUNT(*) FROM orders WHERE state IN ('open') => FULL OPEN_ORDERS => 600
      SELECT COUNT(*) FROM orders WHERE state = 'done' AND total = 100 => FULL ORDERS => 60
      SELECT COUNT(*) FROM orders WHERE total = 100 AND (state = 'open' OR note > '') => FULL ORDERS => 61
      SELECT COUNT(*) FROM orders WHERE id IN (7, 8) OR customer = 7 => POINT ORDERS, RANGE BY_CUSTOMER => 11
      SELECT COUNT(note) FROM orders WHERE kind = 1 OR customer = 7 => FULL ORDERS => 20000
      SELECT note FROM orders ORDER BY placed LIMIT 1 => INNER LOOKUP, FULL BY_PLACED, ORDERS => o59999
      SELECT note FROM orders ORDER BY placed => SORT, FULL ORDERS => o59999
      SELECT id FROM orders WHERE customer = 7 ORDER BY placed DESC LIMIT 1 => RANGE BY_CUSTOMER => 7
      SELECT MIN(placed) FROM orders => RANGE BY_PLACED => 1
      SELECT MAX(placed) FROM orders WHERE customer = 7 => RANGE BY_CUSTOMER => 59993
      SELECT MAX(id) FROM (SELECT id FROM orders WHERE placed > 0 LIMIT 3) o JOIN (VALUES (1)) v (x) ON x < id => INNER LOOP, FULL ORDERS => 2
      """)
  void choosesAnIndex(String sql, String steps, String firstRow) throws SQLException {
    check(sql, steps, firstRow);
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT COUNT(note) FROM customer c JOIN orders o ON o.customer = c.id => INNER HASH, FULL ORDERS, FULL CUSTOMER => 60000
      SELECT COUNT(note) FROM region r, orders o, customer c WHERE r.id = c.region AND c.id = o.customer AND r.name = 'r1' => INNER HASH, FULL ORDERS, INNER HASH, FULL CUSTOMER, FULL REGION => 12000
      SELECT COUNT(note) FROM customer c LEFT JOIN orders o ON o.customer = c.id => RIGHT HASH, FULL ORDERS, FULL CUSTOMER => 60000
      SELECT COUNT(note) FROM customer c LEFT JOIN orders o ON o.customer = c.id WHERE note > '' => INNER HASH, FULL ORDERS, FULL CUSTOMER => 60000
      SELECT email FROM orders o JOIN customer c ON o.customer = c.id WHERE o.id = 7 => INNER LOOKUP, POINT ORDERS, CUSTOMER => C7@x
      SELECT MAX(note) FROM customer c LEFT JOIN orders o ON o.customer = c.id WHERE c.name = 'n7' => LEFT LOOKUP, RANGE BY_NAME, INNER LOOKUP, BY_CUSTOMER, ORDERS => o7
      SELECT c.id FROM (VALUES ('c7@x')) v (e) JOIN customer c ON LOWER(c.email) = e => INNER LOOKUP, BY_EMAIL => 7
      SELECT id FROM customer c WHERE name = 'n7' AND NOT EXISTS (SELECT 1 FROM orders WHERE customer = c.id AND total > 500) => ANTI LOOKUP, RANGE BY_NAME, BY_CUSTOMER => 7
      SELECT COUNT(total) FROM orders WHERE customer IN (SELECT id / 2 FROM region) => INNER LOOKUP, FULL REGION, BY_CUSTOMER => 30
      SELECT email FROM customer c JOIN orders o ON o.customer = c.id ORDER BY o.id DESC LIMIT 1 => INNER LOOKUP, FULL ORDERS, CUSTOMER => C5999@x
      SELECT n FROM customer c LEFT JOIN (SELECT customer, COUNT(*) n FROM orders GROUP BY customer) o ON o.customer = c.id WHERE c.id = 7 => LEFT NARROWED, POINT CUSTOMER, RANGE BY_CUSTOMER => 10
      SELECT (SELECT COUNT(*) FROM orders WHERE customer = c.id) FROM customer c ORDER BY name LIMIT 1 => TOP-N, LEFT NARROWED, FULL BY_NAME, FULL BY_CUSTOMER => 10
      WITH RECURSIVE r (n) AS (VALUES (2) UNION ALL SELECT id FROM customer JOIN r ON region = n + 3) SELECT COUNT(*) FROM r => INNER HASH, FULL CUSTOMER => 1
      SELECT id FROM orders UNION ALL SELECT id FROM customer ORDER BY id DESC LIMIT 1 OFFSET 1 => TOP-N, FULL ORDERS, FULL CUSTOMER => 59998
      SELECT COUNT(*) FROM orders o, customer c WHERE (c.id = o.customer AND note = 'o1') OR (c.id = o.customer AND note = 'o2') => INNER LOOKUP, FULL ORDERS, CUSTOMER => 2
      """)
  void choosesAJoin(String sql, String steps, String firstRow) throws SQLException {
    check(sql, steps, firstRow);
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT /*+ NO_INDEX */ SUM(total) FROM orders WHERE customer = 7 => FULL ORDERS => 880
      SELECT /*+ INDEX(o by_kind) */ MAX(note) FROM orders o WHERE kind = 1 => INNER LOOKUP, RANGE BY_KIND, ORDERS => o9997
      SELECT /*+ INDEX(orders open_orders) */ COUNT(*) FROM orders WHERE total = 100 => FULL ORDERS => 61
      SELECT /*+ USE_INDEX_OVER_DATA_TABLE */ MAX(note) FROM orders WHERE kind = 1 => INNER LOOKUP, RANGE BY_KIND, ORDERS => o9997
      SELECT /*+ USE_DATA_OVER_INDEX_TABLE */ COUNT(*) FROM orders WHERE id > 7 AND customer = 7 => RANGE ORDERS => 9
      SELECT /*+ FORWARD_SCAN */ id FROM orders ORDER BY id DESC LIMIT 1 => TOP-N, FULL ORDERS => 59999
      SELECT /*+ SKIP_SCAN INDEX(orders by_customer) */ COUNT(*) FROM orders WHERE customer < 9 AND placed = 59993 => SKIP BY_CUSTOMER => 1
      SELECT /*+ RANGE_SCAN INDEX(orders by_customer) */ COUNT(*) FROM orders WHERE customer < 9 AND placed = 59993 => RANGE BY_CUSTOMER => 1
      SELECT /*+ USE_SORT_MERGE_JOIN */ COUNT(*) FROM region r JOIN customer c ON c.id = r.id => INNER MERGE, FULL REGION, FULL CUSTOMER => 5
      SELECT /*+ NO_STAR_JOIN */ COUNT(*) FROM customer c JOIN region r ON c.region = r.id JOIN region s ON s.id = c.id => INNER HASH, INNER HASH, FULL CUSTOMER, FULL REGION, FULL REGION => 5
      SELECT /*+ NO_CHILD_PARENT_JOIN_OPTIMIZATION */ email FROM orders o JOIN customer c ON o.customer = c.id WHERE o.id = 7 => INNER HASH, FULL CUSTOMER, POINT ORDERS => C7@x
      """)
  void obeysAHint(String sql, String steps, String firstRow) throws SQLException {
    check(sql, steps, firstRow);
  }

  @Test
  void aParameterNeverProvesTheFilterOfAPartialIndex() throws SQLException {
    String count = "SELECT COUNT(*) FROM orders WHERE total = 100 AND state = ";
    assertThat(Sql.rows(db, count + "'open'")).containsExactly("1");
    assertThat(Sql.rows(db, count + "'done'")).containsExactly("60");
    try (PreparedStatement query = db.prepareStatement(count + "?")) {
      assertThat(Sql.rows(Sql.bind(query, "open").executeQuery())).containsExactly("1");
      assertThat(Sql.rows(Sql.bind(query, "done").executeQuery())).containsExactly("60");
    }
  }

  @Test
  void updatesAndDeletesFindTheirRowsByIndex() throws SQLException {
    assertThat(steps("UPDATE orders SET note = '' WHERE customer = 7"))
        .contains("RANGE BY_CUSTOMER");
    assertThat(steps("DELETE FROM orders WHERE customer = 7")).contains("RANGE BY_CUSTOMER");
  }

  @Test
  void usesTheIndexOfAnEmptyTableUnlessItIsOutOfUse() throws SQLException {
    String query = "SELECT w FROM fresh WHERE v = 1";
    Sql.run(
        db,
        "CREATE TABLE fresh (k INT PRIMARY KEY, v INT, w INT)",
        "CREATE INDEX by_v ON fresh (v)");
    assertThat(steps(query)).isEqualTo("INNER LOOKUP, RANGE BY_V, FRESH");
    Sql.run(db, "ALTER INDEX by_v ON fresh UNUSABLE");
    assertThat(steps(query)).isEqualTo("FULL FRESH");
  }

  @Test
  void usesTheIndexOfAViewForThatViewsRowsOnly() throws SQLException {
    Sql.run(
        db,
        "CREATE TABLE pet (kind VARCHAR NOT NULL, id INT NOT NULL, name VARCHAR, PRIMARY KEY (kind, id))",
        "CREATE VIEW cat AS SELECT * FROM pet WHERE kind = 'cat'",
        "CREATE INDEX cat_names ON cat (name)",
        "UPSERT INTO pet VALUES ('cat', 1, 'Max'), ('dog', 2, 'Max')");
    check("SELECT id FROM cat WHERE name = 'Max'", "RANGE CAT_NAMES", "1");
    check("SELECT COUNT(*) FROM pet WHERE name = 'Max'", "FULL PET", "2");
  }

  @Test
  void aBooleanColumnProvesAFilterHoweverItIsTested() throws SQLException {
    Sql.run(
        db,
        "CREATE TABLE task (id INT PRIMARY KEY, done BOOLEAN, due INT)",
        "CREATE INDEX to_do ON task (due) WHERE NOT done",
        "UPSERT INTO task VALUES (1, TRUE, 5), (2, FALSE, 5), (3, NULL, 5)");
    check("SELECT SUM(id) FROM task WHERE done = FALSE AND due = 5", "RANGE TO_DO", "2");
    check("SELECT SUM(id) FROM task WHERE done IS NOT TRUE AND due = 5", "FULL TASK", "5");
  }

  @Test
  void aTenantsIndexServesThatTenantOnly() throws SQLException {
    Sql.run(
        db,
        "CREATE TABLE doc (owner VARCHAR NOT NULL, id INT NOT NULL, tag INT, PRIMARY KEY (owner, id)) MULTI_TENANT=TRUE",
        "UPSERT INTO doc VALUES ('a', 1, 5), ('b', 2, 5)");
    try (Connection tenant = DriverManager.getConnection("jdbc:bennu:mem:planChoice;TenantId=a")) {
      Sql.run(
          tenant, "CREATE VIEW mine AS SELECT * FROM doc", "CREATE INDEX my_tags ON mine (tag)");
      assertThat(Sql.rows(tenant, "SELECT id FROM mine WHERE tag = 5")).containsExactly("1");
      assertThat(Sql.rows(tenant, "EXPLAIN SELECT id FROM mine WHERE tag = 5"))
          .anyMatch(line -> line.contains("MY_TAGS"));
    }
    check("SELECT SUM(id) FROM doc WHERE tag = 5", "FULL DOC", "3");
  }

  @Test
  void drawsSequencesAfterSortingAndLimiting() throws SQLException {
    Sql.run(db, "CREATE SEQUENCE turn");
    assertThat(
            Sql.rows(
                db,
                "SELECT NEXT VALUE FOR turn * 100 + id FROM region ORDER BY name DESC LIMIT 2 OFFSET 1"))
        .containsExactly("103", "202");
    assertThat(Sql.rows(db, "SELECT NEXT VALUE FOR turn FROM region ORDER BY RAND() LIMIT 2"))
        .containsExactly("3", "4");
  }

  private void check(String sql, String steps, String firstRow) throws SQLException {
    assertThat(Sql.rows(db, sql)).first().isEqualTo(firstRow);
    assertThat(steps(sql)).isEqualTo(steps);
  }

  /** The joins, scans and sorts of a plan, from the top. A table that is looked up has no kind. */
  private String steps(String sql) throws SQLException {
    return Sql.rows(db, "EXPLAIN " + sql).stream()
        .flatMap(line -> STEP.matcher(line).results().limit(1))
        .map(step -> IntStream.rangeClosed(1, step.groupCount())
            .mapToObj(step::group)
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" ")))
        .collect(Collectors.joining(", "));
  }

  private void fill(String table, int count, IntFunction<List<Object>> rows) throws SQLException {
    String marks = String.join(", ", Collections.nCopies(rows.apply(0).size(), "?"));
    try (PreparedStatement insert =
        db.prepareStatement("UPSERT INTO " + table + " VALUES (" + marks + ")")) {
      for (int id = 0; id < count; id++) {
        Sql.bind(insert, rows.apply(id).toArray()).addBatch();
      }
      insert.executeBatch();
    }
  }
}
