package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.type.DataType;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.journal.Entries;
import io.bennu.engine.journal.KeyPage;
import io.bennu.engine.tablet.RowKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One seeded history of a multi-tenant table. The changes that its consumers read must be the
 * differences between the {@link Model}'s states.
 */
final class FeedHistory implements AutoCloseable {
  private static final List<String> TENANTS = List.of("a", "ab", "b");
  private static final int KEY_PARTS = 2;

  /** The tenant is empty for a TRUNCATE, and the images have every column. */
  private record Change(
      long time, String tenant, String operation, List<Object> before, List<Object> after) {
    List<Object> asSeenBy(String reader) {
      List<Object> row = new ArrayList<>(List.of(operation));
      row.addAll(before.subList(reader.isEmpty() ? 0 : 1, before.size()));
      row.addAll(after.subList(reader.isEmpty() ? 0 : 1, after.size()));
      return row;
    }
  }

  private static final class Consumer {
    String tenant = "";
    long position;
    int seen;
  }

  private final Thread owner = Thread.currentThread();
  private final Random random;
  private final AtomicLong clock = new AtomicLong(1_000);
  private final Resources resources;
  private final boolean rowTimestamps;
  private final boolean mortal;
  private final List<Change> changes = new ArrayList<>();
  private final List<Consumer> consumers = new ArrayList<>();
  private Disk disk = new Disk();
  private Engine engine;
  private Store store;
  private Model model;
  private long shortestHistory = Long.MAX_VALUE;
  private boolean compacting;
  private boolean committing;
  private int changesRead;

  FeedHistory(long seed) {
    random = new Random(seed);
    resources = Fixtures.varied(
        seed,
        Fixtures.resources(
            Fixtures.tiny(pick(List.of(600, 1 << 20))), pick(List.of(2_000, 1 << 24)), clock::get));
    rowTimestamps = seed % 4 == 0;
    mortal = seed % 2 == 1;
    open();
    TableOptions options = new TableOptions(
        pick(List.of(0, 3)), "0", true, Retention.DEFAULT, true, false, false, Map.of());
    store.define(
        new Ddl.CreateTable(
            Fixtures.NAME,
            false,
            List.of(
                new Ddl.ColumnDefinition(
                    new Ddl.ColumnName("", "TENANT"), DataType.VARCHAR, true, null),
                Fixtures.column("", "ID", DataType.BIGINT, null),
                Fixtures.column("A", "N", DataType.BIGINT, 7L),
                Fixtures.column("B", "S", DataType.VARCHAR, null)),
            List.of(
                new Ddl.KeyDefinition("TENANT", random.nextBoolean()),
                new Ddl.KeyDefinition("ID", random.nextBoolean(), rowTimestamps, "")),
            withRandomRetention(options),
            List.of()),
        Commit.CLOCK);
    startModel();
    for (String tenant : List.of("", "", "a", "b")) {
      consumers.add(new Consumer());
      consumers.get(consumers.size() - 1).tenant = tenant;
    }
  }

  private void open() {
    disk.onBlobWrite = () -> {
      if (compacting
          && !Fixtures.makesLargeCommits(resources)
          && Thread.currentThread().equals(owner)
          && random.nextInt(10) == 0) {
        commit();
        consume(pick(consumers));
      }
    };
    disk.onRead = () -> {
      if (committing && random.nextInt(40) == 0) {
        throw SqlError.STORAGE_FAILURE.with("A read failed.");
      }
    };
    engine = disk.open(resources);
    store = engine.connect();
  }

