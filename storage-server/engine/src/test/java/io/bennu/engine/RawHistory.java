package io.bennu.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellCondition;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random mutations of a raw table, held against a map from each cell to its versions. */
final class RawHistory implements AutoCloseable {
  private static final List<String> FAMILIES = List.of("a", "b");
  private static final List<String> NAMES = List.of("\0", "p", "p\0", "p\0\1", "pq", "z");
  private static final List<DataType> TYPES = List.of(
      DataType.VARCHAR, DataType.VARCHAR, DataType.VARCHAR, DataType.BIGINT, DataType.VARBINARY);

  private record Cell(String row, String family, String qualifier) {}

  private final Random random;
  private final Resources resources;
  private final Map<Snapshot, List<List<Object>>> snapshots = new HashMap<>();
  private final Map<Cell, NavigableMap<Long, Long>> model = new TreeMap<>(
      Comparator.comparing(Cell::row).thenComparing(Cell::family).thenComparing(Cell::qualifier));
  private final AtomicLong now = new AtomicLong(1_000_000);
  private Disk disk = new Disk();
  private Engine engine;
  private Store store;

  RawHistory(long seed) {
    random = new Random(seed);
    resources = Fixtures.varied(
        seed, Fixtures.resources(Fixtures.tiny(seed % 2 == 0 ? 600 : 1 << 16), 1 << 20, now::get));
    open();
    TableOptions options = new TableOptions(0, "0", true, new Retention(5, 1_000, false));
    store.define(new RawDdl.Create(Fixtures.NAME, false, FAMILIES, options), Commit.CLOCK);
  }

