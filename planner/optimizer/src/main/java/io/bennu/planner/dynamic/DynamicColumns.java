package io.bennu.planner.dynamic;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.parser.DynamicColumn;
import io.bennu.planner.bind.FromContext;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Adds the columns that a statement declares to a relation. One that the table has declared since
 * stands for that column, so that statements outlive an ALTER TABLE ADD.
 */
public final class DynamicColumns {
  private final Relation.Stored relation;
  private final TableSchema table;
  private final List<Column> columns;
  private final Set<Integer> shown = new HashSet<>();
  private final Map<Ddl.ColumnName, Column> byName = new HashMap<>();

  private DynamicColumns(Relation.Stored relation) {
    this.relation = relation;
    table = relation.table();
    columns = new ArrayList<>(relation.columns());
    columns.forEach(column -> shown.add(column.id()));
    table.visibleColumns().forEach(this::note);
    columns.forEach(this::note);
  }

  /** For an item of FROM, with at least one column. */
  public static Relation extend(
      Relation relation, List<DynamicColumn> columns, FromContext context) {
    if (!(relation instanceof Relation.Stored stored)) {
      throw SqlError.UNSUPPORTED.with(
          "%s has no cells of its own, so it cannot have the dynamic column %s%s. Declare that on the table."
              .formatted(
                  relation.name(),
                  columns.get(0).name(),
                  context.text().at(columns.get(0).name())));
    }
    return extend(stored, columns);
  }

  /** The relation with these columns after its own. */
  public static Relation.Stored extend(Relation.Stored stored, List<DynamicColumn> columns) {
    DynamicColumns extended = new DynamicColumns(stored);
    columns.forEach(extended::add);
    return stored.withColumns(List.copyOf(extended.columns));
  }

  private void note(Column column) {
    byName.put(new Ddl.ColumnName(column.family(), column.name()), column);
  }

  private void add(DynamicColumn written) {
    List<String> parts = written.name().names;
    String name = parts.get(parts.size() - 1);
    String family = parts.size() > 1 ? parts.get(0) : relation.defaultFamily();
    boolean isKey =
        family.equals(relation.defaultFamily()) && byName.containsKey(new Ddl.ColumnName("", name));
    Column column = byName.get(new Ddl.ColumnName(isKey ? "" : family, name));
    if (column == null) {
      requireCell(family, name);
      column = Column.dynamic(columns.size(), family, name, written.type());
      note(column);
    } else if (!sameKind(column.type(), written.type())) {
      throw SqlError.TYPE_MISMATCH.with(
          "Column %s of %s is %s, and cannot be declared again as %s. Leave the type out, or use CAST."
              .formatted(written.name(), relation.name(), column.type(), written.type()));
    }
    if (shown.add(column.id())) {
      columns.add(column);
    }
    if (columns.size() > SchemaRules.MAX_COLUMNS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "With its dynamic ones, %s would have more than %d columns in one statement. Name fewer, or read TABLE(CELLS(...))."
              .formatted(relation.name(), SchemaRules.MAX_COLUMNS));
    }
  }

  private static boolean sameKind(DataType declared, DataType written) {
    return declared.name().equals(written.name());
  }

  private void requireCell(String family, String name) {
    Cells.requireFamily(table, family);
    if (name.equals(Cells.MARKER)
        && family.equals(table.families().get(0))
        && !table.options().raw()) {
      throw SqlError.INVALID_SQL.with(
          "The cell _0 of " + relation.name() + " is its rows' marker. Choose another name.");
    }
  }
}
