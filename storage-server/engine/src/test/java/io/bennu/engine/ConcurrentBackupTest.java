package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.engine.backup.Backup;
import io.bennu.engine.compaction.Depth;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backup is one state of the database, whatever happens to that while it is copied. */
class ConcurrentBackupTest {
  private static final TableName TWIN = new TableName("", "TWIN");
  private static final TableName PASSING = new TableName("", "PASSING");
  private static final int ROWS = 150;
  private static final int COMMITS_A_ROUND = 30;

  @TempDir
  Path root;

  private final AtomicLong acknowledged = new AtomicLong();

  @Test
  void theStateOutlivesCompactionSplitsAndDdl() {
    try (BackupRig rig = new BackupRig(root, Fixtures.tiny(1 << 10))) {
      rig.write(0, 20);
      rig.compact(Depth.MINOR);
      rig.write(10, 30);
      List<List<Object>> state = rig.rows();
      Backup.run(
          afterBegin(rig.store, () -> {
            rig.write(0, 300);
            rig.store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
            assertThat(
                    rig.engine.parts().catalog().get(rig.table().id()).tablets().list())
                .hasSizeGreaterThan(1);
            rig.store.define(new Ddl.DropTable(Fixtures.NAME, false), Commit.CLOCK);
          }),
          rig.backup,
          BackupRig.UNWATCHED);
      assertThat(rig.restoredRows()).isEqualTo(state);
    }
  }

  private static Store afterBegin(Store store, Runnable action) {
    return (Store) Proxy.newProxyInstance(
        Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
          Object result = method.invoke(store, arguments);
          if (arguments[0] instanceof BackupRequest.Begin) {
            action.run();
          }
          return result;
        });
  }

  @Test
  void eachBackupHoldsTheCommitsUpToOneMoment() {
    backUpUnderLoad(false, 3);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void manyBackupsDo(boolean largeCommits) {
    backUpUnderLoad(largeCommits, 40);
  }

  private void backUpUnderLoad(boolean largeCommits, int rounds) {
    Resources usual =
        Fixtures.resources(Fixtures.tiny(1 << 10), 1 << 20, System::currentTimeMillis);
    try (BackupRig rig =
        new BackupRig(root, largeCommits ? Fixtures.withLargeCommits(usual) : usual)) {
      Fixtures.createSimple(rig.store, TWIN, Retention.DEFAULT);
      rig.store.define(index("KEPT", "N"), Commit.CLOCK);
      Random random = new Random(rounds);
      for (int round = 0; round < rounds; round++) {
        long wanted = acknowledged.get() + random.nextInt(COMMITS_A_ROUND / 2);
        Depth depth = List.of(Depth.MINOR, Depth.MERGE, Depth.MAJOR).get(round % 3);
        CompletableFuture<Void> load = CompletableFuture.allOf(
            start(rig, COMMITS_A_ROUND, this::commitNext),
            start(rig, 1, ConcurrentBackupTest::define),
            start(rig, 2, store -> rig.compact(depth)));
        try {
          while (acknowledged.get() < wanted && !load.isDone()) {
            LockSupport.parkNanos(100_000);
          }
          backUpAndVerify(rig);
        } finally {
          load.join();
        }
      }
    }
  }

  private void backUpAndVerify(BackupRig rig) {
    long before = acknowledged.get();
    rig.backUp();
    long after = acknowledged.get();
    Checks.requireClean(rig.engine);
    List<List<List<Object>>> tables = rig.restored(
        copy -> List.of(BackupRig.rowsOf(copy, Fixtures.NAME), BackupRig.rowsOf(copy, TWIN)));
    long last = tables.get(0).stream().mapToLong(row -> (Long) row.get(1)).max().orElse(0);
    assertThat(last).isBetween(before, after + 1);
    Map<Object, List<Object>> expected = new TreeMap<>();
    for (long commit = 1; commit <= last; commit++) {
      rowsOf(commit).forEach(row -> expected.put(row.get(0), row));
    }
    assertThat(tables).containsOnly(new ArrayList<>(expected.values()));
  }

  private static List<List<Object>> rowsOf(long commit) {
    return new Random(commit)
        .longs(10, 0, ROWS)
        .distinct()
        .mapToObj(key -> List.<Object>of(key, commit, "by " + commit))
        .toList();
  }

  private static TableSchema schema(Store store, TableName name) {
    return store.table(name, ReadView.UNBOUNDED).orElseThrow();
  }

  private CompletableFuture<Void> start(BackupRig rig, int times, Consumer<Store> step) {
    return CompletableFuture.runAsync(
        () -> {
          try (Store store = rig.engine.connect()) {
            for (int time = 0; time < times; time++) {
              step.accept(store);
            }
          }
        },
        work -> new Thread(work).start());
  }

  private void commitNext(Store store) {
    List<List<Object>> rows = rowsOf(acknowledged.get() + 1);
    List<Write> writes = List.of(schema(store, Fixtures.NAME), schema(store, TWIN)).stream()
        .map(table -> Fixtures.write(table, Write.Kind.UPSERT, table.columns(), rows, null))
        .toList();
    SqlError error = Fixtures.errorOf(() -> store.commit(new Commit(writes, Commit.CLOCK)));
    if (error == null) {
      acknowledged.incrementAndGet();
    } else {
      assertThat(error).isEqualTo(SqlError.STALE_SCHEMA);
    }
  }

  private static void define(Store store) {
    store.define(index("BRIEF", "K"), Commit.CLOCK);
    Fixtures.upsert(store, Fixtures.createSimple(store, PASSING, Retention.DEFAULT), rowsOf(0));
    store.define(new Ddl.Compact(PASSING), Commit.CLOCK);
    store.define(new Ddl.Truncate(PASSING, true, false), Commit.CLOCK);
    store.define(new IndexDdl.Drop(Fixtures.NAME, "BRIEF", false), Commit.CLOCK);
    store.define(new Ddl.DropTable(PASSING, false), Commit.CLOCK);
  }

  private static IndexDdl.Create index(String name, String column) {
    return Indexes.create(name, false, List.of(Indexes.column(column, DataType.BIGINT)), null, "S");
  }
}
