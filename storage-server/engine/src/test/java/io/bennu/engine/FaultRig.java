package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.bulk.BulkSizes;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.disk.FaultyDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** A tiny database on a {@link FaultyDisk}, and the model of all that is in it. */
final class FaultRig implements AutoCloseable {
  static final int WRITERS = 3;

  private static final TableName TWIN = new TableName("", "U");
  private static final TableName UNFORCED = new TableName("", "V");
  private static final TableName UNFORCED_TWIN = new TableName("", "W");
  private static final TableName PROBE = new TableName("", "P");
  private static final TableName SEQUENCE = new TableName("", "Q");

  final FaultyDisk disk;
  final Random random;
  final List<RowsSubject> writers = IntStream.range(0, WRITERS)
      .mapToObj(writer -> new RowsSubject(Fixtures.NAME, TWIN, writer, true))
      .toList();
  final RowsSubject unforced = new RowsSubject(UNFORCED, UNFORCED_TWIN, 0, false);
  final TableSubject table = new TableSubject();
  final DraftSubject draft = new DraftSubject();
  final IndexSubject index = new IndexSubject();
  final AccountsSubject accounts = new AccountsSubject();
  final RawSubject raw = new RawSubject();
  final DynamicSubject dynamic = new DynamicSubject(true);

  /** It moves at every reading, so each commit has a timestamp of its own. */
  private final AtomicLong clock = new AtomicLong(1_000_000);

  final Resources resources;
  private volatile long lastDrawn;
  private Engine engine;
  private Store store;

  /** The folder must be empty. */
  FaultRig(Path folder, long seed) {
    this(folder, seed, Fixtures.tiny(1 << 14));
  }

  FaultRig(Path folder, long seed, Sizes sizes) {
    this.disk = new FaultyDisk(folder, seed);
    this.random = new Random(seed);
    Resources usual = Fixtures.resources(sizes, 1 << 22, clock::incrementAndGet);
    BulkSizes bulk = new BulkSizes(RowsSubject.MANY_ROWS * 200, 16, 6_000, 4_000, 0);
    this.resources = new Resources(
        usual.cache(),
        usual.maintenance(),
        usual.sizes(),
        new CommitMemory.Pool(1 << 24, bulk),
        usual.wallMillis());
  }

  void open() {
    open(resources);
  }

  /** So that recovery writes out each commit that it replays. */
  void openWithNoRoomForDeltas() {
    open(Fixtures.withNoRoomForDeltas(resources));
  }

  private void open(Resources given) {
    engine = Engine.open(disk.openFolder(), given);

    store = engine.connect();
  }