  private void startModel() {
    model = new Model(Feeds.table(store).key());
    model.setOptions(Feeds.table(store).options(), 0);
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private TableOptions withRandomRetention(TableOptions options) {
    return options.withRetention(
        randomRetention(), random.nextBoolean() ? Map.of() : Map.of("B", randomRetention()));
  }

  private Retention randomRetention() {
    long history = pick(List.of(0L, 40L, 150L, 1_000_000L, 1_000_000L));
    shortestHistory = Math.min(shortestHistory, history);
    long ttl = mortal ? pick(List.of(10L, 60L, Retention.FOREVER)) : Retention.FOREVER;
    return new Retention(history, pick(List.of(1, 3)), random.nextBoolean(), ttl);
  }

  private long commitTime() {
    return CommitClock.millisOf(engine.parts().timeline().clock().lastCommit());
  }

  void step() {
    clock.addAndGet(pick(List.of(0, 0, 1, 3, 10)));
    int choice = random.nextInt(100);
    if (choice < 50) {
      commit();
    } else if (choice < 62) {
      compacting = true;
      engine
          .compactor()
          .compact(engine.parts().catalog().require(Fixtures.NAME), pick(List.of(Depth.values())));
      compacting = false;
    } else if (choice < 66) {
      engine.compactor().sweep();
    } else if (choice < 69) {
      Disk next = random.nextBoolean() ? disk : disk.afterPowerLoss();
      engine.close();
      disk = next;
      open();
    } else if (choice < 70) {
      TableSchema table = Feeds.table(store);
      TableOptions options = withRandomRetention(table.options());
      store.define(
          new AlterTable.SetOptions(Fixtures.NAME, table.version(), options), Commit.CLOCK);
      model.setOptions(options, Feeds.table(store).timestamp());
    } else if (choice < 71) {
      store.define(new Ddl.Truncate(Fixtures.NAME, random.nextBoolean(), false), Commit.CLOCK);
      changes.add(new Change(commitTime(), "", "TRUNCATE", absent(List.of()), absent(List.of())));
      startModel();
    } else {
      consume(pick(consumers));
    }
  }

  private void commit() {
    TableSchema table = Feeds.table(store);
    long chosen =
        !rowTimestamps && random.nextInt(5) == 0 ? clock.get() - random.nextInt(40) : Commit.CLOCK;
    List<Write> writes = new ArrayList<>();
    List<Model.Version> versions = new ArrayList<>();
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      writes.add(randomWrite(table, versions));
    }
    long timestamp;
    committing = true;
    try {
      timestamp = store.commit(new Commit(writes, chosen));
    } catch (BennuException e) {
      assertThat(e.error()).isIn(SqlError.STORAGE_FAILURE, SqlError.SNAPSHOT_TOO_OLD);
      return;
    } finally {
      committing = false;
    }
    Map<List<Object>, List<Object>> before = state(table);
    Set<List<Object>> keys = new LinkedHashSet<>();
    for (Model.Version version : versions) {
      keys.add(version.key());
      long dated = rowTimestamps ? (Long) version.key().get(1) : timestamp;
      model.add(new Model.Version(version.key(), dated, version.delete(), version.cells()));
    }
    Map<List<Object>, List<Object>> after = state(table);
    keys.removeIf(key -> !before.containsKey(key) && !after.containsKey(key));
    for (List<Object> key : inFeedOrder(table, keys)) {
      changes.add(new Change(
          commitTime(),
          (String) key.get(0),
          !before.containsKey(key) ? "INSERT" : after.containsKey(key) ? "UPDATE" : "DELETE",
          before.getOrDefault(key, absent(List.of())),
          after.getOrDefault(key, absent(key))));
    }
  }

