package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;

/** One seeded history of a random table, played on an engine and on the {@link Model} alike. */
final class RandomHistory implements AutoCloseable {
  private static final List<String> TAGS =
      Arrays.asList(null, "", "a", "a\0", "ab", "b", "ba", "c");
  private static final int IDS = 12;

  /** A serializable snapshot, and the conditions that were scanned for under it. */
  private record OpenSnapshot(Snapshot snapshot, Model state, long time, List<KeyCondition> reads) {
    int modelSize() {
      return state.size();
    }
  }

  private final Thread owner = Thread.currentThread();
  private final Random random;
  private final AtomicLong clock = new AtomicLong(1_000);
  private final Function<Resources, Engine> opener;
  private final Resources resources;
  private final boolean mortal;
  private final List<OpenSnapshot> snapshots = new ArrayList<>();
  private final List<Runnable> openCursorChecks = new ArrayList<>();
  private final Model model;
  private Engine engine;
  private Store store;
  private long latestClock;
  private boolean compacting;
  private boolean committing;
  private int addedColumns;

  RandomHistory(long seed, Function<Resources, Engine> opener) {
    this.random = new Random(seed);
    this.opener = opener;
    this.resources = Fixtures.varied(
        seed,
        Fixtures.resources(
            Fixtures.tiny(pick(List.of(600, 4_000, 1 << 20))),
            pick(List.of(2_000, 1 << 24)),
            clock::get));
    this.mortal = seed % 3 > 0;
    open();
    store.define(
        new Ddl.CreateTable(
            Fixtures.NAME,
            false,
            List.of(
                Fixtures.column("", "TAG", DataType.VARCHAR, null),
                Fixtures.column("", "ID", DataType.INTEGER, null),
                Fixtures.column("A", "N", DataType.BIGINT, null),
                Fixtures.column("A", "S", DataType.VARCHAR, "unset"),
                Fixtures.column("B", "T", DataType.VARCHAR, null),
                Fixtures.column("", "D", DataType.BIGINT, 7L)),
            List.of(
                new Ddl.KeyDefinition("TAG", random.nextBoolean()),
                new Ddl.KeyDefinition("ID", random.nextBoolean())),
            withRandomRetention(
                new TableOptions(pick(List.of(0, 0, 3)), "0", false, Retention.DEFAULT)),
            random.nextBoolean() ? List.of() : List.of(List.of("ab"), List.of("b", 5L))),
        Commit.CLOCK);
    this.model = new Model(schema(ReadView.UNBOUNDED).key());
    model.setOptions(schema(ReadView.UNBOUNDED).options(), 0);
  }

  private TableOptions withRandomRetention(TableOptions options) {
    return options.withRetention(
        randomRetention(),
        random.nextBoolean() ? Map.of() : Map.of(pick(List.of("A", "B")), randomRetention()));
  }

  private Retention randomRetention() {
    return new Retention(
        pick(List.of(0L, 30L, 1_000_000L)),
        pick(List.of(1, 1, 3, 10_000)),
        random.nextInt(3) == 0,
        mortal ? pick(List.of(8L, 25L, 60L, Retention.FOREVER)) : Retention.FOREVER);
  }

  /** The store's, which does not follow the wall clock backwards. */
  private long now() {
    return engine.parts().timeline().clock().nowMillis();
  }

