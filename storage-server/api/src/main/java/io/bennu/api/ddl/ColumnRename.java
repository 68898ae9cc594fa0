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
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Renames a column, also in the text of the expressions that read it. */
final class ColumnRename {
  private static final String NAME = "\"(?:[^\"]|\"\")*+\"|[\\p{L}_][\\p{L}\\p{N}_$]*+";

  /** A string, a number, or a qualifier, a name, and a sign that it names a function or a type. */
  private static final Pattern TOKEN = Pattern.compile(
      "'(?:[^']|'')*+'|\\d\\w*+|(?:(%s)\\s*\\.\\s*)*(%s)(\\s*(?=[(']))?"
          .formatted(NAME, NAME));

  private final TableSchema table;
  private final Column column;
  private final String newName;

  private ColumnRename(TableSchema table, Column column, String newName) {
    this.table = table;
    this.column = column;
    this.newName = newName;
  }

  static void rename(Draft draft, AlterTable.RenameColumn ddl) {
    Target target = Target.ownTable(draft, ddl.table());
    TableSchema table = target.table();
    Column column = target.column(ddl.column());
    Column renamed = column.withName(ddl.newName());
    if (table.visibleColumns().stream()
        .anyMatch(other -> other.name().equals(ddl.newName())
            && (other.isKey() || column.isKey() || other.family().equals(column.family())))) {
      throw SchemaRules.columnExists(table.name(), new Ddl.ColumnName("", ddl.newName()));
    }
    ColumnRules.requireFreeInViews(draft, target, renamed);
    Reference readers = Reference.readers(target.id(), column.id());
    ViewRules.requireUnnamed(draft, readers, "column " + column.name() + " of " + table.name());
    ColumnRename text = new ColumnRename(table, column, ddl.newName());
    draft.alter(new SchemaBuilder(table)
        .put(renamed)
        .checks(table.checks().stream()
            .map(check -> new Check(check.name(), text.in(check.condition())))
            .toList())
        .build());
    for (TableView view : draft.follow(readers, TableView.class)) {
      draft.put(view.withFilter(text.in(requireNonNull(view.filter())), view.fixed(), view.writable())
          .withVersion(draft.nextVersion(view.id())));
    }
    for (Index index : draft.follow(readers, Index.class)) {
      Index next = index.mapExpressions(text::in);
      IndexRules.alterStorage(draft, next, storage -> {
        for (int i = 0; i < next.expressions().size(); i++) {
          RowExpression expression = next.expressions().get(i);
          if (expression.columnIds().contains(column.id())) {
            String name = expression.expr() instanceof Expr.Field ? ddl.newName() : expression.sql();
            storage.put(next.storage().columns().get(i).withName(name));
          }
        }
      });
    }
  }

  private RowExpression in(RowExpression expression) {
    if (!expression.columnIds().contains(column.id())) {
      return expression;
    }
    String sql = TOKEN
        .matcher(expression.sql())
        .replaceAll(token -> Matcher.quoteReplacement(replacement(token)));
    return new RowExpression(sql, expression.expr());
  }

  private String replacement(MatchResult token) {
    String name = token.group(2);
    if (name == null
        || token.group(3) != null
        || !unquoted(name).equals(column.name())
        || namesOtherFamily(token.group(1))) {
      return token.group();
    }
    return token.group().substring(0, token.start(2) - token.start()) + IndexLayout.quoted(newName);
  }

  private boolean namesOtherFamily(@Nullable String qualifier) {
    String family =
        qualifier != null && table.families().contains(unquoted(qualifier)) ? unquoted(qualifier) : "";
    return table.findColumn(family, column.name()).map(Column::id).orElse(-1) != column.id();
  }

  private static String unquoted(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name.toUpperCase(Locale.ROOT);
  }
}
