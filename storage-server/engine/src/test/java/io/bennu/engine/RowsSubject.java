package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One writer's keys in two {@link Fixtures#createSimple simple} tables, which each commit changes
 * alike. A state is the rows by key.
 */
final class RowsSubject extends Subject<Map<Long, List<Object>>> {
  /** Enough to make a large commit, in a {@link FaultRig}. */
  static final int MANY_ROWS = 24;

  private static final int KEYS = 120;
  private static final int PASTS_CHECKED = 3;

  private final List<TableName> names;
  private final long firstKey;
  private final boolean durable;

  /** The states that were acknowledged, by timestamp. */
  private final NavigableMap<Long, Map<Long, List<Object>>> past = new TreeMap<>();

  /** In each value, so that no two commits lead to the same state. */
  private long serial;

  RowsSubject(TableName first, TableName second, int writer, boolean durable) {
    super(Map.of());
    this.names = List.of(first, second);
    this.firstKey = (long) writer * KEYS;
    this.durable = durable;
  }

  @Override
  void change(Store store, Random random) {
    commit(store, random, random.nextInt(12) == 0 ? MANY_ROWS : 1 + random.nextInt(3));
  }

  /** Upserts so many rows, and deletes one. */
  void commit(Store store, Random random, int count) {
    Map<Long, List<Object>> next = new TreeMap<>(state());
    List<Long> keys = random
        .longs(firstKey, firstKey + KEYS)
        .distinct()
        .limit(count + 1)
        .boxed()
        .toList();
    serial++;
    List<List<Object>> rows = keys.stream()
        .skip(1)
        .map(key -> List.<Object>of(key, serial * 10_000 + key, "commit " + serial))
        .toList();
    next.remove(keys.get(0));
    rows.forEach(row -> next.put((Long) row.get(0), row));
    List<Write> writes = tables(store)
        .flatMap(table -> Stream.of(
            Fixtures.write(table, Write.Kind.UPSERT, table.columns(), rows, null),
            Fixtures.write(
                table,
                Write.Kind.DELETE,
                table.columns().subList(0, 1),
                List.of(List.of(keys.get(0))),
                null)))
        .toList();
    attempt(next, durable, () -> {
      long timestamp = store.commit(new Commit(writes, Commit.CLOCK));
      if (durable) {
        past.put(timestamp, next);
      }
    });
  }

  private Stream<TableSchema> tables(Store store) {
    return names.stream().map(name -> store.table(name, ReadView.UNBOUNDED).orElseThrow());
  }

  @Override
  Map<Long, List<Object>> read(Store store) {
    return read(store, ReadView.UNBOUNDED);
  }

  private Map<Long, List<Object>> read(Store store, long before) {
    List<Map<Long, List<Object>>> both = tables(store)
        .map(table -> {
          Map<Long, List<Object>> rows = new TreeMap<>();
          Fixtures.readAll(store, table, before).stream()
              .filter(this::isOwn)
              .forEach(row -> assertThat(rows.put((Long) row.get(0), row)).isNull());
          return rows;
        })
        .toList();
    assertThat(both.get(1)).as("the two halves of the commits").isEqualTo(both.get(0));
    return both.get(0);
  }

  private boolean isOwn(List<Object> row) {
    return (Long) row.get(0) / KEYS == firstKey / KEYS;
  }

  @Override
  void checkRest(Store store, Random random) {
    List<Long> times = new ArrayList<>(past.keySet());
    for (int i = 0; i < PASTS_CHECKED && !times.isEmpty(); i++) {
      long time = i == 0 ? past.lastKey() : times.get(random.nextInt(times.size()));
      assertThat(read(store, time + 1)).as("the rows as of %d", time).isEqualTo(past.get(time));
    }
  }
}
