package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Write;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellCondition;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.cell.MutationRules;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.TableWrite;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Applies one commit's mutations of a raw table, each seeing those before it. Needs the lock. */
final class RawEdits {
  final List<Boolean> held = new ArrayList<>();
  final List<Long> sums = new ArrayList<>();

  private final Table table;
  private final Stamp stamp;
  private final boolean dated;

  private final Map<String, Family> families = new TreeMap<>();

  /**
   * @param dated whether the commit has a chosen timestamp. Its puts and deletes are then ordered
   *     by time alone, as in any other table.
   */
  RawEdits(Table table, Stamp stamp, boolean dated) {
    this.table = table;
    this.stamp = stamp;
    this.dated = dated;
  }

  void apply(RowMutation mutation) {
    byte[] row = mutation.row();
    CellCondition condition = mutation.condition();
    boolean holds = true;
    if (condition != null) {
      RawCell cell = cell(row, condition.family(), condition.qualifier());
      RawCell.Value newest = cell == null ? null : cell.newest();
      holds = condition.holds(newest == null ? null : newest.bytes());
      held.add(holds);
    }
    for (CellEdit edit : holds ? mutation.edits() : mutation.otherwise()) {
      switch (edit.kind()) {
        case DELETE_ROW -> table.companions().keySet().forEach(family -> clear(row, family));
        case DELETE_FAMILY -> clear(row, edit.family());
        default -> {
          RawCell cell = cell(row, edit.family(), edit.qualifier());
          if (cell != null) {
            apply(edit, cell);
          }
        }
      }
    }
  }

  private void apply(CellEdit edit, RawCell cell) {
    long timestamp = edit.timestamp() == Commit.CLOCK ? stamp.timestamp() : edit.timestamp();
    switch (edit.kind()) {
      case PUT -> {
        if (dated) {
          cell.putPlainly(timestamp, edit.value());
        } else {
          cell.put(timestamp, edit.value());
        }
      }
      case INCREMENT -> increment(edit, cell);
      case DELETE_VERSION -> cell.deleteVersion(timestamp);
      default -> delete(cell);
    }
  }

  private void increment(CellEdit edit, RawCell cell) {
    RawCell.Value newest = cell.newest();
    long sum = MutationRules.sum(
        table.definition().current(), edit, newest == null ? null : newest.bytes());
    cell.put(
        Math.max(stamp.timestamp(), newest == null ? 0 : newest.timestamp()),
        ByteBuffer.allocate(Long.BYTES).putLong(sum).array());
    sums.add(sum);
  }

  private void delete(RawCell cell) {
    if (dated) {
      cell.deletePlainly();
    } else {
      cell.delete();
    }
  }

  boolean exists(byte[] row) {
    return table.companions().keySet().stream()
        .anyMatch(name -> requireNonNull(family(name)).hasCell(row));
  }

  private @Nullable RawCell cell(byte[] row, String name, byte[] qualifier) {
    Family family = family(name);
    return family == null ? null : family.cell(row, qualifier);
  }

  private void clear(byte[] row, String name) {
    Family family = family(name);
    if (family != null) {
      family.clear(row);
    }
  }

  /** Null if nothing was ever written to it. */
  private @Nullable Family family(String name) {
    Companion companion = Companion.of(table, name);
    return companion == null ? null : families.computeIfAbsent(name, any -> new Family(companion));
  }

  void addTo(List<TableWrite> writes) {
    LostPasts lost = new LostPasts(table);
    families.values().forEach(family -> family.addTo(writes, lost));
    lost.addTo(writes);
  }

  /** What the commit has done to one family. */
  private final class Family {
    private final Companion companion;
    private final NavigableMap<Key, RawCell> touched = new TreeMap<>();

    /** The rows that were deleted whole, and those of their cells that need nothing more. */
    private final Set<Key> cleared = new HashSet<>();

    private final CompanionRows swept;

    Family(Companion companion) {
      this.companion = companion;
      this.swept = new CompanionRows(companion, Write.Kind.DELETE, 1);
    }

    RawCell cell(byte[] row, byte[] qualifier) {
      Key rowKey = ByteKeys.of(row);
      return touched.computeIfAbsent(KeyPrefixes.join(rowKey, ByteKeys.of(qualifier)), key -> {
        RawCell cell =
            new RawCell(companion, stamp, row, qualifier, Companion.probe(companion.table(), key));
        if (cleared.contains(rowKey)) {
          delete(cell);
        }
        return cell;
      });
    }

    /** A row may be very wide, so a cell that a plain delete hides gets no object. */
    void clear(byte[] row) {
      Key key = ByteKeys.of(row);
      if (cleared.add(key)) {
        long before = dated ? stamp.timestamp() + 1 : ReadView.UNBOUNDED;
        for (CompanionCursor cursor = stored(key, new Visibility(Long.MAX_VALUE, before));
            cursor.next(); ) {
          if (cursor.cells.exists() && cursor.cells.lastWrite() > stamp.timestamp()) {
            cell(row, cursor.qualifier());
          } else if (cursor.cells.exists()) {
            swept.add(row, cursor.qualifier(), Commit.CLOCK);
          }
        }
      }
      touchedIn(key).forEach(RawEdits.this::delete);
    }

    boolean hasCell(byte[] row) {
      Key key = ByteKeys.of(row);
      CompanionCursor cursor = stored(key, Reading.newest(stamp.timestamp()).of(companion.table()));
      while (!cleared.contains(key) && cursor.next()) {
        if (cursor.cells.exists() && cell(row, cursor.qualifier()).newest() != null) {
          return true;
        }
      }
      return touchedIn(key).stream().anyMatch(cell -> cell.newest() != null);
    }

    private CompanionCursor stored(Key row, Visibility visibility) {
      KeySelection only = new KeySelection.Points(List.of(row));
      return new CompanionCursor(Reading.newest(stamp.timestamp()), companion, visibility, only);
    }

    private Collection<RawCell> touchedIn(Key row) {
      return touched.subMap(row, row.afterPrefix()).values();
    }

    void addTo(List<TableWrite> writes, LostPasts lost) {
      CompanionRows erases = new CompanionRows(companion, Write.Kind.DELETE, 1);
      CompanionRows deletes = new CompanionRows(companion, Write.Kind.DELETE, 1);
      CompanionRows values = new CompanionRows(companion, Write.Kind.UPSERT, 1);
      CompanionRows again = CompanionRows.again(companion);
      for (RawCell cell : touched.values()) {
        cell.addTo(lost);
        cell.addTo(erases, deletes, again, values);
      }
      swept.addTo(writes);
      erases.addErasesTo(writes);
      deletes.addTo(writes);
      again.addTo(writes);
      values.addTo(writes);
    }
  }
}
