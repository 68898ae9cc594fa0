package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One seeded history of a table whose indexes come and go. The {@link Model} says which commits
 * violate a constraint.
 */
final class IndexHistory implements AutoCloseable {
  private static final List<String> TAGS = Arrays.asList(null, "", "a", "a\0", "b");
  private static final int IDS = 10;
  private static final int N = 2;
  private static final int U = 4;
  private static final int D = 5;

  /** A CHECK refuses this value of N. */
  private static final long FORBIDDEN = 40;

  /** Among the rows whose D is above 2, U is unique. */
  private static final IndexDdl.Create UNIQUE = Indexes.create(
      "ONE_U",
      true,
      List.of(Indexes.column("U", DataType.BIGINT)),
      Indexes.with("D", Operator.GREATER, 2),
      "S");

  private static final List<IndexDdl.Create> INDEXES = List.of(
      UNIQUE,
      Indexes.create("PLAIN", false, List.of(Indexes.column("N", DataType.BIGINT)), null),
      Indexes.create(
          "COVERING",
          false,
          List.of(Indexes.column("S", DataType.VARCHAR), Indexes.column("ID", DataType.INTEGER)),
          null,
          "N",
          "D"),
      Indexes.create("KEY_ONLY", false, List.of(Indexes.column("ID", DataType.INTEGER)), null),
      Indexes.create(
          "PARTIAL",
          false,
          List.of(Indexes.with("D", Operator.MODULO, 2)),
          Indexes.with("N", Operator.LESS, 20)));

  private record OpenSnapshot(Snapshot snapshot, Set<Long> readableIndexes) {}

  private final Random random;
  private final AtomicLong clock = new AtomicLong(1_000);
  private final Resources resources;
  private final List<OpenSnapshot> snapshots = new ArrayList<>();
  private final boolean mortal;
  private Model model;
  private Disk disk = new Disk();
  private Engine engine;
  private Store store;

  /** Runs at each read of the disk by this thread. */
  private Runnable onRead = () -> {};

  IndexHistory(long seed) {
    random = new Random(seed);
    mortal = seed % 2 > 0;
    resources = Fixtures.varied(
        seed,
        Fixtures.resources(
            Fixtures.tiny(pick(List.of(600, 1 << 20))), pick(List.of(2_000, 1 << 24)), clock::get));
    open();
    define(new Ddl.CreateTable(
        Fixtures.NAME,
        false,
        List.of(
            Fixtures.column("", "TAG", DataType.VARCHAR, null),
            Fixtures.column("", "ID", DataType.INTEGER, null),
            Fixtures.column("A", "N", DataType.BIGINT, null),
            Fixtures.column("A", "S", DataType.VARCHAR, "unset"),
            Fixtures.column("B", "U", DataType.BIGINT, null),
            Fixtures.column("", "D", DataType.BIGINT, 7L)),
        List.of(
            new Ddl.KeyDefinition("TAG", random.nextBoolean()),
            new Ddl.KeyDefinition("ID", random.nextBoolean())),
        new TableOptions(
            pick(List.of(0, 0, 3)),
            "0",
            true,
            new Retention(pick(List.of(0L, 50L, 9999L)), 1, false, randomTtl())),
        List.of(),
        "",
        List.of(new Constraint.Condition("", Indexes.with("N", Operator.NOT_EQUAL, FORBIDDEN)))));
    startModel();
  }

  private long randomTtl() {
    return mortal ? pick(List.of(15L, 40L, 90L, Retention.FOREVER)) : Retention.FOREVER;
  }

  private void startModel() {
    model = new Model(table().key());
    model.setOptions(table().options(), 0);
  }

  private void changeTtl() {
    TableSchema table = table();
    TableOptions options =
        table.options().withRetention(table.options().retention().withTtl(randomTtl()), Map.of());
    define(new AlterTable.SetOptions(Fixtures.NAME, table.version(), options));
    model.setOptions(options, clock.get());
  }

