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
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Applies one commit's mutations of a raw table, each seeing those before it. Needs the lock. */
final class RawEdits {
  final List<Boolean> held = new ArrayList<>();
  final List<Long> sums = new ArrayList<>();

  private final Table table;
  private final Stamp stamp;
  private final boolean dated;

  /** The cells that were touched, by family and key. */
  private final Map<String, NavigableMap<Key, RawCell>> families = new TreeMap<>();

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
        case DELETE_ROW ->
          table.companions().keySet().forEach(family -> cells(row, family).forEach(this::delete));
        case DELETE_FAMILY -> cells(row, edit.family()).forEach(this::delete);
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
        .flatMap(family -> cells(row, family).stream())
        .anyMatch(cell -> cell.newest() != null);
  }

  /** Null if nothing was ever written to the family. */
  private @Nullable RawCell cell(byte[] row, String family, byte[] qualifier) {
    Companion companion = Companion.of(table, family);
    return companion == null
        ? null
        : touched(family)
            .computeIfAbsent(
                KeyPrefixes.join(ByteKeys.of(row), ByteKeys.of(qualifier)),
                key -> new RawCell(
                    companion, stamp, row, qualifier, Companion.probe(companion.table(), key)));
  }

  /** All that a row may have in a family. */
  private Collection<RawCell> cells(byte[] row, String family) {
    Companion companion = Companion.of(table, family);
    if (companion == null) {
      return List.of();
    }
    Key key = ByteKeys.of(row);
    CompanionCursor cursor = new CompanionCursor(
        Reading.newest(stamp.timestamp()),
        companion,
        new Visibility(Long.MAX_VALUE, dated ? stamp.timestamp() + 1 : ReadView.UNBOUNDED),
        new KeySelection.Points(List.of(key)));
    while (cursor.next()) {
      if (cursor.cells.exists()) {
        cell(row, family, cursor.qualifier());
      }
    }
    return touched(family).subMap(key, key.afterPrefix()).values();
  }

  private NavigableMap<Key, RawCell> touched(String family) {
    return families.computeIfAbsent(family, any -> new TreeMap<>());
  }

  void addTo(List<TableWrite> writes) {
    LostPasts lost = new LostPasts(table);
    families.values().forEach(cells -> cells.values().forEach(cell -> cell.addTo(lost)));
    lost.addTo(writes);
    families.forEach((family, cells) -> {
      Companion companion = requireNonNull(Companion.of(table, family));
      CompanionRows erases = new CompanionRows(companion, Write.Kind.DELETE, 1);
      CompanionRows deletes = new CompanionRows(companion, Write.Kind.DELETE, 1);
      CompanionRows values = new CompanionRows(companion, Write.Kind.UPSERT, 1);
      cells.values().forEach(cell -> cell.addTo(erases, deletes, values));
      erases.addErasesTo(writes);
      deletes.addTo(writes);
      values.addTo(writes);
    });
  }
}
