package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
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
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexes and constraints are added while others write, and while tablets are compacted. */
class IndexConcurrencyTest {
  private static final int KEYS = 600;
  private static final int WRITERS = 2;
  private static final IndexDdl.Create BY_N =
      Indexes.create("BY_N", false, List.of(Indexes.column("N", DataType.BIGINT)), null, "S");
  private static final IndexDdl.Create ONE_N =
      Indexes.create("ONE_N", true, List.of(Indexes.column("N", DataType.BIGINT)), null);

  private final Engine engine = new Disk()
      .open(new Resources(
          new PartCache(200_000),
          new Maintenance(1 << 24),
          new Sizes(8, 1 << 20, 128, 1 << 20, 20_000, Long.MAX_VALUE, 0),
          new CommitMemory.Pool(1 << 24),
          System::currentTimeMillis));
  private final Store store = engine.connect();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> writers = new ArrayList<>();
  private final AtomicBoolean done = new AtomicBoolean();
  private final AtomicLong commits = new AtomicLong();
  private TableSchema first;

  private void start(int saltBuckets, BiConsumer<Store, Random> writer) {
    first = Fixtures.createSimple(
        store,
        Fixtures.NAME,
        new TableOptions(saltBuckets, "0", false, new Retention(0, 1, false)));
    Fixtures.upsert(
        store,
        first,
        LongStream.range(0, KEYS).mapToObj(k -> List.<Object>of(k, k, "")).toList());
    for (int seed = 0; seed < WRITERS; seed++) {
      Random random = new Random(seed);
      writers.add(threads.submit(() -> {
        for (Store session = engine.connect(); !done.get(); commits.incrementAndGet()) {
          writer.accept(session, random);
        }
      }));
    }
  }

  @AfterEach
  void stop() throws Exception {
    done.set(true);
    threads.shutdown();
    try (engine) {
      for (Future<?> writer : writers) {
        writer.get();
      }
    }
  }

  /** Sets the first columns of a row, or with only its key deletes it. */
  private SqlError write(Store session, Object... row) {
    Write versioned = Fixtures.write(
        first,
        row.length == 1 ? Write.Kind.DELETE : Write.Kind.UPSERT,
        first.columns().subList(0, row.length),
        List.of(Arrays.asList(row)),
        null);
    Write write = new Write(
        first.id(),
        Write.ANY_VERSION,
        versioned.kind(),
        versioned.columnIds(),
        versioned.rows(),
        null);
    return Fixtures.errorOf(() -> session.commit(new Commit(List.of(write), Commit.CLOCK)));
  }

  private TableSchema table() {
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  private SqlError define(Ddl ddl) {
    return Fixtures.errorOf(() -> store.define(ddl, Commit.CLOCK));
  }

  private void requireAgreement() {
    try (Snapshot snapshot = store.snapshot()) {
      for (Index index : store.indexes(first.id())) {
        ReadView view = new ReadView(snapshot, ReadView.UNBOUNDED);
        assertThat(Indexes.requireAgreement(store, table(), index, view)).isPositive();
      }
    }
  }

  private List<Object> valuesOfN() {
    return Fixtures.readAll(store, table(), ReadView.UNBOUNDED).stream()
        .map(row -> row.get(1))
        .toList();
  }

  /** At least so many rounds, and until the writers have had their share. */
  private boolean goesOn(int round) {
    return round < 12 || (commits.get() < 5000 && writers.stream().noneMatch(Future::isDone));
  }

  @ParameterizedTest(name = "{0} salt buckets")
  @ValueSource(ints = {0, 3})
  void anIndexBuiltUnderWritesAgreesWithItsTable(int saltBuckets) {
    start(saltBuckets, (session, random) -> {
      Object[] row = {
        (long) random.nextInt(2 * KEYS), (long) random.nextInt(9), "s" + random.nextInt(3)
      };
      assertThat(write(session, Arrays.copyOf(row, 1 + random.nextInt(3)))).isNull();
    });
    for (int round = 0; goesOn(round); round++) {
      assertThat(define(BY_N)).isNull();
      requireAgreement();
      assertThat(define(new IndexDdl.Alter(Fixtures.NAME, "BY_N", false, IndexDdl.Action.REBUILD)))
          .isNull();
      requireAgreement();
      assertThat(define(new IndexDdl.Drop(Fixtures.NAME, "BY_N", false))).isNull();
    }
  }

  /** Writers give a row a bad value for a moment, unless they are refused. */
  private void startMisbehaving(int saltBuckets, Object bad, SqlError refusal) {
    start(saltBuckets, (session, random) -> {
      long key = 1L + random.nextInt(KEYS - 1);
      if (random.nextInt(100) == 0) {
        assertThat(write(session, key, bad)).isIn(null, refusal);
      }
      assertThat(write(session, key, key + (long) KEYS * random.nextInt(3))).isNull();
    });
  }

  @ParameterizedTest(name = "{0} salt buckets")
  @ValueSource(ints = {0, 3})
  void aUniqueIndexIsBuiltOnlyIfNoDuplicateSlipsIn(int saltBuckets) {
    startMisbehaving(saltBuckets, 0L, SqlError.UNIQUE_VIOLATED);
    for (int round = 0; goesOn(round); ) {
      SqlError error = define(ONE_N);
      if (error == null) {
        requireAgreement();
        assertThat(valuesOfN()).doesNotHaveDuplicates();
        assertThat(define(new IndexDdl.Drop(Fixtures.NAME, "ONE_N", false))).isNull();
        round++;
      }
      assertThat(error).isIn(null, SqlError.UNIQUE_VIOLATED);
      assertThat(store.indexes(first.id())).isEmpty();
    }
  }

  @Test
  void aCheckHoldsFromTheMomentThatItIsAdded() {
    startMisbehaving(0, -1L, SqlError.CHECK_VIOLATED);
    Constraint positive = new Constraint.Condition("C", Indexes.with("N", Operator.GREATER, -1));
    requireHolding(
        new Ddl.AddColumns(Fixtures.NAME, false, List.of(), List.of(positive), null, null),
        new AlterTable.DropConstraint(Fixtures.NAME, false, "C"),
        -1L,
        SqlError.CHECK_VIOLATED);
  }

  @Test
  void notNullHoldsFromTheMomentThatItIsAdded() {
    startMisbehaving(0, null, SqlError.NULL_NOT_ALLOWED);
    Ddl.ColumnName column = new Ddl.ColumnName("", "N");
    requireHolding(
        new AlterTable.SetNotNull(Fixtures.NAME, column, true),
        new AlterTable.SetNotNull(Fixtures.NAME, column, false),
        null,
        SqlError.NULL_NOT_ALLOWED);
  }

  private void requireHolding(Ddl add, Ddl drop, Object bad, SqlError refusal) {
    for (int round = 0; goesOn(round); ) {
      SqlError error = define(add);
      if (error == null) {
        assertThat(valuesOfN()).doesNotContain(new Object[] {bad});
        assertThat(define(drop)).isNull();
        round++;
      }
      assertThat(error).isIn(null, refusal);
    }
  }
}