  private void open() {
    Thread owner = Thread.currentThread();
    disk.onRead = () -> {
      if (Thread.currentThread().equals(owner)) {
        onRead.run();
      }
    };
    engine = disk.open(resources);
    store = engine.connect();
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private void define(Ddl ddl) {
    store.define(ddl, Commit.CLOCK);
  }

  private TableSchema table() {
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  private List<Index> indexes() {
    return store.indexes(table().id());
  }

  private Optional<Index> find(IndexDdl.Create ddl) {
    return indexes().stream()
        .filter(index -> index.name().name().equals(ddl.name()))
        .findAny();
  }

  void step() {
    clock.addAndGet(pick(List.of(0, 0, 1, 3, 10)));
    int choice = random.nextInt(200);
    if (choice < 110) {
      commit();
    } else if (choice < 134) {
      List<Long> ids = new ArrayList<>(List.of(table().id(), table().id()));
      indexes().forEach(index -> ids.add(index.id()));
      Depth depth = pick(List.of(Depth.MINOR, Depth.MINOR, Depth.MERGE, Depth.MAJOR));
      engine.compactor().compact(engine.parts().catalog().get(pick(ids)), depth);
    } else if (choice < 137) {
      engine.compactor().sweep();
    } else if (choice < 141) {
      restartOn(random.nextBoolean() ? disk : disk.afterPowerLoss());
    } else if (choice < 159) {
      changeIndex(pick(INDEXES));
    } else if (choice < 160) {
      define(new Ddl.Truncate(Fixtures.NAME, random.nextBoolean(), false));
      startModel();
      snapshots.forEach(open -> open.snapshot().close());
      snapshots.clear();
    } else if (choice < 165) {
      Set<Long> readable = new HashSet<>();
      indexes().forEach(index -> readable.add(index.id() << 16 | index.version()));
      snapshots.add(new OpenSnapshot(store.snapshot(), readable));
    } else if (choice < 170 && !snapshots.isEmpty()) {
      snapshots.remove(0).snapshot().close();
    } else if (choice < 175) {
      changeTtl();
    } else {
      check();
    }
  }

  private void restartOn(Disk next) {
    snapshots.clear();
    engine.close();
    disk = next;
    open();
  }

  private void changeIndex(IndexDdl.Create ddl) {
    if (find(ddl).isEmpty()) {
      create(ddl);
    } else if (random.nextInt(4) == 0) {
      define(new IndexDdl.Drop(Fixtures.NAME, ddl.name(), false));
    } else {
      IndexDdl.Action action = pick(List.of(IndexDdl.Action.values()));
      if (!ddl.unique() || action != IndexDdl.Action.DISABLE) {
        define(new IndexDdl.Alter(Fixtures.NAME, ddl.name(), false, action));
      }
    }
  }

  /** The build may meet a loss of power, or a read that fails. */
  private void create(IndexDdl.Create ddl) {
    List<Disk> crashed = new ArrayList<>();
    SqlError error = failingSomeReads(() -> define(ddl), () -> crashed.add(disk.afterPowerLoss()));
    if (error != SqlError.STORAGE_FAILURE) {
      assertThat(error)
          .isEqualTo(ddl.unique() && hasDuplicates(rows(model)) ? SqlError.UNIQUE_VIOLATED : null);
    } else if (random.nextBoolean()) {
      restartOn(crashed.get(0));
    }
    assertThat(find(ddl).isPresent()).isEqualTo(error == null);
  }

  private SqlError failingSomeReads(Runnable action, Runnable beforeFailing) {
    int[] readsLeft = {random.nextInt(6) == 0 ? random.nextInt(40) : -1};
    onRead = () -> {
      if (readsLeft[0]-- == 0) {
        beforeFailing.run();
        throw SqlError.STORAGE_FAILURE.with("A read failed.");
      }
    };
    SqlError error = Fixtures.errorOf(action);
    onRead = () -> {};
    return error;
  }

  private List<List<Object>> rows(Model state) {
    return state.read(ReadView.UNBOUNDED, clock.get(), table().columns());
  }

  private static boolean hasDuplicates(List<List<Object>> rows) {
    List<Object> values = rows.stream()
        .filter(row -> row.get(D) instanceof Long d && d > 2)
        .map(row -> row.get(U))
        .filter(Objects::nonNull)
        .toList();
    return Set.copyOf(values).size() < values.size();
  }

  private void commit() {
    boolean backdated = random.nextInt(5) == 0;
    long timestamp = clock.get() - (backdated ? random.nextInt(40) : 0);
    Model next = model.copy();
    List<Write> writes = new ArrayList<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      writes.add(randomWrite(next, timestamp));
    }
    SqlError expected = rows(next).stream().anyMatch(row -> Objects.equals(row.get(N), FORBIDDEN))
        ? SqlError.CHECK_VIOLATED
        : find(UNIQUE).isPresent() && hasDuplicates(rows(next)) ? SqlError.UNIQUE_VIOLATED : null;
    if (!backdated && random.nextInt(4) == 0) {
      assertThat(Fixtures.errorOf(() -> store.check(writes))).isEqualTo(expected);
    }
    Commit commit = new Commit(writes, backdated ? timestamp : Commit.CLOCK);
    SqlError error = failingSomeReads(() -> store.commit(commit), () -> {});
    // A row that is written already expired is held to the CHECK too.
    boolean mayViolate = next.read(ReadView.UNBOUNDED, timestamp, table().columns()).stream()
        .anyMatch(row -> Objects.equals(row.get(N), FORBIDDEN));
    if (error != SqlError.STORAGE_FAILURE
        && !(backdated && error == SqlError.SNAPSHOT_TOO_OLD)
        && !(backdated && mayViolate && error == SqlError.CHECK_VIOLATED)) {
      assertThat(error).isEqualTo(expected);
    }
    model = error == null ? next : model;
  }

  private Write randomWrite(Model state, long timestamp) {
    boolean delete = random.nextInt(5) == 0;
    TableSchema table = table();
    List<Column> columns = table.columns().stream()
        .filter(column -> column.isKey() || (!delete && random.nextBoolean()))
        .toList();
    List<List<Object>> rows = new ArrayList<>();
    for (int left = pick(List.of(1, 1, 2, 5, 20)); left > 0; left--) {
      int number = random.nextInt(TAGS.size() * IDS);
      List<Object> key = Arrays.asList(TAGS.get(number / IDS), (long) number % IDS);
      List<Object> row = new ArrayList<>(key);
      Map<Integer, Object> cells = new HashMap<>();
      for (Column column : columns.subList(2, columns.size())) {
        row.add(random.nextInt(6) == 0 ? null : randomValue(column, number));
        cells.put(column.id(), row.get(row.size() - 1));
      }
      rows.add(row);
      state.add(new Model.Version(key, timestamp, delete, cells));
    }
    return Fixtures.write(
        table, delete ? Write.Kind.DELETE : Write.Kind.UPSERT, columns, rows, null);
  }

  /** U is mostly a value that only this row ever gets. */
  private Object randomValue(Column column, int rowNumber) {
    long value = switch (column.name()) {
      case "N" -> random.nextInt(4) == 0 ? random.nextInt((int) FORBIDDEN + 1) : random.nextInt(3);
      case "U" -> random.nextInt(8) == 0 ? random.nextInt(3) : 100 * random.nextInt(3) + rowNumber;
      default -> random.nextInt(8);
    };
    return column.assign(Fixtures.NAME, value);
  }

  void check() {
    TableSchema table = table();
    assertThat(Fixtures.readAll(store, table, ReadView.UNBOUNDED)).isEqualTo(rows(model));
    OpenSnapshot at = snapshots.isEmpty() || random.nextBoolean() ? null : pick(snapshots);
    ReadView view = new ReadView(at == null ? null : at.snapshot(), ReadView.UNBOUNDED);
    for (Index index : indexes()) {
      SqlError error = Fixtures.errorOf(() -> Indexes.requireAgreement(store, table, index, view));
      if (index.state() != Index.State.ACTIVE) {
        assertThat(error).isNotNull();
      } else if (at == null || at.readableIndexes().contains(index.id() << 16 | index.version())) {
        assertThat(error).isNull();
      } else {
        assertThat(error).isEqualTo(SqlError.INDEX_TOO_NEW);
      }
    }
  }

  @Override
  public void close() {
    engine.close();
  }
}
