package io.bennu.cli;

import static io.bennu.cli.Run.bennu;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadCommandTest {
  private static final String HEADER = "PLACE,DATE,LOW_TEMP\n";
  private static final String ROWS =
      HEADER + "Kraków,2020-01-02 00:00:00.000,\nOslo,2020-01-01 00:00:00.000,-1.5\n";

  private final String url = "jdbc:bennu:mem:" + UUID.randomUUID();

  @TempDir
  Path dir;

  @BeforeEach
  void createTable() {
    sql("CREATE TABLE t (place VARCHAR(8) NOT NULL, date DATE NOT NULL, a.low_temp DOUBLE,"
        + " CONSTRAINT pk PRIMARY KEY (place, date))");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "place,date,low_temp\nOslo,2020-01-01,-1.5\nKraków,2020-01-02,\n",
        "Oslo,2020-01-01,-1.5\nKraków,2020-01-02,",
        "Low Temp, DATE ,Place\n-1.5,2020-01-01,Oslo\n ,2020-01-02,Kraków\n",
        "\uFEFFplace,date,low_temp\r\nOslo,2020-01-01,-1.5\r\nKraków,2020-01-02,\r\n",
        "\n;;\nplace;date;low_temp\n\nOslo;2020-01-01;-1.5\n;;\n  \nKraków;2020-01-02;\n\n",
        "date, place, low_temp\n2020-01-01, \"Oslo\", -1.5\n2020-01-02, Kraków , \n",
        "Kraków\t2020-01-02\t\nOslo\t2020-01-01\t-1.5\n",
        "place|date|low_temp||\nOslo|2020-01-01|-1.5||\nKraków|2020-01-02|||\n",
        "\"Oslo\";\"2020-01-01\";\"-1.5\"\n\"Kraków\";\"2020-01-02\";\"\"\n",
      })
  void everyWayOfSavingGivesTheSameRows(String csv) throws IOException {
    assertThat(load("t", csv).output()).isEqualTo("Loaded 2 rows into t.\n");
    assertThat(sql("SELECT * FROM t")).isEqualTo(ROWS);
  }

  @Test
  void arraysJsonAndUuidsAreLoadedAsTheyArePrinted() throws IOException {
    String id = "123e4567-e89b-12d3-a456-426614174000";
    sql("CREATE TABLE u (id UUID PRIMARY KEY, tags VARCHAR[], doc JSON)");
    String csv = "ID,TAGS,DOC\n" + id + ",\"[\"\"a,b\"\", null]\",\"{\"\"n\"\":\n1}\"\n";
    load("u", csv).output();

    assertThat(sql("SELECT * FROM u")).isEqualTo(csv);
    assertThat(
            Run.bennu("sql", url, "--format", "json", "-e", "SELECT * FROM u").output())
        .isEqualTo("[\n{\"ID\":\"" + id + "\",\"TAGS\":[\"a,b\", null],\"DOC\":{\"n\": 1}}\n]\n");
  }

  static Stream<Arguments> badFiles() {
    String good = "place,date,low_temp\nOslo,2020-01-01,1\n";
    return Stream.of(
        arguments(good + "\nRome,2020-01-01,warm", "line 4.*LOW_TEMP.*'warm'"),
        arguments(good + "\"A\nB\",2020-01-01,1\nRome,01/02/2020,1", "line 5.*DATE.*'01/02/2020'"),
        arguments(
            good + "Bern,2020-01-01,2.5\nRome,2020-01-01,\"1,5\"",
            "line 4.*LOW_TEMP.*'1,5'.*line 3"),
        arguments(good + "Casablanca,2020-01-01,1", "line 3.*PLACE.*'Casablanca'.*22001"),
        arguments(good + ",2020-01-01,1", "line 3.*PLACE.*23502"),
        arguments(good + "Rome,2020-01-01", "line 3.*2 fields, not 3"),
        arguments(good + "Rome,2020-01-01,1,5", "line 3.*4 fields, not 3"),
        arguments(good + "Rome,2020-01-01,\"1\nBern,2020-01-01,2\n", "line 3: Unclosed quote"),
        arguments(good + "\"Rome\"x,2020-01-01,1", "line 3: .*after closing quote"),
        arguments("place, date\nOslo, \"2020-01-01\nRome, 2020-01-01\n", "line 2: Unclosed quote"),
        arguments(good + good, "line 3.*header is repeated"),
        arguments("Bern,2020-01-01,2\n" + good, "line 2.*--skip 1"),
        arguments("place,date,low\nOslo,2020-01-01,1", "'low'.*LOW_TEMP.*--no-header"),
        arguments("place,date,PLACE\nOslo,2020-01-01,Rome", "'PLACE' is twice"),
        arguments("place,low_temp\nOslo,1", "DATE.*23502"),
        arguments("a,b,c;d;e", "separators.*--separator"));
  }

  @ParameterizedTest
  @MethodSource("badFiles")
  void aBadFileIsExplainedAndLoadsNothing(String csv, String error) throws IOException {
    assertThat(load("t", csv).error()).containsPattern(error);
    assertThat(sql("SELECT * FROM t")).isEqualTo(HEADER);
  }

  @Test
  void aLargeFileIsOneTransaction() throws IOException {
    String rows =
        IntStream.range(0, 10_000).mapToObj("%s,2020-01-01,1\n"::formatted).collect(joining());

    assertThat(load("t", rows + ",2020-01-01,1").error()).contains("line 10001");
    assertThat(sql("SELECT COUNT(*) n FROM t")).isEqualTo("N\n0\n");
    assertThat(load("t", rows).output()).isEqualTo("Loaded 10,000 rows into t.\n");
    assertThat(sql("SELECT COUNT(*) n FROM t")).isEqualTo("N\n10000\n");
  }

  @Test
  void otherEncodingsMustBeMarkedOrNamed() throws IOException {
    assertThat(load("t", ROWS, ISO_8859_1).error()).contains("line 2", "--encoding");
    load("t", ROWS, ISO_8859_1, "--encoding=latin1").output();
    load("t", "\uFEFF" + ROWS, UTF_16LE).output();
    assertThat(sql("SELECT * FROM t")).isEqualTo(ROWS);
  }

  @Test
  void columnsLeftOutKeepTheirValues() throws IOException {
    load("t", ROWS).output();
    load("t", "date,place\n2020-01-01,Oslo\n").output();
    assertThat(sql("SELECT * FROM t")).isEqualTo(ROWS);
  }

  @Test
  void aHeaderTellsFamiliesApart() throws IOException {
    sql("CREATE TABLE p_r (k INTEGER PRIMARY KEY, a.v INTEGER, b.v INTEGER)");
    sql("CREATE TABLE par (other INTEGER PRIMARY KEY)");

    assertThat(load("p_r", "k,v\n1,2\n").error()).contains("FAMILY.COLUMN");
    load("p_r", "b.v,k,a.v\n3,1,2\n").output();
    load("p_r", "4,5,6\n").output();
    assertThat(sql("SELECT k, a.v x, b.v y FROM p_r")).isEqualTo("K,X,Y\n1,2,3\n4,5,6\n");
  }

  @Test
  void itReadsBackWhatSqlPrints() throws IOException {
    sql("CREATE TABLE s.\"a \"\"b\" (k INTEGER PRIMARY KEY, \"v\" VARCHAR, v VARCHAR,"
        + " raw VARBINARY, at TIMESTAMP, ok BOOLEAN, n DECIMAL(20,2))");
    String csv = """
        K,v,V,RAW,AT,OK,N
        1,"",,00ff,2020-03-29 02:30:00.123456789,true,123456789012345678.90
        2, x ,"a,""b"";
        '); --",,,,
        """;

    load("s.\"a \"\"b\"", csv).output();

    assertThat(sql("SELECT * FROM s.\"a \"\"b\"")).isEqualTo(csv);
  }

  @Test
  void aDoubtfulFirstRowIsNeverGuessedInSilence() throws IOException {
    sql("CREATE TABLE words (word VARCHAR PRIMARY KEY, kind VARCHAR, note VARCHAR)");

    assertThat(load("words", "word,noun,x\n").error()).contains("'noun'", "--no-header");
    assertThat(load("words", "word,noun,x\n", UTF_8, "--no-header").err()).isEmpty();
    assertThat(load("words", "run,verb,y\n").err()).contains("Line 1 is not a header");
    assertThat(sql("SELECT word FROM words")).isEqualTo("WORD\nrun\nword\n");
  }

  @Test
  void theTableArgumentIsOnlyAName() throws IOException {
    assertThat(load("t WHERE 1 = 0", ROWS).error()).contains("not a table name");
    assertThat(load("absent", ROWS).error()).contains("ABSENT", "42S02");
  }

  private Run load(String table, String csv) throws IOException {
    return load(table, csv, UTF_8);
  }

  private Run load(String table, String csv, Charset charset, String... options)
      throws IOException {
    String file = Files.writeString(dir.resolve("rows.csv"), csv, charset).toString();
    return bennu(Stream.concat(Stream.of("load", url, table, file), Stream.of(options))
        .toArray(String[]::new));
  }

  private String sql(String sql) {
    return bennu("sql", url, "--format=csv", "-e", sql).output();
  }
}
