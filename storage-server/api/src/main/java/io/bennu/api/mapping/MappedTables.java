package io.bennu.api.mapping;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Mapping;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The two schemas of a mapped table, which have one id and version: the raw one that the catalog
 * holds, and the one that is shown to SQL.
 */
public final class MappedTables {
  private MappedTables() {}

  /** The raw table under a mapping, which need not be its own. Without one it stays as it is. */
  public static TableSchema shown(TableSchema raw, @Nullable Mapping mapping) {
    if (mapping == null) {
      return raw;
    }
    SchemaBuilder shown = new SchemaBuilder(raw)
        .remove(mapping.rowKey().id())
        .mapping(mapping)
        .keyName(mapping.keyName());
    mapping.columns().forEach(shown::put);
    mapping.key().forEach(part -> shown.addKeyPart(part.column(), part.descending()));
    return shown.build();
  }

  public static boolean isShown(TableSchema table) {
    Mapping mapping = table.mapping();
    return mapping != null
        && table.key().get(0).column().id() != mapping.rowKey().id();
  }

  /** Whether SQL knows the table as a view, which it cannot write. */
  public static boolean isView(TableSchema table) {
    Mapping mapping = table.mapping();
    return mapping != null && !mapping.writable();
  }

  /** Whether it is a view of a {@link ForeignSource foreign} table, and so holds no cell itself. */
  public static boolean isForeign(TableSchema table) {
    Mapping mapping = table.mapping();
    return mapping != null && mapping.source() != null;
  }

  /** For a table that {@link #isForeign}. */
  public static String source(TableSchema table) {
    return requireNonNull(requireNonNull(table.mapping()).source());
  }

  /** Refuses a change to a table that {@link #isForeign}. */
  public static BennuException foreignIsReadOnly(TableSchema view) {
    return SqlError.NOT_WRITABLE.with(
        "View %s only reads the HBase table %s, and only its list of columns can change. Change the table through HBase, or copy its rows with CREATE TABLE AS."
            .formatted(view.name(), source(view)));
  }

  /** {@link Cells#of} a table, under its mapped key if it has one. */
  public static TableSchema cells(TableSchema table) {
    return new SchemaBuilder(Cells.of(table)).mapping(table.mapping()).build();
  }

  /** The raw table, or its cells, that a shown schema stands for. */
  static TableSchema raw(TableSchema shown) {
    KeyPart rowKey = new KeyPart(requireNonNull(shown.mapping()).rowKey(), false);
    TableSchema raw = Cells.shaped(shown, List.of(rowKey), List.of());
    return Cells.isCells(shown) ? Cells.of(raw) : raw;
  }

  /** The parts of a shown key that lie in the row key. */
  static List<KeyPart> key(TableSchema shown) {
    return requireNonNull(shown.mapping()).key();
  }

  static List<DataType> keyTypes(TableSchema table) {
    return key(table).stream().map(KeyPart::column).map(Column::type).toList();
  }

  /** The cell of a column that is not in the key, under a number of its own. */
  static Column cell(int number, Column column) {
    return Column.dynamic(number, column.family(), column.name(), column.type());
  }
}