  void createTables() {
    Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);
    Fixtures.createSimple(store, TWIN, Retention.DEFAULT);
    Fixtures.createSimple(store, PROBE, Retention.DEFAULT);
    TableOptions options = new TableOptions(0, "0", false, Retention.DEFAULT);
    Fixtures.createSimple(store, UNFORCED, options);
    Fixtures.createSimple(store, UNFORCED_TWIN, options);
    SequenceDefinition cacheOfTwo = new SequenceDefinition(null, null, null, null, false, 2L);
    store.define(new ObjectDdl.CreateSequence(SEQUENCE, false, cacheOfTwo), Commit.CLOCK);
  }

  Engine engine() {
    return engine;
  }

  Store store() {
    return store;
  }

  List<Subject<?>> subjects() {
    List<Subject<?>> all = new ArrayList<>(writers);
    all.addAll(List.of(unforced, table, draft, index, accounts, raw, dynamic));
    return all;
  }

  void change(Subject<?> subject, int times) {
    for (int i = 0; i < times; i++) {
      subject.change(store, random);
    }
  }

  /** Of the first writer. */
  void commit(int rows) {
    writers.get(0).commit(store, random, rows);
  }

  /** A sequence may skip values, but never gives one again. */
  void draw(Store session) {
    long id =
        session.object(CatalogObject.Kind.SEQUENCE, SEQUENCE).orElseThrow().id();
    long value = session.nextValues(id, 1);
    assertThat(value).isGreaterThan(lastDrawn);
    lastDrawn = value;
  }

  Table firstTable() {
    return engine.parts().catalog().require(Fixtures.NAME);
  }

  void compact(Depth depth) {
    for (TableName name : List.of(Fixtures.NAME, UNFORCED, TWIN, UNFORCED_TWIN)) {
      compact(name, depth);
    }
  }

  void compact(TableName name, Depth depth) {
    engine.maintain(engine.parts().catalog().require(name), depth, () -> false);
  }

  /** Does at once what the background does now and then. */
  void sweep() {
    for (boolean more = true; more; ) {
      more = engine.compactor().sweep();
    }
  }

  /** Returns the disk's refusal of the work, or null. Any other failure is the test's. */
  BennuException refusalOf(Runnable work) {
    try {
      work.run();
      return null;
    } catch (BennuException e) {
      boolean ofDisk = List.of(
              SqlError.STORAGE_FAILURE, SqlError.DISK_FULL, SqlError.COMMIT_OUTCOME_UNKNOWN)
          .contains(e.error());
      if (!ofDisk || !disk.hasStruck()) {
        throw e;
      }
      return e;
    }
  }

  /** Reads still work, and show each change whole or not at all. */
  private void checkOpen() {
    subjects().forEach(subject -> subject.checkOpen(store));
  }

  /** Holds all of the database against the model, as {@link Subject#settle} says. */
  void settle(boolean lostPower) {
    subjects().forEach(subject -> subject.settle(store, lostPower, random));
    checkFeed(store);
    Checks.requireClean(engine);
    draw(store);
  }

  /** Each change starts from where the one before ended, and together they give the table. */
  static void checkFeed(Store store) {
    Map<Object, List<Object>> rows = new HashMap<>();
    for (List<Object> change : Feeds.changes(store, 0, Integer.MAX_VALUE)) {
      List<Object> after = change.subList(5, 8);
      List<Object> before =
          after.get(1) == null ? rows.remove(after.get(0)) : rows.put(after.get(0), after);
      assertThat(change.get(3)).as("%s", change).isEqualTo(before == null ? null : before.get(1));
    }
    assertThat(Fixtures.readAll(store, Feeds.table(store), ReadView.UNBOUNDED))
        .as("the sum of the feed")
        .containsExactlyInAnyOrderElementsOf(rows.values());
  }

  /**
   * Ends a fault that is no crash, and returns its step. Reads work meanwhile. So do writes
   * afterwards, unless a force has failed; then it ends the process.
   */
  String goOn(FaultyDisk.Fault fault) {
    checkOpen();

    String step = disk.heal();
    Runnable write = () -> Fixtures.upsert(
        store, store.table(PROBE, ReadView.UNBOUNDED).orElseThrow(), List.of(List.of(1L)));
    if (fault == FaultyDisk.Fault.ERROR
        && step != null
        && step.matches("force (?!bennu.segments).*")) {
      // The thread that met it may be one of the background, which has yet to say so.
      for (int i = 0; i < 10_000 && Fixtures.errorOf(write) == null; i++) {
        LockSupport.parkNanos(1_000_000);
      }
      assertThat(Fixtures.errorOf(write)).as("after %s", step).isEqualTo(SqlError.STORAGE_FAILURE);
      checkOpen();
      kill();
    } else {
      write.run();
      settle(false);
      compact(Depth.MINOR);
    }
    return step;
  }

  /** Ends the process without a word to the disk. Returns the step of the fault, if it has come. */
  String kill() {
    String step = disk.stop();
    close();
    disk.heal();
    return step;
  }

  boolean isOpen() {
    return engine != null;
  }

  @Override
  public void close() {
    if (engine != null) {
      store.close();
      engine.close();
      engine = null;
    }
  }
}
