package io.bennu.api.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.WriteRules;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A write, parted by what the table declares.
 *
 * @param declared the key and the declared columns, those that were named as dynamic too
 * @param cells the other columns
 */
public record DynamicWrite(Write declared, List<Cell> cells) {
  /** A dynamic column, and its value in each row. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Cell(Column column, byte[] qualifier, Vector values) {}

  /** Refuses a family that the table lacks, and a dynamic value that does not fit its type. */
  public static DynamicWrite of(TableSchema table, Write write) {
    Batch rows = write.rows();
    List<Integer> ids = new ArrayList<>();
    List<Vector> vectors = new ArrayList<>();
    List<Cell> cells = new ArrayList<>();
    if (rows.width() != write.columnIds().size()
        || rows.selection() != null
        || (write.kind().keyOnly() && !write.dynamic().isEmpty())) {
      throw malformed(table);
    }
    Map<Integer, Column> dynamic = new HashMap<>();
    write.dynamic().forEach(column -> dynamic.put(column.id(), column));
    for (int index = 0; index < rows.width(); index++) {
      int id = write.columnIds().get(index);
      Vector values = rows.column(index);
      if (id < 0) {
        Column column = checked(table, dynamic.remove(id), values, rows.size());
        Column own = table.findColumn(column.family(), column.name()).orElse(null);
        if (own == null) {
          cells.add(new Cell(column, column.name().getBytes(UTF_8), values));
          continue;
        }
        id = own.id();
        values =
            StoredCells.convert(table.name(), values, column.type(), rows, own).vector();
      }
      ids.add(id);
      vectors.add(values);
    }
    Batch own = new Batch(vectors.toArray(Vector[]::new), rows.size());
    return new DynamicWrite(write.with(ids, own, List.of()), cells);
  }

  private static Column checked(
      TableSchema table, @Nullable Column column, Vector values, int size) {
    if (column == null) {
      throw malformed(table);
    }
    Cells.requireFamily(table, column.family());
    if (column.name().equals(Cells.MARKER)
        && !table.options().raw()
        && column.family().equals(table.families().get(0))) {
      throw SqlError.NOT_WRITABLE.with(
          "The cell %s.%s is the marker of each row of %s. Give the dynamic column another name."
              .formatted(column.family(), column.name(), table.name()));
    }
    List<Column> alone = List.of(column.withId(0));
    Batch rows = new Batch(new Vector[] {values}, size);
    WriteRules.check(Cells.shaped(table, List.of(), alone), Write.Kind.UPSERT, alone, rows);
    return column;
  }

  private static BennuException malformed(TableSchema table) {
    return SqlError.BAD_ARGUMENT.with(
        "A write to " + table.name() + " must describe each of its dynamic columns once.");
  }

  /** What it does to the rows of a raw table, whose cells hold {@link PhoenixBytes}. */
  public List<RowMutation> mutations() {
    List<RowMutation> rows = new ArrayList<>();
    for (int row = 0;
        declared.kind() != Write.Kind.LOCK && row < declared.rows().size();
        row++) {
      List<CellEdit> edits = new ArrayList<>();
      if (declared.kind() == Write.Kind.DELETE) {
        edits.add(CellEdit.deleteRow());
      }
      for (Cell cell : cells) {
        String family = cell.column.family();
        DataType type = cell.column.type();
        Object value = cell.values.box(type, row);
        edits.add(
            value == null
                ? CellEdit.deleteColumn(family, cell.qualifier)
                : CellEdit.put(family, cell.qualifier, Commit.CLOCK, PhoenixBytes.of(type, value)));
      }
      Object key = declared.rows().column(0).box(DataType.VARBINARY, row);
      rows.add(new RowMutation((byte[]) requireNonNull(key), edits));
    }
    return rows;
  }
}
