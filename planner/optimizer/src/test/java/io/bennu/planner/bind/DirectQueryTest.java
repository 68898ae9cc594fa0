package io.bennu.planner.bind;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.parser.Fragment;
import io.bennu.parser.Hints;
import io.bennu.parser.SqlText;
import io.bennu.planner.EmptyCatalog;
import io.bennu.planner.Parameters;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.Planner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the plans of {@link DirectQuery} to those that come through Calcite. */
class DirectQueryTest extends EmptyCatalog {
  private static final long SEED = Long.getLong("seed", 1);

  /** What each mark may become. The labels are chosen to hide columns and each other. */
  private static final Map<String, List<String>> CHOICES = Map.of(
      "#",
      List.of(
          "a",
          "a",
          "a",
          "k",
          "k",
          "b",
          "t.a",
          "t.k",
          "a + 1",
          "# + #",
          "1",
          "2",
          "?",
          "SUM(#)",
          "COUNT(*)",
          "RANK() OVER (ORDER BY #)",
          "(SELECT MAX(i.a) FROM t i WHERE i.k = t.k)",
          "(a)",
          "RAND()"),
      "@",
      List.of("#", "#", "# a", "# k", "# b", "# \"a\"", "@, @", "@, @", "*"),
      "$",
      List.of(
          "t",
          "t",
          "t",
          "t",
          "t LEFT JOIN t u USING (k)",
          "t FULL JOIN t u USING (a, k)",
          "t RIGHT JOIN (SELECT k b FROM t) u ON # = #",
          "(SELECT a k, k a, a b FROM t) t"),
      "~",
      List.of("#", "#", "# DESC", "# NULLS LAST", "~, ~"),
      // With DISTINCT, only Calcite spares itself a column that is selected twice.
      "<s>",
      List.of("@", "@", "DISTINCT # a", "DISTINCT a k, # + 1 b"),
      "<g>",
      List.of(
          "",
          "",
          "GROUP BY #",
          "GROUP BY #, #",
          "GROUP BY a, k",
          "GROUP BY # HAVING # > #",
          "GROUP BY a, k HAVING # > #",
          "GROUP BY ROLLUP (#, #)"),
      "<o>",
      List.of("", "ORDER BY ~", "ORDER BY ~ LIMIT 1"));

  private final Random random = new Random(SEED);
  private final TableSchema table = SchemaRules.create(
      (Ddl.CreateTable) ((PlannedStatement.Define) Planner.plan(
              "CREATE TABLE t (k BIGINT PRIMARY KEY, a INTEGER, s VARCHAR, f.x DOUBLE, g.x DATE)",
              new EmptyCatalog()))
          .ddl()
          .get(0),
      1,
      0);

