package io.bennu.planner;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the text of DDL is read as. */
class DdlTest {
  private static Ddl ddl(String sql) {
    TestCatalog catalog = new TestCatalog(false).with("CREATE TABLE t (k INT PRIMARY KEY)", 0);
    return ((PlannedStatement.Define) catalog.plan(sql)).ddl().get(0);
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
            new Ddl.ColumnDefinition(new Ddl.ColumnName("F", "x"), DataType.DOUBLE, false, 5.0));
    assertThat(ddl.options())
        .extracting(TableOptions::saltBuckets, TableOptions::defaultFamily, TableOptions::forceLog)
        .containsExactly(4, "d", false);
    assertThat(ddl.options().retention())
        .isEqualTo(new Retention(Duration.ofDays(2).toMillis(), 3, true));
    assertThat(ddl.splitPoints()).containsExactly(List.of("g"), List.of("p", 2L));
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
    TableName table = new TableName("", "T");
    assertThat(ddl("DROP TABLE IF EXISTS t CASCADE"))
        .isEqualTo(new Ddl.DropTable(table, true, true));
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
  @EnumSource(value = TypeKind.class, names = "ARRAY", mode = EnumSource.Mode.EXCLUDE)
  void knowsEveryType(TypeKind kind) {
    assertThat(((Ddl.AddColumns) ddl("ALTER TABLE t ADD c " + kind))
            .columns()
            .get(0)
            .type()
            .kind())
        .isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      CREATE TABLE t (a INT PRIMARY KEY b INT) => SYNTAX => column 35: did not expect b
      CREATE TABLE t (a INT PRIMARY KEY, b INT PRIMARY KEY) => INVALID_SQL => one PRIMARY KEY
      CREATE TABLE t (a DECIMAL(50) PRIMARY KEY) => INVALID_SQL => at most 38
      CREATE TABLE t (a INT PRIMARY KEY) VERSIONS='x' => INVALID_SQL => Option VERSIONS
      CREATE TABLE t (a INT PRIMARY KEY) HISTORY=5 => INVALID_SQL => a number and a unit
      CREATE TABLE t (a INT PRIMARY KEY) VERSIONS=1, VERSIONS=2 => INVALID_SQL => twice
      CREATE TABLE t (a INT PRIMARY KEY) SALT_BUCKET=4 => INVALID_SQL => Option SALT_BUCKET
      CREATE TABLE t (a INT PRIMARY KEY) PHOENIX_TTL=60 => UNSUPPORTED => Option PHOENIX_TTL
      CREATE TABLE t (a INT PRIMARY KEY) f.VERSIONS=2 => INVALID_SQL => names the family F
      ALTER TABLE t ADD b INT PRIMARY KEY => UNSUPPORTED => primary key
      """)
  void refuses(String sql, SqlError error, String words) {
    BennuException e = catchThrowableOfType(BennuException.class, () -> ddl(sql));
    assertThat(e).hasMessageContaining(words);
    assertThat(e.error()).isEqualTo(error);
  }
}
