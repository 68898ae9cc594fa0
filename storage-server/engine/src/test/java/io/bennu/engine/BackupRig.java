package io.bennu.engine;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.engine.backup.Backup;
import io.bennu.engine.backup.Restore;
import io.bennu.engine.backup.Watcher;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;

/** A database in a folder, with the table of {@link Fixtures#createSimple}, and its backup. */
final class BackupRig implements AutoCloseable {
  static final Watcher UNWATCHED = (done, all) -> {};

  final Path data;
  final Path backup;
  final Engine engine;
  final Store store;
  private final Path root;
  private int restores;

  BackupRig(Path root, Sizes sizes) {
    this(root, Fixtures.resources(sizes, 1 << 28, System::currentTimeMillis));
  }

  BackupRig(Path root, Resources resources) {
    this.root = root;
    this.data = root.resolve("data");
    this.backup = root.resolve("backup");
    this.engine = Engine.open(data, resources);
    this.store = engine.connect();
    Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);
  }

  TableSchema table() {
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  static List<List<Object>> rowsOf(Store store, TableName name) {
    TableSchema table = store.table(name, ReadView.UNBOUNDED).orElseThrow();
    return Fixtures.readAll(store, table, ReadView.UNBOUNDED);
  }

  /** Their texts differ at each call, and do not compress well. */
  void write(long fromKey, long toKey) {
    Random random = new Random(engine.parts().timeline().published());
    Fixtures.upsert(
        store,
        table(),
        LongStream.range(fromKey, toKey)
            .mapToObj(key -> List.<Object>of(key, key % 7, Long.toString(random.nextLong(), 36)))
            .toList());
  }

  void compact(Depth depth) {
    engine.compactor().compact(engine.parts().catalog().get(table().id()), depth);
  }

  List<List<Object>> rows() {
    return rowsOf(store, Fixtures.NAME);
  }

  Backup.Outcome backUp() {
    return Backup.run(store, backup, UNWATCHED);
  }

  List<List<Object>> restoredRows() {
    return restored(copy -> rowsOf(copy, Fixtures.NAME));
  }

  /** Restores the backup, requires a clean check, and reads the copy. */
  <T> T restored(Function<Store, T> reader) {
    Path target = root.resolve("restored" + restores++);
    Restore.run(backup, target, UNWATCHED);
    try (Engine copy = Engine.open(target);
        Store session = copy.connect()) {
      Checks.requireClean(copy);
      return reader.apply(session);
    }
  }

  @Override
  public void close() {
    store.close();
    engine.close();
  }
}
