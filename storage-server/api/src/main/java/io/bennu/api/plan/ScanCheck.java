package io.bennu.api.plan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.mapping.MappedTables;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Holds what a scan says of its table against what the store knows, so no value is misread. */
public final class ScanCheck {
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

  /** The others are computed, or are found by their names. */
  private static boolean isOwn(Column column, IntFunction<@Nullable Column> columns) {
    if (column.id() < 0 || ChangeColumns.isImage(column)) {
      return true;
    }
    Column known = columns.apply(column.id());
    return known != null && known.type().equals(column.type());
  }
}
