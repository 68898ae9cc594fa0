package io.bennu.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.time.Duration;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementParserTest {
  private static Statement parse(String sql) {
    return new StatementParser(new SqlText(sql, false), "HOME")
        .parse(value -> ((SqlLiteral) value).toValue());
  }

  private static Ddl ddl(String sql) {
    return ((Definition.Ready) ((Statement.Define) parse(sql)).definition()).ddl();
  }

  @Test
  void readsCreateTable() {
    Ddl.CreateTable ddl = (Ddl.CreateTable) ddl("""
        create table if not exists "my""s".t (key varchar not null, n unsigned_int,
          f."x" double precision default 5 null
          constraint pk primary key (key, n desc))
        salt_buckets=4, versions=3 keep_deleted_cells=true, durability='SYNC_WAL', history='2 days',
        default_column_family='d', f.compression='GZ', update_cache_frequency=never, multi_tenant=false
        split on ('g', ('p', 2));""");
    assertThat(ddl.table()).isEqualTo(new TableName("my\"s", "T"));
    assertThat(ddl.ifNotExists()).isTrue();
    assertThat(ddl.key())
        .containsExactly(new Ddl.KeyDefinition("KEY", false), new Ddl.KeyDefinition("N", true));
    assertThat(ddl.columns().get(0).notNull()).isTrue();
    assertThat(ddl.columns().get(2))
        .isEqualTo(
            new Ddl.ColumnDefinition(new Ddl.ColumnName("F", "x"), DataType.DOUBLE, false, "5"));
    assertThat(ddl.options())
        .isEqualTo(
            new TableOptions(4, "d", false, new Retention(Duration.ofDays(2).toMillis(), 3, true)));
    assertThat(ddl.splitPoints()).containsExactly(List.of("g"), List.of("p", "2"));
  }

  @Test
  void splitPointRunsOnPastCharParts() {
    Ddl.CreateTable ddl = (Ddl.CreateTable) ddl("""
        CREATE TABLE t (n INT, b CHAR(1), a CHAR(2), PRIMARY KEY (a, b, n))
        DEFAULT_COLUMN_FAMILY="d" SPLIT ON ('ab', 'abc', 'abcd')""");
    assertThat(ddl.splitPoints())
        .containsExactly(List.of("ab"), List.of("ab", "c"), List.of("ab", "c"));
    assertThat(ddl.options().defaultFamily()).isEqualTo("d");
  }

  @Test
  void readsTheOtherDdl() {
    TableName table = new TableName("HOME", "T");
    assertThat(ddl("DROP TABLE IF EXISTS t CASCADE")).isEqualTo(new Ddl.DropTable(table, true));
    assertThat(ddl("COMPACT TABLE t")).isEqualTo(new Ddl.Compact(table));
    assertThat(ddl("UPDATE STATISTICS t ALL")).isEqualTo(new Ddl.UpdateStatistics(table));
    assertThat(ddl("ALTER TABLE t DROP COLUMN IF EXISTS f.a"))
        .isEqualTo(new Ddl.DropColumns(table, true, List.of(new Ddl.ColumnName("F", "A"))));
    assertThat(((Ddl.AddColumns)
                ddl("ALTER TABLE t ADD a INT, b TEXT, c NUMERIC(5), d CHARACTER VARYING(3)"))
            .columns())
        .extracting(column -> column.type().toString())
        .containsExactly("INTEGER", "VARCHAR", "DECIMAL(5,0)", "VARCHAR(3)");
  }

  @ParameterizedTest
  @EnumSource(TypeKind.class)
  void knowsEveryType(TypeKind kind) {
    assertThat(((Ddl.AddColumns) ddl("ALTER TABLE t ADD c " + kind))
            .columns()
            .get(0)
            .type()
            .kind())
        .isEqualTo(kind);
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
      CREATE TABLE t (a INT PRIMARY KEY b INT) => SYNTAX => column 35: did not expect b
      CREATE TABLE t (a INT PRIMARY KEY, b INT PRIMARY KEY) => INVALID_SQL => one PRIMARY KEY
      CREATE TABLE t (a DECIMAL(50) PRIMARY KEY) => INVALID_SQL => at most 38
      CREATE TABLE t (a INT PRIMARY KEY) VERSIONS='x' => INVALID_SQL => Option VERSIONS
      CREATE TABLE t (a INT PRIMARY KEY) HISTORY=5 => INVALID_SQL => a number and a unit
      CREATE TABLE t (a INT PRIMARY KEY) VERSIONS=1, VERSIONS=2 => INVALID_SQL => twice
      CREATE TABLE t (a INT) => UNSUPPORTED => Add a PRIMARY KEY
      CREATE TABLE t (a INT PRIMARY KEY) SALT_BUCKET=4 => UNSUPPORTED => Option SALT_BUCKET
      CREATE TABLE t (a INT PRIMARY KEY) TTL=60 => UNSUPPORTED => Option TTL
      CREATE TABLE t (a INT PRIMARY KEY) f.VERSIONS=2 => UNSUPPORTED => Option F.VERSIONS
      CREATE TABLE t (a INT PRIMARY KEY, b INT UNIQUE) => UNSUPPORTED => UNIQUE
      CREATE TABLE t (a INT PRIMARY KEY, CHECK (a > 0)) => UNSUPPORTED => CHECK
      CREATE TABLE t (a INT PRIMARY KEY, b INT[]) => UNSUPPORTED => An array
      CREATE TABLE t (a DATE PRIMARY KEY ROW_TIMESTAMP) => UNSUPPORTED => ROW_TIMESTAMP
      CREATE TABLE t (a UUID PRIMARY KEY) => UNSUPPORTED => Type UUID
      CREATE INDEX i ON t (a) => UNSUPPORTED => CREATE INDEX
      CREATE VIEW v AS SELECT 1 => UNSUPPORTED => CREATE VIEW
      ALTER TABLE t SET VERSIONS=2 => UNSUPPORTED => ALTER TABLE SET
      ALTER TABLE t ADD b INT PRIMARY KEY => UNSUPPORTED => primary key
      INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING => UNSUPPORTED => write ON DUPLICATE KEY
      UPSERT INTO t (a, d VARCHAR) VALUES (1, 'x') => UNSUPPORTED => A dynamic column
      SAVEPOINT s => UNSUPPORTED => SAVEPOINT
      """)
  void refuses(String sql, SqlError error, String words) {
    BennuException e = catchThrowableOfType(BennuException.class, () -> parse(sql));
    assertThat(e).hasMessageContaining(words);
    assertThat(e.error()).isEqualTo(error);
  }
}