  private void open() {
    engine = opener.apply(resources);
    store = engine.connect();
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private TableSchema schema(long before) {
    return store.table(Fixtures.NAME, before).orElseThrow();
  }

  void step() {
    latestClock = Math.max(latestClock, clock.addAndGet(pick(List.of(0, 0, 1, 3, 10, -2))));
    int choice = random.nextInt(100);
    if (choice < 55) {
      commit();
    } else if (choice < 69) {
      compacting = true;
      engine
          .compactor()
          .compact(
              engine.parts().catalog().require(Fixtures.NAME),
              pick(List.of(
                  Depth.MINOR, Depth.MINOR, Depth.MINOR, Depth.MINOR, Depth.MERGE, Depth.MAJOR)));
      compacting = false;
    } else if (choice < 70) {
      engine.compactor().sweep();
    } else if (choice < 72) {
      restart();
    } else if (choice < 74) {
      alter();
    } else if (choice < 77) {
      snapshots.add(
          new OpenSnapshot(store.serializableSnapshot(), model.copy(), now(), new ArrayList<>()));
    } else if (choice < 82 && !snapshots.isEmpty()) {
      snapshots.remove(0).snapshot().close();
    } else if (choice < 84) {
      openCursor();
    } else if (choice < 88) {
      finishCursors();
    } else {
      check(random.nextBoolean() ? ReadView.UNBOUNDED : clock.get() - random.nextInt(100));
    }
  }

  /** What may happen on other threads while a compaction is under way. */
  void interleave() {
    if (compacting
        && !Fixtures.makesLargeCommits(resources)
        && Thread.currentThread().equals(owner)
        && random.nextInt(12) == 0) {
      commit();
      check(ReadView.UNBOUNDED);
    }
  }

  private void restart() {
    finishCursors();
    snapshots.clear();
    engine.close();
    open();
  }

  private void alter() {
    List<Column> columns = schema(ReadView.UNBOUNDED).columns();
    if (random.nextBoolean()) {
      TableSchema table = schema(ReadView.UNBOUNDED);
      TableOptions options = withRandomRetention(table.options());
      store.define(
          new AlterTable.SetOptions(Fixtures.NAME, table.version(), options), Commit.CLOCK);
      model.setOptions(options, schema(ReadView.UNBOUNDED).timestamp());
    } else if (random.nextBoolean() && columns.size() > 3) {
      Column column = pick(columns.subList(2, columns.size()));
      store.define(
          new Ddl.DropColumns(
              Fixtures.NAME, false, List.of(new Ddl.ColumnName(column.family(), column.name()))),
          Commit.CLOCK);
    } else {
      Ddl.ColumnDefinition column = Fixtures.column(
          pick(List.of("A", "C")),
          "X" + addedColumns++,
          pick(List.of(DataType.BIGINT, DataType.VARCHAR)),
          random.nextBoolean() ? null : 5L);
      store.define(new Ddl.AddColumns(Fixtures.NAME, false, List.of(column)), Commit.CLOCK);
    }
  }

  /** Makes some commits fail at a read of the disk, which may be halfway through applying them. */
  void failSomeReads() {
    if (committing && random.nextInt(30) == 0) {
      throw SqlError.STORAGE_FAILURE.with("A read failed.");
    }
  }

  private void commit() {
    TableSchema table = schema(ReadView.UNBOUNDED);
    long chosen = random.nextInt(6) == 0 ? clock.get() + 3 - random.nextInt(40) : Commit.CLOCK;
    OpenSnapshot readAt = snapshots.isEmpty() || random.nextInt(4) > 0 ? null : pick(snapshots);
    List<Write> writes = new ArrayList<>();
    List<Model.Version> versions = new ArrayList<>();
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      writes.add(randomWrite(table, readAt == null ? null : readAt.snapshot(), versions));
    }
    boolean conflicts = readAt != null
        && versions.stream()
            .anyMatch(version -> model.writtenSince(version.key()::equals, readAt.modelSize()));
    OpenSnapshot reader = snapshots.isEmpty() || random.nextInt(3) > 0 ? null : pick(snapshots);
    long dated = chosen == Commit.CLOCK ? now() : chosen;
    conflicts |= readAt != null && upsertsExpiredRow(versions, readAt.time(), dated);
    boolean mayConflict = false;
    for (KeyCondition read : reader == null ? List.<KeyCondition>of() : reader.reads()) {
      conflicts |= model.writtenSince(read.test(), reader.modelSize());
      mayConflict |= model.writtenSince(read.visited(), reader.modelSize());
    }
    AtomicLong timestamp = new AtomicLong();
    String message = "";
    committing = true;
    SqlError error = null;
    try {
      timestamp.set(
          store.commit(new Commit(writes, chosen, reader == null ? null : reader.snapshot())));
    } catch (BennuException e) {
      error = e.error();
      message = e.getMessage();
    }
    committing = false;
    if (message.equals("A read failed.")) {
      // What it left behind may cause conflicts, which are never wrong to report.
      snapshots.forEach(open -> open.snapshot().close());
      snapshots.clear();
      latestClock = Math.max(latestClock, chosen);
      return;
    }
    if (error == SqlError.SNAPSHOT_TOO_OLD) {
      assertThat(chosen).isNotEqualTo(Commit.CLOCK);
      requireRefusalAllowed(chosen);
      return;
    }
    conflicts |= mayConflict && error != null;
    assertThat(error).isEqualTo(conflicts ? SqlError.CONFLICT : null);
    if (!conflicts) {
      latestClock = Math.max(latestClock, timestamp.get());
      versions.forEach(
          v -> model.add(new Model.Version(v.key(), timestamp.get(), v.delete(), v.cells())));
    }
  }

