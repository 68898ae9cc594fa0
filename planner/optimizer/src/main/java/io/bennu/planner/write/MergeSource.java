package io.bennu.planner.write;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlText;
import io.bennu.parser.Statement;
import io.bennu.parser.StatementParser;
import io.bennu.planner.expr.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/**
 * Types the bare question marks in a MERGE's source, as in {@code USING (VALUES (?, ?))}. Each
 * takes the type of the target's column that its own column is compared with or stored in.
 */
final class MergeSource {
  private static final Set<SqlKind> SAME_TYPE = Stream.concat(
          SqlKind.BINARY_COMPARISON.stream(),
          Stream.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.TIMES, SqlKind.DIVIDE))
      .collect(Collectors.toUnmodifiableSet());

  private final Statement.Merge merge;
  private final Target target;
  private final Map<String, DataType> types = new HashMap<>();

  private MergeSource(Statement.Merge merge, Target target) {
    this.merge = merge;
    this.target = target;
  }

  /** Puts casts into the statement's tree. */
  static void castParameters(Statement.Merge merge, Target target) {
    MergeSource source = new MergeSource(merge, target);
    source.infer();
    List<SqlNode> named = ((SqlCall) merge.source()).getOperandList();
    source.cast(
        named.get(0),
        named.stream().skip(2).map(name -> ((SqlIdentifier) name).getSimple()).toList());
  }

  private void infer() {
    noteComparisons(merge.on());
    for (Statement.When clause : merge.clauses()) {
      Statement.NewRows row = clause.row();
      if (row != null) {
        List<SqlNode> values = row.rows().get(0);
        List<Column> columns = new NewRow(target, row, values.size()).listed;
        IntStream.range(0, values.size()).forEach(i -> note(values.get(i), columns.get(i), true));
      }
      List<Column> assigned = target.assigned(clause.assignments());
      for (int i = 0; i < assigned.size(); i++) {
        note(clause.assignments().get(i).value(), assigned.get(i), false);
      }
    }
    for (Statement.When clause : merge.clauses()) {
      clause.assignments().forEach(assignment -> noteComparisons(assignment.value()));
      Stream.ofNullable(clause.condition()).forEach(this::noteComparisons);
    }
  }

  private void noteComparisons(@Nullable SqlNode node) {
    if (!(node instanceof SqlCall call) || call.isA(SqlKind.QUERY)) {
      return;
    }
    for (int side = 0; side < 2 && call.isA(SAME_TYPE) && call.operandCount() == 2; side++) {
      SqlNode other = call.operand(1 - side);
      targetColumn(call.operand(side))
          .filter(column ->
              call.isA(SqlKind.BINARY_COMPARISON) || column.type().kind().isNumeric())
          .ifPresent(column -> note(other, column, false));
    }
    call.getOperandList().forEach(this::noteComparisons);
  }

  private Optional<Column> targetColumn(SqlNode node) {
    if (!(node instanceof SqlIdentifier name) || isSources(name)) {
      return Optional.empty();
    }
    String last = Lists.last(name.names);
    return target.relation.columns().stream().filter(c -> c.name().equals(last)).findFirst();
  }

  private boolean isSources(SqlIdentifier name) {
    return name.names.size() == 2 && name.names.get(0).equals(merge.sourceAlias());
  }

  /** {@code onlySource} says that the target's columns are not in scope. */
  private void note(SqlNode value, Column column, boolean onlySource) {
    if (value instanceof SqlIdentifier name
        && (isSources(name)
            || (name.isSimple() && (onlySource || targetColumn(name).isEmpty())))) {
      types.putIfAbsent(Lists.last(name.names), Types.unbounded(column.type()));
    }
  }

  /** {@code names} are those given to the query's columns, if any are. */
  private void cast(SqlNode query, List<String> names) {
    if (query.getKind() == SqlKind.VALUES) {
      for (SqlNode node : ((SqlCall) query).getOperandList()) {
        SqlCall row = (SqlCall) node;
        for (int i = 0; i < Math.min(row.operandCount(), names.size()); i++) {
          row.setOperand(i, cast(row.operand(i), names.get(i)));
        }
      }
    } else if (query instanceof SqlSelect select) {
      SqlNodeList items = select.getSelectList();
      for (int i = 0; i < items.size(); i++) {
        String given = i < names.size() ? names.get(i) : null;
        if (items.get(i) instanceof SqlCall item && item.getKind() == SqlKind.AS) {
          String name = given != null ? given : item.<SqlIdentifier>operand(1).getSimple();
          item.setOperand(0, cast(item.operand(0), name));
        } else if (given != null) {
          items.set(i, cast(items.get(i), given));
        }
      }
    }
  }

  private SqlNode cast(SqlNode value, String column) {
    DataType type = types.get(column);
    if (type == null || !(value instanceof SqlDynamicParam)) {
      return value;
    }
    SqlText model = new SqlText("CAST(NULL AS " + type + ")", false);
    SqlCall cast = (SqlCall) new StatementParser(model, "").expression();
    return cast.getOperator().createCall(value.getParserPosition(), value, cast.operand(1));
  }
}
