package io.bennu.planner.bind;

import io.bennu.planner.PlanningContext;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.parser.SqlText;
import io.bennu.parser.StatementParser;
import io.bennu.parser.TypeNames;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import io.bennu.planner.function.CalciteFunction;
import io.bennu.planner.function.DateUnits;
import io.bennu.planner.function.Functions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlJdbcFunctionCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlNameMatchers;

/** Says what a value, an operator or a function in a parse tree means. */
final class Calls {
  /** Standard functions that depend on more than their arguments, or that can take a NULL. */
  private static final Set<String> UNSUPPORTED_PREFIXES = Set.of(
      "JSON_",
      "RAND_",
      "CURRENT_",
      "SESSION_",
      "SYSTEM_",
      "USER",
      "TYPEOF",
      "CONVERT",
      "TRANSLATE");

  private final SqlText text;
  private final int parameterCount;
  private final PlanningContext context;
  private final Predicates predicates;

  /**
   * How to build an expression from some operands.
   *
   * @param identity equal for builders that build the same, which lets GROUP BY match expressions
   */
  record Meaning(
      List<Object> identity, List<SqlNode> operands, boolean stable, Operators.Builder builder) {
    Meaning(List<Object> identity, List<SqlNode> operands, Operators.Builder builder) {
      this(identity, operands, true, builder);
    }
  }

  Calls(SqlText text, int parameterCount, PlanningContext context) {
    this.context = context;
    this.text = text;
    this.parameterCount = parameterCount;
    this.predicates = new Predicates(text);
  }

  /** Whether the name is CURRENT_DATE or the like, written without parentheses. */
  static boolean isClock(SqlIdentifier name) {
    return name.isSimple()
        && !name.isComponentQuoted(0)
        && !name.getSimple().equals("NOW")
        && Functions.clockType(name.getSimple()).isPresent();
  }

  Meaning describe(SqlNode node) {
    if (Constants.isPlain(node)) {
      return value(Constants.of(node, text));
    } else if (node instanceof SqlIdentifier clock) {
      return clock(Functions.clockType(clock.getSimple()).orElseThrow());
    } else if (node instanceof SqlCall call) {
      return predicates
          .describe(call)
          .or(() -> Intervals.describe(call, text))
          .orElseGet(() -> call(call));
    }
    throw text.unsupported(Trees.describe(node), node);
  }

  private static Meaning value(Expr value) {
    return new Meaning(List.of(value), List.of(), operands -> value);
  }

  private Meaning clock(DataType type) {
    return value(Types.cast(new Expr.Parameter(parameterCount, DataType.TIMESTAMP), type));
  }

  private Meaning call(SqlCall call) {
    SqlOperator operator = call.getOperator();
    SqlKind kind = call.getKind();
    if (operator instanceof SqlJdbcFunctionCall escape) {
      return describe(unescape(escape, call));
    } else if (kind == SqlKind.CAST) {
      return cast(call);
    } else if (operator.equals(StatementParser.CONCAT)
        || operator.equals(SqlStdOperatorTable.CONCAT)) {
      return new Meaning(List.of("||"), Trees.flatten(call), Operators::concat);
    } else if (operator instanceof SqlFunction function) {
      return function(function, call);
    }
    List<SqlNode> operands = kind == SqlKind.OR ? Trees.flatten(call) : call.getOperandList();
    return new Meaning(
        List.of(kind),
        call instanceof SqlCase choice ? branches(choice) : operands,
        Operators.find(kind).orElseThrow(() -> text.unsupported(Trees.describe(call), call)));
  }

  private SqlNode unescape(SqlJdbcFunctionCall escape, SqlCall call) {
    try {
      return escape.getLookupCall();
    } catch (RuntimeException | AssertionError e) {
      throw unknownFunction(escape.getName(), call);
    }
  }

  private static List<SqlNode> branches(SqlCase choice) {
    List<SqlNode> operands = new ArrayList<>();
    for (int i = 0; i < choice.getWhenOperands().size(); i++) {
      operands.add(choice.getWhenOperands().get(i));
      operands.add(choice.getThenOperands().get(i));
    }
    SqlNode otherwise = choice.getElseOperand();
    operands.add(otherwise == null ? SqlLiteral.createNull(choice.getParserPosition()) : otherwise);
    return operands;
  }

  private Meaning cast(SqlCall cast) {
    if (cast.operandCount() != 2 || !(cast.operand(1) instanceof SqlDataTypeSpec written)) {
      throw text.unsupported("This form of CAST", cast);
    }
    TypeNames.Written spelt = TypeNames.parse(written.getTypeName().toString());
    DataType type = spelt.type();
    int precision = spelt.precision();
    boolean cuts = type.category() == Category.TEMPORAL && precision != TypeNames.ABSENT;
    return new Meaning(
        List.of(SqlKind.CAST, type, cuts ? precision : TypeNames.ABSENT),
        List.of(cast.<SqlNode>operand(0)),
        x -> {
          Expr value = Types.cast(x.get(0), type);
          return cuts ? DateUnits.keepDigits(value, precision) : value;
        });
  }

  private Meaning function(SqlFunction function, SqlCall call) {
    String name = function.getNameAsId().toString().toUpperCase(Locale.ROOT);
    if (call.getFunctionQuantifier() == null) {
      Optional<DataType> clock = Functions.clockType(name);
      if (clock.isPresent() && call.operandCount() == 0) {
        return clock(clock.get());
      }
      Optional<Operators.Builder> own = Functions.find(name);
      if (own.isPresent()) {
        return new Meaning(
            List.of(name), call.getOperandList(), !Functions.isVolatile(name), own.get());
      }
    }
    SqlOperator standard =
        function instanceof SqlUnresolvedFunction ? standard(name, call) : function;
    if (standard.isAggregator()
        || standard.isGroup()
        || call.getFunctionQuantifier() != null
        || UNSUPPORTED_PREFIXES.stream().anyMatch(name::startsWith)) {
      throw text.unsupported("Function " + name, call);
    }
    CalciteFunction calcite = CalciteFunction.of(standard, call.operandCount());
    List<SqlNode> values = new ArrayList<>();
    for (int i = 0; i < call.operandCount(); i++) {
      SqlNode operand = call.operand(i);
      if (operand instanceof SqlIntervalQualifier unit) {
        calcite.withKeyword(i, Intervals.coarseUnit(unit, text));
      } else if (operand instanceof SqlLiteral flag && flag.getTypeName() == SqlTypeName.SYMBOL) {
        calcite.withKeyword(i, flag);
      } else {
        values.add(operand);
      }
    }
    return new Meaning(List.of(calcite.name(), values.size()), values, calcite);
  }

  private SqlOperator standard(String name, SqlCall call) {
    List<SqlOperator> found = new ArrayList<>();
    SqlStdOperatorTable.instance()
        .lookupOperatorOverloads(
            new SqlIdentifier(name, call.getParserPosition()),
            null,
            SqlSyntax.FUNCTION,
            found,
            SqlNameMatchers.withCaseSensitive(true));
    if (found.isEmpty()) {
      throw unknownFunction(name, call);
    }
    return found.get(0);
  }

  private RuntimeException unknownFunction(String name, SqlCall call) {
    return SqlError.UNKNOWN_FUNCTION.with("Function " + name + text.at(call)
        + " does not exist. The SQL reference lists the functions that Bennu has.");
  }
}
