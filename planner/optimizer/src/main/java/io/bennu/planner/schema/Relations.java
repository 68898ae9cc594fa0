package io.bennu.planner.schema;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.CatalogObject.Kind;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import io.bennu.parser.StatementParser;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.changes.CaptureTable;
import io.bennu.planner.describe.IndexColumns;
import io.bennu.planner.describe.SystemTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;

/** Finds the relations that the names of one statement stand for. */
public final class Relations {
  private final PlanningContext context;
  private final int parameterCount;
  private final Map<TableName, Relation> found = new HashMap<>();

  /** A view's plan finds the statement's start after the statement's own parameters. */
  public Relations(PlanningContext context, int parameterCount) {
    this.context = context;
    this.parameterCount = parameterCount;
  }

  /** As the session's reads see it. Fails if there is none. */
  public Relation toRead(SqlIdentifier written) {
    if (context instanceof ViewContext view) {
      view.noteTableName(written);
    }
    return found.computeIfAbsent(
        StatementParser.tableName(written, context.defaultSchema()), this::find);
  }

  private Relation find(TableName name) {
    Optional<SystemTable> system = SystemTable.named(name);
    if (system.isPresent()) {
      return ViewContext.needsRows(context)
          ? system.get().read(ViewContext.session(context), NameSearch.ALL)
          : system.get().withoutRows();
    }
    TableSchema table = context.tableToRead(name).orElse(null);
    if (table != null) {
      return admitted(table.originId(), toRead(table));
    }
    CatalogObject view = context.object(Kind.VIEW, name).orElse(null);
    if (view != null) {
      return admitted(view.id(), view(view, true));
    }
    Relation index =
        IndexColumns.toRead(context, name).orElseThrow(() -> SchemaRules.unknownTable(name));
    if (context instanceof ViewContext) {
      throw SqlError.UNSUPPORTED.with("A view cannot read the index " + name + ". Name its table.");
    }
    return index;
  }

  /** Whether the context is that of a view's query, and not of a statement. */
  public static boolean isInView(PlanningContext context) {
    return context instanceof ViewContext;
  }

  /** Like any view, a raw table's mapping is today's, also in a read of the past. */
  private Relation.Stored toRead(TableSchema table) {
    TableSchema today = table.options().raw()
        ? context
            .tableToWrite(table.name())
            .filter(found -> found.originId() == table.originId())
            .orElse(table)
        : table;
    return Relation.Stored.of(table, today.mapping());
  }

  /** A view as the session's reads see it, for describing only: its plan is not fit to run. */
  public static Relation describe(CatalogObject view, PlanningContext context) {
    return new Relations(context, 0).view(view, false);
  }

  private Relation view(CatalogObject view, boolean needsRows) {
    if (view instanceof ChangeCapture capture) {
      return CaptureTable.relation(capture, context);
    }
    return view instanceof QueryView query
        ? QueryViews.expand(query, context, parameterCount, needsRows)
        : expand((TableView) view, context, context::tableToRead);
  }

  private Relation admitted(long id, Relation relation) {
    return context instanceof ViewContext view ? view.admit(id, relation) : relation;
  }

  /** The table, or the view of one table, that a CDC object is on. */
  public static Relation.Stored toFollow(PlanningContext context, TableName name) {
    return stored(context, name, context::tableToRead)
        .orElseThrow(() -> SchemaRules.unknownTable(name));
  }

  /** As it is today. Fails if there is none, or if it cannot be written. */
  public static Relation.Stored toWrite(PlanningContext context, TableName name) {
    Relation.Stored stored = toChange(context, name);
    if (MappedTables.isForeign(stored.table())) {
      throw MappedTables.foreignIsReadOnly(stored.table());
    } else if (!stored.writable() && stored.table().options().raw()) {
      throw SqlError.NOT_WRITABLE.with(
          "%s is %s raw table, which SQL can only read. Write it through the cell API, or map it with CREATE TABLE."
              .formatted(name, stored.table().mapping() == null ? "a" : "a view of a"));
    } else if (!stored.writable()) {
      TableName table = stored.table().name();
      throw SqlError.NOT_WRITABLE.with(
          "View %s is read-only, as its WHERE does more than set columns equal to constants, or names another tenant. Write to %s."
              .formatted(name, table.name().endsWith(TableName.VIEW_ROWS) ? "its table" : table));
    }
    return stored;
  }

  /** Today's table, or view of one table. Fails if the name stands for anything else. */
  static Relation.Stored toChange(PlanningContext context, TableName name) {
    requireNoSystemTable(name);
    return today(context, name).orElseThrow(() -> {
      if (context.object(Kind.VIEW, name).isPresent()) {
        return SqlError.NOT_WRITABLE.with("View " + name + " is read-only, as it is more than"
            + " SELECT * of one table. Name the table that holds the rows.");
      } else if (context.object(Kind.INDEX, name).isPresent()) {
        return SqlError.NOT_WRITABLE.with(name + " is an index. Name its table.");
      }
      return SchemaRules.unknownTable(name);
    });
  }

  /** Empty unless the name stands for a table, or for a view of one table. */
  static Optional<Relation.Stored> today(PlanningContext context, TableName name) {
    return stored(context, name, context::tableToWrite);
  }

  private static Optional<Relation.Stored> stored(
      PlanningContext context, TableName name, Function<TableName, Optional<TableSchema>> tables) {
    Optional<TableSchema> table = tables.apply(name);
    if (table.isPresent()) {
      return table.map(Relation.Stored::of);
    }
    CatalogObject object = context.object(Kind.VIEW, name).orElse(null);
    return object instanceof TableView view
        ? Optional.of(expand(view, context, tables))
        : Optional.empty();
  }

  private static Relation.Stored expand(
      TableView view, PlanningContext context, Function<TableName, Optional<TableSchema>> tables) {
    return TableViews.expand(view, stored(context, view.parent(), tables).orElse(null));
  }

  /** Refuses to change a system table, or to give its name to something else. */
  static void requireNoSystemTable(TableName name) {
    if (SystemTable.named(name).isPresent()) {
      throw SqlError.NOT_WRITABLE.with(name + " is a system table, and can only be read.");
    }
  }
}
