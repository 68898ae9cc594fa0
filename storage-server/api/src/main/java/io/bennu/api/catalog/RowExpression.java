package io.bennu.api.catalog;

import io.bennu.api.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A deterministic expression over one row of a table.
 *
 * @param sql for showing only
 * @param expr portable and without parameters; each field's index is a column's id
 * @param mentions where the text names columns, in order, so that it can follow a rename
 */
public record RowExpression(String sql, Expr expr, List<Mention> mentions) {
  /** The characters from {@code start} up to {@code end} name the column of this field index. */
  public record Mention(int start, int end, int column) {}

  /** With a text that stays as it is. */
  public RowExpression(String sql, Expr expr) {
    this(sql, expr, List.of());
  }

  /** One column of a table. */
  public static RowExpression of(TableSchema table, Column column) {
    boolean plain = column.isKey() || column.family().equals(table.options().defaultFamily());
    String sql = (plain ? "" : quoted(column.family()) + ".") + quoted(column.name());
    return new RowExpression(
        sql,
        new Expr.Field(column.id(), column.type()),
        List.of(new Mention(0, sql.length(), column.id())));
  }

  /** The name as SQL, whatever it holds. */
  public static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** The ids of the columns that it reads, ascending. */
  public List<Integer> columnIds() {
    return fields(expr).distinct().sorted().toList();
  }

  private static Stream<Integer> fields(Expr expr) {
    return expr instanceof Expr.Field field
        ? Stream.of(field.index())
        : expr.operands().stream().flatMap(RowExpression::fields);
  }

  /** The same text, with what the mapper makes of each field in its place. */
  public RowExpression mapFields(Function<Expr.Field, Expr> mapper) {
    return new RowExpression(sql, map(expr, mapper), mentions);
  }

  private static Expr map(Expr expr, Function<Expr.Field, Expr> mapper) {
    return expr instanceof Expr.Field field
        ? mapper.apply(field)
        : expr.mapOperands(operand -> map(operand, mapper));
  }

  /** The same expression, with this text wherever it names the column. */
  public RowExpression naming(int columnId, String name) {
    StringBuilder text = new StringBuilder();
    List<Mention> moved = new ArrayList<>();
    int copied = 0;
    for (Mention mention : mentions) {
      int start = text.append(sql, copied, mention.start()).length();
      text.append(
          mention.column() == columnId ? name : sql.substring(mention.start(), mention.end()));
      moved.add(new Mention(start, text.length(), mention.column()));
      copied = mention.end();
    }
    return new RowExpression(text + sql.substring(copied), expr, List.copyOf(moved));
  }
}
