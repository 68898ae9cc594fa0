package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.exec.KeyFilters;
import io.bennu.exec.PlanText;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanShapeTest {
  private final TestCatalog catalog = new TestCatalog(false)
      .with("""
          CREATE TABLE m (host VARCHAR NOT NULL, tag VARCHAR, ts DATE NOT NULL, a.x INTEGER,
            b.y INTEGER CONSTRAINT pk PRIMARY KEY (host, tag, ts DESC)) SALT_BUCKETS=4""", 1_000_000)
      .with("CREATE TABLE h (host VARCHAR PRIMARY KEY, rack INTEGER)", 1_000);

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      'a' < host AND x = 1 => HOST > 'a' => true
      host BETWEEN 'a' AND ? => HOST >= 'a' AND HOST <= ? => false
      NOT (host < 'a' OR tag IS NULL) => HOST >= 'a' AND TAG IS NOT NULL => false
      host IN ('a', ?) AND tag LIKE 'p%' => HOST IN ('a', ?) AND TAG LIKE 'p%' => false
      (host, tag) > (?, ?) => HOST > ? OR (HOST = ? AND TAG > ?) => false
      (host, x) IN (('a', 1), ('b', 2)) => HOST = 'a' OR HOST = 'b' => true
      (host = 'a' AND x = 1) OR host > 'x' => HOST = 'a' OR HOST > 'x' => true
      ts > TO_DATE('2024-01-01') => TS > '2024-01-01 00:00:00.000' => false
      host = 'a' OR x = 1 => none => true
      host = tag => none => true
      """)
  void splitsThePredicate(String where, String keys, boolean residual) {
    Plan plan = plan("SELECT * FROM m WHERE " + where);
    assertThat(PlanText.describe(plan, Long.MAX_VALUE, null).stream()
            .filter(line -> line.contains("keys: "))
            .map(line -> line.substring(line.indexOf(": ") + 2))
            .findFirst()
            .orElse("none"))
        .isEqualTo(keys);
    assertThat(plan instanceof Plan.Filter).isEqualTo(residual);
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT x FROM m => M[X] FORWARD
      SELECT COUNT(*) FROM m WHERE host = 'a' => Aggregate(M[] ANY)
      SELECT AVG(x * 2) FROM m WHERE y > 0 GROUP BY host HAVING host > 'a' => Project(Aggregate(Filter(M[HOST, X, Y] ANY)))
      SELECT x FROM m ORDER BY host, tag, ts DESC, y => M[X] FORWARD
      SELECT x FROM m ORDER BY host DESC LIMIT 1 => Limit(M[X] REVERSE)
      SELECT host, tag FROM m ORDER BY host DESC, tag DESC => Sort(M[HOST, TAG] ANY)
      SELECT x FROM m ORDER BY host DESC, tag DESC NULLS LAST, ts => M[X] REVERSE
      SELECT x FROM m WHERE tag > '' ORDER BY host DESC, tag DESC => M[X] REVERSE
      SELECT x FROM m WHERE host = ? AND tag IS NULL ORDER BY ts LIMIT ? => Limit(M[X] REVERSE)
      SELECT ts FROM m WHERE host = ? ORDER BY ts DESC => Sort(M[TS] ANY)
      SELECT host FROM m ORDER BY host, tag NULLS LAST => Project(Sort(M[HOST, TAG] ANY))
      SELECT x FROM m LIMIT 5 OFFSET (host, tag, ts) = (?, ?, ?) => Limit(M[X] FORWARD)
      SELECT host FROM h ORDER BY host DESC OFFSET (host) = (?) LIMIT 5 => Limit(H[HOST] REVERSE)
      SELECT MAX(host) FROM m => Aggregate(Limit(M[HOST] REVERSE))
      SELECT MAX(ts) FROM m WHERE host = ? AND tag = ? => Aggregate(Limit(M[TS] FORWARD))
      SELECT MIN(tag) FROM m WHERE host = ? => Aggregate(Limit(M[TAG] FORWARD))
      SELECT MAX(ts) FROM m WHERE host = ? => Aggregate(M[TS] ANY)
      SELECT MIN(host), MAX(host) FROM m => INNER/0(Aggregate(Limit(M[HOST] FORWARD)), Aggregate(Limit(M[HOST] REVERSE)))
      SELECT MAX(host), COUNT(*) FROM m => Aggregate(M[HOST] ANY)
      SELECT MAX(host) FILTER (WHERE x > 1) FROM m => Aggregate(M[HOST, X] ANY)
      SELECT x FROM m WHERE host = (SELECT MAX(host) FROM h) => M[X] FORWARD
      SELECT SUM(x) FROM (SELECT * FROM m LIMIT 5) => Aggregate(Limit(M[X] FORWARD))
      SELECT UPPER(host) FROM h ORDER BY rack LIMIT 3 => Project(Limit(Sort(H[HOST, RACK] ANY)))
      SELECT * FROM h WHERE RAND() < 0.5 AND rack = 1 => Filter(Filter(H[HOST, RACK] FORWARD))
      """)
  void hasTheShape(String sql, String shape) {
    assertThat(shape(plan(sql))).isEqualTo(shape);
  }

  @Test
  void aConstantThatOnlyTheDriverCanComputeStillGivesARange() {
    PlannedStatement.Query query =
        catalog.query("SELECT x FROM m WHERE ts > NOW() - 1 AND ts < TO_DATE(?, 'yyyy')");
    Expr keyFilter = ((Plan.Scan) query.plan()).keyFilter();
    assertThat(KeyFilters.accepts(keyFilter)).isTrue();
    assertThat(query.plan().portable()).isTrue();
    assertThat(Results.arguments(query, "2031"))
        .endsWith(Instant.parse("2030-05-06T07:08:09.123456Z"));
  }

  @Test
  void aConditionOnAJoinKeyNarrowsBothScans() {
    Plan join = plan("SELECT COUNT(*) FROM m JOIN h ON h.host = m.host WHERE h.host = ?")
        .inputs()
        .get(0);
    assertThat(join.inputs())
        .allSatisfy(scan -> assertThat(((Plan.Scan) scan).keyFilter()).isNotNull());
  }

  @Test
  void onlyAChoiceAsksForStatistics() {
    plan("SELECT x FROM m WHERE host = ? AND y > 1 ORDER BY tag LIMIT 5");
    plan("SELECT MAX(host) FROM m WHERE x = 1 OR y = 2");
    assertThat(catalog.sized).isEmpty();
    plan("SELECT x FROM m JOIN h ON h.host = m.host");
    assertThat(catalog.sized).containsOnly("M", "H");
  }

  private Plan plan(String sql) {
    return catalog.query(sql).plan();
  }

  private static String shape(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      List<String> columns = scan.columns().stream().map(Column::name).toList();
      return scan.table().name().toString() + columns + " " + scan.direction();
    }
    String name = plan instanceof Plan.Join join
        ? join.type() + "/" + join.keys().size()
        : plan.getClass().getSimpleName();
    return plan.inputs().stream()
        .map(PlanShapeTest::shape)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}
