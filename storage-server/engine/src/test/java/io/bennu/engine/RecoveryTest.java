package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static io.bennu.engine.Fixtures.errorOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.disk.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opening a folder that was left in some state. */
class RecoveryTest {
  @TempDir
  Path folder;

  private TableSchema writeThreeCommits() {
    try (Engine engine = Engine.open(folder)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, NAME, Retention.DEFAULT);
      for (long key = 0; key < 6; key += 2) {
        Fixtures.upsert(store, table, List.of(List.of(key), List.of(key + 1)));
      }
      return table;
    }
  }

  private Path logFile() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("commits"))) {
      return files.findFirst().orElseThrow();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 45})
  void dropsATornLastCommitWholeAndGoesOn(int bytesLost) throws IOException {
    TableSchema table = writeThreeCommits();
    byte[] closed = Files.readAllBytes(logFile());
    byte[] log = Arrays.copyOf(closed, closed.length - Log.HEADER_BYTES);
    Arrays.fill(log, log.length - bytesLost, log.length, (byte) 0x55);
    Files.write(logFile(), log);
    // Closing noted the segment's size there.
    Files.delete(folder.resolve("bennu.segments"));

    try (Engine engine = Engine.open(folder)) {
      Fixtures.upsert(engine.connect(), table, List.of(List.of(9L)));
    }
    try (Engine engine = Engine.open(folder)) {
      assertThat(Fixtures.readAll(engine.connect(), table, ReadView.UNBOUNDED))
          .extracting(row -> row.get(0))
          .containsExactly(0L, 1L, 2L, 3L, 9L);
    }
  }

  @Test
  void refusesALogWithAnyByteOfItsCommitsDamaged() throws IOException {
    writeThreeCommits();
    byte[] log = Files.readAllBytes(logFile());
    for (int at = 0; at < log.length - Log.HEADER_BYTES; at += 23) {
      log[at] ^= 4;
      Files.write(logFile(), log);
      assertThat(errorOf(() -> Engine.open(folder).close()))
          .as("byte %d", at)
          .isEqualTo(SqlError.DAMAGED_DATA);
      log[at] ^= 4;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void refusesEntriesThatHaveLostTheirLastWrites(boolean cutShort) throws IOException {
    try (Engine engine = Engine.open(folder)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, NAME, Retention.DEFAULT);
      Fixtures.upsert(store, table, List.of(List.of(1L)));
      engine.compactor().compact(engine.parts().catalog().require(NAME), Depth.MINOR);
    }
    Path log = folder
        .resolve("entries")
        .toFile()
        .listFiles((in, name) -> name.endsWith(".log"))[0]
        .toPath();
    byte[] bytes = Files.readAllBytes(log);
    bytes[bytes.length - 20] ^= 4;
    Files.write(log, cutShort ? Arrays.copyOf(bytes, bytes.length - 20) : bytes);

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(errorOf(() -> Engine.open(folder).close())).isEqualTo(SqlError.DAMAGED_DATA);
    }
  }

  @Test
  void refusesAnotherFormatAndLeavesTheFolderUsable() throws IOException {
    writeThreeCommits();
    Path format = folder.resolve("bennu.format");
    String ours = Files.readString(format);
    Files.writeString(format, "Bennu format 999\n");
    assertThatThrownBy(() -> Engine.open(folder)).hasMessageContainingAll("format 999", "format 1");

    Files.writeString(format, ours);
    try (Engine engine = Engine.open(folder)) {
      assertThat(engine.connect().tables(ReadView.UNBOUNDED)).hasSize(1);
    }
  }

  @Test
  void compactionGivesDiskSpaceBackWhereverTheDeletedRowsLay() throws IOException {
    Random random = new Random(1);
    try (Engine engine = Engine.open(folder)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, NAME, new Retention(0, 1, false));
      Fixtures.upsert(
          store,
          table,
          LongStream.range(0, 40_000)
              .mapToObj(key ->
                  List.<Object>of(key, random.nextLong(), Long.toHexString(random.nextLong())))
              .toList());
      store.define(new Ddl.Compact(NAME), Commit.CLOCK);
      long full = folderBytes();

      List<List<Object>> most =
          LongStream.range(4_096, 40_000).mapToObj(List::<Object>of).toList();
      store.commit(new Commit(
          List.of(
              Fixtures.write(table, Write.Kind.DELETE, table.columns().subList(0, 1), most, null)),
          Commit.CLOCK));
      store.define(new Ddl.Compact(NAME), Commit.CLOCK);
      assertThat(folderBytes()).isLessThan(full / 4);
    }
  }

  private long folderBytes() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }

  @Test
  void refusesAPathThatRocksDbWouldMisspell() {
    assumeThat(System.getProperty("sun.jnu.encoding")).isEqualTo("UTF-8");
    Engine.open(folder.resolve("données")).close();
    assertThatThrownBy(() -> Engine.open(folder.resolve("😀"))).hasMessageContaining("emoji");
  }

  @Test
  void refusesAFolderThatIsOpen() throws IOException {
    try (Engine engine = Engine.open(folder)) {
      assertThat(errorOf(() -> Engine.open(folder))).isEqualTo(SqlError.DATABASE_IN_USE);
      Path locks = Path.of("/proc/locks");
      if (Files.exists(locks)) {
        assertThat(Files.readString(locks))
            .as("the locks that other processes see")
            .contains(":" + Files.getAttribute(folder.resolve("bennu.lock"), "unix:ino") + " ");
      }
      assertThat(engine.connect().tables(ReadView.UNBOUNDED)).isEmpty();
    }
  }

  @Test
  void anInterruptedThreadCanCommit() {
    Thread.currentThread().interrupt();
    try {
      TableSchema table = writeThreeCommits();
      try (Engine engine = Engine.open(folder)) {
        assertThat(Fixtures.readAll(engine.connect(), table, ReadView.UNBOUNDED))
            .hasSize(6);
      }
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }
}
