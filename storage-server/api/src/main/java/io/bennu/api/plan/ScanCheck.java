package io.bennu.api.plan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Holds what a scan says of its table against what the store knows, so no value is misread. */
public final class ScanCheck {
  private static final List<Column> FIXED = Lists.concat(
      ChangeColumns.FIXED,
      List.of(
          Cells.FAMILY,
          Cells.QUALIFIER,
          Cells.TIMESTAMP,
          Cells.VALUE,
          Cells.TEXT,
          Cells.TYPE,
          Cells.QUALIFIER_BYTES));

  private ScanCheck() {}

  /**
   * Refuses as stale a scan with another key, or with a column of another type.
   *
   * @param own the store's schema of the scan's id and version
   * @param columns the store's column of an id, or null if the table never had it
   */
  public static void require(
      Plan.Scan scan, TableSchema own, IntFunction<@Nullable Column> columns) {
    TableSchema given = scan.table();
    // A raw table's mapping is today's, and its columns are cells of any type.
    boolean mapped = own.options().raw() && MappedTables.isShown(given);
    TableSchema rows = mapped ? MappedTables.shown(own, given.mapping()) : own;
    boolean fits = sameKey(given, Cells.isCells(given) ? Cells.of(rows) : rows)
        && (mapped
            ? requireNonNull(given.mapping()).rowKey().equals(own.key().get(0).column())
                && Lists.all(
                    scan.columns(),
                    column -> isOwn(column, id -> rows.column(id).orElse(null)))
            : !MappedTables.isShown(given)
                && Lists.all(scan.columns(), column -> isOwn(column, columns)));
    if (!fits) {
      throw SchemaRules.staleObject();
    }
  }

  private static boolean sameKey(TableSchema given, TableSchema own) {
    boolean same = given.key().size() == own.key().size();
    for (int i = 0; same && i < own.key().size(); i++) {
      KeyPart part = given.key().get(i);
      KeyPart known = own.key().get(i);
      same = part.descending() == known.descending()
          && part.column().id() == known.column().id()
          && part.column().type().equals(known.column().type());
    }
    return same;
  }

  /** A dynamic column is found by its name, and is read as any type. */
  private static boolean isOwn(Column column, IntFunction<@Nullable Column> columns) {
    if (ChangeColumns.isImage(column)) {
      Column shown = columns.apply(ChangeColumns.shownId(column));
      return shown != null && ChangeColumns.imageOf(column).of(shown).type().equals(column.type());
    } else if (PseudoColumns.isPseudo(column)) {
      return column.type().equals(DataType.DATE);
    } else if (column.id() < 0) {
      return column.isDynamic()
          || Lists.any(
              FIXED, fixed -> fixed.id() == column.id() && fixed.type().equals(column.type()));
    }
    Column known = columns.apply(column.id());
    return known != null && known.type().equals(column.type());
  }
}
