package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Check;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.plan.Expr;
import java.util.function.UnaryOperator;

/** Renames a column, also in the text of the expressions that read it. */
final class ColumnRename {
  private ColumnRename() {}

  static void rename(Draft draft, AlterTable.RenameColumn ddl) {
    Target target = Target.ownTable(draft, ddl.table());
    TableSchema table = target.table();
    Column column = target.column(ddl.column());
    Column renamed = column.withName(ddl.newName());
    if (table.visibleColumns().stream().anyMatch(renamed::clashesWith)) {
      throw SchemaRules.columnExists(table.name(), new Ddl.ColumnName("", ddl.newName()));
    }
    ColumnRules.requireFreeInViews(draft, target, renamed);
    Reference readers = Reference.readers(target.id(), column.id());
    ViewRules.requireUnnamed(draft, readers, "column " + column.name() + " of " + table.name());
    String sql = RowExpression.of(table, renamed).sql();
    UnaryOperator<RowExpression> rename = expression -> expression.naming(column.id(), sql);
    draft.alter(new SchemaBuilder(table)
        .put(renamed)
        .checks(table.checks().stream()
            .map(check -> new Check(check.name(), rename.apply(check.condition())))
            .toList())
        .build());
    for (TableView view : draft.follow(readers, TableView.class)) {
      RowExpression filter = rename.apply(requireNonNull(view.filter()));
      draft.put(view.withFilter(filter, view.fixed(), view.writable())
          .withVersion(draft.nextVersion(view.id())));
    }
    for (Index index : draft.follow(readers, Index.class)) {
      renameInStorage(draft, index.mapExpressions(rename), renamed);
    }
  }

  private static void renameInStorage(Draft draft, Index index, Column renamed) {
    IndexRules.alterStorage(draft, index, storage -> {
      for (int i = 0; i < index.expressions().size(); i++) {
        RowExpression expression = index.expressions().get(i);
        if (expression.columnIds().contains(renamed.id())) {
          String name = expression.expr() instanceof Expr.Field ? renamed.name() : expression.sql();
          storage.put(index.storage().columns().get(i).withName(name));
        }
      }
    });
  }
}
