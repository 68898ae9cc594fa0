package io.bennu.planner.schema;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.planner.PlanningContext;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;

/** The context in which a view's query is bound: the session's, as the view's author had it. */
abstract class ViewContext extends ForwardingContext {
  /** How many views may lie one upon another. */
  static final int MAX_DEPTH = 100;

  private final TableName view;
  private final int depth;
  private final boolean needsRows;

  /** Without {@code needsRows}, the query is bound only to learn its columns. */
  ViewContext(PlanningContext outer, TableName view, boolean needsRows) {
    super(outer);
    this.view = view;
    this.depth = outer instanceof ViewContext around ? around.depth + 1 : 1;
    this.needsRows = needsRows && needsRows(outer);
    requireDepth(depth);
  }

  /** A system table lists views, and so must be left empty while one of those is being listed. */
  static boolean needsRows(PlanningContext context) {
    return !(context instanceof ViewContext view) || view.needsRows;
  }

  /** The session's own context, outside all views. */
  static PlanningContext session(PlanningContext context) {
    return context instanceof ViewContext view ? session(view.outer) : context;
  }

  static void requireDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "More than " + MAX_DEPTH + " views would lie one upon another. Merge some of them.");
    }
  }

  /** What the query gets for a table or view that it names. */
  abstract Relation admit(long id, Relation relation);

  /** Told of each name in the query's FROM that is not that of a WITH query. */
  void noteTableName(SqlIdentifier written) {}

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    Optional<CatalogObject> object = outer.object(kind, name);
    if (object.isPresent() && kind == CatalogObject.Kind.VIEW && name.equals(view)) {
      throw SqlError.INVALID_SQL.with(
          "View " + view + " would read itself. For a recursive query, use WITH RECURSIVE.");
    }
    return object;
  }
}
