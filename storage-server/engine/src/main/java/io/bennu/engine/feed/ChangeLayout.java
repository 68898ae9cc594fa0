package io.bennu.engine.feed;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.scan.BlockFilter;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.journal.Mark;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@link ChangeColumns} that a scan asks for, and the table's columns behind them. */
final class ChangeLayout {
  private final List<Column> requested;
  private final @Nullable Column[] shown;
  private final List<Column> cells;
  private final Map<Integer, Column> cellsById = new HashMap<>();
  private final ZoneRules zone;

  ChangeLayout(List<Column> requested, Definition table, ZoneId zone) {
    this.requested = requested;
    this.zone = zone.getRules();
    this.shown = new Column[requested.size()];
    Arrays.setAll(shown, index -> shownBy(requested.get(index), table));
    this.cells = Arrays.stream(shown)
        .filter(Objects::nonNull)
        .filter(column -> !column.isKey())
        .distinct()
        .toList();
    cells.forEach(column -> cellsById.put(column.id(), column));
  }

  private static @Nullable Column shownBy(Column asked, Definition table) {
    Column fixed = ChangeColumns.FIXED.stream()
        .filter(each -> each.id() == asked.id())
        .findFirst()
        .orElse(null);
    Column shown = fixed == null ? table.findColumn(ChangeColumns.shownId(asked)) : null;
    Column known = shown == null ? fixed : ChangeColumns.imageOf(asked).of(shown);
    if (known == null || !known.type().equals(asked.type())) {
      throw SchemaRules.staleObject();
    }
    return shown;
  }

  List<Column> requested() {
    return requested;
  }

  /** The table's column behind a requested one; null for one that tells of the change itself. */
  @Nullable
  Column shown(int index) {
    return shown[index];
  }

  /** The table's columns outside the key that are needed. */
  List<Column> cells() {
    return cells;
  }

  RowReplay.Reading reading(Table table) {
    return new RowReplay.Reading(
        table.id(), cells, cellsById::get, table.definition().lifetimes());
  }

  /** Of the position, the commit or its time. */
  long value(Column fixed, Mark mark) {
    if (fixed.id() != ChangeColumns.COMMIT_TIME.id()) {
      return fixed.id() == ChangeColumns.POSITION.id() ? mark.position() : mark.commit();
    }
    Instant time = timeOf(mark);
    return time.toEpochMilli() + 1000L * zone.getOffset(time).getTotalSeconds();
  }

  private static Instant timeOf(Mark mark) {
    return Instant.ofEpochMilli(CommitClock.millisOf(mark.commit()));
  }

  /** What is known of the changes from one mark to another. */
  BlockFilter.Statistics between(Mark first, Mark last) {
    return new BlockFilter.Statistics() {
      @Override
      public long min(int column) {
        return ascends(column) ? value(requested.get(column), first) : Long.MIN_VALUE;
      }

      @Override
      public long max(int column) {
        return ascends(column) ? value(requested.get(column), last) : Long.MAX_VALUE;
      }

      private boolean ascends(int column) {
        int id = requested.get(column).id();
        if (id != ChangeColumns.COMMIT_TIME.id()) {
          return id == ChangeColumns.POSITION.id() || id == ChangeColumns.COMMIT.id();
        }
        ZoneOffsetTransition change = zone.nextTransition(timeOf(first));
        return change == null || change.getInstant().isAfter(timeOf(last));
      }
    };
  }
}