  /** Whether one of the rows was alive when it was read, and is not when it is written. */
  private boolean upsertsExpiredRow(List<Model.Version> versions, long read, long written) {
    List<Column> key = schema(ReadView.UNBOUNDED).columns().subList(0, 2);
    List<List<Object>> expired = model.read(ReadView.UNBOUNDED, read, key);
    expired.removeAll(new HashSet<>(model.read(ReadView.UNBOUNDED, written, key)));
    return versions.stream()
        .anyMatch(version -> !version.delete() && expired.contains(version.key()));
  }

  private Write randomWrite(TableSchema table, Snapshot readAt, List<Model.Version> versions) {
    boolean delete = random.nextInt(4) == 0;
    List<Column> columns = new ArrayList<>(table.columns().stream()
        .filter(column -> column.isKey() || (!delete && random.nextInt(3) > 0))
        .toList());
    Collections.shuffle(columns.subList(2, columns.size()), random);
    List<List<Object>> rows = new ArrayList<>();
    for (int left = pick(List.of(1, 1, 2, 5, 30)); left > 0; left--) {
      List<Object> key = Arrays.asList(pick(TAGS), (long) random.nextInt(IDS) - 2);
      List<Object> row = new ArrayList<>(key);
      Map<Integer, Object> cells = new HashMap<>();
      for (Column column : columns.subList(2, columns.size())) {
        long number = random.nextLong() >> pick(List.of(0, 40, 62));
        Object value = random.nextInt(5) == 0 ? null : column.assign(Fixtures.NAME, number);
        row.add(value);
        cells.put(column.id(), value);
      }
      rows.add(row);
      versions.add(new Model.Version(key, 0, delete, cells));
    }
    return Fixtures.write(
        table, delete ? Write.Kind.DELETE : Write.Kind.UPSERT, columns, rows, readAt);
  }

  private void openCursor() {
    TableSchema table = schema(ReadView.UNBOUNDED);
    Plan scan = new Plan.Scan(table, table.columns(), null, Plan.Direction.FORWARD);
    Cursor cursor = store.prepare(scan).open(new Object[0], ReadView.LATEST);
    List<List<Object>> expected = model.read(ReadView.UNBOUNDED, now(), table.columns());
    int first = expected.isEmpty() || random.nextBoolean() ? 0 : cursor.next().rowCount();
    openCursorChecks.add(() -> assertThat(Fixtures.drain(cursor, scan.types()))
        .isEqualTo(expected.subList(first, expected.size())));
  }

  private void finishCursors() {
    openCursorChecks.forEach(Runnable::run);
    openCursorChecks.clear();
  }

  void checkEveryTimestamp() {
    finishCursors();
    for (long timestamp : model.timestamps()) {
      check(timestamp);
      check(timestamp + 1);
    }
    check(ReadView.UNBOUNDED);
  }

