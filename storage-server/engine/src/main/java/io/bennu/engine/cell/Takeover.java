package io.bennu.engine.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeySelection;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves dynamic cells, with their versions and timestamps, into the columns that a table declares
 * under their names. That is part of the commit that alters the table. Needs the commit lock.
 */
public final class Takeover {
  /** As for any commit, its values are in memory several times over. */
  private static final long MAX_BYTES =
      Math.min(Commit.MAX_BYTES, MemoryBudget.PROCESS.limit(MemoryBudget.Use.COMMITS) / 8);

  private final Table table;
  private final TableSchema old;
  private final Stamp stamp;
  private final List<TableWrite> writes;
  private long bytes;

  private Takeover(Table table, TableSchema old, Stamp stamp, List<TableWrite> writes) {
    this.table = table;
    this.old = old;
    this.stamp = stamp;
    this.writes = writes;
  }

  /** The writes that go with an edit that is not yet applied, unless they refuse it. */
  public static List<TableWrite> of(Catalog catalog, CatalogEdit edit, Stamp stamp) {
    List<TableWrite> writes = new ArrayList<>();
    for (TableSchema next : edit.altered()) {
      Table table = catalog.get(next.id());
      new Takeover(table, table.definition().current(), stamp, writes).moveTo(next);
    }
    if (!writes.isEmpty()
        && (edit.needsRows() || edit.stored().stream().anyMatch(Index.class::isInstance))) {
      throw SqlError.UNSUPPORTED.with(
          "A new column of %s has dynamic cells to take over. Add it alone first, and then its constraints and indexes."
              .formatted(writes.get(0).table().name()));
    }
    return writes;
  }

  /**
   * The table with dynamic cells that the last commit altered, if any. The process may have ended
   * when its new version was on disk and the log did not yet have its writes.
   */
  public static @Nullable Table lastAltered(Catalog catalog, long lastCommit) {
    return catalog.all().stream()
        .filter(table -> !table.companions().isEmpty()
            && table.definition().versions().size() > 1
            && table.definition().lastVersion().commit() == lastCommit)
        .findFirst()
        .orElse(null);
  }

  /** What is still to move for a table's last version. */
  public static List<TableWrite> unfinished(Table table, Stamp stamp) {
    List<TableWrite> writes = new ArrayList<>();
    List<Definition.Version> versions = table.definition().versions();
    new Takeover(table, versions.get(versions.size() - 2).schema(), stamp, writes)
        .moveTo(table.definition().current());
    return writes;
  }

  private void moveTo(TableSchema next) {
    for (Column column : next.columns()) {
      Companion companion = Companion.of(table, column.family());
      if (companion != null
          && !column.hidden()
          && old.findColumn(column.family(), column.name()).isEmpty()) {
        move(companion, column);
      }
    }
  }

  private void move(Companion companion, Column column) {
    byte[] qualifier = column.name().getBytes(UTF_8);
    List<CellFilter.Columns> wanted =
        List.of(new CellFilter.Columns(column.family(), ByteKeys.only(qualifier)));
    CellWalk walk = new CellWalk(
        Reading.newest(CommitClock.millisOf(stamp.commit())),
        table,
        old,
        KeySelection.ALL,
        new CellFilter(wanted, null, 0, Long.MAX_VALUE, CellFilter.ALL_VERSIONS),
        false,
        Batch.MAX_ROWS);
    List<Column> columns = new ArrayList<>(walk.keyColumns());
    columns.add(column);
    BatchBuilder rows = new BatchBuilder(columns.stream().map(Column::type).toList(), 1);
    LongVectorBuilder timestamps = new LongVectorBuilder(1);
    CompanionRows deletes = new CompanionRows(companion, Write.Kind.DELETE, 1);
    while (walk.nextRow()) {
      if (walk.nextCell() >= 0 && walk.families.get(0).isDynamic()) {
        requireNew(column);
        long newest = copyVersions(walk, column, rows, timestamps);
        deletes.add(
            rows.batch(), rows.rowCount() - 1, qualifier, Math.max(newest, stamp.timestamp()));
        requireRoom(column, bytes + rows.byteSize());
      }
    }
    if (rows.rowCount() > 0) {
      bytes += rows.byteSize();
      long[] dates = timestamps.vector().values();
      writes.add(TableWrite.of(
          table, new KeyedWrite(table.rowKeys(), Write.Kind.UPSERT, columns, rows.batch(), dates)));
      deletes.addTo(writes);
    }
  }

  /** Oldest first. Only the newest must fit the column. Returns its timestamp. */
  private long copyVersions(
      CellWalk walk, Column column, BatchBuilder rows, LongVectorBuilder timestamps) {
    FamilyCells cell = walk.families.get(0);
    StoredCells.Reader reader = new StoredCells.Reader(table.name(), column);
    BytesVectorBuilder value = new BytesVectorBuilder(1);
    LongVectorBuilder type = new LongVectorBuilder(1);
    int parts = old.key().size();
    for (int version = cell.versionCount() - 1; version >= 0; version--) {
      value.truncate(0);
      type.truncate(0);
      cell.appendValue(version, value, type);
      try {
        reader.append(value.vector(), 0, type.vector().values()[0], rows.column(parts));
      } catch (BennuException e) {
        if (version == 0) {
          throw e;
        }
        continue;
      }
      for (int part = 0; part < parts; part++) {
        walk.appendKeyPart(part, rows.column(part));
      }
      rows.endRow();
      timestamps.append(cell.timestamp(version));
    }
    return cell.timestamp(0);
  }

  private void requireNew(Column column) {
    if (column.id() < old.nextColumnId()) {
      throw SqlError.COLUMN_EXISTS.with(
          "Table %s has dynamic cells named %s.%s. Choose another name, or set them to NULL first."
              .formatted(table.name(), column.family(), column.name()));
    }
  }

  private void requireRoom(Column column, long needed) {
    if (needed > MAX_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The dynamic cells that %s.%s would take over need more than %d MB. Raise -Xmx, or add a column of another name and copy them in steps."
              .formatted(table.name(), column.name(), MAX_BYTES >> 20));
    }
  }
}
