package io.bennu.conformance.cluster;

import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.cluster.foreign.ForeignViews;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A {@link SimulatedCluster}'s other tables. It gives the least that it may, and notes what. */
public final class SimulatedForeignTables implements ForeignTables, OtherTables {
  private static final Comparator<Cell> IN_ROW = Comparator.comparing(Cell::family)
      .thenComparing(Cell::qualifier, Arrays::compareUnsigned)
      .thenComparing(Cell::timestamp, Comparator.reverseOrder());

  private record Table(
      Set<String> families, NavigableSet<Key> starts, NavigableMap<Key, Set<Cell>> rows) {}

  /** One call of {@link #scan} or {@link #get}. */
  record Call(boolean get, Set<String> families, int rows) {}

  private final Map<String, Table> tables = new HashMap<>();
  private final List<Call> calls = new ArrayList<>();
  private final AtomicInteger openReaders = new AtomicInteger();

  @Override
  public synchronized void create(String table, List<String> families, List<byte[]> splits) {
    Table made =
        new Table(new TreeSet<>(families), new TreeSet<>(Set.of(Key.MIN)), new TreeMap<>());
    splits.forEach(split -> made.starts.add(Key.wrap(split)));
    tables.put(table, made);
  }

  @Override
  public synchronized void addFamily(String table, String family) {
    table(table).families.add(family);
  }

  @Override
  public synchronized void dropFamily(String table, String family) {
    table(table).families.remove(family);
    table(table).rows.values().forEach(row -> row.removeIf(cell -> cell.family().equals(family)));
  }

  @Override
  public synchronized void put(String table, List<Cell> cells) {
    for (Cell cell : cells) {
      Set<Cell> row =
          table(table).rows.computeIfAbsent(Key.wrap(cell.row()), key -> new TreeSet<>(IN_ROW));
      row.remove(cell);
      row.add(cell);
    }
  }

  @Override
  public synchronized void stir(String table, Random random) {
    List<Key> rows = List.copyOf(table(table).rows.keySet());
    table(table).starts.add(rows.get(random.nextInt(rows.size())));
  }

  @Override
  public synchronized void dropAll() {
    tables.clear();
  }

  /** Those since it was last asked. */
  synchronized List<Call> takeCalls() {
    List<Call> taken = List.copyOf(calls);
    calls.clear();
    return taken;
  }

  int openReaders() {
    return openReaders.get();
  }

  private Table find(String name) {
    return tables.get(name.replaceFirst("^default:", ""));
  }

  private Table table(String name) {
    return Optional.ofNullable(find(name)).orElseThrow(() -> ForeignViews.gone(name));
  }

  @Override
  public synchronized Optional<List<String>> families(String table) {
    return Optional.ofNullable(find(table)).map(found -> List.copyOf(found.families));
  }

  @Override
  public synchronized List<Key> starts(String table) {
    return List.copyOf(table(table).starts);
  }

  @Override
  public synchronized Reader scan(
      String table, KeyRange rows, boolean reverse, Wanted wanted, int rowLimit) {
    NavigableMap<Key, Set<Cell>> some =
        table(table).rows.subMap(rows.start(), true, rows.end(), false);
    return read(
        table, (reverse ? some.descendingMap() : some).values().stream(), wanted, rowLimit, false);
  }

  @Override
  public synchronized Reader get(String table, List<Key> rows, Wanted wanted) {
    Map<Key, Set<Cell>> all = table(table).rows;
    return read(
        table,
        rows.stream().map(key -> all.getOrDefault(key, Set.of())),
        wanted,
        rows.size(),
        true);
  }

  private Reader read(String table, Stream<Set<Cell>> rows, Wanted wanted, int limit, boolean get) {
    if (!table(table).families.containsAll(wanted.qualifiers().keySet())) {
      throw ForeignViews.familyGone(table);
    }
    List<List<Cell>> given = rows.map(row -> chosen(row, wanted))
        .filter(row -> !row.isEmpty())
        .limit(limit)
        .toList();
    calls.add(new Call(get, wanted.qualifiers().keySet(), given.size()));
    Iterator<Cell> cells = given.stream().flatMap(List::stream).iterator();
    openReaders.incrementAndGet();
    return new Reader() {
      @Override
      public Cell next(Runnable checkCancelled) {
        return cells.hasNext() ? cells.next() : null;
      }

      @Override
      public void close() {
        openReaders.decrementAndGet();
      }
    };
  }

  private static List<Cell> chosen(Set<Cell> row, Wanted wanted) {
    List<Cell> chosen = new ArrayList<>();
    Cell last = null;
    int versions = 0;
    for (Cell cell : row) {
      List<KeyRange> ranges = wanted.qualifiers().get(cell.family());
      if (ranges == null
          || cell.timestamp() < wanted.minTimestamp()
          || cell.timestamp() >= wanted.before()) {
        continue;
      }
      boolean older = last != null
          && last.family().equals(cell.family())
          && Arrays.equals(last.qualifier(), cell.qualifier());
      versions = older ? versions + 1 : 1;
      if (KeyPrefixes.holds(ranges, cell.qualifier(), 0, cell.qualifier().length)) {
        if (versions <= wanted.versions()) {
          chosen.add(cell);
        }
      } else if (last == null && wanted.everyRow()) {
        chosen.add(
            new Cell(cell.row(), cell.family(), cell.qualifier(), cell.timestamp(), new byte[0]));
      }
      last = cell;
    }
    return chosen;
  }
}
