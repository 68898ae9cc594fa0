package io.bennu.planner.bind;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.parser.PlainOperator;
import io.bennu.parser.SqlNames;
import io.bennu.parser.SqlText;
import io.bennu.parser.StatementParser;
import io.bennu.parser.TableForms;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.changes.CaptureTable;
import io.bennu.planner.changes.ChangesTable;
import io.bennu.planner.dynamic.CellsTable;
import io.bennu.planner.dynamic.DynamicColumns;
import io.bennu.planner.past.PastTables;
import io.bennu.planner.schema.Relation;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Works out what a name, with the clauses after it, or a table function stands for in FROM. */
final class FromTables {
  private final SqlText text;
  private final FromContext context;
  private final ExpressionRewriter expressions;

  FromTables(SqlText text, Sources sources, ExpressionRewriter expressions) {
    this.text = text;
    this.context =
        new FromContext(text, sources.context(), sources.parameterCount(), sources::relation);
    this.expressions = expressions;
  }

  FromTable named(SqlIdentifier name, TableReference written, Scope outer) {
    SystemTime time = systemTime(written.time(), outer);
    Relation relation = PastTables.relation(name, time, context);
    if (relation instanceof Relation.Computed
        && written.dynamic().isEmpty()
        && time == null
        && !(name instanceof ResolvedName)
        && context.planning().object(CatalogObject.Kind.VIEW, relation.name()).orElse(null)
            instanceof ChangeCapture capture) {
      return CaptureTable.of(capture, context);
    } else if (!written.dynamic().isEmpty()) {
      relation = DynamicColumns.extend(relation, written.dynamic(), context);
    }
    return PastTables.read(relation, time, context);
  }

  FromTable call(SqlCall call, TableReference written, Scope outer) {
    String function = call.getOperator().getName();
    if (!written.dynamic().isEmpty()) {
      throw text.unsupported(
          "A dynamic column of a table function", written.dynamic().get(0).name());
    }
    if (written.time() != null && !function.equals("CELLS")) {
      throw text.unsupported("FOR SYSTEM_TIME after " + function, written.time());
    }
    return switch (function) {
      case ChangesTable.CHANGES -> ChangesTable.of(arguments(call, outer), context);
      case ChangesTable.CHANGE_POSITION -> ChangesTable.position(arguments(call, outer), context);
      case "CELLS" ->
        CellsTable.of(arguments(call, outer), systemTime(written.time(), outer), context);
      default ->
        throw SqlError.UNKNOWN_FUNCTION.with("Table function " + function + text.at(call)
            + " does not exist. There are CHANGES and CELLS.");
    };
  }

  private TableCall arguments(SqlCall call, Scope outer) {
    List<SqlNode> given = call.getOperandList();
    if (given.isEmpty() || !(given.get(0) instanceof SqlCharStringLiteral string)) {
      throw FunctionCall.of(call, text)
          .invalid("takes a table's name first, as a string literal such as 'orders'", text);
    }
    return new TableCall(
        call.getOperator().getName(),
        tableName(string),
        values(given.subList(1, given.size()), outer));
  }

  /** The string holds a name as SQL writes it, or failing that a table's exact name. */
  private SqlIdentifier tableName(SqlCharStringLiteral string) {
    String exact = string.getValueAs(String.class);
    SqlParserPos position = string.getParserPosition();
    Optional<SqlIdentifier> parsed =
        SqlNames.parseTable(exact).map(names -> new SqlIdentifier(names, position));
    return parsed
        .filter(this::exists)
        .or(() -> Optional.of(exact)
            .filter(name -> !name.isEmpty())
            .map(name -> new SqlIdentifier(name, position))
            .filter(this::exists))
        .or(() -> parsed)
        .orElseThrow(
            () -> SqlError.UNKNOWN_TABLE.with(
                text.label(string) + text.at(string)
                    + " is not a table's name. Write it as in SQL: 'orders', 'shop.orders' or '\"Order\"'."));
  }

  private boolean exists(SqlIdentifier written) {
    PlanningContext planning = context.planning();
    TableName name = StatementParser.tableName(written, planning.defaultSchema());
    return planning.tableToRead(name).isPresent()
        || planning.object(CatalogObject.Kind.VIEW, name).isPresent();
  }

  private @Nullable SystemTime systemTime(@Nullable SqlNode time, Scope outer) {
    if (time == null) {
      return null;
    } else if (TableForms.is(TableForms.EVERY_TIME, time)) {
      return new SystemTime(SystemTime.Kind.ALL, List.of(), time);
    } else if (time.getKind() == SqlKind.BETWEEN
        && time instanceof SqlCall period
        && TableForms.is(TableForms.EVERY_TIME, period.operand(0))) {
      if (PlainOperator.isSymmetric(period.getOperator())) {
        throw text.unsupported("FOR SYSTEM_TIME BETWEEN SYMMETRIC", time);
      }
      boolean halfOpen = PlainOperator.isNegated(period.getOperator());
      return new SystemTime(
          halfOpen ? SystemTime.Kind.FROM_TO : SystemTime.Kind.BETWEEN,
          values(period.getOperandList().subList(1, 3), outer),
          time);
    }
    return new SystemTime(SystemTime.Kind.AS_OF, values(List.of(time), outer), time);
  }

  private List<Expr> values(List<SqlNode> written, Scope outer) {
    return expressions
        .fixedValues(written, outer.inner())
        .orElseThrow(
            () -> SqlError.UNSUPPORTED.with(
                "The value" + text.at(written.get(0))
                    + " must be the same for the whole statement, so it cannot read a column of the query around it, or use IN or EXISTS with a subquery."));
  }
}
