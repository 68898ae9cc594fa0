package io.bennu.console;

import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlNames;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one row's cells. Neither of the store's listings has it all: the row's versions
 * show NULLs and deletes, and {@code CELLS} shows dynamic cells, a value written again, and what
 * one family keeps longer than the others.
 */
final class RowHistory {
  private static final int MAX_VERSIONS = 1_000;

  /** A raw table has no marker, and no types. */
  private static final String NOT_THE_MARKER = "(qualifier <> '_0' OR value_type IS NULL)";

  /** A null value is a cell that was set to NULL. The time is in epoch milliseconds. */
  record Event(
      String family, String column, long time, @Nullable String value) {
    private List<String> cell() {
      return List.of(family, column);
    }
  }

  /**
   * @param events oldest first
   * @param ends when the row was deleted, or expired
   * @param more whether older events were left out
   */
  record History(List<Event> events, List<Long> ends, boolean more) {}

  private record Version(long from, @Nullable Long to, List<@Nullable String> values) {}

  private final Line line;
  private final Target target;
  private final List<Schemas.Column> columns;
  private final List<Long> ends = new ArrayList<>();

  /** Up to this time, one of the listings is incomplete. */
  private long cutAt = Long.MIN_VALUE;

  private RowHistory(Line line, Target target, List<Schemas.Column> columns) {
    this.line = line;
    this.target = target;
    this.columns = columns;
  }

  static History read(Line line, Target target) throws SQLException {
    return new RowHistory(line, target, Schemas.columns(line, target)).read();
  }

  private History read() throws SQLException {
    List<Grid.Column> key = Schemas.key(columns).stream()
        .map(part -> new Grid.Column(part.name(), part.type(), part.kind()))
        .toList();
    if (key.isEmpty() || key.size() != target.key().size()) {
      throw SqlError.BAD_ARGUMENT.with("A history is that of one row of a table with a primary"
          + " key. Give every part of the key of " + target.sqlName() + ".");
    }
    List<Event> cells = cells(key.size());
    Target.Filter filter = target.keyFilter(key);
    String sql = "SELECT *, _VALID_FROM, _VALID_TO FROM " + target.sqlName()
        + " FOR SYSTEM_TIME ALL" + filter.sql()
        + " ORDER BY _VALID_FROM DESC, _VALID_TO DESC NULLS FIRST LIMIT " + (MAX_VERSIONS + 1);
    List<Version> versions = cells == null
        ? line.query(sql, filter.parameters(), this::versions)
        : line.queryIfAllowed(sql, filter.parameters(), this::versions);
    List<Event> events = merge(
        Objects.requireNonNullElse(versions, List.of()),
        Objects.requireNonNullElse(cells, List.of()));
    // A cell's newest event before the cut would seem to last until the next one that is shown.
    events.removeIf(event -> event.time() < cutAt);
    ends.removeIf(time -> time < cutAt);
    return new History(events, ends, cutAt > Long.MIN_VALUE);
  }

  /** Newest first; null for what has no cells to list. */
  private @Nullable List<Event> cells(int keyParts) throws SQLException {
    String from = " FROM TABLE(CELLS(" + SqlNames.text(target.sqlName()) + "))";
    List<Grid.Column> shape =
        line.queryIfAllowed("SELECT *" + from + " LIMIT 0", List.of(), Grid::columns);
    if (shape == null) {
      return null;
    }
    Target.Filter filter = target.keyFilter(shape.subList(0, keyParts));
    return line.queryIfAllowed(
        "SELECT family, qualifier, \"TIMESTAMP\", \"VALUE\"" + from + filter.sql() + " AND "
            + NOT_THE_MARKER + " ORDER BY 3 DESC LIMIT " + (MAX_VERSIONS + 1),
        filter.parameters(),
        rows -> {
          Grid.Room room = new Grid.Room();
          List<Event> events = new ArrayList<>();
          while (rows.next() && fits(events.size(), room, rows.getLong(3))) {
            events.add(new Event(
                rows.getString(1),
                Objects.toString(room.take(rows.getString(2))),
                rows.getLong(3),
                room.take(rows.getString(4))));
          }
          return events;
        });
  }

  private boolean fits(int count, Grid.Room room, long time) {
    boolean fits = count < MAX_VERSIONS && !room.isUsedUp();
    cutAt = fits ? cutAt : Math.max(cutAt, time);
    return fits;
  }

  /** Oldest first. */
  private List<Version> versions(ResultSet rows) throws SQLException {
    int width = columns.size();
    if (rows.getMetaData().getColumnCount() != width + 2) {
      throw target.justAltered();
    }
    Grid.Room room = new Grid.Room();
    List<Version> versions = new ArrayList<>();
    while (rows.next() && fits(versions.size(), room, line.epochMillis(rows, width + 1))) {
      List<@Nullable String> values = new ArrayList<>();
      for (int i = 1; i <= width; i++) {
        values.add(room.take(rows.getString(i)));
      }
      Long to = rows.getObject(width + 2) == null ? null : line.epochMillis(rows, width + 2);
      versions.add(new Version(line.epochMillis(rows, width + 1), to, values));
    }
    Collections.reverse(versions);
    return versions;
  }

  private List<Event> merge(List<Version> versions, List<Event> cells) {
    Map<List<String>, Long> firstWritten = new HashMap<>();
    cells.forEach(cell -> firstWritten.merge(cell.cell(), cell.time(), Math::min));
    List<Event> events = new ArrayList<>();
    Version before = null;
    for (int at = 0; at < versions.size(); at++) {
      Version version = versions.get(at);
      for (Event change : changes(before, version)) {
        // The oldest version also holds what earlier commits wrote.
        if (at > 0 || firstWritten.getOrDefault(change.cell(), Long.MAX_VALUE) >= change.time()) {
          events.add(change);
        }
      }
      Long to = version.to();
      boolean ended =
          to != null && (at + 1 == versions.size() || versions.get(at + 1).from() > to);
      if (ended) {
        ends.add(to);
      }
      before = ended ? null : version;
    }
    Set<Event> known = new HashSet<>();
    events.forEach(event -> known.add(withoutValue(event)));
    cells.stream().filter(cell -> !known.contains(withoutValue(cell))).forEach(events::add);
    events.sort(Comparator.comparingLong(Event::time));
    return events;
  }

  private static Event withoutValue(Event event) {
    return new Event(event.family(), event.column(), event.time(), null);
  }

  private List<Event> changes(@Nullable Version before, Version after) {
    List<Event> changes = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Schemas.Column column = columns.get(i);
      String value = after.values().get(i);
      if (column.keyPart() == 0
          && !Objects.equals(value, before == null ? null : before.values().get(i))) {
        changes.add(new Event(column.family(), column.name(), after.from(), value));
      }
    }
    return changes;
  }
}