  private void check(long before) {
    TableSchema table = schema(before);
    OpenSnapshot at = snapshots.isEmpty() || random.nextBoolean() ? null : pick(snapshots);
    Plan.Direction direction = pick(List.of(Plan.Direction.values()));
    KeyCondition condition = randomCondition();
    List<List<Object>> expected = new ArrayList<>(
        at == null
            ? model.read(before, now(), table.columns())
            : at.state().read(before, at.time(), table.columns()));
    expected.removeIf(condition.test().negate());
    if (direction == Plan.Direction.REVERSE) {
      Collections.reverse(expected);
    }
    Plan scan = new Plan.Scan(table, table.columns(), condition.expr(), direction);
    List<List<Object>> actual = new ArrayList<>();
    SqlError error = Fixtures.errorOf(() -> actual.addAll(
        Fixtures.read(store, scan, new ReadView(at == null ? null : at.snapshot(), before))));
    if (error != null) {
      assertThat(error).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
      requireRefusalAllowed(before);
    } else {
      if (at != null) {
        at.reads().add(condition);
      }
      if (direction == Plan.Direction.ANY) {
        actual.sort(model.keyOrder());
      }
      assertThat(actual)
          .as("%s %s before %d", direction, condition.expr(), before)
          .isEqualTo(expected);
    }
  }

  /** Whatever was replaced within the table's HISTORY is still there. */
  private void requireRefusalAllowed(long timestamp) {
    assertThat(timestamp).isLessThanOrEqualTo(latestClock - model.shortestHistory());
  }

  /** A scan for the condition may visit more keys than pass its test. */
  private record KeyCondition(
      Expr expr, Predicate<List<Object>> test, Predicate<List<Object>> visited) {
    KeyCondition(Expr expr, Predicate<List<Object>> test) {
      this(expr, test, test);
    }
  }

  private KeyCondition randomCondition() {
    String tag = pick(TAGS.subList(1, TAGS.size()));
    long id = random.nextInt(IDS) - 2L;
    long other = random.nextInt(IDS) - 2L;
    Expr tagField = new Expr.Field(0, DataType.VARCHAR);
    Expr idField = new Expr.Field(1, DataType.INTEGER);
    Expr tagValue = new Expr.Literal(tag, DataType.VARCHAR);
    Expr idValue = new Expr.Literal(id, DataType.INTEGER);
    KeyCondition onTag = switch (random.nextInt(4)) {
      case 0 -> null;
      case 1 ->
        new KeyCondition(
            call(Operator.GREATER, tagField, tagValue),
            row -> row.get(0) instanceof String text && text.compareTo(tag) > 0);
      default ->
        new KeyCondition(call(Operator.EQUAL, tagField, tagValue), row -> tag.equals(row.get(0)));
    };
    KeyCondition onId = switch (random.nextInt(4)) {
      case 0 ->
        new KeyCondition(call(Operator.LESS, idField, idValue), row -> (Long) row.get(1) < id);
      case 1 ->
        new KeyCondition(
            call(Operator.IN, idField, idValue, new Expr.Literal(other, DataType.INTEGER)),
            row -> row.get(1).equals(id) || row.get(1).equals(other));
      default -> null;
    };
    if (onTag != null && onId != null) {
      Predicate<List<Object>> both = onTag.test().and(onId.test());
      boolean oneTag = ((Expr.Call) onTag.expr()).operator() == Operator.EQUAL;
      return new KeyCondition(
          call(Operator.AND, onTag.expr(), onId.expr()), both, oneTag ? both : onTag.test());
    } else if (onId != null) {
      return new KeyCondition(onId.expr(), onId.test(), row -> true);
    }
    return onTag != null ? onTag : new KeyCondition(null, row -> true);
  }

  private static Expr call(Operator operator, Expr... operands) {
    return new Expr.Call(operator, List.of(operands), DataType.BOOLEAN);
  }

  @Override
  public void close() {
    engine.close();
  }
}
