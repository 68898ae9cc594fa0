package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.cluster.base.Cell;
import io.bennu.conformance.Examples;
import io.bennu.conformance.Sql;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Views of tables that Bennu did not create, on a simulated cluster or a real one. */
@Timeout(300)
public abstract class ForeignViewsContract {
  protected static final String VIEW =
      "CREATE VIEW \"t1\" (pk VARCHAR PRIMARY KEY, \"f1\".\"val\" UNSIGNED_LONG, \"f2\".\"name\" VARCHAR)";

  private final List<Connection> opened = new ArrayList<>();
  protected Connection connection;

  /** That of a database which is empty when each test starts. */
  protected abstract String url();

  protected abstract OtherTables others();

  @BeforeEach
  final void open() throws SQLException {
    connection = connect("");
  }

  @AfterEach
  final void close() throws SQLException {
    for (Connection each : opened) {
      each.close();
    }
    others().dropAll();
  }

  protected final Connection connect(String properties) throws SQLException {
    Connection other = DriverManager.getConnection(url() + ";" + properties);
    opened.add(other);
    return other;
  }

  protected final void run(String... statements) throws SQLException {
    Sql.run(connection, statements);
  }

  protected final List<String> query(String sql) throws SQLException {
    return Sql.rows(connection, sql);
  }

