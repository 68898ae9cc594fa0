package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadOptionsTest {
  /** With this many long values, a file is too large for one commit. */
  private static final int MANY_ROWS = 450;

  private Scratch scratch;

  @BeforeEach
  void createTable(@TempDir Path dir) {
    scratch = new Scratch(dir);
    scratch.sql(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR UNIQUE, n INTEGER CHECK (n > 0))");
  }

  @Test
  void rejectsCanBeMendedAndLoaded() throws IOException {
    String csv = "k;v;n\n1;a;1\n2;\"b;\n\";x\n3;c;-3\n4;a;4\n5;e\n6;f;6\n";

    Run run = scratch.load("t", "rows.csv", csv, "--skip-bad", scratch.path("bad.csv"));

    assertThat(run.output()).startsWith("Loaded 2 rows into t. Saved 4 bad rows");
    assertThat(run.err()).contains("line 3: Column N: 'x'", "line 5", "line 6", "line 7");
    assertThat(scratch.read("bad.csv")).isEqualTo("k;v;n\n2;\"b;\n\";x\n3;c;-3\n4;a;4\n5;e\n");
    assertThat(scratch.sql("SELECT k FROM t ORDER BY k")).isEqualTo("K\n1\n6\n");
  }

  @Test
  void brokenJsonLinesAreRejectedOneByOne() throws IOException {
    String bad = "{\"k\":2,\n[3]\n{\"k\":\"x\"}\n";
    scratch
        .load(
            "t", "rows.jsonl", "{\"k\":1}\n" + bad + "{\"k\":5}", "--skip-bad", scratch.path("bad"))
        .output();

    assertThat(scratch.read("bad")).isEqualTo(bad);
    assertThat(scratch.sql("SELECT k FROM t ORDER BY k")).isEqualTo("K\n1\n5\n");
  }

  @Test
  void aBrokenConstraintIsNamedByItsLine() throws IOException {
    String rows = IntStream.range(1, 1_000).mapToObj(k -> k + ",v" + k + ",1\n").collect(joining());

    assertThat(scratch.load("t", "rows.csv", rows + "0,v7,1\n-1,w,1\n").error())
        .contains("line 1000:", "23505");
    assertThat(scratch.load("t", "rows.csv", "0,w,0\n" + rows).error())
        .contains("line 1:", "23514");
    assertThat(scratch.sql("SELECT k FROM t")).isEqualTo("K\n");
  }

  @Test
  void aFileOfManyCommitsAlsoLoadsNothingIfItsLastRowIsBad() throws IOException {
    scratch.sql("CREATE TABLE big (k INTEGER PRIMARY KEY, v VARCHAR, n INTEGER CHECK (n > 0))");
    scratch.sql("CREATE TABLE indexed (k INTEGER PRIMARY KEY, v VARCHAR, n INTEGER);"
        + " CREATE INDEX inverse ON indexed (1 / n)");
    String text = "x".repeat(100_000);
    String rows =
        IntStream.range(0, MANY_ROWS).mapToObj(k -> k + "," + text + ",1\n").collect(joining());

    assertThat(scratch.load("big", "rows.csv", rows + "-1,a,0\n").error())
        .contains("line 451:", "23514");
    assertThat(scratch.sql("SELECT k FROM big")).isEqualTo("K\n");
    // With a row in it, the table is not merely emptied again.
    scratch.sql("UPSERT INTO indexed VALUES (-5, 'a', 1)");
    assertThat(scratch.run("load", "indexed", "rows.csv").error())
        .contains("line 451:", "22012", "Nothing was loaded");
    assertThat(scratch.sql("SELECT k FROM indexed")).isEqualTo("K\n-5\n");
    scratch.load("big", "rows.csv", rows + "0,last,2\n").output();
    assertThat(scratch.sql("SELECT COUNT(*) c, SUM(n) s FROM big")).isEqualTo("C,S\n450,451\n");
  }

  @Test
  void anArraysElementsAreJudgedByTheirSize() throws IOException {
    scratch.sql("CREATE TABLE a (k CHAR(3) PRIMARY KEY, b BINARY(2), v VARCHAR(2)[])");

    assertThat(scratch.load("a", "rows.tsv", "x\t01\t[\"a\"]\ny\t\t[\"abc\"]\n").error())
        .contains("line 2", "'abc'", "Nothing was loaded");
  }

  @Test
  void aRowsTimestampIsJudgedBeforeAnyCommit() throws IOException {
    scratch.sql("CREATE TABLE s.r (at DATE NOT NULL CONSTRAINT pk PRIMARY KEY (at ROW_TIMESTAMP))");

    assertThat(scratch.load("s.r", "rows.csv", "at\n1970-01-01\n1969-12-31\n").error())
        .contains("line 3: Column AT: '1969-12-31'", "ROW_TIMESTAMP");
  }

  @Test
  void anExportedIdentityIsLoadedAsItWas() throws IOException {
    scratch.sql("CREATE TABLE i (k INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v VARCHAR)");
    scratch.load("i", "rows.csv", "K,V\n7,a\n").output();

    assertThat(scratch.sql("SELECT * FROM i")).isEqualTo("K,V\n7,a\n");
  }

  @Test
  void givenNamesReplaceAHeader() throws IOException {
    scratch.load("t", "rows.csv", "Nr;Wert\n1;a\n", "--header", "--columns=k,v").output();
    assertThat(scratch.sql("SELECT k, v FROM t")).isEqualTo("K,V\n1,a\n");
  }

  @Test
  void aDoubleIsTheNearestToItsText() throws IOException {
    scratch.sql("CREATE TABLE d (k INTEGER PRIMARY KEY, v DOUBLE, spelt VARCHAR)");
    Random random = new Random(1);
    StringBuilder csv = new StringBuilder();
    for (int k = 0; k < 2_000; k++) {
      String text = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(16))
          .toPlainString();
      csv.append(k + "," + text + "," + text + "\n");
    }
    scratch.load("d", "rows.csv", csv.toString()).output();

    assertThat(scratch.sql("SELECT COUNT(*) n FROM d WHERE v = CAST(spelt AS DOUBLE)"))
        .isEqualTo("N\n2000\n");
  }

  /** A space after a value keeps it from the short cut. */
  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      TINYINT            | 127 128 -128 -129 -0 007 1.0 1.5 0.1
      UNSIGNED_LONG      | 0 -1 999999999999999999 9223372036854775807
      DECIMAL(4,2)       | 0.5 99.99 99.9 100 -99 -100.0 1.239 -0.00
      DECIMAL(18,17)     | 0.5 9 10 -9.9 999999999999999999
      DOUBLE             | 0.5 -0.0 0.1 123456789012.34 999999999999999
      DATE               | 0001-01-01 2024-02-29T23:59:59.9999 2023-02-29
      UNSIGNED_TIMESTAMP | 1969-12-31T23:59:59.9999 1970-01-01 2024-01-01T00:00:00.000000001Z
      TIMESTAMP          | 1969-12-31T23:59:59.9999 1582-10-10
      """)
  void plainValuesAreStoredLikeAnyOthers(String type, String values) throws IOException {
    String[] each = values.split(" ", -1);
    List<String> stored = new ArrayList<>();
    for (String after : List.of("", " ")) {
      scratch.sql("DROP TABLE IF EXISTS p; CREATE TABLE p (k INTEGER PRIMARY KEY, v " + type + ")");
      String csv = IntStream.range(0, each.length)
          .mapToObj(k -> k + "," + each[k] + after + "\n")
          .collect(joining("", "k,v\n", ""));
      scratch
          .load("p", "rows.csv", csv, "--decimal=point", "--skip-bad", scratch.path("bad"))
          .output();
      stored.add(scratch.sql("SELECT * FROM p ORDER BY k"));
    }

    assertThat(stored.get(0)).startsWith("K,V\n").isNotEqualTo("K,V\n").isEqualTo(stored.get(1));
  }

  @Test
  void whatAnotherProgramMayHaveMangledIsPointedOut() throws IOException {
    scratch.sql("CREATE TABLE p (k BIGINT PRIMARY KEY, v VARCHAR, x DOUBLE)");
    String csv = "k,v,x\n1,a,1.5E+12\n4.00638E+12,\\N,1\n";

    assertThat(scratch.load("p", "rows.csv", csv).err())
        .contains("line 3: Column K has '4.00638E+12'", "line 3: '\\N' is loaded as text")
        .doesNotContain("Column X");
  }

  @Test
  void gzipComesOnStandardInputAndIsNotTakenInPart() throws IOException {
    var bytes = new ByteArrayOutputStream();
    for (String member : List.of("{\"k\":1}\n", "{\"k\":2}\n")) {
      try (OutputStream gzip = new GZIPOutputStream(bytes)) {
        gzip.write(member.getBytes(UTF_8));
      }
    }
    byte[] whole = bytes.toByteArray();

    assertThat(
            Run.withInput(Arrays.copyOf(whole, whole.length - 10), "load", scratch.url(), "t", "-")
                .error())
        .contains("standard input is damaged");
    Run run = Run.withInput(whole, "load", scratch.url(), "t", "-", "--progress");
    assertThat(run.output()).isEqualTo("Loaded 2 rows into t.\n");
    assertThat(run.err()).contains("\rLoading 100%");
  }

  @Test
  void phoenixFilesHaveTheirOptions() throws IOException {
    scratch.sql("CREATE TABLE p (k INTEGER PRIMARY KEY, f.v VARCHAR, a INTEGER[], b VARBINARY)");
    String csv = "'it\\'s'\001 7 \0011:2::4\001AP8=\n\0018\001\001\n";

    scratch
        .load(
            "p",
            "rows.csv",
            csv,
            "--columns=f.v,k,a,b",
            "--separator=^A",
            "--quote='",
            "--escape=\\",
            "--trim",
            "--array-separator=:",
            "--binary=base64")
        .output();

    assertThat(scratch.sql("SELECT * FROM p"))
        .isEqualTo("K,V,A,B\n7,it's,\"[1, 2, null, 4]\",00ff\n8,,,\n");
  }

  @Test
  void optionsThatCannotWorkAreRefusedFirst() throws IOException {
    assertThat(scratch.load("t", "rows.csv", "k\n1\n", "--key=k").status()).isEqualTo(2);
    assertThat(scratch
            .run("load", "t", "rows.csv", "--skip-bad", scratch.path("rows.csv"))
            .status())
        .isEqualTo(2);
    assertThat(scratch
            .run("load", "t", "rows.csv", "--skip-bad", scratch.path("no/bad"))
            .error())
        .contains("no/bad");
    assertThat(scratch.sql("SELECT k FROM t")).isEqualTo("K\n");
  }
}
