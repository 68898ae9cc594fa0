package io.bennu.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementParserTest {
  private static Statement parse(String sql) {
    return new StatementParser(new SqlText(sql, false), "HOME")
        .parse(value -> ((SqlLiteral) value).toValue());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "date", "time", "timestamp", "value", "user", "year", "day", "count", "position", "rank",
            "result",
        "language", "min", "open", "period", "row", "interval", "system", "comment", "key", "first",
            "desc"
      })
  void aSoftKeywordIsAName(String word) {
    String sql =
        "SELECT %1$s, MAX(%1$s) %1$s, CAST(%1$s AS DATE), EXTRACT(DAY FROM %1$s) FROM %1$s %1$s WHERE %1$s - 1 > %1$s.%1$s GROUP BY %1$s";
    SqlSelect select = (SqlSelect) ((Statement.Query) parse(sql.formatted(word))).query();
    assertThat(((SqlIdentifier) select.getSelectList().get(0)).getSimple())
        .isEqualToIgnoringCase(word);
    Statement.Insert insert =
        (Statement.Insert) parse("UPSERT INTO %1$s (%1$s) VALUES (1)".formatted(word));
    assertThat(insert.rows().columns().get(0).getSimple())
        .isEqualTo(insert.target().alias());
  }

  @Test
  void skipsHintsAndComments() {
    StatementParser parser = new StatementParser(
        new SqlText(
            "SELECT /*+ INDEX(t i) ? */ a -- ?\n FROM t // ?\n WHERE a = ? AND b = '?'", false),
        "");
    assertThat(parser.parse(value -> null)).isInstanceOf(Statement.Query.class);
    assertThat(parser.parameterCount()).isEqualTo(1);
  }

  @Test
  void aSyntaxErrorHasItsLineAndColumn() {
    assertThat(catchThrowableOfType(
            BennuException.class, () -> parse("SELECT a\r\n  FROM t\n WHERE a = = 1")))
        .hasMessage("Syntax error at line 3, column 12: did not expect =.");
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      `` => SYNTAX => column 1: the statement ends too early
      SELEC 1 => SYNTAX => column 1: did not expect SELEC
      SELECT a FROM t WHERE => SYNTAX => column 22: the statement ends too early
      SELECT a, FROM t => SYNTAX => column 11: did not expect FROM
      SELECT order FROM t => SYNTAX => double quotes
      SELECT 'abc => SYNTAX => column 8: the quote is never closed
      SELECT 1 /* => SYNTAX => column 10: the comment is never closed
      SELECT 1 { => SYNTAX => column 10: { starts no known JDBC escape
      SELECT 0x1F => SYNTAX => did not expect 0x1F
      SELECT a # b => SYNTAX => column 10: did not expect #
      SELECT E'\\q' => SYNTAX => unknown escape
      SELECT 1; SELECT 2 => SYNTAX => one statement at a time
      CALL p() => UNSUPPORTED => CALL
      """)
  void refuses(String sql, SqlError error, String words) {
    BennuException e = catchThrowableOfType(BennuException.class, () -> parse(sql));
    assertThat(e).hasMessageContaining(words);
    assertThat(e.error()).isEqualTo(error);
  }
}
