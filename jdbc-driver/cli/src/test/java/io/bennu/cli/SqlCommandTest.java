package io.bennu.cli;

import static io.bennu.cli.Run.bennu;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
  private final String url = "jdbc:bennu:mem:" + UUID.randomUUID();

  @TempDir
  Path dir;

  @BeforeEach
  void createTable() {
    sql("CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR, d DOUBLE, b BOOLEAN)")
        .output();
  }

  @Test
  void eachFormatKeepsAwkwardValuesApart() {
    sql("UPSERT INTO t VALUES (1, 'a,\"b\"\n日本\u001b', 0.5, TRUE)").output();
    sql("UPSERT INTO t VALUES (20, '', CAST('NaN' AS DOUBLE), NULL)").output();

    assertThat(sql("SELECT * FROM t").output()).isEqualTo("""
             K | S        |   D | B
            ---+----------+-----+-----
             1 | a,"b"    | 0.5 | true
               | 日本\\x1b |     |
            20 |          | NaN | NULL
            (2 rows)
            """);
    assertThat(print("csv", "SELECT * FROM t"))
        .isEqualTo("K,S,D,B\n1,\"a,\"\"b\"\"\n日本\u001b\",0.5,true\n20,\"\",NaN,\n");
    assertThat(print("json", "SELECT k, s, d, b, k FROM t")).isEqualTo("""
            [
            {"K":1,"S":"a,\\"b\\"\\n日本\\u001B","D":0.5,"B":true,"K_2":1},
            {"K":20,"S":"","D":"NaN","B":null,"K_2":20}
            ]
            """);
  }

  @Test
  void anEmptyResultIsStillWellFormed() {
    assertThat(print("table", "SELECT k FROM t")).isEqualTo("K\n-\n(0 rows)\n");
    assertThat(print("csv", "SELECT k FROM t")).isEqualTo("K\n");
    assertThat(print("json", "SELECT k FROM t")).isEqualTo("[\n]\n");
  }

  @Test
  void aTableGoesOnPastTheRowsThatSetItsWidths() {
    sql(IntStream.range(0, 1_500)
            .mapToObj("UPSERT INTO t (k) VALUES (%s)"::formatted)
            .collect(joining(";")))
        .output();

    assertThat(print("table", "SELECT k FROM t"))
        .hasLineCount(1_503)
        .contains("\n999\n1000\n1001\n")
        .endsWith("1499\n(1,500 rows)\n");
  }

  @Test
  void aScriptStopsAtItsFirstError() throws IOException {
    Path script = Files.writeString(
        dir.resolve("script.sql"),
        "UPSERT INTO t (k) VALUES (1);\n-- next\nSELECT *\nFROM missing;\nDELETE FROM t;");

    assertThat(bennu("sql", url, "--format=csv", "-f", script.toString()).error())
        .contains("script.sql, statement at line 3: ", "MISSING", "42S02");
    assertThat(print("csv", "SELECT k FROM t")).isEqualTo("K\n1\n");
  }

  @Test
  void sourcesRunInTheOrderGiven() throws IOException {
    Path file = Files.writeString(dir.resolve("two.sql"), "SELECT 2 AS b");

    Run run =
        bennu("sql", url, "--format=csv", "-e", "SELECT 1 a", "-f", "" + file, "-e", "SELECT 3 c");

    assertThat(run.output()).isEqualTo("A\n1\nB\n2\nC\n3\n");
  }

  @Test
  void standardInputIsUtf8() {
    byte[] marked = "\uFEFFSELECT 'é' AS e;".getBytes(UTF_8);
    assertThat(Run.withInput(marked, "sql", url, "--format=csv").output()).isEqualTo("E\né\n");

    String rare = Character.toString(0xFFFF) + Character.toString(0x1F400);
    byte[] query = ("SELECT '" + rare + "' AS e").getBytes(UTF_8);
    assertThat(Run.withInput(query, "sql", url, "--format=csv").output()).contains(rare);

    assertThat(Run.withInput(query, "sql", url, "-f", "-").output()).contains(rare);

    byte[] latin1 = "SELECT 'é' AS e;".getBytes(ISO_8859_1);
    assertThat(Run.withInput(latin1, "sql", url).error()).contains("line 1", "UTF-8");
    assertThat(sql("SELECT '\uFFFD'").error()).contains("locale");
  }

  @Test
  void failuresAreOneLineWithASqlState() {
    assertThat(sql("SELEC 1").error()).contains("42601");
    assertThat(bennu("sql", "jdbc:other:x", "-e", "SELECT 1").error()).contains("08001");
    assertThat(bennu("sql", url, "-f", dir + "/absent.sql").error()).contains("absent.sql");
    assertThat(bennu("bench", "--rows", "1").error()).contains("./bennu bench");
  }

  @Test
  void wrongArgumentsGiveStatusTwo() {
    assertThat(bennu().status()).isEqualTo(2);
    assertThat(bennu("sql").err()).hasLineCount(1).contains("URL", "bennu sql --help");
    assertThat(bennu("sql", url, "--format=xml").status()).isEqualTo(2);
    assertThat(bennu("server", "--data", "" + dir, "--port=70000").status()).isEqualTo(2);
    assertThat(bennu("--help").output()).contains("demo", "sql", "load", "server", "bench");
  }

  private Run sql(String sql) {
    return bennu("sql", url, "-e", sql);
  }

  private String print(String format, String sql) {
    return bennu("sql", url, "--format", format, "-e", sql).output();
  }
}
