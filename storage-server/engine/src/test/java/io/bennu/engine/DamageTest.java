package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.disk.DataFolder;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.FileStore;
import io.bennu.engine.disk.Log;
import io.bennu.engine.disk.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damage to a page file is an error that names the file, and never a wrong row. */
class DamageTest {
  private static final List<List<Object>> ROWS = LongStream.range(0, 20)
      .mapToObj(key -> List.<Object>of(key, key * key, "value " + key))
      .toList();

  @Test
  void noDamagedByteIsReturned(@TempDir Path path) throws IOException {
    DataFolder folder = DataFolder.open(path);
    MemoryStore index = new MemoryStore();
    Engine engine = new Engine(
        new FileStore(index, folder),
        Log.NONE,
        Fixtures.resources(Sizes.DEFAULT, 1 << 24, System::currentTimeMillis),
        () -> {});
    try (folder;
        engine) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);
      Fixtures.upsert(store, table, ROWS);
      store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
      Path file = folder.pages().toFile().listFiles()[0].toPath();
      byte[] bytes = Files.readAllBytes(file);
      int refused = 0;
      for (int at = 0; at <= bytes.length; at += 7) {
        byte[] damaged = Arrays.copyOf(bytes, at % 2 == 0 && at < bytes.length ? bytes.length : at);
        if (at < damaged.length) {
          damaged[at] ^= 16;
        }
        Files.write(file, damaged);
        try (Engine reopened = reopen(index, folder)) {
          assertThat(Fixtures.readAll(reopened.connect(), table, ReadView.UNBOUNDED))
              .isEqualTo(ROWS);
        } catch (BennuException e) {
          assertThat(e.error()).isEqualTo(SqlError.DAMAGED_DATA);
          assertThat(e).hasMessageContaining(file.toString());
          refused++;
        }
      }
      assertThat(refused).isGreaterThan(bytes.length / 7 / 2);
    }
  }

  /** On a copy of the index, which closing empties. */
  private static Engine reopen(MemoryStore index, DataFolder folder) {
    Edits all = new Edits();
    for (EntryKind kind : EntryKind.values()) {
      index.forEach(kind.prefix(), all::put);
    }
    MemoryStore copy = new MemoryStore();
    copy.write(all, true);
    return new Engine(
        new FileStore(copy, folder),
        Log.NONE,
        Fixtures.resources(Sizes.DEFAULT, 1 << 24, System::currentTimeMillis),
        () -> {});
  }
}
