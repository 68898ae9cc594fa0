package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One table, saved in the ways that people, Windows and spreadsheets save it. */
class SavedFilesTest {
  private static final String CSV = """
      id,name,zip,born,unit_price,qty,ok
      1,Zoë,02134,1985-03-04,1234.5,12000,true
      2,,10001,1990-12-25,-0.25,3,false
      """;
  private static final String JSONL = """
      {"id":1,"name":"Zoë","zip":"02134","born":"1985-03-04","unit_price":1234.5,"qty":12000,"ok":true}
      {"id":2,"name":null,"zip":"10001","born":"1990-12-25","unit_price":-0.25,"qty":3,"ok":false}
      """;
  private static final String ROWS = """
      ID,NAME,ZIP,BORN,UNIT_PRICE,QTY,OK
      1,Zoë,02134,1985-03-04 00:00:00.000,1234.50,12000,true
      2,,10001,1990-12-25 00:00:00.000,-0.25,3,false
      """;
  private static final String SELECT = "SELECT id, name, zip, born, unit_price, qty, ok FROM ";
  private static final String SEMICOLONS = CSV.replace(',', ';');
  private static final String DECIMAL_COMMAS = SEMICOLONS.replace('.', ',');

  private Scratch scratch;

  @BeforeEach
  void createTable(@TempDir Path dir) {
    scratch = new Scratch(dir);
    scratch.sql("CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR, zip VARCHAR, born DATE,"
        + " unit_price DECIMAL(9,2), qty INTEGER, ok BOOLEAN)");
  }

  private static String dates(String text, String first, String second) {
    return text.replace("1985-03-04", first).replace("1990-12-25", second);
  }

  static Stream<String> alike() {
    return Stream.of(
        CSV,
        "\uFEFF" + CSV.replace("\n", "\r\n"),
        CSV.replace('\n', '\r'),
        CSV.replaceFirst("\n", "\r\n").strip(),
        CSV.replace("true\n", "true\n\n  \n,,,,,,\n") + ",,,,,,\n\n",
        "Customers,,,,,,\n\n" + CSV,
        "Exported by,Ann\nDate,2024-01-31\n\n" + CSV,
        "Who,,,When,What,,\n" + CSV,
        "sep=;\n" + SEMICOLONS,
        CSV.replace(',', '\t'),
        CSV.replace(',', '|'),
        CSV.replace(",", ", "),
        CSV.replace("\n", ",\n"),
        CSV.replace(",", "\",\"").replaceAll("(?m)^(.+)$", "\"$1\""),
        CSV.replace("id,name", "ID ,Name ").replace("unit_price", "Unit price"),
        CSV.replaceAll("(?m)^(\\w+),(.*)$", "$2,$1"),
        CSV.replace("true", "TRUE").replace("false", "False"),
        CSV.replace("1234.5,12000", "\"1,234.5\",\"12,000\""),
        CSV.replace("-0.25", "−0.25").replace("12000", "１２０００"),
        DECIMAL_COMMAS,
        DECIMAL_COMMAS.replace("1234,5;12000", "1.234,5;12.000"),
        DECIMAL_COMMAS.replace("1234,5;12000", "1\u00A0234,5;12\u202F000"),
        dates(CSV, "04/03/1985", "25/12/1990"),
        dates(CSV, "3/4/1985", "12/25/1990"),
        dates(CSV, "3/4/1985 12:00:00 AM", "12/25/1990 12:00 AM"),
        dates(CSV, "04.03.1985", "25.12.1990"),
        dates(CSV, "1985/03/04", "1990/12/25"),
        dates(CSV, "04 Mar 1985", "\"December 25, 1990\""),
        dates(CSV, "1985-03-04T00:00:00Z", "1990-12-25 00:00"),
        JSONL,
        "\uFEFF" + JSONL.replace("\n", "\r\n \r\n"),
        JSONL.replace("{", "\uFEFF{"),
        JSONL.replace("Zoë", "Zo\\u00eb").replace("\"name\":null,", ""),
        JSONL.replaceAll("\\{(\"id\":\\d),(.*)}", "{$2,$1,}"),
        dates(JSONL, "04/03/1985", "25/12/1990"),
        "[" + JSONL.replaceFirst("\n", ",") + "]",
        JSONL.replace("{", "{\n").replace(",", ",\n"));
  }