  /** A long is as HBase's Bytes writes it. */
  protected static byte[] bytes(Object value) {
    if (value instanceof Long number) {
      return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
    }
    return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  protected static Cell cell(Object row, String column, long timestamp, Object value) {
    String[] name = column.split(":", 2);
    return new Cell(bytes(row), name[0], bytes(name[1]), timestamp, bytes(value));
  }

  protected final void table(String name, Cell... cells) {
    others().create(name, List.of("f1", "f2", "f3"), List.of(bytes("c")));
    others().put(name, List.of(cells));
  }

  protected final void sample() throws SQLException {
    table(
        "t1",
        cell("a", "f1:val", 4, 40L),
        cell("a", "f1:val", 15, 150L),
        cell("a", "f2:name", 6, "Ann"),
        cell("a", "f3:note", 30, "first"),
        cell("b", "f1:other", 7, "x"),
        cell("c", "f2:name", 8, "Cy"),
        cell("d", "f3:note", 9, "alone"));
    run(VIEW);
  }

  /** The keys are r00000 and so on, and each row's value is its number. */
  protected final void numbered(int count) throws SQLException {
    others().create("t1", List.of("f1", "f2"), List.of(bytes("r00100"), bytes("r01000")));
    others()
        .put(
            "t1",
            IntStream.range(0, count)
                .mapToObj(row -> cell("r%05d".formatted(row), "f1:val", 1, (long) row))
                .toList());
    run(VIEW);
  }

  @Test
  void aRowExistsIfItHasAnyCellInAFamilyOfTheView() throws SQLException {
    sample();
    assertThat(query("SELECT * FROM \"t1\""))
        .containsExactly("a | 150 | Ann", "b | NULL | NULL", "c | NULL | Cy");
    assertThat(query("SELECT \"val\" FROM \"t1\"")).containsExactly("150", "NULL", "NULL");
    assertThat(query("SELECT COUNT(*) FROM \"t1\"")).containsExactly("3");
    assertThat(query("SELECT pk FROM \"t1\" WHERE \"val\" IS NULL")).containsExactly("b", "c");
    assertThat(query("SELECT pk FROM \"t1\" WHERE \"val\" > 1 OR pk = 'c'"))
        .containsExactly("a", "c");
    assertThat(query("SELECT pk, \"val\" FROM \"t1\" WHERE pk IN ('', 'b', 'c', 'd', 'e')"))
        .containsExactly("b | NULL", "c | NULL");
    assertThat(
            query(
                "SELECT pk, \"note\", \"other\" FROM \"t1\" (\"f3\".\"note\" VARCHAR, \"f1\".\"other\" VARCHAR)"))
        .containsExactly("a | first | NULL", "b | NULL | x", "c | NULL | NULL");

    run("ALTER VIEW \"t1\" ADD \"f3\".\"note\" VARCHAR", "ALTER VIEW \"t1\" DROP COLUMN \"val\"");
    assertThat(query("SELECT * FROM \"t1\" ORDER BY pk DESC"))
        .containsExactly("d | NULL | alone", "c | Cy | NULL", "a | Ann | first");
    run("CREATE OR REPLACE VIEW \"t1\" (pk VARCHAR PRIMARY KEY)");
    assertThat(query("SELECT * FROM \"t1\"")).containsExactly("a", "b", "c", "d");
  }

  @Test
  void thePastIsReadByTheTablesOwnTimestamps() throws SQLException {
    sample();
    assertThat(query("SELECT * FROM \"t1\" FOR SYSTEM_TIME AS OF 7"))
        .containsExactly("a | 40 | Ann", "b | NULL | NULL");
    assertThat(Sql.rows(connect("CurrentSCN=6"), "SELECT * FROM \"t1\""))
        .containsExactly("a | 40 | NULL");
    assertThat(Sql.rows(connect("CurrentSCN=4"), "SELECT * FROM \"t1\"")).isEmpty();
    assertThat(
            query(
                "SELECT CAST(PHOENIX_ROW_TIMESTAMP() AS BIGINT), CAST(WRITETIME(\"name\") AS BIGINT) FROM \"t1\""))
        .containsExactly("15 | 6", "7 | NULL", "8 | 8");
    assertThat(query("SELECT * FROM TABLE(CELLS('\"t1\"')) WHERE pk IN ('a', 'd')"))
        .containsExactly(
            "a | f1 | val | 15 | 150",
            "a | f1 | val | 4 | 40",
            "a | f2 | name | 6 | Ann",
            "a | f3 | note | 30 | first",
            "d | f3 | note | 9 | alone");
    CellTable cells = connection.unwrap(CellStore.class).table("\"t1\"");
    assertThat(cells.get(Read.all().family("f3").asOf(10))).hasToString("[d f3:note @9 = alone]");
    fails("42000", () -> query("SELECT * FROM \"t1\" FOR SYSTEM_TIME ALL"));
    fails("42000", () -> query("SELECT * FROM TABLE(CHANGES('\"t1\"'))"));
  }

  @Test
  void thePastIsReadThroughTodaysView() throws Exception {
    sample();
    long underTheFirst = Sql.markTime();
    run("DROP VIEW \"t1\"");
    String past = "SELECT * FROM \"t1\" FOR SYSTEM_TIME AS OF " + underTheFirst;
    fails("42S02", () -> query(past));
    run("CREATE VIEW \"t1\" (pk VARCHAR PRIMARY KEY, \"f3\".\"note\" VARCHAR)");
    assertThat(query(past)).containsExactly("a | first", "d | alone");
  }

  @Test
  void keysAndValuesAreDecodedAsPhoenixDoes() throws SQLException {
    byte[] first = hex("00000007 6575 00 7FFFFFFFFFFFFFFE");
    table(
        "t1",
        cell(first, "f1:I", 1, hex("7FFFFFFF")),
        cell(first, "f1:F", 1, hex("3FC00000")),
        cell(first, "f1:B", 1, hex("FF")),
        cell(first, "f1:D", 1, 86_400_000L),
        cell(first, "f1:S", 1, ""),
        cell(hex("00000100 7573 00 8000000000000005"), "f1:I", 1, ""));
    run("CREATE VIEW \"t1\" (id UNSIGNED_INT NOT NULL, zone VARCHAR NOT NULL, n BIGINT NOT NULL,"
        + " i INTEGER, f UNSIGNED_FLOAT, b BOOLEAN, d UNSIGNED_DATE, s VARCHAR,"
        + " CONSTRAINT pk PRIMARY KEY (id, zone, n)) DEFAULT_COLUMN_FAMILY='f1'");
    assertThat(query("SELECT id, zone, n, i, f, b, DAYOFMONTH(d), LENGTH(s) FROM \"t1\""))
        .containsExactly(
            "7 | eu | -2 | -1 | 1.5 | true | 2 | 0",
            "256 | us | 5 | NULL | NULL | NULL | NULL | NULL");
    assertThat(query("SELECT n FROM \"t1\" WHERE id = 7 AND zone = 'eu' AND n < 0"))
        .containsExactly("-2");
  }

  @Test
  void bytesOfAnotherTypeFailWithTheirRowAndColumn() throws SQLException {
    table(
        "t1",
        cell("a", "f1:val", 1, 1L),
        cell("bad", "f1:val", 1, "12"),
        cell("neg", "f1:val", 1, -1L),
        cell("z", "f2:name", 1, hex("FF")));
    run(VIEW);
    assertThat((Throwable)
            fails("22018", () -> query("SELECT SUM(\"val\") FROM \"t1\" WHERE pk < 'c'")))
        .hasMessageContainingAll("f1.val", "'bad'", "X'3132'");
    assertThat((Throwable)
            fails("22018", () -> query("SELECT pk FROM \"t1\" WHERE pk > 'c' AND \"val\" = 5")))
        .hasMessageContainingAll("f1.val", "'neg'");
    assertThat((Throwable) fails("22018", () -> query("SELECT \"name\" FROM \"t1\"")))
        .hasMessageContainingAll("f2.name", "'z'");
    assertThat(query("SELECT \"val\" FROM \"t1\" WHERE LENGTH(pk) = 1"))
        .containsExactly("1", "NULL");
    run("CREATE OR REPLACE VIEW \"t1\" (pk UNSIGNED_INT PRIMARY KEY)");
    assertThat((Throwable) fails("22018", () -> query("SELECT * FROM \"t1\"")))
        .hasMessageContainingAll("t1.PK", "X'61'");
  }

  @Test
  void aSchemaIsANamespaceOrAPartOfTheName() throws SQLException {
    table("ns:t", cell("spaced", "f1:q", 1, ""));
    table("old.t", cell("dotted", "f1:q", 1, ""));
    String key = " (pk VARCHAR PRIMARY KEY)";
    run(
        "CREATE VIEW \"ns\".\"t\"" + key,
        "CREATE VIEW \"ns:t\"" + key,
        "CREATE VIEW \"old\".\"t\"" + key);
    assertThat(query("SELECT * FROM \"ns\".\"t\" a, \"ns:t\", \"old\".\"t\""))
        .containsExactly("spaced | spaced | dotted");

    table("ns.t", cell("twin", "f1:q", 1, ""));
    assertThat(query("SELECT * FROM \"ns\".\"t\"")).containsExactly("spaced");
    run("DROP VIEW \"ns\".\"t\"");
    fails("42000", () -> run("CREATE VIEW \"ns\".\"t\"" + key));
    run("CREATE VIEW \"default:ns.t\"" + key);
    assertThat(query("SELECT * FROM \"default:ns.t\"")).containsExactly("twin");
    for (String missing : List.of("t", "\"no\".\"t\"", "\"not a name\"", "\"a:b:c\"", "\".é\"")) {
      fails("42S02", () -> run("CREATE VIEW " + missing + key));
    }
  }

  @Test
  void theTableAndItsFamiliesMustExist() throws SQLException {
    assertThat((Throwable) fails("42S02", () -> run(VIEW))).hasMessageContaining("HBase table t1");
    table("t1", cell("a", "f1:val", 1, 1L));
    assertThat((Throwable) fails("42S22", () -> run(VIEW.replace("\"f2\"", "f2"))))
        .hasMessageContainingAll("\"F2\"", "[f1, f2, f3]");
    fails("42S02", () -> query("SELECT * FROM \"t1\""));
    run(VIEW);

    String add = "ALTER VIEW \"t1\" ADD \"f4\".\"q\" VARCHAR";
    fails("42S22", () -> run(add));
    others().addFamily("t1", "f4");
    others().put("t1", List.of(cell("a", "f4:q", 1, "new")));
    run(add);
    assertThat(query("SELECT * FROM \"t1\"")).containsExactly("a | 1 | NULL | new");

    others().dropFamily("t1", "f2");
    fails("42S22", () -> query("SELECT * FROM \"t1\""));
    fails("42S22", () -> query("SELECT * FROM \"t1\" WHERE pk = 'a'"));
    run("ALTER VIEW \"t1\" DROP COLUMN \"name\"");
    assertThat(query("SELECT * FROM \"t1\"")).containsExactly("a | 1 | new");

    others().dropAll();
    fails("42S02", () -> query("SELECT * FROM \"t1\" WHERE pk IN ('a', 'z')"));
    fails("42S02", () -> query("SELECT * FROM \"t1\""));
    fails("42S02", () -> query("SELECT * FROM \"t1\" WHERE pk = 'a'"));
    run("DROP VIEW \"t1\"");
  }

  @Test
  void nothingChangesTheTable() throws SQLException {
    sample();
    List<String> cells = query("SELECT * FROM TABLE(CELLS('\"t1\"'))");
    for (String change : List.of(
        "UPSERT INTO \"t1\" VALUES ('e', 1, 'x')",
        "INSERT INTO \"t1\" (pk) VALUES ('e')",
        "UPDATE \"t1\" SET \"val\" = 1",
        "DELETE FROM \"t1\"",
        "TRUNCATE TABLE \"t1\"",
        "DROP TABLE \"t1\"",
        "CREATE INDEX i ON \"t1\" (\"val\")",
        "COMPACT TABLE \"t1\"",
        "FLASHBACK TABLE \"t1\" TO TIMESTAMP 5",
        "ALTER TABLE \"t1\" SET VERSIONS=5",
        "ALTER TABLE \"t1\" ADD \"f1\".x VARCHAR TTL=5",
        "ALTER TABLE \"t1\" RENAME TO u")) {
      assertThatThrownBy(() -> run(change), change)
          .hasFieldOrPropertyWithValue("SQLState", "42809");
    }
    fails("42000", () -> run("CREATE CDC feed ON \"t1\""));
    fails("42S01", () -> run("CREATE TABLE \"t1\" (pk VARCHAR PRIMARY KEY)"));
    fails("42S01", () -> run(VIEW));
    CellTable raw = connection.unwrap(CellStore.class).table("\"t1\"");
    fails("42809", () -> raw.mutate(Mutation.of("a").deleteRow()));
    fails("42809", () -> raw.addFamily("f9"));
    run("UPDATE STATISTICS \"t1\"", VIEW.replace("VIEW", "VIEW IF NOT EXISTS"), "DROP VIEW \"t1\"");
    fails("42S02", () -> query("SELECT * FROM \"t1\""));
    fails("42000", () -> run("FLASHBACK TABLE \"t1\" TO BEFORE DROP"));
    run(VIEW);
    assertThat(query("SELECT * FROM TABLE(CELLS('\"t1\"'))")).hasSize(7).isEqualTo(cells);
  }

  @Test
  void itIsAViewLikeOthers() throws SQLException {
    sample();
    assertThat(Sql.rows(connection.getMetaData().getTables(null, null, "t1", null), "TABLE_TYPE"))
        .containsExactly("VIEW");
    assertThat(Sql.rows(
            connection.getMetaData().getColumns(null, null, "t1", null),
            "COLUMN_NAME",
            "TYPE_NAME"))
        .containsExactly("PK | VARCHAR", "val | UNSIGNED_LONG", "name | VARCHAR");
    run(
        "CREATE VIEW named AS SELECT * FROM \"t1\" WHERE \"name\" IS NOT NULL",
        "CREATE TABLE own (k VARCHAR PRIMARY KEY, v INTEGER)",
        "UPSERT INTO own SELECT pk, LENGTH(\"name\") FROM named");
    assertThat(query("SELECT k, v, \"val\" FROM own JOIN \"t1\" ON pk = k ORDER BY k"))
        .containsExactly("a | 3 | 150", "c | 2 | NULL");
    String create = query("SHOW CREATE VIEW \"t1\"").get(0);
    fails("2BP01", () -> run("DROP VIEW \"t1\""));
    run("DROP VIEW \"t1\" CASCADE", create);
    fails("42S02", () -> query("SELECT * FROM named"));
    assertThat(query("SELECT COUNT(*) FROM \"t1\"")).containsExactly("3");

    connection.setAutoCommit(false);
    fails("42809", () -> query("SELECT * FROM \"t1\" FOR UPDATE"));
    connection.rollback();
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    fails("42000", () -> query("SELECT * FROM \"t1\""));
  }

  @Test
  void onlyAnAdminMapsAndGrantsDecideWhoReads() throws SQLException {
    sample();
    table("t2", cell("a", "f1:q", 1, "secret"));
    others().addFamily("t1", "f4");
    fails(
        "42501",
        () -> Sql.run(connect("TenantId=x"), "CREATE VIEW \"t2\" (pk VARCHAR PRIMARY KEY)"));
    run(
        "CREATE USER boss PASSWORD 'boss-password' ADMIN",
        "CREATE USER ann PASSWORD 'ann-password'",
        "GRANT CREATE ON SCHEMA DEFAULT TO ann");
    Connection ann = connect("user=ann;password=ann-password");
    fails("42501", () -> Sql.rows(ann, "SELECT * FROM \"t1\""));
    for (String name : List.of("\"t2\"", "missing")) {
      fails("42501", () -> Sql.run(ann, "CREATE VIEW " + name + " (pk VARCHAR PRIMARY KEY)"));
    }

    run("GRANT SELECT ON FAMILY \"t1\".\"f2\" TO ann");
    assertThat(Sql.rows(ann, "SELECT * FROM \"t1\" WHERE pk = 'a'")).containsExactly("a | Ann");
    assertThat(Sql.rows(ann, "SELECT DISTINCT family FROM TABLE(CELLS('\"t1\"'))"))
        .containsExactly("f2");
    run("GRANT SELECT, ALTER ON \"t1\" TO ann");
    Sql.run(ann, "ALTER VIEW \"t1\" ADD \"f3\".\"note\" VARCHAR");
    assertThat(Sql.rows(ann, "SELECT * FROM \"t1\" WHERE pk = 'a'"))
        .containsExactly("a | 150 | Ann | first");
    fails("42501", () -> Sql.run(ann, "ALTER VIEW \"t1\" ADD \"f4\".\"q\" VARCHAR"));
    fails("42501", () -> Sql.run(ann, VIEW.replace("CREATE", "CREATE OR REPLACE")));
  }

  @Test
  void aGrantedViewOnItShowsNoHiddenBytesInAnError() throws SQLException {
    table("t1", cell("secret", "f1:val", 1, "hush"), cell("secret", "f2:name", 1, "Ann"));
    run(
        VIEW,
        "CREATE VIEW lent AS SELECT \"name\" FROM \"t1\" WHERE \"val\" > 0",
        "CREATE USER boss PASSWORD 'boss-password' ADMIN",
        "CREATE USER ann PASSWORD 'ann-password'",
        "GRANT SELECT ON lent TO ann");
    assertThat(query("SELECT \"name\" FROM \"t1\"")).containsExactly("Ann");
    Connection ann = connect("user=ann;password=ann-password");
    assertThat((Throwable) fails("22018", () -> Sql.rows(ann, "SELECT * FROM lent")))
        .hasMessageNotContainingAny("secret", "68757368");
    others().put("t1", List.of(cell("secret", "f1:val", 2, 1L)));
    assertThat(Sql.rows(ann, "SELECT * FROM lent")).containsExactly("Ann");
  }

  @Test
  void theSystemTablesTakeItForAView() throws SQLException {
    sample();
    List<String> names = Sql.rows(
        connection.getMetaData().getTables(null, null, null, new String[] {"SYSTEM TABLE"}),
        "TABLE_SCHEM",
        "TABLE_NAME");
    assertThat(names).isNotEmpty();
    for (String name : names) {
      assertThatCode(() -> query("SELECT * FROM \"" + name.replace(" | ", "\".\"") + "\""))
          .as(name)
          .doesNotThrowAnyException();
    }
    assertThat(query("EXPLAIN ANALYZE SELECT * FROM \"t1\" WHERE pk > 'a'").toString())
        .contains("RANGE");
  }

  @Test
  void aScanGoesOnAcrossSplitsAndMoves() throws SQLException {
    int count = 40_000;
    numbered(count);
    Random random = new Random(1);
    for (boolean descending : new boolean[] {false, true}) {
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(
              "SELECT \"val\" FROM \"t1\" ORDER BY pk" + (descending ? " DESC" : ""))) {
        int seen = 0;
        for (; rows.next(); seen++) {
          if (rows.getLong(1) != (descending ? count - 1 - seen : seen)) {
            break;
          } else if (seen % 9_000 == 50) {
            others().stir("t1", random);
          }
        }
        assertThat(seen).isEqualTo(count);
      }
    }
  }