  /** A large commit promises no order among its changes, so the journal is asked for it. */
  private List<List<Object>> inFeedOrder(TableSchema table, Set<List<Object>> written) {
    RowKeys rowKeys = new RowKeys(table);
    List<List<Object>> keys = new ArrayList<>(written);
    if (Fixtures.makesLargeCommits(resources)) {
      Map<Key, Long> positions = new HashMap<>();
      Entries journal = engine.parts().catalog().get(table.id()).journal().entries();
      for (int page = 0; page < journal.pageCount(); page++) {
        KeyPage entries = journal.page(page).read();
        for (int i = 0; i < entries.count(); i++) {
          positions.put(KeySearch.keyAt(entries.keys(), i), entries.mark(i).position());
        }
      }
      keys.sort(Comparator.comparing(key -> {
        ByteWriter bytes = new ByteWriter(32);
        for (int part = 0; part < KEY_PARTS; part++) {
          rowKeys.codec().putValue(part, key.get(part), bytes);
        }
        return positions.get(rowKeys.stored(Key.wrap(bytes.toArray())));
      }));
    }
    return keys;
  }

  private static List<Object> absent(List<Object> key) {
    List<Object> row = new ArrayList<>(key);
    row.addAll(Collections.nCopies(4 - key.size(), null));
    return row;
  }

  private Map<List<Object>, List<Object>> state(TableSchema table) {
    Map<List<Object>, List<Object>> rows = new HashMap<>();
    model
        .read(ReadView.UNBOUNDED, commitTime(), table.columns())
        .forEach(row -> rows.put(row.subList(0, KEY_PARTS), row));
    return rows;
  }

  private Write randomWrite(TableSchema table, List<Model.Version> versions) {
    boolean delete = random.nextInt(4) == 0;
    List<Column> columns = table.columns().stream()
        .filter(column -> column.isKey() || (!delete && random.nextBoolean()))
        .toList();
    List<List<Object>> rows = new ArrayList<>();
    for (int left = 1 + random.nextInt(pick(List.of(1, 3, 12))); left > 0; left--) {
      List<Object> key = List.of(pick(TENANTS), 250L * random.nextInt(pick(List.of(1, 20))));
      List<Object> row = new ArrayList<>(key);
      Map<Integer, Object> cells = new HashMap<>();
      for (Column column : columns.subList(KEY_PARTS, columns.size())) {
        long number = random.nextInt(1000);
        row.add(
            number < 100
                ? null
                : column.type().equals(DataType.BIGINT) ? (Object) number : "s" + number);
        cells.put(column.id(), row.get(row.size() - 1));
      }
      rows.add(row);
      versions.add(new Model.Version(key, 0, delete, cells));
    }
    return Fixtures.write(
        table, delete ? Write.Kind.DELETE : Write.Kind.UPSERT, columns, rows, null);
  }

  private void consume(Consumer consumer) {
    int limit = pick(List.of(1, 4, 30, 10_000));
    List<Integer> due = new ArrayList<>();
    for (int i = consumer.seen; i < changes.size() && due.size() < limit; i++) {
      String tenant = changes.get(i).tenant;
      if (consumer.tenant.isEmpty() || tenant.isEmpty() || tenant.equals(consumer.tenant)) {
        due.add(i);
      }
    }
    try (Store reader = engine.connect(consumer.tenant)) {
      List<List<Object>> page = new ArrayList<>();
      SqlError error =
          Fixtures.errorOf(() -> page.addAll(Feeds.changes(reader, consumer.position, limit)));
      if (error != null) {
        assertThat(error).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
        assertThat(due).as("a reader who has seen everything is never refused").isNotEmpty();
        assertThat(clock.get() - changes.get(due.get(0)).time)
            .isGreaterThanOrEqualTo(shortestHistory);
        consumer.position = Feeds.position(reader);
        consumer.seen = changes.size();
        return;
      }
      assertThat(page.stream().map(row -> row.subList(1, row.size())).toList())
          .isEqualTo(
              due.stream().map(i -> changes.get(i).asSeenBy(consumer.tenant)).toList());
      if (!page.isEmpty()) {
        consumer.position = Feeds.positionAfter(page);
        consumer.seen = due.get(due.size() - 1) + 1;
        changesRead += page.size();
      }
    }
  }

  int changesRead() {
    return changesRead;
  }

  @Override
  public void close() {
    engine.close();
  }
}
