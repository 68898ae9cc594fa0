package io.bennu.parser;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.BennuException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;

/** Holds the trees of {@link CommonQueries} to those of Calcite's grammar. */
class CommonQueriesTest {
  private static final long SEED = Long.getLong("seed", 1);

  private static final List<String> VALUES = List.of(
      "a",
      "t.b",
      "\"q\"\"x\"",
      "s.t.f.c",
      "value",
      "1",
      "2.50",
      "3.",
      ".5e1",
      "007",
      "'it''s'",
      "''",
      "?",
      "NULL",
      "TRUE",
      "DATE '2020-01-02'",
      "CURRENT_DATE",
      "COUNT(*)",
      "NOW()",
      "t.*",
      "(SELECT 1)");

  /** Each # is an expression. Nothing sets them apart, so some chains have no common form. */
  private static final List<String> FORMS = List.of(
      "# AND #",
      "# OR #",
      "NOT #",
      "# = #",
      "# <> #",
      "# != #",
      "# < #",
      "# <= #",
      "# > #",
      "# >= #",
      "# + #",
      "# - #",
      "# * #",
      "# / #",
      "# % #",
      "# || #",
      "- #",
      "(#)",
      "(#)",
      "(#, #)",
      "# IS NULL",
      "# IS NOT NULL",
      "# IN (#, #)",
      "# NOT IN (#)",
      "# IN (SELECT # FROM u)",
      "EXISTS (SELECT # FROM u ORDER BY 1)",
      "# BETWEEN # AND #",
      "# NOT BETWEEN # AND #",
      "# LIKE #",
      "# NOT LIKE #",
      "UPPER(#)",
      "f(#, #)",
      "SUM(DISTINCT #)",
      "LENGTH(#)",
      "MOD(#, #)",
      "YEAR(#)",
      "COALESCE(#, #)",
      "CAST(# AS DECIMAL(5, 2))",
      "CASE WHEN # THEN # END",
      "CASE WHEN # THEN # WHEN # THEN # ELSE # END");

  private static final List<String> QUERIES = List.of(
      "SELECT #",
      "SELECT DISTINCT # AS x, *, # y FROM s.t WHERE #",
      "SELECT # FROM t GROUP BY #, # HAVING # ORDER BY # DESC NULLS LAST, # ASC LIMIT ? OFFSET 2",
      "SELECT # FROM t a, u AS b LEFT OUTER JOIN v ON # CROSS JOIN w JOIN x ON # FULL JOIN y ON a",
      "SELECT # FROM (SELECT # FROM t ORDER BY # NULLS FIRST) q OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY",
      "SELECT # WHERE #;");

  private static final List<String> STRAYS = List.of("""
      x "x" 'x' 1 ? * t.* . , - + NOT NULL AS ON DISTINCT ALL LEFT OUTER NATURAL JOIN DESC LIMIT OFFSET
      ROW ROWS FIRST NEXT END ELSE IS IN DATE YEAR COUNT VALUE USER KEY OVER FILTER ESCAPE ANY SOME ARRAY
      INTERVAL LATERAL UNNEST ROLLUP CURRENT_TIME TRIM FLOOR () (1) (*)""".split("\\s"));

  private final Random random = new Random(SEED);

  @Test
  void whatItReadsItReadsAsCalciteDoes() {
    assertThat(compare(() -> fill(pick(QUERIES), 3))).isGreaterThan(500);
  }

  @Test
  void itTakesNoMistakeThatCalciteRefuses() {
    assertThat(compare(() -> garble(fill(pick(QUERIES), 1)))).isGreaterThan(20);
  }

  /** Returns how many of the queries were common. */
  private int compare(Supplier<String> queries) {
    int common = 0;
    for (int round = 0; round < 1_500; round++) {
      SqlText text = new SqlText(queries.get(), false);
      Tokens tokens;
      try {
        tokens = new Tokens(text);
      } catch (BennuException beforeEitherGrammar) {
        continue;
      }
      SqlNode tree = CommonQueries.query(tokens);
      if (tree == null) {
        assertThat(tokens.position()).isZero();
        continue;
      }
      common++;
      Tokens again = new Tokens(text);
      assertThat(show(tree))
          .as("%s, from seed %d", text.sql(), SEED)
          .isEqualTo(show(CalciteGrammar.query(text, again)));
      assertThat(tokens.position()).isEqualTo(again.position());
    }
    return common;
  }

  @Test
  void aRunOfOperatorsHasNoLimitOfItsOwn() {
    SqlText text = new SqlText(
        "SELECT 1 FROM t WHERE a = 0" + " OR a = 1".repeat(SqlLimits.OPERATORS.most()), false);
    assertThat(CommonQueries.query(new Tokens(text))).isInstanceOf(SqlSelect.class);
  }

  /** Drops a word, or puts a stray one in its place or before it. */
  private String garble(String query) {
    List<String> words = new ArrayList<>(List.of(query.split(" |(?=[(),])|(?<=[(),])")));
    int at = random.nextInt(words.size());
    if (random.nextBoolean()) {
      words.remove(at);
    }
    words.add(at, random.nextInt(4) == 0 ? "" : pick(STRAYS));
    return String.join(" ", words);
  }

  private String fill(String form, int depth) {
    return Pattern.compile("#")
        .matcher(form)
        .replaceAll(mark ->
            depth == 0 || random.nextInt(5) < 3 ? pick(VALUES) : fill(pick(FORMS), depth - 1));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** All that the binder reads of a tree. Labels and messages are made from the places. */
  private static String show(SqlNode node) {
    if (node instanceof SqlNodeList list) {
      return list.isEmpty()
          ? ""
          : list.stream().map(CommonQueriesTest::show).toList().toString();
    } else if (node == null) {
      return "";
    } else if (node instanceof SqlLiteral literal && literal.getTypeName() == SqlTypeName.SYMBOL) {
      return literal.getValue().toString();
    }
    SqlParserPos place = node.getParserPosition();
    String contents;
    if (node instanceof SqlCall call) {
      contents = call.getOperator().getName()
          + show(call.getFunctionQuantifier())
          + call.getOperandList().stream().map(CommonQueriesTest::show).toList();
    } else if (node instanceof SqlIdentifier name) {
      contents = name.names + " " + name.isComponentQuoted(0);
    } else if (node instanceof SqlDynamicParam parameter) {
      contents = "?" + parameter.getIndex();
    } else if (node instanceof SqlLiteral literal
        && !(literal instanceof SqlNumericLiteral number && !number.isExact())) {
      contents = literal.getTypeName() + " " + literal.getValue();
    } else {
      contents = node.toString();
    }
    return node instanceof SqlLiteral literal && literal.getTypeName() == SqlTypeName.BOOLEAN
        ? contents
        : node.getKind() + " " + contents + " at " + place.getColumnNum() + "-"
            + place.getEndColumnNum();
  }
}
