package io.bennu.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CreateTableFromFileTest {
  private Scratch scratch;

  @BeforeEach
  void open(@TempDir Path dir) {
    scratch = new Scratch(dir);
  }

  static Stream<Arguments> fields() {
    return Stream.of(
        arguments("BIGINT", "0 -7 9223372036854775807"),
        arguments("DECIMAL", "1 9223372036854775808"),
        arguments("DECIMAL", "0.1234567890123456789012345 7"),
        arguments("DECIMAL(18,2)", "0.05 -12.50 0.00"),
        arguments("DOUBLE", "1.5E300 NaN 0.25"),
        arguments("BOOLEAN", "true false"),
        arguments("VARCHAR", "10001 02134"),
        arguments("VARCHAR", "1.5 00.5"),
        arguments("VARCHAR", "+4930123 4930124"),
        arguments("VARCHAR", "12E3 14"),
        arguments("VARCHAR", "(030) 12-"),
        arguments("VARCHAR", "192.168.100.200 10.100.200.250"),
        arguments("VARCHAR", "1 " + "7".repeat(40)),
        arguments("VARCHAR", "1.5e999 2"),
        arguments("VARCHAR", "12:30 08:15"),
        arguments("VARCHAR", "2024-01 2024-02"),
        arguments("VARCHAR", "2024-01-31T08:00:00+01:00"),
        arguments("VARCHAR", "2024-01-31 2024-02-30"),
        arguments("VARCHAR", "yes no"),
        arguments("VARCHAR", "1 ".repeat(5_000) + "01"));
  }

  @ParameterizedTest
  @MethodSource("fields")
  void theGuessChangesNoValue(String type, String values) throws IOException {
    List<String> lines = List.of(values.split(" ", -1));
    String rows = IntStream.range(0, lines.size())
        .mapToObj(i -> i + ";" + lines.get(i) + "\n")
        .collect(joining());

    Run run = scratch.load("t", "rows.csv", "k;v\n" + rows, "--create", "--key=k");

    assertThat(run.err()).contains(", V " + type + ", CONSTRAINT");
    assertThat(scratch.sql("SELECT v FROM t").lines().skip(1)).isEqualTo(lines);
  }

  @Test
  void namesAreOnlyNames() throws IOException {
    String csv = ",order,\"a\"\" INT); --\",Größe (m²),x,X\n1,b,c,d,e,f\n";
    scratch.load("s.t", "rows.csv", csv, "--create", "--key=ORDER,column_1").output();
    scratch.load("s.t", "rows.csv", csv).output();

    assertThat(scratch.sql("SELECT * FROM s.t"))
        .isEqualTo("COLUMN_1,ORDER,A_INT,GRÖSSE_M2,x,X\n1,b,c,d,e,f\n");
  }

  @Test
  void jsonKeepsItsOwnTypes() throws IOException {
    String json =
        "{\"zip\":\"10001\",\"at\":\"2024-01-31T08:00:00\",\"doc\":{\"a\": [1.0]}}\n{\"n\":1e2}\n";
    assertThat(scratch.load("t", "rows.jsonl", json, "--create").err())
        .contains("(ZIP VARCHAR, AT TIMESTAMP, DOC JSON, N DOUBLE)");
    assertThat(scratch.sql("SELECT doc FROM t WHERE n IS NULL")).contains("{\"\"a\"\": [1.0]}");
  }

  @Test
  void oddValuesAndRepeatedKeysArePointedOut() throws IOException {
    String csv = "k,v\na,1\na,2\nb,n/a\nTotal,3\n";
    assertThat(scratch.load("t", "rows.csv", csv, "--create", "--key=k").err())
        .contains("V is text, because line 4 has 'n/a'", "replaced 1 row", "row of totals");
    assertThat(scratch
            .load("u", "rows.csv", csv, "--create", "--null=n/a", "--type=k=CHAR(5)")
            .err())
        .contains("(K CHAR(5), V BIGINT)");
  }

  @Test
  void aSpreadsheetsNumbersForDatesArePointedOut() throws IOException {
    String csv = "k,due,price\n1,45292,12\n2,45293.5,45000\n";

    assertThat(scratch.load("t", "rows.csv", csv, "--create").err())
        .contains("--date-format excel --type DUE=DATE")
        .doesNotContain("PRICE=DATE");
    assertThat(scratch
            .load("u", "rows.csv", csv, "--create", "--date-format=excel")
            .error())
        .contains("--type NAME=DATE");
    scratch
        .load("u", "rows.csv", csv, "--create", "--date-format=excel", "--type=DUE=DATE")
        .output();
    assertThat(scratch.sql("SELECT due, price FROM u ORDER BY k"))
        .isEqualTo("DUE,PRICE\n2024-01-01 00:00:00.000,12\n2024-01-02 12:00:00.000,45000\n");
  }

  @Test
  void aFailureLeavesNoTable() throws IOException {
    assertThat(scratch.load("t", "rows.csv", "k,v\n,1\n", "--create", "--key=k").error())
        .contains("line 2: Column K");
    assertThat(scratch
            .load("t", "rows.csv", "k\n" + "x".repeat(70_000), "--create", "--key=k")
            .error())
        .contains("line 2", "64 KB");
    assertThat(scratch.load("t", "rows.csv", "k,v\n", "--create", "--key=id").error())
        .contains("'id'", "k, v");
    assertThat(scratch.load("t", "rows.csv", "1,2\n3,4\n", "--create").error())
        .contains("--columns");
    assertThat(scratch.load("t", "rows.csv", "", "--create").error()).contains("is empty");
    assertThat(scratch.sql("SHOW TABLES")).hasLineCount(1);

    scratch.load("t", "rows.csv", "1,2\n", "--create", "--columns=k,v").output();
    assertThat(scratch.load("t", "rows.csv", "k,v\n", "--create").error()).contains("42S01");
  }
}
