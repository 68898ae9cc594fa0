package io.bennu.conformance.history;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

/** The versions of a SQL table that retention has let go, at any time so far. */
final class Released {
  private record CellVersion(Key key, Stamp stamp, Column column) {}

  /**
   * A step in a cell's history.
   *
   * @param value the write of its value or of NULL; null for a delete or an expiry
   */
  private record Event(long time, long committed, Write value) {
    boolean empties(Column column) {
      return value == null || value.clears(column);
    }
  }

  private final Life life;
  private final Set<CellVersion> versions = new HashSet<>();
  private long visibleUntil = Long.MIN_VALUE;

  Released(Life life) {
    this.life = life;
  }

  boolean contains(Write write, Column column) {
    return versions.contains(new CellVersion(write.key(), write.stamp(), column));
  }

  /** The last time at which any of them was visible. No compaction can move the horizon further. */
  long visibleUntil() {
    return visibleUntil;
  }

  /** @param droppedAt when each column was dropped, or {@link Stamp#FOREVER} */
  void update(List<Column> columns, ToLongFunction<Column> droppedAt, long now) {
    for (Key key : life.keys()) {
      List<RowVersion> row = life.versions(key, write -> true);
      update(Column.MARKER, life.rules.most(), events(key, row, Column.MARKER, now), now);
      for (Column column : columns) {
        update(column, life.rules.keep(column.family()), events(key, row, column, now), now);
      }
    }
    for (Column column : columns) {
      long dropped = droppedAt.applyAsLong(column);
      if (now - life.rules.keep(column.family()).history() >= dropped) {
        visibleUntil = Math.max(visibleUntil, dropped - 1);
      }
    }
  }

  private void update(Column column, Rules.Keep keep, List<Event> events, long now) {
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      List<Event> later = events.subList(i + 1, events.size());
      if (event.empties(column)) {
        // Once a delete is gone, nothing would hide a write that is dated before it.
        Write under = i == 0 ? null : events.get(i - 1).value;
        if (!life.rowTimestamped
            && now - event.committed >= keep.history()
            && (under == null || contains(under, column))) {
          visibleUntil = Math.max(visibleUntil, event.time - 1);
        }
      }
      if (event.value != null && !later.isEmpty() && releases(column, keep, event, later, now)) {
        versions.add(new CellVersion(event.value.key(), event.value.stamp(), column));
        if (!life.rowTimestamped || later.get(0).time > event.time) {
          visibleUntil = Math.max(visibleUntil, later.get(0).time - 1);
        }
      }
    }
  }

  private boolean releases(
      Column column, Rules.Keep keep, Event event, List<Event> later, long now) {
    // It may have expired before a back-dated write replaced it.
    long replaced = later.stream()
        .mapToLong(Event::committed)
        .reduce(life.expiry(event.value, column), Math::min);
    long rank = later.get(0).time == event.time
        ? Long.MAX_VALUE
        : 1
            + later.stream()
                .filter(e -> e.value != null)
                .map(Event::time)
                .distinct()
                .count();
    boolean deleted =
        later.stream().anyMatch(e -> e.empties(column)) || life.expiry(event.value, column) <= now;
    return keep.releases(now - Math.max(replaced, event.committed), rank, deleted);
  }

  private List<Event> events(Key key, List<RowVersion> row, Column column, long now) {
    List<Event> events = new ArrayList<>();
    int upserts = 0;
    for (Write write : life.writes(key)) {
      expireCell(events, column, Math.min(now, write.time()));
      if (write.isDelete()) {
        events.add(new Event(write.time(), write.committed(), null));
        continue;
      }
      if (write.sets(column)) {
        events.add(new Event(write.time(), write.committed(), write));
      }
      RowVersion version = row.get(upserts++);
      long expiry = version.expiry().time();
      if (expiry <= now
          && (version.next() == null || !version.expiry().isAfter(version.next().stamp()))) {
        expireCell(events, column, expiry);
        events.add(new Event(expiry, Math.max(expiry, write.committed()), null));
      }
    }
    expireCell(events, column, now);
    return events;
  }

  private void expireCell(List<Event> events, Column column, long until) {
    Write last = events.isEmpty() ? null : events.get(events.size() - 1).value;
    if (last != null && life.expiry(last, column) <= until) {
      long expiry = life.expiry(last, column);
      events.add(new Event(expiry, Math.max(expiry, last.committed()), null));
    }
  }
}
