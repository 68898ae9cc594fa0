package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportCommandTest {
  private static final String COLUMNS = """
      (k INTEGER PRIMARY KEY, a.v VARCHAR, b.v CHAR(5), ok BOOLEAN, t TINYINT, l BIGINT, f FLOAT,
       d DOUBLE, m DECIMAL(9,3), n DECIMAL, raw VARBINARY, fix BINARY(2), day DATE, clock TIME,
       at TIMESTAMP, u UNSIGNED_LONG, id UUID, doc JSON, tags VARCHAR[], ds DOUBLE[],
       ats TIMESTAMP[], raws VARBINARY[])""";
  private static final String ROWS = """
      UPSERT INTO t VALUES (1, 'a', 'b', TRUE, -128, -9223372036854775807, 0.1, 4.9E-324, 1.234,
        12345678901234567890.123456789012345678, X'00ff', X'01', '0001-01-01', '23:59:59.999',
        '2020-03-29 02:30:00.123456789', 7, RANDOM_UUID(), '{"a": [1.0, "b"]}',
        ARRAY['a,"b"', '', NULL], '[1.5, "NaN"]', '["1500-02-28 01:02:03"]', '["", "0a"]');
      UPSERT INTO t (k, f, d, m, raw, day, tags) VALUES
        (2, 'NaN', '-Infinity', -0.001, X'', '+12345-01-01', ARRAY[]), (3, 3.4E38, 1.0E-3, 0, NULL, NULL, NULL);
      UPSERT INTO t (k, doc) VALUES (4, 'null'), (5, '"s"'), (6, E' {\\n}'), (7, '-1.50'), (8, 'true')""";
  private static final List<String> TEXTS = List.of(
      "",
      " ",
      " a ",
      "NA",
      "\\N",
      "V",
      "a,b;c\td|e",
      "\"",
      "a\r\nb\rc\n",
      "=1+1",
      "'=1+1",
      "'",
      "-5",
      "@x",
      "\t=x",
      "#",
      "007",
      "\uFEFFa",
      "\0",
      "\uFFFD",
      "\uFFFF",
      "👍🏿",
      "Total");

  private Scratch scratch;

  @BeforeEach
  void open(@TempDir Path dir) {
    scratch = new Scratch(dir);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "t.csv",
        "t.tsv",
        "t.jsonl",
        "t.CSV.gz",
        "t.jsonl.gz",
        "t.csv --spreadsheet",
        "t.csv --null=NA",
        "t.csv --no-header",
        "t.csv --separator=|"
      })
  void everyTypeComesBackUnchanged(String words) throws SQLException {
    scratch.sql("CREATE TABLE t " + COLUMNS + "; CREATE TABLE back " + COLUMNS + "; " + ROWS);
    try (Connection connection = Connections.open(scratch.url());
        PreparedStatement upsert =
            connection.prepareStatement("UPSERT INTO t (k, a.v) VALUES (?, ?)")) {
      for (int i = 0; i < TEXTS.size(); i++) {
        upsert.setInt(1, 100 + i);
        upsert.setString(2, TEXTS.get(i));
        upsert.executeUpdate();
      }
    }
    String file = words.split(" ", -1)[0];
    String[] options = Stream.of(words.split(" ", -1)).skip(1).toArray(String[]::new);

    assertThat(scratch.run("export", "t", file, options).output()).startsWith("Exported 31 rows");
    scratch.run("load", "back", file, options).output();

    assertThat(scratch.sql("SELECT * FROM back")).isEqualTo(scratch.sql("SELECT * FROM t"));
  }

  @Test
  void rowsThatLookLikeLayoutComeBack() {
    scratch.sql(
        "CREATE TABLE t (v VARCHAR, n INTEGER); CREATE TABLE w (v VARCHAR);"
            + " UPSERT INTO t VALUES (NULL, NULL), ('', NULL); UPSERT INTO w VALUES ('V'), (' '), (''), ('a;b')");
    for (String table : List.of("t", "w")) {
      scratch.run("export", table, "rows.csv").output();
      String rows = scratch.sql("SELECT * FROM " + table + " ORDER BY v");
      scratch.sql("DELETE FROM " + table);
      scratch.run("load", table, "rows.csv").output();
      assertThat(scratch.sql("SELECT * FROM " + table + " ORDER BY v")).isEqualTo(rows);
    }
    assertThat(scratch.run("export", "SELECT v FROM t", "rows.csv").err())
        .contains("1 row came out blank");
  }

  @Test
  void aSpreadsheetGetsNoFormula() throws IOException {
    String query = "SELECT '=1+1' AS \"@a\", ' +x' b, -5 c, 'a;=2' d";
    scratch.run("export", query, "rows.csv", "--spreadsheet").output();
    assertThat(scratch.read("rows.csv")).isEqualTo("\uFEFF'@a,B,C,D\r\n'=1+1,' +x,-5,\"a;=2\"\r\n");
  }

  @Test
  void aNameThatPromisesAnotherKindOfFileIsRefused() {
    Run run = scratch.run("export", "SELECT 1", "rows.xlsx");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(".csv", "--spreadsheet");
    assertThat(scratch.dir()).isEmptyDirectory();
  }

  @Test
  void aFailedExportLeavesTheOlderFile() throws IOException {
    scratch.sql("CREATE TABLE t (k INTEGER PRIMARY KEY); UPSERT INTO t VALUES (-1), (0)");
    scratch.run("export", "t", "rows.csv").output();

    assertThat(scratch.run("export", "SELECT 1 / k FROM t", "rows.csv").error()).contains("22012");
    scratch.run("export", "DELETE FROM t", "rows.csv").error();

    assertThat(scratch.dir().toFile().list()).containsExactly("rows.csv");
    assertThat(Run.bennu("export", scratch.url(), "t", "-").output())
        .isEqualTo(scratch.read("rows.csv"))
        .isEqualTo("K\n-1\n0\n");
  }
}
