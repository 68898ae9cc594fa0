package io.bennu.cli;

import static io.bennu.cli.Run.bennu;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptRunnerTest {
  private final String url = "jdbc:bennu:mem:" + UUID.randomUUID();

  @TempDir
  Path dir;

  @BeforeEach
  void createTables() {
    sql("""
        CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR(9));
        CREATE TABLE s."it's" (a CHAR(2) NOT NULL, b DATE NOT NULL, f.d DECIMAL(5,2) DEFAULT 1,
          CONSTRAINT pk PRIMARY KEY (b, a));
        CREATE INDEX i ON t (s);
        CREATE VIEW v AS SELECT COUNT(*) AS n FROM t""").output();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ";Mode=phoenix"})
  void commandsDescribeTheDatabase(String mode) {
    String commands = "!tables\n\\dt s.*\n\\d s.\"it's\"\n!describe t\n\\di t\nUSE s;\\di \"it's\"";

    assertThat(bennu("sql", url + mode, "--format=csv", "-e", commands).output())
        .isEqualTo("""
        SCHEMA,NAME,TYPE
        "",T,TABLE
        "",V,VIEW
        S,it's,TABLE
        SCHEMA,NAME,TYPE
        S,it's,TABLE
        COLUMN,TYPE,FAMILY,KEY,NULLABLE,DEFAULT
        A,CHAR(2),,2,NO,
        B,DATE,,1,NO,
        D,"DECIMAL(5,2)",F,,YES,1.00
        COLUMN,TYPE,FAMILY,KEY,NULLABLE,DEFAULT
        K,INTEGER,,1,NO,
        S,VARCHAR(9),0,,YES,
        NAME,STATE,DEFINITION
        I,ACTIVE,CREATE INDEX I ON T (S)
        NAME,STATE,DEFINITION
        """);
  }

  @Test
  void aBadCommandIsRefused() {
    assertThat(sql("\\d absent").error()).contains("ABSENT", "42S02");
    assertThat(sql("\\d t WHERE 1=1").error()).contains("not a table name");
    assertThat(sql("!record out.txt").error()).contains("!record", "\\help");
    assertThat(sql("!set nullValue x").error()).contains("nullValue");
    assertThat(sql("\\format xml").error()).contains("table|csv|json");
  }

  @Test
  void aScriptForSqllineRunsAsItIs() {
    Run run = bennu("sql", url + ";mode=Phoenix", "-e", """
        # Set up
        !set maxWidth 10000
        !set outputformat csv
        !autocommit off
        UPSERT INTO t VALUES (1, 'gone');
        !rollback
        UPSERT INTO t VALUES (2, 'it\\'s;');  // Phoenix's escape
        !commit
        SELECT * FROM t;
        !quit
        DELETE FROM t;""");

    assertThat(run.output()).isEqualTo("K,S\n2,it's;\n");
    assertThat(sql("SELECT n FROM v").output()).isEqualTo("N\n1\n");
  }

  @Test
  void anErrorNamesItsPlaceInTheInnermostFile() throws IOException {
    Files.writeString(dir.resolve("inner.sql"), "SELECT 1;\n\nSELECT k,\n  absent FROM t;");
    Path outer = Files.writeString(dir.resolve("outer.sql"), "!run inner.sql\nDROP VIEW v;");

    assertThat(bennu("sql", url, "-f", outer.toString()).error())
        .contains("inner.sql, statement at line 3: Column ABSENT at line 4, column 3");
    assertThat(sql("SELECT n FROM v;\nSELECT 2; SELECT absent").error())
        .contains("ABSENT at line 2, column 18");
  }

  @Test
  void aFileThatRunsItselfIsStopped() throws IOException {
    Path loop = Files.writeString(dir.resolve("loop.sql"), "\\i loop.sql");

    assertThat(bennu("sql", url, "-f", loop.toString()).error()).contains("54000");
  }

  @Test
  void writesLeftUncommittedAreAnError() {
    assertThat(sql("BEGIN; UPSERT INTO t VALUES (1, 'a')").error()).contains("Add a COMMIT");
    assertThat(sql("BEGIN; INSERT INTO t VALUES (1, 'a') RETURNING k").error()).contains("25000");
    assertThat(sql("BEGIN; SELECT n FROM v").output()).isEqualTo("N\n0\n");
    assertThat(
            sql("BEGIN; UPSERT INTO t VALUES (1, 'a'); COMMIT; SELECT n FROM v").output())
        .isEqualTo("N\n1\n");
  }

  private Run sql(String sql) {
    return bennu("sql", url, "--format=csv", "-e", sql);
  }
}