  @Override
  public Optional<TableSchema> tableToRead(TableName name) {
    return Optional.of(table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "SELECT * FROM t WHERE k = ? AND s LIKE 'a%'",
        "SELECT f.x, g.*, t.* FROM t ORDER BY a DESC NULLS LAST, 1 LIMIT ? OFFSET 2",
        "SELECT a AS k, k AS a FROM t ORDER BY k, a + 1",
        "SELECT a, a FROM t ORDER BY 2, 1 DESC",
        "SELECT DISTINCT a + 1, s FROM t ORDER BY a + 1",
        "SELECT COUNT(*), SUM(a), SUM(a) + 1 FROM t",
        "SELECT a + 1 AS b, COUNT(DISTINCT s) n FROM t GROUP BY b HAVING n > 1 AND MAX(k) < 9 ORDER BY MIN(k)",
        "SELECT s, LISTAGG(s, '-') WITHIN GROUP (ORDER BY k) FROM t GROUP BY 1, s",
        "SELECT a, s, GROUPING(a), COUNT(*) FROM t GROUP BY ROLLUP (a, s)",
        "SELECT 1 FROM t HAVING COUNT(*) > 0",
        "SELECT a, RANK() OVER (ORDER BY SUM(k)) FROM t GROUP BY a ORDER BY 2",
        "SELECT l.s, r.s FROM t l LEFT JOIN t r ON l.a = r.k, t m WHERE m.k = l.k",
        "SELECT * FROM t l JOIN (t m JOIN t r ON m.a = r.k) ON l.k = r.a",
        "SELECT k FROM t l FULL JOIN t r USING (k) ORDER BY k",
        "SELECT q.*, t.k FROM (SELECT k, a, a FROM t LIMIT 3) q, t",
        "SELECT (SELECT MAX(k) FROM t i WHERE i.a = o.a) FROM t o WHERE a IN (SELECT k FROM t)",
        "SELECT e FROM t, UNNEST(ARRAY[a, 1]) e",
        "SELECT k FROM t ORDER BY a FETCH FIRST 1 + 1 ROWS WITH TIES",
        "SELECT a FROM t UNION SELECT k FROM t",
        "SELECT a x, k x FROM t UNION ALL SELECT 1, ? UNION ALL SELECT NULL, MAX(a) FROM t",
        "SELECT * FROM t EXCEPT ALL SELECT * FROM t WHERE a > 1 EXCEPT SELECT * FROM t",
        "(SELECT a FROM t ORDER BY s LIMIT 2) INTERSECT SELECT DISTINCT k FROM t UNION SELECT 1",
      })
  void convertsAsCalciteDoes(String sql) {
    assertThat(plan(sql, true)).isNotNull().isEqualTo(plan(sql, false));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT nothing FROM t",
        "SELECT a FROM t l, t r",
        "SELECT 1 FROM t, t",
        "SELECT 1 FROM t l JOIN (t m JOIN t r ON l.k = r.k) ON TRUE",
        "SELECT *",
        "SELECT a, COUNT(*) FROM t",
        "SELECT a FROM t GROUP BY s",
        "SELECT COUNT(*) FROM t GROUP BY 1",
        "SELECT COUNT(*) n FROM t HAVING SUM(n) > 0",
        "SELECT a FROM t GROUP BY a ORDER BY s",
        "SELECT a FROM t ORDER BY COUNT(*)",
        "SELECT a FROM t ORDER BY 2",
        "SELECT a x, s x FROM t ORDER BY x",
        "SELECT DISTINCT a FROM t ORDER BY s",
        "SELECT a + 1 AS a FROM t GROUP BY a",
        "SELECT a FROM t UNION SELECT k, a FROM t",
        "SELECT a FROM t UNION SELECT nothing FROM t",
      })
  void leavesMistakesAndDoubtsToCalcite(String sql) {
    assertThat(plan(sql, true)).isNull();
  }

  @Test
  void randomQueriesGetCalcitesPlansOrItsErrors() {
    int settled = 0;
    for (int round = 0; round < 400; round++) {
      String sql = fill("SELECT <s> FROM $ <g> <o>");
      Object direct = outcome(sql, true);
      if (direct != null) {
        settled += direct instanceof List ? 1 : 0;
        assertThat(direct).as("%s, from seed %d", sql, SEED).isEqualTo(outcome(sql, false));
      }
    }
    assertThat(settled).isGreaterThan(50);
  }

  private String fill(String form) {
    return Pattern.compile("[#@$~]|<.>").matcher(form).replaceAll(mark -> {
      List<String> choices = CHOICES.get(mark.group());
      return fill(choices.get(random.nextInt(choices.size())));
    });
  }

  private Object outcome(String sql, boolean direct) {
    try {
      return plan(sql, direct);
    } catch (BennuException e) {
      return e.getMessage();
    }
  }

  private List<Object> plan(String sql, boolean direct) {
    int parameters = (int) sql.chars().filter(c -> c == '?').count();
    SqlText text = new SqlText(sql, false);
    Sources sources = new Sources(this, parameters);
    SqlNode copy = new QueryRewriter(text, parameters, this, sources)
        .query(Fragment.parseQuery(text), Scope.outermost(text));
    ConvertedQuery converted = direct
        ? DirectQuery.convert(copy, sources, text, true)
        : RelTranslator.convert(copy, sources, text);
    return converted == null
        ? null
        : List.of(
            converted.labels(),
            new Parameters(parameters, this, Hints.NONE).optimize(converted.plan()));
  }
}
