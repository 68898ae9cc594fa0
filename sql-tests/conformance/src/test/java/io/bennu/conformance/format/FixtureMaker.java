package io.bennu.conformance.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.type.DataType;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.engine.StoredFeatures;
import io.bennu.engine.TinyEngine;
import io.bennu.engine.backup.Backup;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import io.bennu.jdbc.Stores;
import io.bennu.rpc.StorageServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Runs {@code contents.sql} on a clock of its own, and keeps the files as a crash would. */
final class FixtureMaker extends Transcript {
  private static final long START = 1_577_836_800_000L;
  private static final Sizes SIZES =
      new Sizes(400, 64 << 10, 200, 1 << 20, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 2);

  private final Path data;
  private final AtomicLong clock;
  private Served served;

  private record Served(TinyEngine engine, StorageServer server) {
    static Served start(Path data, AtomicLong clock) {
      TinyEngine engine = TinyEngine.open(data, clock::get, SIZES, 1 << 28);
      InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
      return new Served(engine, StorageServer.start(engine.database(), anyPort));
    }

    String url() {
      return "jdbc:bennu://127.0.0.1:" + server.port();
    }
  }

  private FixtureMaker(Path data, AtomicLong clock, Served served) throws SQLException {
    super(served.url());
    this.data = data;
    this.clock = clock;
    this.served = served;
  }

  /** The answers to reads are those of the database that wrote the files, before it closed. */
  static void make(Fixture fixture, Path scratch) throws Exception {
    Path files = scratch.resolve("files");
    Path data = files.resolve("data");
    AtomicLong clock = new AtomicLong(START);
    try (FixtureMaker maker = new FixtureMaker(data, clock, Served.start(data, clock))) {
      maker.play(script("contents"));
      List<String> features = StoredFeatures.in(maker.served.engine);
      assertThat(StoredFeatures.missingFrom(features))
          .as("what contents.sql lacks")
          .isEmpty();
      Backup.run(Stores.of(maker.connection()), files.resolve("backup"), (done, all) -> {});
      fixture.pack(files);
      fixture.save("features", features);
      fixture.save("reads", Transcript.of(maker.served.url(), script("reads")));
    }
    String copy = fixture.unpack(scratch.resolve("copy"), false);
    fixture.save("writes", Transcript.of(copy, script("writes")));
  }

  private static List<String> script(String name) throws IOException {
    return Files.readAllLines(Fixture.ALL.resolve(name + ".sql"));
  }

  @Override
  List<String> run(String sql) throws SQLException {
    try {
      return outcome(sql);
    } catch (SQLException e) {
      throw new SQLException(sql.strip() + ": " + e.getMessage(), e);
    } finally {
      clock.addAndGet(1_000);
    }
  }

  @Override
  void obey(String directive, String argument) throws Exception {
    switch (directive) {
      case "time" -> clock.set(Long.parseLong(argument));
      case "flush" -> served.engine.compactAll(Depth.MINOR);
      case "sweep" -> served.engine.sweep();
      case "restart" -> {
        close();
        served = Served.start(data, clock);
        connectTo(served.url());
      }
      case "raw" -> fillRawTable(argument);
      // Blobs that are replaced from now on stay on the disk, marked as garbage.
      case "hold" -> served.engine.database().connect().administer(new BackupRequest.Begin());
      case "draft" -> startDraft();
      default -> super.obey(directive, argument);
    }
  }

  private void fillRawTable(String name) throws SQLException {
    CellTable table = connection()
        .unwrap(CellStore.class)
        .createTable(name, Family.named("A").versions(3), Family.named("B"));
    table.mutate(Mutation.of("row")
        .put("A", "foo", 4, "old")
        .put("A", "foo", 9, "erased")
        .put("A", "foo", 15, "new"));
    table.increment("row", "B", "count", 3);
    table.mutate(Mutation.of("row").deleteVersion("A", "foo", 9));
    table.mutate(Mutation.of("deleted").put("A", "foo", "soon gone"));
    clock.addAndGet(1_000);
    table.mutate(Mutation.of("deleted").deleteRow());
  }

  /** As {@code CREATE TABLE unfinished AS}, which the crash interrupts. */
  private void startDraft() {
    Ddl.CreateTable create = new Ddl.CreateTable(
        new TableName("", "UNFINISHED"),
        false,
        List.of(new Ddl.ColumnDefinition(new Ddl.ColumnName("", "K"), DataType.BIGINT, true, null)),
        List.of(new Ddl.KeyDefinition("K", false)),
        new TableOptions(0, "0", true, Retention.DEFAULT),
        List.of());
    Stores.of(connection()).define(new Ddl.DraftTable(create), Commit.CLOCK);
  }

  @Override
  public void close() throws SQLException {
    super.close();
    served.server.close();
    served.engine.database().close();
  }
}
