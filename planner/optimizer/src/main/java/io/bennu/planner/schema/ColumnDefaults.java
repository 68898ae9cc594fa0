package io.bennu.planner.schema;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.parser.SqlText;
import io.bennu.parser.StatementParser;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The DEFAULTs that the catalog keeps as SQL. */
public final class ColumnDefaults {
  private ColumnDefaults() {}

  /** {@code ofTable} is false for a column that a view adds. */
  public static Expr bind(
      Generator.Expression kept, boolean ofTable, int parameterCount, PlanningContext context) {
    SqlText text = new SqlText(kept.sql(), false);
    return new Binder(text, parameterCount, new DefaultContext(context, ofTable))
        .values(List.of(new StatementParser(text, "").expression()))
        .orElseThrow()
        .get(0);
  }

  /** The drop of a sequence or function, with the tables' DEFAULTs that use it. */
  static Ddl withDependents(ObjectDdl.Drop drop, PlanningContext context) {
    if (context
        .object(drop.kind(), drop.name())
        .filter(o -> o.tenant().isEmpty())
        .isEmpty()) {
      return drop;
    }
    List<AlterTable.SetDefault> defaults = new ArrayList<>();
    for (TableSchema table : context.tables(NameSearch.ALL)) {
      for (Column column : table.visibleColumns()) {
        if (column.generator() instanceof Generator.Expression kept && uses(kept, drop, context)) {
          defaults.add(new AlterTable.SetDefault(
              table.name(), new Ddl.ColumnName(column.family(), column.name()), null));
        }
      }
    }
    return new ObjectDdl.Drop(drop.kind(), drop.name(), drop.ifExists(), drop.cascade(), defaults);
  }

  private static boolean uses(
      Generator.Expression kept, ObjectDdl.Drop drop, PlanningContext context) {
    Set<TableName> named = new HashSet<>();
    try {
      bind(kept, true, 0, new ForwardingContext(context) {
        @Override
        public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
          if (kind == drop.kind()) {
            named.add(name);
          }
          return super.object(kind, name);
        }
      });
    } catch (BennuException e) {
      // A DEFAULT that this application cannot bind must not stand in the way of other objects.
    }
    return named.contains(drop.name());
  }
}
