package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Moment;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;

/** An engine on a fake clock and a disk that can lose power, with short ways to flash back. */
abstract class FlashbackRig {
  static final Retention MINUTE = new Retention(60_000, 1, false);
  static final Ddl UNDROP = new Flashback.ToBeforeDrop(Fixtures.NAME, null);
  static final Ddl DROP = new Ddl.DropTable(Fixtures.NAME, false);
  static final Ddl TRUNCATE = new Ddl.Truncate(Fixtures.NAME, false, false);

  final AtomicLong clock = new AtomicLong(1_000_000);
  Disk disk = new Disk();

  /** As for {@link Fixtures#varied}, from the next opening on. */
  long seed;

  Engine engine = open();
  Store store = engine.connect();

  private Engine open() {
    return disk.open(
        Fixtures.varied(seed, Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 24, clock::get)));
  }

  @AfterEach
  void close() {
    engine.close();
  }

  void losePower() {
    disk = disk.afterPowerLoss();
    engine.close();
    engine = open();
    store = engine.connect();
  }

  /** Returns a time that all earlier commits are dated by, and no later one. */
  long mark() {
    return clock.getAndIncrement();
  }

  long run(Ddl ddl) {
    return store.define(ddl, Commit.CLOCK);
  }

  long flashback(long time) {
    return run(new Flashback.ToTime(
        Fixtures.NAME, new Moment(new Expr.Literal(time, DataType.BIGINT), "UTC")));
  }

  TableSchema table() {
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  /** Null if there was no such table. */
  List<List<Object>> rowsAt(long before) {
    return store
        .table(Fixtures.NAME, before)
        .map(table -> Fixtures.readAll(store, table, before))
        .orElse(null);
  }

  static List<List<Object>> rows(long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(key -> List.<Object>of(key, key, "v" + key))
        .toList();
  }

  void createFilled(int count) {
    Fixtures.upsert(store, Fixtures.createSimple(store, Fixtures.NAME, MINUTE), rows(0, count));
    run(Indexes.create("I", false, List.of(Indexes.column("N", DataType.BIGINT)), null));
  }
}
