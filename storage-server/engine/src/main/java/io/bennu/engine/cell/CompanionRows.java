package io.bennu.engine.cell;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.List;

/** Gathers one write to a companion: of values, or of deletes. */
final class CompanionRows {
  private final Companion companion;
  private final Write.Kind kind;
  private final List<Column> columns;
  private final BatchBuilder rows;
  private final LongVectorBuilder timestamps;
  private boolean anyChosen;

  CompanionRows(Companion companion, Write.Kind kind, int capacity) {
    this(
        companion,
        kind,
        kind.keyOnly()
            ? companion.columns().subList(0, companion.rowParts() + 1)
            : companion.columns(),
        capacity);
  }

  /** For raw versions that are put again, each with {@link #valueAgain}. */
  static CompanionRows again(Companion companion) {
    List<Column> all = companion.table().definition().current().columns();
    return new CompanionRows(companion, Write.Kind.UPSERT, all, 1);
  }

  private CompanionRows(Companion companion, Write.Kind kind, List<Column> columns, int capacity) {
    this.companion = companion;
    this.kind = kind;
    this.columns = columns;
    List<DataType> types = new ArrayList<>(columns.size());
    columns.forEach(column -> types.add(column.type()));
    this.rows = new BatchBuilder(types, capacity);
    this.timestamps = new LongVectorBuilder(capacity);
    this.anyChosen = companion.isRaw();
  }

  /**
   * Adds a cell of the row at a position of a batch that starts with the owner's key. Its value
   * must follow, unless it is deleted.
   *
   * @param timestamp or {@link Commit#CLOCK} for the commit's
   */
  CompanionRows add(Batch owners, int position, byte[] qualifier, long timestamp) {
    for (int part = 0; part < companion.rowParts(); part++) {
      rows.column(part).append(owners.column(part), position);
    }
    return add(qualifier, timestamp);
  }

  /** Likewise in a raw table. */
  CompanionRows add(byte[] row, byte[] qualifier, long timestamp) {
    bytes(0).append(row, 0, row.length);
    return add(qualifier, timestamp);
  }

  private CompanionRows add(byte[] qualifier, long timestamp) {
    bytes(companion.rowParts()).append(qualifier, 0, qualifier.length);
    timestamps.append(timestamp);
    anyChosen |= timestamp != Commit.CLOCK;
    rows.endRow();
    return this;
  }

  void value(byte[] raw) {
    bytes(2).append(raw, 0, raw.length);
  }

  void valueAgain(byte[] raw, long firstCommitted) {
    value(raw);
    ((LongVectorBuilder) rows.column(3)).append(firstCommitted);
  }

  void value(Vector values, int position, long type) {
    StoredCells.store(values, position, bytes(companion.rowParts() + 1));
    ((LongVectorBuilder) rows.column(companion.rowParts() + 2)).append(type);
  }

  private BytesVectorBuilder bytes(int column) {
    return (BytesVectorBuilder) rows.column(column);
  }

  /** Adds nothing if it has no cell. */
  void addTo(List<TableWrite> writes) {
    if (rows.rowCount() > 0) {
      writes.add(TableWrite.of(companion.table(), keyed()));
    }
  }

  /** Likewise, with its deletes as erases. */
  void addErasesTo(List<TableWrite> writes) {
    if (rows.rowCount() > 0) {
      writes.add(TableWrite.of(companion.table(), keyed().erasing()));
    }
  }

  private KeyedWrite keyed() {
    long[] chosen = anyChosen ? timestamps.vector().values() : null;
    return new KeyedWrite(companion.table().rowKeys(), kind, columns, rows.batch(), chosen);
  }
}
