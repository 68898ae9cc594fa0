package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellScanner;
import io.bennu.cells.CellStore;
import io.bennu.cells.Read;
import io.bennu.conformance.cluster.SimulatedForeignTables.Call;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** On simulated tables, which also tell how much was read. */
class ForeignViewsTest extends ForeignViewsContract {
  @AutoClose
  private final SimulatedDatabase database = new SimulatedDatabase();

  private final SimulatedForeignTables tables = database.cluster().foreign();

  @Override
  protected String url() {
    return database.url();
  }

  @Override
  protected OtherTables others() {
    return tables;
  }

  private List<Call> callsOf(String sql) throws SQLException {
    tables.takeCalls();
    query(sql);
    return tables.takeCalls();
  }

  private int rowsReadBy(String sql) throws SQLException {
    return callsOf(sql).stream().mapToInt(Call::rows).sum();
  }

  @Test
  void keyFiltersBecomeGetsAndRanges() throws SQLException {
    numbered(3_000);
    Set<String> both = Set.of("f1", "f2");
    assertThat(callsOf("SELECT * FROM \"t1\" WHERE pk IN ('r00001', 'r02000', 'x')"))
        .containsExactly(new Call(true, both, 2));
    assertThat(callsOf("SELECT * FROM \"t1\" WHERE pk BETWEEN 'r00090' AND 'r00104'"))
        .containsExactlyInAnyOrder(new Call(false, both, 10), new Call(false, both, 5));
    assertThat(rowsReadBy("SELECT * FROM \"t1\" ORDER BY pk DESC LIMIT 3")).isEqualTo(3);
    run(
        "CREATE TABLE own (k VARCHAR PRIMARY KEY)",
        "UPSERT INTO own VALUES ('r00005'), ('r00700')");
    assertThat(rowsReadBy("SELECT \"val\" FROM own JOIN \"t1\" ON pk = k")).isEqualTo(2);
  }

  @Test
  void aFilterOnALaterKeyPartLeapsOverRows() throws SQLException {
    tables.create("T", List.of("0"), List.of());
    tables.put(
        "T",
        IntStream.range(0, 10_000)
            .mapToObj(i -> cell("%d%04d".formatted(i / 5_000, i % 5_000), "0:q", 1, ""))
            .toList());
    run("CREATE VIEW t (a CHAR(1) NOT NULL, b CHAR(4) NOT NULL, CONSTRAINT pk PRIMARY KEY (a, b))");
    String sql = "SELECT /*+ SKIP_SCAN */ * FROM t WHERE b = '4000'";
    assertThat(query(sql)).containsExactly("0 | 4000", "1 | 4000");
    assertThat(rowsReadBy(sql)).isLessThan(3_000);
  }

  @Test
  void onlyTheFamiliesThatDecideTheAnswerAreRead() throws SQLException {
    sample();
    assertThat(callsOf("SELECT \"val\" FROM \"t1\""))
        .extracting(Call::families)
        .containsOnly(Set.of("f1", "f2"));
    assertThat(callsOf("SELECT pk FROM \"t1\" WHERE \"val\" > 1"))
        .extracting(Call::families)
        .containsOnly(Set.of("f1"));
    assertThat(callsOf("SELECT * FROM TABLE(CELLS('\"t1\"')) WHERE family = 'f3'"))
        .extracting(Call::families)
        .containsOnly(Set.of("f3"));
  }

  @Test
  void anUnfinishedReadLeavesNoScannerOpen() throws SQLException {
    numbered(9_000);
    assertThat(query("SELECT pk FROM \"t1\" WHERE \"val\" % 7 = 6 AND pk > 'r01' LIMIT 2"))
        .hasSize(2);
    try (CellScanner cells =
        connection.unwrap(CellStore.class).table("\"t1\"").scan(Read.range("r01", null))) {
      assertThat(cells.next()).isNotNull();
    }
    assertThat(tables.openReaders()).isZero();
  }
}
