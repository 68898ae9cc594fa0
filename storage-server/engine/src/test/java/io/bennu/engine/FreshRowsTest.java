package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A model test with thousands of rows, which is what it takes to pack fresh rows into pages, to
 * carry them over in rounds, and to interleave whole groups.
 */
class FreshRowsTest {
  private static final int KEYS = 30_000;
  private static final long KEY_STEP = 0x10_0001L;
  private static final long MIDDLE_KEY = KEYS / 2 * KEY_STEP;
  private static final int HOT_KEYS = 3;
  private static final List<Object> DEFAULTS = Arrays.asList(null, null, "unset", null, 7L);

  private final Disk disk = new Disk();
  private final NavigableMap<Long, List<Object>> model = new TreeMap<>();
  private Random random;
  private Engine engine;
  private Store store;
  private TableSchema table;

  @ParameterizedTest(name = "seed {0}, {1} buckets")
  @CsvSource({"1, 0", "2, 5"})
  void readsAsTheModelDoes(long seed, int buckets) {
    random = new Random(seed);
    open();
    create(buckets);
    upsert(5_000, KEYS, 0, 1);
    check();
    upsert(7_000, KEYS, 0, 1, 2, 3);
    delete(300);
    upsert(2_000, HOT_KEYS, 0, 4);
    check();

    disk.onBlobWrite = () -> {
      disk.onBlobWrite = () -> {};
      upsert(5_000, KEYS, 0, 2, 4);
    };
    compact(Depth.MINOR);
    for (int segment = 0; segment < 6; segment++) {
      upsert(700, KEYS, 0, 1 + segment % 4);
      delete(20);
      upsert(20, HOT_KEYS, 0, 1 + segment % 2);
      compact(Depth.MINOR);
    }
    try (Snapshot before = store.snapshot()) {
      List<List<Object>> then = List.copyOf(model.values());
      upsert(5_000, KEYS, 0, 2);
      assertThat(scan(Plan.Direction.FORWARD, before)).isEqualTo(then);
    }
    check();

    engine.close();
    open();
    checkShortRanges();
    check();
    compact(Depth.MERGE);
    check();
    engine.close();
  }

  @Test
  void aCommitThatFailsAfterItsRowsWerePackedLeavesNone() {
    random = new Random(3);
    open();
    create(0);
    upsert(100, HOT_KEYS, 0, 1);
    compact(Depth.MERGE);
    engine.close();
    open();
    model.put(MIDDLE_KEY, Arrays.asList(MIDDLE_KEY, null, "unset", null, 7L));
    List<Column> key = table.columns().subList(0, 1);
    commit(Write.Kind.UPSERT, key, List.of(List.of(MIDDLE_KEY)));

    List<List<Object>> many = LongStream.range(10, 5_000)
        .mapToObj(i -> List.<Object>of(i * KEY_STEP, i))
        .toList();
    Commit failing = new Commit(
        List.of(
            Fixtures.write(table, Write.Kind.UPSERT, table.columns().subList(0, 2), many, null),
            Fixtures.write(table, Write.Kind.UPSERT, key, List.of(List.of(KEY_STEP)), null)),
        Commit.CLOCK);
    disk.onRead = () -> {
      throw SqlError.STORAGE_FAILURE.with("The disk is gone.");
    };
    assertThat(Fixtures.errorOf(() -> store.commit(failing))).isEqualTo(SqlError.STORAGE_FAILURE);
    disk.onRead = () -> {};

    assertThat(engine
            .parts()
            .catalog()
            .require(NAME)
            .tablets()
            .list()
            .get(0)
            .newRows()
            .count())
        .isGreaterThan(many.size());
    upsert(2_000, 5_000, 0, 2);
    check();
    compact(Depth.MINOR);
    check();
    engine.close();
  }

  private void open() {
    long never = Long.MAX_VALUE / 2;
    Sizes sizes = new Sizes(2048, 1 << 20, 4096, 1 << 30, never, never, never);
    engine = disk.open(Fixtures.resources(sizes, 1 << 26, () -> 1_000));
    store = engine.connect();
  }