  @ParameterizedTest
  @MethodSource("alike")
  void givesTheSameRowsInAnOldTableAndANewOne(String text) throws IOException {
    scratch.load("t", "rows", text).output();
    scratch.load("made", "rows", text, "--create", "--key=id").output();

    assertThat(scratch.sql(SELECT + "t")).isEqualTo(ROWS);
    assertThat(scratch.sql(SELECT + "made")).isEqualTo(ROWS);
  }

  static Stream<String> alikeInAnOldTable() {
    return Stream.of(
        CSV.replace("1234.5,12000", "1.2345E+03,12000.0"),
        CSV.replace("-0.25", "(0.25)"),
        CSV.replace("-0.25", "0.25-"),
        CSV.replace("true", "yes").replace("false", "N"),
        JSONL.replaceAll(":(-?[\\d.]+)", ":\"$1\""));
  }

  @ParameterizedTest
  @MethodSource("alikeInAnOldTable")
  void aColumnsTypeSaysHowToReadIt(String text) throws IOException {
    scratch.load("t", "rows", text).output();
    assertThat(scratch.sql(SELECT + "t")).isEqualTo(ROWS);
  }

  static Stream<Arguments> needingAnOption() {
    return Stream.of(
        arguments(
            dates(CSV, "31110", "33232"), "line 2: Column BORN: '31110'", "--date-format excel"),
        arguments(dates(CSV, "04/03/85", "25/12/90"), "'04/03/85'", "--date-format dd/MM/yy"),
        arguments(
            dates(CSV, "3/4/85", "12/25/90 12:00 AM"), "whole year", "--date-format month-first"),
        arguments(dates(CSV, "4-Mar-85", "25-Dec-90"), "whole year", "--date-format day-first"),
        arguments(CSV.replace("\n", ",x\n"), "field 'x'", "--ignore x"),
        arguments(JSONL.replace("}", ",\"x\":1}"), "field 'x'", "--ignore x"),
        arguments(CSV + "Total,,,,1234.25,12003,\n", "line 4: Column ID: 'Total'", "--skip-last 1"),
        arguments("a,b,c,d,e,f,g\n" + CSV, "line 2: This is a header", "--skip 1"));
  }

