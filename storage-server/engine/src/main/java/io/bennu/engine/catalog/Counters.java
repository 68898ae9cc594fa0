package io.bennu.engine.catalog;

import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.SequenceOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.RecordCodec;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.shared.Cluster;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far each sequence and identity column has counted. All sessions draw from one counter, so
 * values have no gaps. The disk is told of a position ahead of it, where a crash resumes; closing
 * tells it the exact one. Any thread may call it.
 */
public final class Counters {
  /** What a counter belongs to. */
  record Source(long id, String tenant, String name, SequenceOptions options) {}

  /** How many values had been drawn, at most. */
  record Position(long drawn) {}

  private static final RecordCodec<Position> POSITION = RecordCodec.of(Position.class);

  private final KeyValueStore entries;
  private final Map<Long, Counter> counters = new ConcurrentHashMap<>();

  /** Null unless it does the counting. */
  private final @Nullable Cluster cluster;

  Counters(KeyValueStore entries, @Nullable Cluster cluster) {
    this.cluster = cluster;
    this.entries = entries;
  }

  static Stream<Source> of(CatalogObject object) {
    return object instanceof Sequence sequence
        ? Stream.of(new Source(
            sequence.id(), sequence.tenant(), "Sequence " + sequence.name(), sequence.options()))
        : Stream.empty();
  }

  static Stream<Source> of(TableSchema table) {
    return table.columns().stream()
        .flatMap(column -> column.generator() instanceof Generator.Identity identity
            ? Stream.of(new Source(
                identity.sequenceId(),
                CatalogObject.GLOBAL,
                "The identity column " + table.name() + "." + column.name(),
                identity.options()))
            : Stream.empty());
  }

  /** Starts a counter, or gives one that exists its new name. */
  void open(Source source) {
    counters.computeIfAbsent(source.id(), id -> new Counter(source)).source = source;
  }

  /** A draw that is under way may store its position again, which nothing will read. */
  void drop(long id) {
    counters.remove(id);
  }

  /** Stops the counter of a table that may come back, and stores its exact position. */
  void suspend(long id) {
    Counter counter = counters.remove(id);
    Edits edits = new Edits();
    if (counter != null) {
      counter.close(edits);
    }
    if (!edits.isEmpty()) {
      entries.write(edits, false);
    }
  }

  /** Has a counter that is yet to be opened start where another is. */
  void copy(long id, long sourceId, Edits edits) {
    start(id, drawn(sourceId), edits);
  }

  long drawn(long id) {
    Counter counter = counters.get(id);
    return cluster != null
        ? cluster.count(id, 0, Long.MAX_VALUE, 0)
        : counter == null ? stored(id) : counter.drawn();
  }

  /** Has a counter that is yet to be opened start after so many values. */
  void start(long id, long drawn, Edits edits) {
    edits.put(EntryKind.COUNTER.key(id), POSITION.toBytes(new Position(drawn)));
  }

  private long stored(long id) {
    return drawn(entries.get(EntryKind.COUNTER.key(id)));
  }

  /** What an {@link EntryKind#COUNTER} entry, or the lack of one, stands for. */
  public static long drawn(byte @Nullable [] position) {
    return position == null ? 0 : POSITION.fromBytes(position).drawn();
  }

  /** As {@link Store#nextValues}. */
  public long draw(long id, long count, String tenant) {
    Counter counter = counters.get(id);
    if (counter == null || !Tenants.sees(tenant, counter.source.tenant())) {
      throw SchemaRules.staleObject();
    }
    if (cluster == null) {
      return counter.draw(count);
    }
    Source source = counter.source;
    SequenceOptions options = source.options();
    options.requireValues(source.name(), 0, count);
    long drawn = cluster.count(id, count, options.valueCount(), Math.max(0, options.cache() - 1));
    if (!counter.equals(counters.get(id))) {
      // DDL came first, and so the counter may have started again.
      throw SchemaRules.staleObject();
    }
    options.requireValues(source.name(), drawn, count);
    return options.valueAt(drawn);
  }

  /** The value that would be drawn next, or null if none is left or it was dropped. */
  public @Nullable Long peek(long id) {
    Counter counter = counters.get(id);
    if (counter == null) {
      return null;
    }
    long drawn = cluster == null ? counter.drawn() : cluster.count(id, 0, Long.MAX_VALUE, 0);
    SequenceOptions options = counter.source.options();
    return options.hasValues(drawn, 1) ? options.valueAt(drawn) : null;
  }

  /** Gives back the values that were reserved and not drawn. No more can be drawn. */
  public void close() {
    Edits edits = new Edits();
    counters.values().forEach(counter -> counter.close(edits));
    if (!edits.isEmpty()) {
      entries.write(edits, true);
    }
  }

  private final class Counter {
    private final byte[] key;
    private volatile Source source;
    private long drawn;
    private long reserved;
    private boolean closed;

    Counter(Source source) {
      this.source = source;
      this.key = EntryKind.COUNTER.key(source.id());
      this.drawn = stored(source.id());
      this.reserved = drawn;
    }

    synchronized long draw(long count) {
      if (closed) {
        throw equals(counters.get(source.id()))
            ? SqlError.CONNECTION_CLOSED.with("The database is closed.")
            : SchemaRules.staleObject();
      }
      SequenceOptions options = source.options();
      options.requireValues(source.name(), drawn, count);
      if (drawn + count > reserved) {
        long ahead = Math.min(options.cache() - 1, Long.MAX_VALUE - drawn - count);
        Edits edits = new Edits();
        long position = drawn + count + Math.max(0, ahead);
        edits.put(key, POSITION.toBytes(new Position(position)));
        entries.write(edits, true);
        reserved = position;
      }
      long first = options.valueAt(drawn);
      drawn += count;
      return first;
    }

    synchronized long drawn() {
      return drawn;
    }

    synchronized void close(Edits edits) {
      closed = true;
      if (reserved > drawn) {
        edits.put(key, POSITION.toBytes(new Position(drawn)));
      }
    }
  }
}
