package io.bennu.engine.flashback;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.TemporalText;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Readers;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Keeps the rows of a dropped table, and of its companions, while it is being brought back. */
public final class Comeback implements AutoCloseable {
  private final List<Table> held;
  private final Readers readers;

  /** Refuses if the table's HISTORY has run out, whether or not its rows have been purged. */
  public Comeback(Table table, CommitClock clock, Readers readers) {
    this.held = withCompanions(table).toList();
    this.readers = readers;
    long dropped =
        CommitClock.millisOf(requireNonNull(table.definition().drop()).commit());
    long history = table.definition().current().options().widestRetention().historyMillis();
    if (clock.nowMillis() - dropped >= history || !held.stream().allMatch(Table::holdRows)) {
      close();
      throw SqlError.SNAPSHOT_TOO_OLD.with(
          "Table %s was dropped or truncated at %s UTC, and its HISTORY has run out since, so it cannot come back. To have more time, give tables a longer HISTORY."
              .formatted(table.name(), TemporalText.format(Instant.ofEpochMilli(dropped))));
    }
  }

  private static Stream<Table> withCompanions(Table table) {
    return Stream.concat(Stream.of(table), table.companions().values().stream());
  }

  /**
   * Refuses if the table that is to make way has a row. The answer lasts only while the commit lock
   * is held.
   */
  public void requireEmpty(Table table) {
    Readers.Pins pins = readers.newSession();
    try (Readers.Pin pin = pins.pinTablets(null)) {
      // Only in a raw table does a row's existence lie with its cells.
      Stream<Table> holders =
          table.definition().current().options().raw() ? withCompanions(table) : Stream.of(table);
      if (holders.anyMatch(each -> TableState.of(
              each, Visibility.newest(each.definition().lifetimes(), pin.millis()), pin.commit())
          .hasRows())) {
        throw SqlError.TABLE_EXISTS.with(
            "Table %s has rows again since it was truncated, and they would be lost. Bring the old rows back as another table, with RENAME TO."
                .formatted(table.name()));
      }
    } finally {
      pins.close();
    }
  }

  @Override
  public void close() {
    held.forEach(Table::releaseRows);
  }
}