  @ParameterizedTest
  @MethodSource("needingAnOption")
  void theMessageNamesTheCauseAndTheOption(String text, String cause, String option)
      throws IOException {
    assertThat(scratch.load("t", "rows", text).error()).contains(cause, option.split(" ", -1)[0]);
    assertThat(scratch.sql("SELECT id FROM t")).isEqualTo("ID\n");

    scratch.load("t", "rows", text, option.split(" ", -1)).output();
    assertThat(scratch.sql(SELECT + "t")).isEqualTo(ROWS);
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments(CSV.replace("1234.5", "#DIV/0!"), "line 2: Column UNIT_PRICE: '#DIV/0!'"),
        arguments(CSV.replace("12000", "12000 kg"), "line 2: Column QTY: '12000 kg'"),
        arguments(CSV.replace("12000", "12.5"), "line 2: Column QTY: '12.5'"),
        arguments(CSV.replace("1234.5", "NaN"), "line 2: Column UNIT_PRICE: 'NaN'"),
        arguments(CSV.replace("ok\n", "ok\n,,,,EUR,kg,\n"), "line 2: Column ID"),
        arguments("```csv\n" + CSV + "```\n", "line 5: The row has 1 field, not 7"),
        arguments(
            dates(CSV, "13/03/1985", "12/25/1990"),
            "'12/25/1990' is written the other way from line 2"),
        arguments(dates(CSV, "1985-02-30", "1990-12-25"), "line 2: Column BORN: '1985-02-30'"),
        arguments(JSONL.replace("3,", "3"), "line 2: This is not valid JSON"),
        arguments(
            JSONL.replace("\"qty\":3", "\"id\":3"), "line 2: The object has the key 'id' twice"),
        arguments(CSV + "\uFEFF" + CSV, "line 4: The line starts with a byte order mark"),
        arguments("PAR1\025", "Parquet"),
        arguments("PK\003\004", "workbook"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void whatIsNoValueIsRefusedByItsPlace(String text, String cause) throws IOException {
    assertThat(scratch.load("t", "rows", text).error()).contains(cause);
    assertThat(scratch.sql("SELECT id FROM t")).isEqualTo("ID\n");
  }

  @Test
  void whatReadsTwoWaysIsNeverGuessed() throws IOException {
    String dates = "id,born\n1,03/04/1985\n";
    assertThat(scratch.load("t", "rows", dates).error())
        .contains("line 2", "BORN", "--date-format");
    scratch.load("t", "rows", dates, "--date-format=month-first").output();

    assertThat(scratch
            .load("t", "rows", "id,born\n2,13/4/1985\n", "--date-format=MM/dd/yyyy")
            .error())
        .contains("'13/4/1985'");

    String numbers = "id;qty\n1;12.000\n";
    assertThat(scratch.load("t", "rows", numbers).error()).contains("12.000 or 12000", "--decimal");
    assertThat(scratch
            .load("t", "rows", numbers, "--skip-bad", scratch.path("bad"))
            .error())
        .contains("--decimal");
    scratch.load("t", "rows", numbers, "--decimal=comma").output();

    assertThat(scratch.sql("SELECT born, qty FROM t"))
        .endsWith("\n1985-03-04 00:00:00.000,12000\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {",", "\t", "|"})
  void aPointMaySeparateThousands(String separator) throws IOException {
    String whole = "id,qty\n1,12.000\n".replace(",", separator);
    String shown =
        "id,unit_price\n2,1.250\n".replace(",", separator) + "3" + separator + "\"0,5\"\n";

    assertThat(scratch.load("t", "rows", whole).error()).contains("12.000 or 12000", "--decimal");
    scratch.load("t", "rows", shown).output();
    assertThat(scratch.sql("SELECT unit_price p FROM t")).isEqualTo("P\n1250.00\n0.50\n");
  }

  @Test
  void aPointThatIsTakenForGrantedBetweenTabsIsPointedOut() throws IOException {
    assertThat(scratch.load("t", "rows", "id\tunit_price\n1\t1.250\n").err())
        .contains("'1.250' is read with a decimal point", "--decimal comma");
  }

  @Test
  void aDecimalCommaDoesNotChangeJsonsOwnNumbers() throws IOException {
    String json = "{\"id\":1,\"unit_price\":1.250,\"qty\":\"12.000\"}";
    scratch.load("t", "rows", json, "--decimal=comma").output();

    assertThat(scratch.sql("SELECT unit_price p, qty FROM t")).isEqualTo("P,QTY\n1.25,12000\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dd/mm/yyyy", "DD/MM/yyyy", "dd/MM/yyyy HH:MM", "dd/MM/yyyy HH:mm:SS"})
  void aPatternInTheWrongCaseIsRefused(String pattern) throws IOException {
    Run run = scratch.load("t", "rows", CSV, "--date-format", pattern);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("the month as MM");
  }

  @Test
  void quotesBetweenTabsMayBeOrdinary() throws IOException {
    String tsv = "id\tname\n1\t\"open\n2\t12\"\n";

    assertThat(scratch.load("t", "rows", tsv).err()).contains("line 2", "--quote none");
    scratch.load("t", "rows", tsv, "--quote=none").output();
    assertThat(scratch.sql("SELECT name FROM t")).isEqualTo("NAME\n\"\"\"open\"\n\"12\"\"\"\n");
  }

  @Test
  void textIsKeptAsItIsAndWhatIsOddIsPointedOut() throws IOException {
    String name = "e\u0301\u00A0’\033[1m\0\t<b>肌👨‍🎨";
    Run run = scratch.load("t", "rows", "id,name,unit_price\n1, a ,1.239\n2," + name + ",\n");

    assertThat(run.err())
        .contains("line 2: ' a ' has spaces", "--trim", "NFC", "'1.239' and any like it");
    assertThat(scratch.sql("SELECT name FROM t")).isEqualTo("NAME\n a \n" + name + "\n");
  }
}
