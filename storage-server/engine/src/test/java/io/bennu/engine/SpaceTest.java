package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of a table that nobody writes any more shrink by themselves. The clock is fake. */
class SpaceTest {
  private static final int ROWS = 2_000;
  private static final int VALUE_BYTES = 500;
  private static final long ROUND_BYTES = ROWS * VALUE_BYTES;
  private static final long DAY = 86_400_000;

  private final AtomicLong clock = new AtomicLong(DAY);
  private final Random random = new Random(1);
  private Path folder;
  private Engine engine;
  private Store store;

  @BeforeEach
  void open(@TempDir Path temporary) {
    folder = temporary;
    engine = Engine.open(folder, Fixtures.resources(Sizes.DEFAULT, 1 << 24, clock::get));
    store = engine.connect();
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private TableSchema table() {
    return store.table(NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  /** Writes every row, with text that does not compress. */
  private void load(int rounds) {
    byte[] bytes = new byte[VALUE_BYTES * 3 / 4];
    for (int round = 0; round < rounds; round++) {
      clock.incrementAndGet();
      Fixtures.upsert(
          store,
          table(),
          LongStream.range(0, ROWS)
              .mapToObj(key -> {
                random.nextBytes(bytes);
                return List.<Object>of(key, key, Base64.getEncoder().encodeToString(bytes));
              })
              .toList());
    }
  }

  private void alter(Retention ofTable, Map<String, Retention> ofFamilies) {
    TableOptions options = table().options().withRetention(ofTable, ofFamilies);
    store.define(new AlterTable.SetOptions(NAME, table().version(), options), Commit.CLOCK);
  }

  /** Lets time pass, and the background take its turns. Returns the size of the files. */
  private long bytesAfter(long millis) throws IOException {
    clock.addAndGet(millis);
    for (int turn = 0; turn < 2; turn++) {
      for (int steps = 0; engine.compactor().sweep(); steps++) {
        assertThat(steps).as("steps of one sweep").isLessThan(20);
      }
    }
    engine.compactor().shrinkFiles();
    try (Stream<Path> files = Files.walk(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }

  private List<List<Object>> rows() {
    return Fixtures.readAll(store, table(), ReadView.UNBOUNDED);
  }

  @Test
  void oldVersionsGoOnceTheHistoryHasRunOut() throws IOException {
    Fixtures.createSimple(store, NAME, new Retention(DAY, 1, false));
    load(4);

    assertThat(bytesAfter(DAY / 2)).isGreaterThan(4 * ROUND_BYTES);
    assertThat(bytesAfter(DAY)).isBetween(ROUND_BYTES, ROUND_BYTES * 3 / 2);
  }

  @Test
  void expiredRowsGoWithTheirIndexEntries() throws IOException {
    Fixtures.createSimple(store, NAME, new Retention(1_000, 1, false, DAY));
    store.define(
        Indexes.create("BY_N", true, List.of(Indexes.column("N", DataType.BIGINT)), null, "S"),
        Commit.CLOCK);
    load(1);

    assertThat(bytesAfter(DAY / 2)).isGreaterThan(2 * ROUND_BYTES);
    assertThat(bytesAfter(DAY)).isLessThan(ROUND_BYTES / 4);
  }

  @Test
  void versionsAndThenAFamilysCellsGoAfterAnAlter() throws IOException {
    Retention one = new Retention(1_000, 1, false);
    Fixtures.createSimple(store, NAME, new Retention(1_000, 4, false));
    load(4);
    assertThat(bytesAfter(DAY)).isGreaterThan(4 * ROUND_BYTES);

    alter(one, Map.of());
    assertThat(bytesAfter(1)).isBetween(ROUND_BYTES, ROUND_BYTES * 3 / 2);

    alter(one, Map.of("B", one.withTtl(DAY / 2)));
    assertThat(bytesAfter(1)).isGreaterThan(ROUND_BYTES);
    assertThat(bytesAfter(1_000)).isLessThan(ROUND_BYTES / 4);
    assertThat(rows()).hasSize(ROWS).startsWith(Arrays.asList(0L, 0L, null));
  }

  @Test
  void aDroppedColumnGoesOnceTheHistoryHasRunOut() throws IOException {
    Fixtures.createSimple(store, NAME, new Retention(DAY, 1, false));
    load(1);
    store.define(
        new Ddl.DropColumns(NAME, false, List.of(new Ddl.ColumnName("B", "S"))), Commit.CLOCK);

    assertThat(bytesAfter(DAY / 2)).isGreaterThan(ROUND_BYTES);
    assertThat(bytesAfter(DAY)).isLessThan(ROUND_BYTES / 4);
  }
}