  private void create(int buckets) {
    store.define(
        new Ddl.CreateTable(
            NAME,
            false,
            List.of(
                Fixtures.column("", "K", DataType.BIGINT, null),
                Fixtures.column("A", "N", DataType.BIGINT, null),
                Fixtures.column("A", "KIND", DataType.VARCHAR, "unset"),
                Fixtures.column("B", "LONG_TEXT", DataType.VARCHAR, null),
                Fixtures.column("B", "D", DataType.BIGINT, 7L)),
            List.of(new Ddl.KeyDefinition("K", false)),
            new TableOptions(buckets, "0", false, Retention.DEFAULT),
            List.of()),
        Commit.CLOCK);
    table = store.table(NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  private void compact(Depth depth) {
    engine.compactor().compact(engine.parts().catalog().require(NAME), depth);
  }

  /** Keys that differ in both halves of their bytes. */
  private long key(int below) {
    return random.nextInt(below) * KEY_STEP;
  }

  private Object value(int column) {
    if (random.nextInt(9) == 0) {
      return null;
    }
    return switch (column) {
      case 2 -> "kind " + random.nextInt(random.nextInt(20) == 0 ? 500 : 5);
      case 3 -> "long".repeat(40) + random.nextInt();
      default -> (long) random.nextInt(70_000);
    };
  }

  private void upsert(int count, int keys, int... columns) {
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long key = key(keys);
      List<Object> state = new ArrayList<>(model.getOrDefault(key, DEFAULTS));
      Arrays.stream(columns).forEach(id -> state.set(id, id == 0 ? key : value(id)));
      model.put(key, state);
      rows.add(Arrays.stream(columns).mapToObj(state::get).toList());
    }
    commit(
        Write.Kind.UPSERT, Arrays.stream(columns).mapToObj(table.columns()::get).toList(), rows);
  }

  private void delete(int count) {
    List<List<Object>> keys = IntStream.range(0, count)
        .mapToObj(i -> List.<Object>of(key(i == 0 ? HOT_KEYS : KEYS)))
        .toList();
    keys.forEach(key -> model.remove((Long) key.get(0)));
    commit(Write.Kind.DELETE, table.columns().subList(0, 1), keys);
  }

  private void commit(Write.Kind kind, List<Column> columns, List<List<Object>> rows) {
    store.commit(
        new Commit(List.of(Fixtures.write(table, kind, columns, rows, null)), Commit.CLOCK));
  }

  private List<List<Object>> scan(Plan.Direction direction, Snapshot snapshot) {
    return Fixtures.read(
        store,
        new Plan.Scan(table, table.columns(), null, direction),
        new ReadView(snapshot, ReadView.UNBOUNDED));
  }

  private List<List<Object>> rowsAbove(int column, long bound) {
    Expr above = compare(column, Operator.GREATER, bound);
    Plan scan =
        new Plan.Scan(table, table.columns(), column == 0 ? above : null, Plan.Direction.ANY);
    return byKey(Fixtures.read(store, new Plan.Filter(scan, above), ReadView.LATEST));
  }

  private List<List<Object>> expectedAbove(int column, long bound) {
    return model.values().stream()
        .filter(row -> row.get(column) instanceof Long value && value > bound)
        .toList();
  }

  private static List<List<Object>> byKey(List<List<Object>> rows) {
    return rows.stream().sorted(Comparator.comparing(row -> (Long) row.get(0))).toList();
  }

  /** With nothing cached, these read only parts of a patch. */
  private void checkShortRanges() {
    for (int i = 0; i < 30; i++) {
      long after = key(KEYS);
      long before = after + (i % 2 == 0 ? 2 : 300) * KEY_STEP;
      Expr range = new Expr.Call(
          Operator.AND,
          List.of(compare(0, Operator.GREATER, after), compare(0, Operator.LESS, before)),
          DataType.BOOLEAN);
      Plan scan = new Plan.Scan(table, table.columns(), range, Plan.Direction.FORWARD);
      assertThat(Fixtures.read(store, scan, ReadView.LATEST))
          .isEqualTo(List.copyOf(model.subMap(after, false, before, false).values()));
    }
  }

  private static Expr compare(int column, Operator operator, long value) {
    return new Expr.Call(
        operator,
        List.of(new Expr.Field(column, DataType.BIGINT), new Expr.Literal(value, DataType.BIGINT)),
        DataType.BOOLEAN);
  }

  private void check() {
    List<List<Object>> expected = new ArrayList<>(model.values());
    assertThat(scan(Plan.Direction.FORWARD, null)).isEqualTo(expected);
    assertThat(byKey(scan(Plan.Direction.ANY, null))).isEqualTo(expected);
    assertThat(rowsAbove(1, 69_990))
        .as("by the bounds of chunks")
        .isEqualTo(expectedAbove(1, 69_990));
    assertThat(rowsAbove(0, MIDDLE_KEY)).as("in a range").isEqualTo(expectedAbove(0, MIDDLE_KEY));
    Collections.reverse(expected);
    assertThat(scan(Plan.Direction.REVERSE, null)).isEqualTo(expected);
  }
}
