package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.bennu.cells.Bytes;
import io.bennu.cells.Cell;
import io.bennu.cells.CellScanner;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Condition;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.cells.Span;
import io.bennu.jdbc.BennuDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CellApiTest extends OnEveryUrl {
  private CellStore store;
  private CellTable table;

  @BeforeEach
  void createTable() throws SQLException {
    store = connection.unwrap(CellStore.class);
    table = store.createTable("t", Family.named("A").versions(3), Family.named("b"));
    table.mutate(Mutation.of("aaaaa").put("A", "foo", 4, "m").put("A", "foo", 15, "y"));
  }

  private List<String> read(Read read) throws SQLException {
    return table.get(read).stream().map(Cell::toString).toList();
  }

  private List<String> values(Read read) throws SQLException {
    return table.get(read).stream().map(cell -> cell.value().toString()).toList();
  }

  @Test
  void theApiAndSqlReadTheSameVersions() throws SQLException {
    run("CREATE VIEW t (pk VARCHAR PRIMARY KEY, a.\"foo\" VARCHAR)");
    for (int pass = 0; pass < 2; pass++) {
      assertThat(read(Read.row("aaaaa"))).containsExactly("aaaaa A:foo @15 = y");
      assertThat(values(Read.row("aaaaa").asOf(15))).containsExactly("y");
      assertThat(values(Read.row("aaaaa").asOf(10))).containsExactly("m");
      assertThat(values(Read.row("aaaaa").asOf(2))).isEmpty();
      assertThat(query("SELECT * FROM t")).containsExactly("aaaaa | y");
      assertThat(query("SELECT * FROM t FOR SYSTEM_TIME AS OF 10")).containsExactly("aaaaa | m");
      assertThat(query("SELECT * FROM t FOR SYSTEM_TIME AS OF 2")).isEmpty();
      assertThat(query("SELECT timestamp, value FROM TABLE(CELLS('t')) ORDER BY 1"))
          .containsExactly("4 | m", "15 | y");
      run("COMPACT TABLE t");
    }
    table = connect("CurrentSCN=15").unwrap(CellStore.class).table("t");
    assertThat(values(Read.all())).containsExactly("m");
  }

  @Test
  void rowsAreChosenByKeyInEitherOrder() throws SQLException {
    List<Mutation> rows = new ArrayList<>();
    for (String key : List.of("a", "a\0", "ab", "b", "é")) {
      rows.add(Mutation.of(key).put("b", "1", key + 1).put("b", "2", key + 2));
    }
    table.mutate(rows);
    assertThat(values(Read.prefix("a").column("b", "1"))).containsExactly("a1", "\\x610031", "ab1");
    assertThat(values(Read.range("ab", "é").reverse())).containsExactly("b1", "b2", "ab1", "ab2");
    assertThat(values(Read.all().reverse().limit(1))).containsExactly("é1", "é2");
    assertThat(
            values(Read.rows(Span.range("b", null), new Span.One(Bytes.of("b"))).qualifiers("2")))
        .containsExactly("b2", "é2");
    assertThat(values(Read.range("b", "b"))).isEmpty();
    assertThat(values(Read.all().columns("b", Span.range("1", "1")))).isEmpty();
    assertThat(values(Read.all().limit(0))).isEmpty();
  }

  @Test
  void versionsComeNewestFirst() throws SQLException {
    table.mutate(Mutation.of("aaaaa").put("A", "foo", Long.MAX_VALUE, "z").put("A", "foo", 4, "n"));
    assertThat(values(Read.all().allVersions())).containsExactly("z", "y", "n");
    assertThat(values(Read.all().versions(2))).containsExactly("z", "y");
    assertThat(values(Read.all().between(4, 15).versions(5))).containsExactly("y", "n");
    assertThat(values(Read.all().between(0, 14))).containsExactly("n");
  }

  @Test
  void thePastReachesTheFirstAndTheLastTimestamps() throws SQLException {
    long last = Long.MAX_VALUE;
    table.mutate(Mutation.of("r").put("A", "q", 0, "0").put("A", "q", last - 1, "y"));
    table.mutate(Mutation.of("r").put("A", "q", last, "z"));
    assertThat(values(Read.row("r").asOf(0))).containsExactly("0");
    assertThat(values(Read.row("r").asOf(last - 2))).containsExactly("0");
    assertThat(values(Read.row("r").asOf(last - 1))).containsExactly("y");
    assertThat(values(Read.row("r").asOf(last))).containsExactly("z");
  }

  @Test
  void chosenTimestampsAreReadFromTheTableThatATruncateLeft() throws SQLException {
    run("TRUNCATE TABLE t");
    table.mutate(Mutation.of("r").put("A", "foo", 5, "new").put("A", "foo", 20, "newer"));
    assertThat(values(Read.all().asOf(10))).containsExactly("new");
    assertThat(query("SELECT value FROM TABLE(CELLS('t')) FOR SYSTEM_TIME AS OF 10"))
        .containsExactly("new");
  }

  @Test
  void aPatternsPlainStartLosesNoQualifier() throws SQLException {
    Mutation row = Mutation.of("r").put("b", Bytes.of(new byte[] {'a', -1}), Bytes.of("bad"));
    List.of("a", "a%", "ab", "abb", "ac", "b").forEach(name -> row.put("b", name, name));
    table.mutate(row);
    assertThat(values(Read.row("r").qualifiers("ab*"))).containsExactly("a", "ab", "abb");
    assertThat(values(Read.all().reverse().qualifiers("ab+"))).containsExactly("ab", "abb");
    assertThat(values(Read.row("r").qualifiers("a%|b"))).containsExactly("a%", "b");
    assertThat(values(Read.row("r").qualifiers("a\uFFFD"))).containsExactly("bad");
    assertThat(values(Read.row("r").column("b", "b").qualifiers("a.*"))).isEmpty();
  }

  @Test
  void aPoolClosesTheScannersThatABorrowerLeft() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(new BennuDataSource(database.url()));
      pool.setMaximumPoolSize(1);
      CellScanner left;
      try (Connection borrowed = pool.getConnection()) {
        left = borrowed.unwrap(CellStore.class).table("t").scan(Read.all());
      }
      fails("24000", left::next);
    }
  }

  @Test
  void badFamiliesAndLongKeysAreRefusedInTheApisTerms() throws SQLException {
    Family family = Family.named("a");
    fails("22023", () -> store.createTable("u", family, family.versions(2)));
    fails("22023", () -> store.createTable("u", family, null));
    fails("22023", () -> store.createTable("u", Family.named(null)));
    fails("54000", () -> table.addFamily("f".repeat(1001)));
    String row = "r".repeat(database.maxKeyBytes() / 2 - 2);
    table.mutate(Mutation.of(row).put("b", row, "fits"));
    assertThat(values(Read.row(row))).containsExactly("fits");
    assertThat(fails("54000", () -> table.mutate(Mutation.of(row).put("b", row + "r", "v")))
            .getMessage())
        .contains(database.isCluster() ? "32001 bytes" : "a qualifier of 32767");
  }

  @Test
  void eachDeleteRemovesItsPartAndHidesNoLaterPut() throws SQLException {
    table.mutate(Mutation.of("aaaaa").put("A", "bar", 1, "r").put("b", "", 1, "e"));
    table.mutate(Mutation.of("aaaaa").deleteVersion("A", "foo", 15));
    assertThat(values(Read.all())).containsExactly("r", "m", "e");
    table.mutate(Mutation.of("aaaaa").deleteColumn("A", "foo"));
    assertThat(values(Read.all())).containsExactly("r", "e");
    table.mutate(Mutation.of("aaaaa").deleteFamily("A"));
    assertThat(values(Read.all())).containsExactly("e");
    table.mutate(Mutation.of("aaaaa").deleteRow().put("A", "foo", 2, "again"));
    assertThat(values(Read.all().allVersions())).containsExactly("again");
  }

  @Test
  void aFailedConditionAppliesTheOtherMutationOfItsRow() throws SQLException {
    Condition free = Condition.absent("b", "owner");
    Mutation claim = Mutation.of("job").put("b", "owner", "me");
    Mutation wait = Mutation.of("job").put("b", "waiting", "you");
    assertThat(table.checkAndMutate(free, claim, wait)).isTrue();
    assertThat(table.get("job")).extracting(cell -> cell.value().toText()).containsExactly("me");
    assertThat(table.checkAndMutate(free, claim, wait)).isFalse();
    assertThatThrownBy(
            () -> table.checkAndMutate(free, claim, Mutation.of("other").deleteRow()))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("two rows, job and other");
    assertThat(table.get("job"))
        .extracting(cell -> cell.value().toText())
        .containsExactly("me", "you");
  }

  @Test
  void concurrentClaimsAndIncrementsLoseNothing() throws Exception {
    List<Callable<Boolean>> workers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      CellTable own = connect().unwrap(CellStore.class).table("t");
      workers.add(() -> {
        for (int n = 0; n < 25; n++) {
          own.increment("job", "b", "count", 2);
        }
        return own.checkAndMutate(
            Condition.absent("b", "owner"), Mutation.of("job").put("b", "owner", "me"));
      });
    }
    ExecutorService threads = Executors.newFixedThreadPool(workers.size());
    List<Boolean> claimed = new ArrayList<>();
    for (Future<Boolean> worker : threads.invokeAll(workers)) {
      claimed.add(worker.get());
    }
    threads.shutdown();
    assertThat(claimed).containsOnlyOnce(true);
    assertThat(table.get("job").get(0).value().toLong()).isEqualTo(200);
  }

  @Test
  void aWideRowStreamsFromOneState() throws SQLException {
    Mutation wide = Mutation.of("wide");
    for (int i = 0; i < 10_000; i++) {
      wide.put("b", Bytes.of(i), Bytes.of(i));
    }
    table.mutate(wide);
    CellScanner cells = table.scan(Read.all());
    assertThat(cells.nextRow()).hasSize(1);
    table.mutate(Mutation.of("wide").deleteRow());
    assertThat(cells.next().value().toLong()).isZero();
    assertThat(cells.nextRow())
        .hasSize(9_999)
        .isSortedAccordingTo((a, b) -> a.qualifier().compareTo(b.qualifier()));
    assertThat(cells.next()).isNull();
    cells.close();
    fails("24000", cells::next);
  }

  @Test
  void cellsExpireByTheirFamily() throws SQLException {
    table = store.createTable("u", Family.named("a"), Family.named("s").ttl(Duration.ofDays(1)));
    long now = table.mutate(Mutation.of("r").put("a", "q", 5, "old").put("s", "q", 5, "expired"));
    table.mutate(Mutation.of("r").put("s", "r", now, "new"));
    assertThat(values(Read.all())).containsExactly("old", "new");
  }

  @Test
  void aMistakeChangesNothing() throws SQLException {
    Mutation good = Mutation.of("good").put("b", "q", "v");
    List<Mutation> mixed = List.of(good, Mutation.of("r").put("B", "q", "v"));
    assertThat(fails("42S22", () -> table.mutate(mixed)).getMessage()).contains("'B'");
    fails("42S22", () -> table.get(Read.all().family("")));
    fails("22023", () -> table.mutate(Mutation.of("r").put("b", "q", -1, "v")));
    fails("22023", () -> table.get(Read.range("b", "a")));
    fails("22023", () -> table.get(Read.all().versions(0)));
    fails("42S02", () -> store.table("\"t\"").get("r"));
    fails("42S01", () -> store.createTable("T", Family.named("a")));
    fails("42000", () -> store.table("a-b"));
    Connection reader = connect();
    reader.setReadOnly(true);
    fails("25006", () -> reader.unwrap(CellStore.class).table("t").mutate(good));
    assertThat(values(Read.all())).containsExactly("y");

    store.createTableIfNotExists("t", Family.named("other")).addFamily("B");
    table.mutate(Mutation.of("r").put("B", "q", "v"));
    assertThat(values(Read.all())).containsExactly("y", "v");
  }
}
