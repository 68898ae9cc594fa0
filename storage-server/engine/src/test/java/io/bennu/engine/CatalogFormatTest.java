package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.Log;
import io.bennu.engine.disk.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Holds the stored records to their bytes. A record's declaration is its format, so a change that
 * fails here needs a new format number. The bytes that were found are left in {@code target}.
 */
class CatalogFormatTest {
  private static final List<EntryKind> KINDS = List.of(
      EntryKind.SCHEMA,
      EntryKind.DROP,
      EntryKind.OBJECT,
      EntryKind.CLAIM,
      EntryKind.COUNTER,
      EntryKind.PROGRESS);

  @Test
  void theCatalogIsStoredAsItAlwaysWas() throws IOException {
    MemoryStore entries = new MemoryStore();
    List<String> lines = new ArrayList<>();
    Resources resources = Fixtures.resources(Sizes.DEFAULT, 1 << 20, () -> 1_000);
    try (Engine engine = new Engine(entries, Log.NONE, resources, () -> {})) {
      Store store = engine.connect();
      store.define(CatalogSamples.table(), Commit.CLOCK);
      CatalogSamples.statements().forEach(ddl -> store.define(ddl, Commit.CLOCK));
      store.nextValues(store.objects(CatalogObject.Kind.SEQUENCE).get(0).id(), 1);
      long tableId = store.tables(ReadView.UNBOUNDED).get(0).id();
      for (EntryKind kind : KINDS) {
        entries.forEach(kind.prefix(), (key, value) -> {
          if (kind != EntryKind.SCHEMA || EntryKind.number(key, 0) == tableId) {
            lines.add(HexFormat.of().formatHex(key) + " " + HexFormat.of().formatHex(value));
          }
        });
      }
    }
    Files.write(Files.createDirectories(Path.of("target")).resolve("catalog-entries.txt"), lines);
    assertThat(lines)
        .isEqualTo(Files.readAllLines(Path.of("src/test/resources/catalog-entries.txt")));
  }
}