  private void open() {
    engine = disk.open(resources);
    store = engine.connect();
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private static byte[] bytes(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  void step() {
    now.addAndGet(random.nextInt(3));
    switch (random.nextInt(24)) {
      case 0, 1 ->
        engine.maintain(
            engine.parts().catalog().require(Fixtures.NAME),
            any(List.of(Depth.values())),
            () -> false);
      case 2 -> {
        Disk left = disk.afterPowerLoss();
        close();
        disk = left;
        snapshots.clear();
        open();
      }
      case 3 -> snapshots.put(store.snapshot(), expected(everything(1)));
      case 4 -> {
        snapshots.forEach((snapshot, cells) -> {
          assertSame(read(everything(1), snapshot), cells, "a snapshot");
          snapshot.close();
        });
        snapshots.clear();
      }
      default -> mutate();
    }
    for (CellScan scan :
        List.of(everything(CellFilter.ALL_VERSIONS), anyScan(), newestOfSomeRows())) {
      assertSame(read(scan, null), expected(scan), scan);
    }
  }

  static void assertSame(List<List<Object>> actual, List<List<Object>> expected, Object what) {
    assertThat(actual)
        .withFailMessage(() -> "%s lacks %s, and has %s or another order"
            .formatted(
                what,
                expected.stream().filter(row -> !actual.contains(row)).toList(),
                actual.stream().filter(row -> !expected.contains(row)).toList()))
        .isEqualTo(expected);
  }

  private void mutate() {
    List<RowMutation> rows = IntStream.rangeClosed(0, random.nextInt(3))
        .mapToObj(any -> new RowMutation(
            bytes(any(NAMES)),
            random.nextInt(5) > 0
                ? null
                : new CellCondition(
                    any(FAMILIES),
                    bytes(any(NAMES)),
                    any(List.of(CellCondition.Test.values())),
                    bytes(50)),
            anyEdits(),
            anyEdits()))
        .toList();
    Mutated outcome = store.mutate(Fixtures.NAME, rows);
    List<Boolean> held = new ArrayList<>();
    List<Long> sums = new ArrayList<>();
    for (RowMutation row : rows) {
      String key = new String(row.row(), UTF_8);
      CellCondition condition = row.condition();
      boolean holds = true;
      if (condition != null) {
        Map.Entry<Long, Long> newest =
            versions(key, condition.family(), condition.qualifier()).lastEntry();
        holds = condition.holds(newest == null ? null : bytes(newest.getValue()));
        held.add(holds);
      }
      (holds ? row.edits() : row.otherwise())
          .forEach(edit -> apply(key, edit, outcome.timestamp(), sums));
    }
    assertThat(outcome).isEqualTo(new Mutated(outcome.timestamp(), held, sums));
  }

  private List<CellEdit> anyEdits() {
    return Stream.generate(this::anyEdit).limit(1 + random.nextInt(3)).toList();
  }

  private CellEdit anyEdit() {
    String family = any(FAMILIES);
    byte[] qualifier = bytes(any(NAMES.subList(0, 3)));
    return switch (random.nextInt(30)) {
      case 0 -> CellEdit.deleteRow();
      case 1 -> CellEdit.deleteFamily(family);
      case 2, 3, 4 -> CellEdit.deleteColumn(family, qualifier);
      case 5, 6, 7, 8 -> CellEdit.deleteVersion(family, qualifier, anyTimestamp());
      case 9, 10, 11 -> CellEdit.increment(family, qualifier, 1);
      default ->
        CellEdit.put(
            family,
            qualifier,
            random.nextBoolean() ? Commit.CLOCK : anyTimestamp(),
            bytes(random.nextInt(100)));
    };
  }

  private long anyTimestamp() {
    return any(List.of(0L, 4L, 15L, now.get() - 2, now.get(), now.get() + 3, Long.MAX_VALUE));
  }

  private NavigableMap<Long, Long> versions(String row, String family, byte[] qualifier) {
    return model.computeIfAbsent(
        new Cell(row, family, new String(qualifier, UTF_8)), any -> new TreeMap<>());
  }

  private void apply(String row, CellEdit edit, long clock, List<Long> sums) {
    NavigableMap<Long, Long> versions = versions(row, edit.family(), edit.qualifier());
    switch (edit.kind()) {
      case PUT ->
        versions.put(
            edit.timestamp() == Commit.CLOCK ? clock : edit.timestamp(),
            ByteBuffer.wrap(edit.value()).getLong());
      case INCREMENT -> {
        Map.Entry<Long, Long> newest =
            versions.isEmpty() ? Map.entry(0L, 0L) : versions.lastEntry();
        versions.put(Math.max(clock, newest.getKey()), newest.getValue() + 1);
        sums.add(newest.getValue() + 1);
      }
      case DELETE_VERSION -> versions.remove(edit.timestamp());
      case DELETE_COLUMN -> versions.clear();
      case DELETE_FAMILY ->
        model.keySet().removeIf(cell -> cell.row.equals(row) && cell.family.equals(edit.family()));
      case DELETE_ROW -> model.keySet().removeIf(cell -> cell.row.equals(row));
    }
  }

  private static CellScan everything(int versions) {
    CellFilter filter = new CellFilter(CellFilter.ALL_COLUMNS, null, 0, Long.MAX_VALUE, versions);
    return new CellScan(Fixtures.NAME, List.of(KeyRange.ALL), false, filter, CellScan.ALL_ROWS);
  }

  private CellScan newestOfSomeRows() {
    List<CellFilter.Columns> columns =
        List.of(new CellFilter.Columns(any(List.of("a", "")), KeyRange.ALL));
    CellFilter filter = new CellFilter(columns, null, 0, Long.MAX_VALUE, 1);
    return new CellScan(
        Fixtures.NAME, List.of(anyRange()), false, filter, any(List.of(1L, 3L, CellScan.ALL_ROWS)));
  }

  private KeyRange anyRange() {
    byte[] name = bytes(any(NAMES));
    return any(List.of(
        KeyRange.ALL,
        ByteKeys.only(name),
        ByteKeys.only(name),
        ByteKeys.startingWith(name),
        new KeyRange(Key.MIN, ByteKeys.of(name)),
        new KeyRange(ByteKeys.of(name).afterPrefix(), Key.MAX)));
  }

  private CellScan anyScan() {
    int count = 1 + random.nextInt(2);
    CellFilter filter = new CellFilter(
        Stream.generate(() -> new CellFilter.Columns(any(List.of("a", "b", "")), anyRange()))
            .limit(count)
            .toList(),
        random.nextInt(4) == 0 ? "p.?" : null,
        random.nextInt(3) == 0 ? anyTimestamp() : 0,
        random.nextInt(3) == 0 ? anyTimestamp() : Long.MAX_VALUE,
        any(List.of(1, 2, CellFilter.ALL_VERSIONS)));
    return new CellScan(
        Fixtures.NAME,
        Stream.generate(this::anyRange).limit(count).toList(),
        random.nextBoolean(),
        filter,
        any(List.of(1L, 2L, CellScan.ALL_ROWS)));
  }

  private static boolean holds(KeyRange range, String name) {
    Key key = ByteKeys.of(bytes(name));
    return range.start().compareTo(key) <= 0 && key.compareTo(range.end()) < 0;
  }

  private List<List<Object>> expected(CellScan scan) {
    CellFilter filter = scan.filter();
    NavigableMap<String, List<List<Object>>> rows = new TreeMap<>();
    model.forEach((cell, versions) -> versions.descendingMap().entrySet().stream()
        .filter(version -> version.getKey() >= filter.minTimestamp()
            && version.getKey() <= filter.maxTimestamp()
            && scan.rows().stream().anyMatch(range -> holds(range, cell.row))
            && (filter.qualifierPattern() == null
                || cell.qualifier.matches(filter.qualifierPattern()))
            && filter.columns().stream()
                .anyMatch(some -> cell.family.startsWith(some.family())
                    && holds(some.qualifiers(), cell.qualifier)))
        .limit(filter.versions())
        .forEach(version -> rows.computeIfAbsent(cell.row, any -> new ArrayList<>())
            .add(List.of(
                cell.row, cell.family, cell.qualifier, version.getKey(), version.getValue()))));
    return (scan.reverse() ? rows.descendingMap() : rows)
        .values().stream().limit(scan.rowLimit()).flatMap(List::stream).toList();
  }

  private List<List<Object>> read(CellScan scan, Snapshot snapshot) {
    List<List<Object>> cells =
        Fixtures.drain(store.readCells(scan, new ReadView(snapshot, ReadView.UNBOUNDED)), TYPES);
    cells.forEach(cell -> cell.set(4, ByteBuffer.wrap((byte[]) cell.get(4)).getLong()));
    return cells;
  }

  @Override
  public void close() {
    engine.close();
  }
}
