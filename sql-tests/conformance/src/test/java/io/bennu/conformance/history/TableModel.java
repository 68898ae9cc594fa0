package io.bennu.conformance.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The SQL table T through time: its columns, and which rows its name stood for. */
final class TableModel {
  static final Column INDEXED = new Column("P", "A", "INTEGER", 0);
  static final List<Column> FIRST_COLUMNS = List.of(
      INDEXED,
      new Column("P", "B", "VARCHAR", 0),
      new Column("Q", "C", "BIGINT", 0),
      new Column("R", "D", "VARCHAR", 0));
  static final List<Column> DYNAMIC =
      List.of(new Column("P", "X", "INTEGER", 0), new Column("Q", "Y", "VARCHAR", 0));

  /** A time in which the name stood for one life, or for none while the table was dropped. */
  record Period(long from, long to, Life life) {}

  private final List<Period> periods = new ArrayList<>();

  private final NavigableMap<Long, List<Column>> schemas = new TreeMap<>();
  private final Map<Column, Long> dropped = new HashMap<>();
  private final Map<Life, Long> ended = new HashMap<>();
  private final Set<Life> outlived = new HashSet<>();
  private final Map<Life, Long> horizons = new HashMap<>();
  private final Clock clock;

  private long historyRanOutUntil = Long.MIN_VALUE;

  TableModel(Life first, Clock clock) {
    this.clock = clock;
    periods.add(new Period(Long.MIN_VALUE, Stamp.FOREVER, first));
    schemas.put(Long.MIN_VALUE, FIRST_COLUMNS);
  }

  Life life() {
    return current().life;
  }

  Life lifeAt(long time) {
    return periods.stream().filter(period -> time < period.to).findFirst().orElseThrow().life;
  }

  Period current() {
    return periods.get(periods.size() - 1);
  }

  List<Period> periods() {
    return periods.stream().filter(period -> period.life != null).toList();
  }

  /** The last time that has been beyond some family's HISTORY. */
  long historyRanOutUntil() {
    return Math.max(historyRanOutUntil, clock.now() - life().rules.shortestHistory());
  }

  List<Column> declared() {
    return schemas.lastEntry().getValue();
  }

  List<Column> everDeclared() {
    return Stream.concat(declared().stream(), dropped.keySet().stream()).toList();
  }

  List<Column> declaredAt(long time) {
    return schemas.floorEntry(time).getValue();
  }

  static List<Column> withDynamic(List<Column> declared) {
    return Stream.concat(declared.stream(), DYNAMIC.stream()).toList();
  }

  SortedMap<Key, RowVersion> present() {
    return life().rows(write -> true, clock.now());
  }

  SortedMap<Key, RowVersion> asOf(long time) {
    return lifeAt(time).rows(write -> write.time() <= time, time);
  }

  void add(Column column) {
    schemas.put(
        clock.now(), Stream.concat(declared().stream(), Stream.of(column)).toList());
  }

  void drop(Column column) {
    schemas.put(
        clock.now(), declared().stream().filter(each -> !each.equals(column)).toList());
    dropped.put(column, clock.now());
  }

  /** Puts other rows, or no table, in the place of the current ones. */
  void replaceLife(Life next) {
    if (life() != null) {
      ended.put(life(), clock.now());
    }
    ended.remove(next);
    outlived.remove(next);
    periods.set(periods.size() - 1, new Period(current().from, clock.now(), life()));
    periods.add(new Period(clock.now(), Stamp.FOREVER, next));
  }

  /** Notes what retention lets go by now. */
  void age() {
    List<Column> columns = withDynamic(everDeclared());
    for (Life life : allLives()) {
      life.released.update(
          columns, column -> dropped.getOrDefault(column, Stamp.FOREVER), clock.now());
      historyRanOutUntil = Math.max(historyRanOutUntil, clock.now() - life.rules.shortestHistory());
    }
    ended.forEach((life, end) -> {
      if (clock.now() - end >= life.rules.most().history()) {
        outlived.add(life);
      }
    });
  }

  private List<Life> allLives() {
    return Stream.concat(ended.keySet().stream(), Stream.ofNullable(life())).toList();
  }

  void compacted() {
    allLives().forEach(life -> horizons.put(life, life.released.visibleUntil()));
  }

  /** Whether the HISTORY of dropped or truncated rows has run out. */
  boolean isOutlived(Life life) {
    return outlived.contains(life);
  }

  /** Whether a row has expired with dynamic cells since a time. No write may put that off. */
  boolean dynamicCellsExpired(Key key, long since) {
    return life().keys().contains(key)
        && life().versions(key, write -> true).stream()
            .anyMatch(row -> row.end() == row.expiry().time()
                && row.end() >= since
                && row.end() <= clock.now()
                && row.upserts().stream()
                    .anyMatch(write -> DYNAMIC.stream().anyMatch(write::sets)));
  }

  /** Whether what reaches back to this time may get 72000. */
  boolean mayRefuse(long time) {
    return mayRefuse(lifeAt(time), time);
  }

  boolean mayRefuse(Life life, long time) {
    return isOutlived(life) || time <= horizons.getOrDefault(life, Long.MIN_VALUE);
  }
}
