package io.bennu.engine.statistics;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The statistics of one engine's tables, each taken when first wanted. Any thread may call it. */
public final class Statistics {
  /** The share of a table's rows that may be written before it is sampled again. */
  private static final double TOLERATED_CHANGE = 0.2;

  private record Entry(TableStatistics statistics, int version, long writes) {}

  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();

  /** The caller must have pinned the tablets at this commit. */
  public TableStatistics of(Table table, long pinnedCommit) {
    TableSchema schema = table.definition().current();
    List<Tablet> tablets = table.tablets().list();
    long writes = tablets.stream().mapToLong(Statistics::writes).sum();
    Entry entry = entries.get(schema.id());
    if (entry == null
        || entry.version != schema.version()
        || Math.abs(writes - entry.writes) > TOLERATED_CHANGE * entry.statistics.rows()) {
      entry = new Entry(Sample.take(schema, tablets, pinnedCommit), schema.version(), writes);
      entries.put(schema.id(), entry);
    }
    return entry.statistics;
  }

  public void forget(long tableId) {
    entries.remove(tableId);
  }

  /** Its rows, and the changes to them that no compaction has folded in. */
  private static long writes(Tablet tablet) {
    long writes =
        tablet.storedRows() + tablet.newRows().count() + tablet.delta().changeCount();
    for (Run run : tablet.runs()) {
      writes += run.groups().stream().mapToLong(group -> group.patchCount()).sum();
    }
    return writes;
  }
}