  @Test
  void keysLongerThanAnyRowFindNone() throws SQLException {
    sample();
    String key = "'" + "a".repeat(40_000) + "'";
    assertThat(query("SELECT pk FROM \"t1\" WHERE pk = " + key)).isEmpty();
    assertThat(query("SELECT pk FROM \"t1\" WHERE pk > " + key)).containsExactly("b", "c");
    assertThat(query("SELECT pk FROM \"t1\" WHERE pk < " + key + " ORDER BY pk DESC"))
        .containsExactly("a");
  }

  @Test
  void randomReadsAgreeWithThoseOfARawTable() throws SQLException {
    for (int seed = 0; seed < Integer.getInteger("bennu.seeds", 2); seed++) {
      new RandomViewReads(seed, connection, others()).compare();
    }
  }

  /** The page's statements run on the table that it describes. */
  @Test
  void theManualsExamplesRun() throws Exception {
    others().create("clicks", List.of("c", "raw"), List.of());
    others().put("clicks", List.of(cell(hex("6100 0000000000000001"), "c:count", 1, 5L)));
    List<String> statements =
        Examples.statements(Path.of("../../docs/cluster/existing-tables.md"), "sql hbase");
    assertThat(statements).isNotEmpty();
    for (String sql : statements) {
      if (sql.strip().startsWith("SELECT")) {
        assertThat(query(sql)).as(sql).hasSize(1);
      } else {
        run(sql);
      }
    }
  }
}
