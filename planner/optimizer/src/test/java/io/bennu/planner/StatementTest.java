package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a planned statement tells the driver: its columns, its parameters and what it writes. */
class StatementTest {
  private final TestCatalog catalog = new TestCatalog(false).with("""
          CREATE TABLE s.t (id INTEGER NOT NULL, part VARCHAR(8) DEFAULT 'p', a.size SMALLINT,
            b.size DECIMAL(6,2), date DATE, value VARBINARY, user CHAR(2) DEFAULT 'me',
            PRIMARY KEY (id, part))""", 10);

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT * FROM s.t => ID; PART; SIZE; SIZE; DATE; VALUE; USER
      SELECT b.*, t.a.size, s.t.id, s.t.b.size "x y" FROM s.t => SIZE; SIZE; ID; x y
      SELECT size FROM (SELECT b.size FROM s.t) => SIZE
      SELECT count(*), max(value), sum(a.size /* c */ *  2) total FROM s.t => COUNT(*); MAX(VALUE); TOTAL
      SELECT (id+1) * 2, 'a', -1, cast(id as text), id is null FROM s.t => (ID+1) * 2; 'a'; -1; CAST(ID AS TEXT); ID IS NULL
      SELECT id, id, (id - 1) day, user year FROM s.t => ID; ID; DAY; YEAR
      VALUES (1, 2) => COLUMN1; COLUMN2
      """)
  void labelsColumns(String sql, String labels) {
    assertThat(catalog.query(sql).columns())
        .extracting(ResultColumn::label)
        .containsExactly(labels.split("; "));
  }

  @Test
  void aTableColumnKeepsItsTypeAndOrigin() {
    List<ResultColumn> columns = catalog
        .query(
            "SELECT l.id, r.id, l.b.size, COUNT(*) FROM s.t l LEFT JOIN s.t r ON l.id = r.id + 1 GROUP BY 1, 2, 3")
        .columns();
    assertThat(columns)
        .extracting(ResultColumn::nullable)
        .containsExactly(false, true, true, false);
    assertThat(columns.get(2).type()).hasToString("DECIMAL(6,2)");
    assertThat(columns.get(2).column().family()).isEqualTo("B");
    assertThat(columns.get(2).table()).hasToString("S.T");
    assertThat(columns.get(3).column()).isNull();
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT ? FROM s.t WHERE ? = id AND date IN (?, ?) LIMIT ? OFFSET ? => [VARCHAR(2147483647), INTEGER, DATE, DATE, BIGINT, BIGINT]
      SELECT 1 FROM s.t WHERE (id, part) > (?, ?) AND user LIKE ? AND ? => [INTEGER, VARCHAR(8), VARCHAR, BOOLEAN]
      SELECT 1 FROM s.t LIMIT ? OFFSET (id, part) = (?, ?) => [BIGINT, INTEGER, VARCHAR(8)]
      SELECT id + ?, date - ?, COALESCE(?, value), UPPER(?), CAST(? AS TIME) FROM s.t => [BIGINT, DECIMAL, VARBINARY, VARCHAR, TIME]
      SELECT date FROM s.t UNION ALL SELECT ? => [DATE]
      SELECT 1 FROM s.t WHERE ? IN (SELECT date FROM s.t) => [DATE]
      UPSERT INTO s.t (value, id, date) VALUES (?, ?, TO_DATE(?)) => [VARBINARY, INTEGER, VARCHAR]
      UPSERT INTO s.t (id, value, date) SELECT id, ?, ? FROM s.t ORDER BY user LIMIT 1 => [VARBINARY, DATE]
      UPDATE s.t x SET x.a.size = ?, user = ? WHERE x.id BETWEEN ? AND ? => [SMALLINT, CHAR(2), INTEGER, INTEGER]
      EXPLAIN DELETE FROM s.t WHERE part = ? ORDER BY id LIMIT ?; => [VARCHAR(8), BIGINT]
      """)
  void typesParameters(String sql, String types) {
    assertThat(catalog.plan(sql).parameterTypes()).hasToString(types);
  }

  @Test
  void aWritePutsTheKeyFirstAndFillsInDefaults() {
    PlannedStatement.Modify modify =
        modify("INSERT INTO s.t (user, b.size, id) VALUES (DEFAULT, ?, 7)");
    assertThat(modify.verb()).isEqualTo(PlannedStatement.Verb.INSERT);
    assertThat(modify.actions().get(0).columns())
        .extracting(Column::name)
        .containsExactly("ID", "PART", "USER", "SIZE");
    assertThat(((Plan.Rows) modify.source()).rows().get(0))
        .extracting(
            value -> value instanceof Expr.Literal literal ? literal.value() : value.getClass())
        .containsExactly(7L, "p", "me", Expr.Parameter.class);
    assertThat(modify("UPSERT INTO s.t VALUES (1, 'a', 2)").actions().get(0).columns())
        .hasSize(3);
    assertThat(modify("DELETE FROM s.t WHERE user = 'me'").source().types()).hasSize(2);
    assertThat(modify("UPSERT INTO s.t VALUES ((SELECT MAX(id) + 1 FROM s.t), ?), (0, 'z')")
            .source()
            .types())
        .containsExactly(DataType.BIGINT, DataType.VARCHAR);
  }

  @Test
  void ddlWorksOutItsConstants() {
    String sql =
        "CREATE TABLE u (k INT, d DATE DEFAULT TO_DATE('1970', 'yyyy') NOT NULL, PRIMARY KEY (k, d))"
            + " SPLIT ON (-1, (2 + 3, '2024-01-01'))";
    Ddl.CreateTable ddl =
        (Ddl.CreateTable) ((PlannedStatement.Define) catalog.plan(sql)).ddl().get(0);
    assertThat(ddl.columns().get(1).defaultValue()).isEqualTo(Instant.EPOCH);
    assertThat(ddl.splitPoints()).containsExactly(List.of(-1L), List.of(5L, "2024-01-01"));
  }

  @Test
  void plansLongLists() {
    String rows = String.join(", ", Collections.nCopies(10_000, "(1, 'a', -2, ?)"));
    assertThat(((Plan.Rows) modify("UPSERT INTO s.t VALUES " + rows).source()).rows())
        .hasSize(10_000);

    String values =
        IntStream.range(0, 100_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
    Plan.Scan scan = (Plan.Scan)
        catalog.query("SELECT user FROM s.t WHERE id IN (" + values + ")").plan();
    assertThat(scan.keyFilter().operands()).hasSize(100_001);

    String terms =
        IntStream.range(0, 1_000).mapToObj(i -> "id = " + i).collect(Collectors.joining(" OR "));
    scan = (Plan.Scan) catalog.query("SELECT user FROM s.t WHERE " + terms).plan();
    assertThat(scan.keyFilter().operands()).hasSize(1_000);
  }

  private PlannedStatement.Modify modify(String sql) {
    return (PlannedStatement.Modify) catalog.plan(sql);
  }
}
