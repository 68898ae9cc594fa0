package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Operators;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The columns of a FROM, in the order of {@code *}. USING and NATURAL merge pairs of them into one.
 * Calcite is given those joins with ON, since it finds a merged column only in some clauses.
 */
final class JoinColumns {
  private static final OpaqueOperator EQUAL =
      new OpaqueOperator("$USING", true, x -> Operators.build(SqlKind.EQUALS, x));
  private static final OpaqueOperator EITHER =
      new OpaqueOperator("$EITHER", true, x -> Operators.build(SqlKind.COALESCE, x));

  private final SqlText text;
  private final List<Item> listed = new ArrayList<>();

  /** Those whose columns follow the listed ones. Most queries never need them listed. */
  private final List<Table> unlisted = new ArrayList<>();

  private boolean merged;

  /** The value makes the column's expression, for a place in the text. */
  private record Item(String field, Function<SqlParserPos, SqlNode> value) {}

  private record Table(String alias, List<String> fields) {}

  JoinColumns(SqlText text) {
    this.text = text;
  }

  int size() {
    int size = listed.size();
    for (Table table : unlisted) {
      size += table.fields.size();
    }
    return size;
  }

  void add(String alias, List<String> fields) {
    unlisted.add(new Table(alias, fields));
  }

  private List<Item> columns() {
    for (Table table : unlisted) {
      for (String field : table.fields) {
        listed.add(new Item(
            field, position -> new SqlIdentifier(List.of(table.alias, field), position)));
      }
    }
    unlisted.clear();
    return listed;
  }

  /**
   * Merges the columns that a join names or has in common, and returns its condition. The columns
   * of its sides are the last ones, and start at these places.
   */
  SqlNode merge(SqlJoin join, int leftStart, int rightStart) {
    List<Item> columns = columns();
    List<Item> left = new ArrayList<>(columns.subList(leftStart, rightStart));
    List<Item> right = new ArrayList<>(columns.subList(rightStart, size()));
    SqlParserPos position = join.getParserPosition();
    List<SqlNode> names = join.getCondition() instanceof SqlNodeList using
        ? using
        : left.stream()
            .filter(column -> !named(right, column.field).isEmpty())
            .<SqlNode>map(column -> new SqlIdentifier(column.field, position))
            .toList();
    columns.subList(leftStart, size()).clear();
    List<SqlNode> terms = new ArrayList<>();
    for (SqlNode name : names) {
      Item first = take(left, (SqlIdentifier) name, "left");
      Item second = take(right, (SqlIdentifier) name, "right");
      terms.add(both(EQUAL, first, second, name.getParserPosition()));
      columns.add(
          join.getJoinType() == JoinType.FULL
              ? new Item(first.field, place -> both(EITHER, first, second, place))
              : join.getJoinType() == JoinType.RIGHT ? second : first);
    }
    columns.addAll(left);
    columns.addAll(right);
    merged = true;
    return OpaqueOperator.ALL_TRUE.createCall(position, terms);
  }

  /** The only column of this name. Empty if nothing was merged, as Calcite then finds it. */
  Optional<SqlNode> find(SqlIdentifier name) {
    List<Item> found = merged ? named(columns(), name.getSimple()) : List.of();
    return found.size() == 1
        ? Optional.of(found.get(0).value.apply(name.getParserPosition()))
        : Optional.empty();
  }

  /** The select items for a bare star. Calcite's own would have a table's unlisted columns too. */
  List<SqlNode> expand(SqlIdentifier star) {
    List<Item> columns = columns();
    return !columns.isEmpty()
        ? Lists.map(
            columns,
            column -> Trees.alias(column.value.apply(star.getParserPosition()), column.field))
        : List.of(star);
  }

  private Item take(List<Item> side, SqlIdentifier name, String which) {
    List<Item> found = named(side, name.getSimple());
    if (found.size() != 1) {
      throw (found.isEmpty() ? SqlError.UNKNOWN_COLUMN : SqlError.AMBIGUOUS_COLUMN)
          .with(
              "Column %s%s must be on the %s side of the join exactly once, but is there %d times."
                  .formatted(name, text.at(name), which, found.size()));
    }
    side.remove(found.get(0));
    return found.get(0);
  }

  private static List<Item> named(List<Item> columns, String field) {
    return columns.stream().filter(column -> column.field.equals(field)).toList();
  }

  private static SqlNode both(
      OpaqueOperator operator, Item first, Item second, SqlParserPos place) {
    return operator.createCall(place, first.value.apply(place), second.value.apply(place));
  }
}
