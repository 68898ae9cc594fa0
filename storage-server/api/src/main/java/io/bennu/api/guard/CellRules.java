package io.bennu.api.guard;

import io.bennu.api.Lists;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Cells;
import io.bennu.api.cell.RowMutation;
import java.util.ArrayList;
import java.util.List;

/** Judges the calls of the cell API, family by family. */
public final class CellRules {
  private CellRules() {}

  /** The families of a version of the table that the user may read. */
  static List<String> readable(Rights rights, TableSchema table, TableSchema today) {
    return Lists.filter(
        Cells.families(table), family -> rights.onFamily(Privilege.SELECT, today, family));
  }

  /** The scan to run for it, in which every family means each one that the user may read. */
  static CellScan allowed(CellScan scan, Rights rights, TableSchema today) {
    if (rights.onTable(Privilege.SELECT, today)) {
      return scan;
    }
    List<String> readable = readable(rights, today, today);
    CellFilter filter = scan.filter();
    List<CellFilter.Columns> columns = new ArrayList<>();
    for (CellFilter.Columns asked : filter.columns()) {
      if (asked.family().equals(CellFilter.EVERY_FAMILY)) {
        readable.forEach(family -> columns.add(new CellFilter.Columns(family, asked.qualifiers())));
      } else {
        require(rights, Privilege.SELECT, today, asked.family());
        columns.add(asked);
      }
    }
    if (readable.isEmpty()) {
      throw Refusals.lacking(rights, Privilege.SELECT, today);
    }
    return new CellScan(
        scan.table(),
        scan.rows(),
        scan.reverse(),
        new CellFilter(
            columns,
            filter.qualifierPattern(),
            filter.minTimestamp(),
            filter.maxTimestamp(),
            filter.versions()),
        scan.rowLimit());
  }

  /**
   * A store calls it for the very table that it is about to change, since the name that it was
   * given may pass to another.
   */
  public static void requireMutable(Rights rights, TableSchema today, List<RowMutation> rows) {
    if (rights.isAdmin()) {
      return;
    } else if (!rights.onSomeFamily(Privilege.UPSERT, today)
        && !rights.onSomeFamily(Privilege.DELETE, today)) {
      throw Refusals.lacking(rights, Privilege.UPSERT, today);
    }
    for (RowMutation row : rows) {
      if (row.condition() != null) {
        require(rights, Privilege.SELECT, today, row.condition().family());
      }
      row.edits().forEach(edit -> require(rights, today, edit));
      row.otherwise().forEach(edit -> require(rights, today, edit));
    }
  }

  private static void require(Rights rights, TableSchema today, CellEdit edit) {
    switch (edit.kind()) {
      case PUT -> require(rights, Privilege.UPSERT, today, edit.family());
      case INCREMENT -> {
        require(rights, Privilege.UPSERT, today, edit.family());
        require(rights, Privilege.SELECT, today, edit.family());
      }
      case DELETE_VERSION, DELETE_COLUMN, DELETE_FAMILY ->
        require(rights, Privilege.DELETE, today, edit.family());
      case DELETE_ROW -> {
        if (!rights.onTable(Privilege.DELETE, today)) {
          throw Refusals.lacking(rights, Privilege.DELETE, today);
        }
      }
    }
  }

  private static void require(Rights rights, Privilege needed, TableSchema today, String family) {
    if (!rights.onFamily(needed, today, family)) {
      throw Refusals.lacking(rights, needed, "family '" + family + "' of " + today.name());
    }
  }
}
