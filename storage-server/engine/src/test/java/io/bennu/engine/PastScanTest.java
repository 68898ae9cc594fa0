package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.engine.compaction.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scans of the past over groups that are large enough to have many layers, in several blobs. */
class PastScanTest {
  private static final int KEYS = 700;
  private static final int ROUNDS = 24;
  private static final long START = 1_000;
  private static final long TTL = 4;

  private final AtomicLong clock = new AtomicLong(START);

  /** The rows after each round. Round n is committed at START + n. */
  private final List<List<List<Object>>> states = new ArrayList<>();

  private final Map<Long, List<Object>> rows = new TreeMap<>();
  private final Map<Long, Long> lastWrites = new TreeMap<>();
  private Random random;
  private Store store;
  private TableSchema table;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("bennu.seeds", 4));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void givesTheRowsOfEachMoment(long seed) {
    random = new Random(seed);
    long ttl = seed % 4 < 2 ? Retention.FOREVER : TTL;
    int groupBytes = seed % 2 == 0 ? 400 << 10 : 12 << 10;
    Sizes sizes = new Sizes(
        Batch.MAX_ROWS, groupBytes, 1 << 20, 1 << 30, 1L << 40, 1L << 40, Long.MAX_VALUE / 2);
    try (Engine engine = new Disk().open(Fixtures.resources(sizes, 1 << 20, clock::get))) {
      store = engine.connect();
      create(ttl);
      for (int round = 0; round < ROUNDS; round++) {
        clock.set(START + round);
        writeRound(round, ttl);
        if (round == ROUNDS / 2) {
          store.define(new Ddl.Compact(NAME), Commit.CLOCK);
        }
      }
      checkEachMoment();
      store.define(new Ddl.Compact(NAME), Commit.CLOCK);
      checkEachMoment();
    }
  }

  private void create(long ttl) {
    store.define(
        new Ddl.CreateTable(
            NAME,
            false,
            List.of(
                Fixtures.column("", "K", DataType.BIGINT, null),
                Fixtures.column("A", "N", DataType.BIGINT, null),
                Fixtures.column("A", "TAG", DataType.VARCHAR, "none"),
                Fixtures.column("B", "S", DataType.VARCHAR, null)),
            List.of(new Ddl.KeyDefinition("K", false)),
            new TableOptions(0, "0", true, Retention.DEFAULT.withTtl(ttl)),
            List.of()),
        Commit.CLOCK);
    table = store.table(NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  /** It writes few, half or all of the rows, but each 50th only once. */
  private void writeRound(int round, long ttl) {
    lastWrites.forEach((key, time) -> {
      if (round - time >= ttl) {
        rows.remove(key);
      }
    });
    double share = List.of(0.02, 0.5, 1.0, 1.0).get(random.nextInt(4));
    int width = 2 + random.nextInt(3);
    List<List<Object>> upserts = new ArrayList<>();
    for (long key = 0; key < KEYS; key++) {
      boolean late = key % 50 == 0 && key > 0;
      if (late ? key / 50 == round : random.nextDouble() < share) {
        List<Object> values = randomRow(key, round).subList(0, width);
        List<Object> row =
            new ArrayList<>(rows.getOrDefault(key, Arrays.asList(key, null, "none", null)));
        for (int column = 0; column < width; column++) {
          row.set(column, values.get(column));
        }
        upserts.add(values);
        rows.put(key, row);
        lastWrites.put(key, (long) round);
      }
    }
    commit(Write.Kind.UPSERT, table.columns().subList(0, width), upserts);
    List<List<Object>> deletes = random
        .longs(random.nextInt(3) * 10L, 0, KEYS)
        .distinct()
        .mapToObj(key -> List.<Object>of(key))
        .toList();
    commit(Write.Kind.DELETE, table.columns().subList(0, 1), deletes);
    deletes.forEach(key -> rows.remove((Long) key.get(0)));
    states.add(List.copyOf(rows.values()));
  }

  private List<Object> randomRow(long key, int round) {
    String text = key == 77 && round % 3 == 0 ? "long".repeat(300) : "s" + random.nextInt(1 << 20);
    return Arrays.asList(
        key,
        random.nextInt(20) == 0 ? null : 100L * round + random.nextInt(100),
        random.nextInt(20) == 0 ? null : "tag" + random.nextInt(3),
        random.nextInt(20) == 0 ? null : text);
  }

  private void commit(Write.Kind kind, List<Column> columns, List<List<Object>> values) {
    if (!values.isEmpty()) {
      store.commit(
          new Commit(List.of(Fixtures.write(table, kind, columns, values, null)), Commit.CLOCK));
    }
  }

  private void checkEachMoment() {
    for (int round = 0; round < ROUNDS; round++) {
      long key = random.nextInt(KEYS);
      long number = 100L * random.nextInt(round + 1) + 1;
      check(round, null, row -> true);
      check(round, call(Operator.GREATER, 0, key), row -> (Long) row.get(0) > key);
      check(
          round, call(Operator.LESS, 1, number), row -> row.get(1) instanceof Long n && n < number);
      long[] keys = random.longs(60, 0, KEYS).sorted().toArray();
      check(
          round,
          call(Operator.IN, 0, keys),
          row -> Arrays.binarySearch(keys, (Long) row.get(0)) >= 0);
    }
  }

  private static Expr call(Operator operator, int column, long... values) {
    List<Expr> operands = new ArrayList<>(List.of(new Expr.Field(column, DataType.BIGINT)));
    for (long value : values) {
      operands.add(new Expr.Literal(value, DataType.BIGINT));
    }
    return new Expr.Call(operator, operands, DataType.BOOLEAN);
  }

  private void check(int round, Expr filter, Predicate<List<Object>> test) {
    boolean onKey = filter instanceof Expr.Call call && call.operator() != Operator.LESS;
    Plan scan =
        new Plan.Scan(table, table.columns(), onKey ? filter : null, Plan.Direction.FORWARD);
    Plan plan = onKey || filter == null ? scan : new Plan.Filter(scan, filter);
    assertThat(Fixtures.read(store, plan, new ReadView(null, START + round + 1)))
        .as("round %d, where %s", round, filter)
        .isEqualTo(states.get(round).stream().filter(test).toList());
  }
}
