package io.bennu.engine.statistics;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The statistics of one engine's tables, each taken when first wanted. Any thread may call it. */
public final class Statistics {
  /** The share of a table's rows that may be written before it is sampled again. */
  private static final double TOLERATED_CHANGE = 0.2;

  private static final int ROWS_PER_MILLI = 5;
  private static final long LONGEST_MILLIS = 600_000;

  /** In a cluster, {@code writes} is the commit that was sampled. */
  private record Entry(TableStatistics statistics, int version, long writes, long staleAt) {}

  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();

  /** The pin must hold the tablets. */
  public TableStatistics of(Table table, Readers.Pin pin) {
    TableSchema schema = table.definition().current();
    SharedRows shared = table.tablets().shared();
    if (shared != null) {
      return of(table, shared, pin);
    }
    List<Tablet> tablets = table.tablets().list();
    long writes = tablets.stream().mapToLong(Statistics::writes).sum();
    Entry entry = entries.get(schema.id());
    if (entry == null
        || entry.version != schema.version()
        || (entry.staleAt != Retention.FOREVER && pin.millis() >= entry.staleAt)
        || Math.abs(writes - entry.writes) > TOLERATED_CHANGE * entry.statistics.rows()) {
      Visibility visibility = Visibility.of(
          table.definition().lifetimes(), pin.commit(), ReadView.UNBOUNDED, pin::millis);
      entry = new Entry(
          Sample.take(schema, tablets, visibility), schema.version(), writes, staleAt(schema, pin));
      entries.put(schema.id(), entry);
    }
    return entry.statistics;
  }

  /**
   * A cluster does not count writes, so a sample lasts about as long as a fifth more rows would
   * take to write.
   */
  private TableStatistics of(Table table, SharedRows shared, Readers.Pin pin) {
    TableSchema schema = table.definition().current();
    Entry entry = entries.get(schema.id());
    if (entry == null
        || entry.version != schema.version()
        || (pin.millis() >= entry.staleAt
            && (pin.commit() != entry.writes || table.definition().lifetimes().areSet()))) {
      SharedRows.Sampled sample = shared.sample(pin.commit());
      TableStatistics taken = Sample.of(
          schema,
          sample.stretches(),
          sample.share(),
          Visibility.of(
              table.definition().lifetimes(), pin.commit(), ReadView.UNBOUNDED, pin::millis));
      long lasts = (long) (TOLERATED_CHANGE * taken.rows() / ROWS_PER_MILLI);
      entry = new Entry(
          taken,
          schema.version(),
          pin.commit(),
          Math.min(staleAt(schema, pin), pin.millis() + Math.min(lasts, LONGEST_MILLIS)));
      entries.put(schema.id(), entry);
    }
    return entry.statistics;
  }

  /** When expiry may have changed as much as is tolerated, were the rows written evenly. */
  private static long staleAt(TableSchema schema, Readers.Pin pin) {
    long ttl = schema.options().familyRetention().values().stream()
        .mapToLong(Retention::ttlMillis)
        .reduce(schema.options().retention().ttlMillis(), Math::min);
    return ttl == Retention.FOREVER ? ttl : pin.millis() + (long) (TOLERATED_CHANGE * ttl);
  }

  public void forget(long tableId) {
    entries.remove(tableId);
  }

  /** Its rows, and the changes to them that no compaction has folded in. */
  private static long writes(Tablet tablet) {
    long writes =
        tablet.storedRows() + tablet.newRows().count() + tablet.delta().changeCount();
    for (Run run : tablet.runs()) {
      writes += run.patchedChanges();
    }
    return writes;
  }
}
