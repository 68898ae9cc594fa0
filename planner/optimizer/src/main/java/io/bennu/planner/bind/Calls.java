package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.parser.PlainOperator;
import io.bennu.parser.SqlText;
import io.bennu.parser.StatementParser;
import io.bennu.parser.TypeNames;
import io.bennu.parser.ValueSyntax;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.dynamic.CellTimes;
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import io.bennu.planner.function.CurrentUser;
import io.bennu.planner.function.Functions;
import io.bennu.planner.function.JavaCalls;
import io.bennu.planner.function.SequenceCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJdbcFunctionCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlTrimFunction;

/** Says what a value, an operator or a function in a parse tree means. */
final class Calls {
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

    /** Whether it is CASE or COALESCE. */
    boolean branches() {
      return identity.get(0) == SqlKind.CASE || identity.get(0).equals("COALESCE");
    }
  }

  Calls(SqlText text, int parameterCount, PlanningContext context) {
    this.context = context;
    this.text = text;
    this.parameterCount = parameterCount;
    this.predicates = new Predicates(text);
  }

  /** Whether the name is CURRENT_DATE, CURRENT_USER or the like, written without parentheses. */
  static boolean isBareCall(SqlIdentifier name) {
    return name.isSimple()
        && !name.isComponentQuoted(0)
        && !name.getSimple().equals("NOW")
        && (Functions.clockType(name.getSimple()).isPresent()
            || CurrentUser.isKeyword(name.getSimple()));
  }

  /** The TIMESTAMP of CELLS is a number, and can be compared with dates too. */
  Meaning describe(SqlNode node, Scope scope) {
    Meaning plain = describe(node);
    if (!(node.isA(SqlKind.BINARY_COMPARISON) || node.getKind() == SqlKind.BETWEEN)
        || plain.operands().size() != ((SqlCall) node).operandCount()
        || !Lists.any(
            plain.operands(),
            each -> each instanceof SqlIdentifier name && scope.isCellTimestamp(name))) {
      return plain;
    }
    return new Meaning(
        List.of(plain.identity(), "CELLS"),
        plain.operands(),
        x -> plain
            .builder()
            .build(x.stream().map(each -> CellTimes.comparable(each, context)).toList()));
  }

  Meaning describe(SqlNode node) {
    if (Constants.isPlain(node)) {
      return value(Constants.of(node, text));
    } else if (node instanceof SqlIdentifier name) {
      return builtIn(name.getSimple(), List.of()).orElseThrow();
    } else if (node instanceof SqlCall call) {
      Optional<Meaning> special = predicates.describe(call);
      special = special.isPresent() ? special : Intervals.describe(call, text);
      return special.isPresent() ? special.get() : call(call);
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
      return escaped(escape, call);
    } else if (kind == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
      return new Meaning(List.of(kind), call.getOperandList(), LibraryCalls::array);
    } else if (kind == SqlKind.ITEM) {
      return function("ARRAY_ELEM", call.getOperandList(), call);
    } else if (kind == SqlKind.NEXT_VALUE || kind == SqlKind.CURRENT_VALUE) {
      return sequence(kind == SqlKind.NEXT_VALUE, call.operand(0), List.of());
    } else if (operator.getName().equals(ValueSyntax.NEXT_VALUES) && call.operandCount() == 2) {
      return sequence(true, call.operand(1), call.getOperandList().subList(0, 1));
    } else if (kind == SqlKind.TRIM) {
      return trim(call);
    } else if (kind == SqlKind.CAST) {
      return cast(call);
    } else if (PlainOperator.same(operator, PlainOperator.CONCAT)
        || operator.getName().equals("||")) {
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

  /** JDBC's {@code {fn name(...)}}. Calcite knows the names that JDBC has and SQL lacks. */
  private Meaning escaped(SqlJdbcFunctionCall escape, SqlCall call) {
    String name = escape.getName().replaceAll("^\\{fn |}$", "");
    if (name.equals("DAYOFWEEK")) {
      return function("DOW", call.getOperandList(), call); // JDBC's week starts on Sunday.
    }
    SqlNode standard;
    try {
      standard = escape.getLookupCall();
    } catch (RuntimeException | AssertionError e) {
      return function(name, call.getOperandList(), call);
    }
    // Calcite makes an operator's call of any number of operands.
    return standard instanceof SqlCall infix
            && infix.getOperator() instanceof SqlBinaryOperator
            && infix.operandCount() != 2
        ? function(name, call.getOperandList(), call)
        : describe(standard);
  }

  private Meaning trim(SqlCall call) {
    if (!(call.operand(0) instanceof SqlLiteral flag
        && flag.getValue() instanceof SqlTrimFunction.Flag sides)) {
      return function("TRIM", call.getOperandList(), call);
    }
    String name = switch (sides) {
      case BOTH -> "TRIM";
      case LEADING -> "LTRIM";
      case TRAILING -> "RTRIM";
    };
    return function(name, List.of(call.operand(2), call.operand(1)), call);
  }

  private Meaning sequence(boolean next, SqlNode written, List<SqlNode> count) {
    if (!(written instanceof SqlIdentifier name)) {
      throw SqlError.SYNTAX.with("Syntax error" + text.at(written) + ": expected a sequence.");
    }
    Sequence sequence = (Sequence) find(CatalogObject.Kind.SEQUENCE, name)
        .orElseThrow(() -> SqlError.UNKNOWN_SEQUENCE.with(
            "Sequence " + name + text.at(name) + " does not exist. Use CREATE SEQUENCE."));
    SequenceCall call =
        new SequenceCall(sequence, next ? SequenceCall.Kind.NEXT : SequenceCall.Kind.CURRENT);
    return new Meaning(List.of(call), count, false, call::over);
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
    TypeNames.Written spelt;
    try {
      spelt = TypeNames.parse(written.getTypeName().toString());
    } catch (BennuException e) {
      throw e.at("The CAST" + text.at(cast));
    }
    DataType type = spelt.type();
    int precision = spelt.precision();
    boolean cuts = type.category() == Category.TEMPORAL && precision != TypeNames.ABSENT;
    return new Meaning(
        List.of(SqlKind.CAST, type, cuts ? precision : TypeNames.ABSENT),
        List.of(cast.<SqlNode>operand(0)),
        x -> {
          // As in Phoenix and the standard, a CHAR keeps its padding, which joining shows.
          boolean pads = x.get(0).type().kind() == TypeKind.CHAR && type.kind() == TypeKind.VARCHAR;
          Expr value = Types.cast(pads ? Operators.concat(x) : x.get(0), type);
          return cuts ? Functions.keepDigits(value, precision) : value;
        });
  }

  private Meaning function(SqlFunction function, SqlCall call) {
    if (call.getFunctionQuantifier() != null) {
      throw SqlError.INVALID_SQL.with("Function " + function.getName() + text.at(call)
          + " is no aggregate, so it cannot take DISTINCT or ALL.");
    }
    SqlIdentifier name = function.getNameAsId();
    Optional<Meaning> builtIn = name.isSimple()
        ? builtIn(name.getSimple().toUpperCase(Locale.ROOT), call.getOperandList())
        : Optional.empty();
    return builtIn
        .or(() -> javaFunction(name, call.getOperandList()))
        .orElseThrow(() -> unknownFunction(name.toString(), call));
  }

  private Meaning function(String name, List<SqlNode> operands, SqlCall call) {
    return builtIn(name, operands).orElseThrow(() -> unknownFunction(name, call));
  }

  private Optional<Meaning> builtIn(String name, List<SqlNode> operands) {
    Optional<DataType> clock = Functions.clockType(name);
    if (clock.isPresent() && operands.isEmpty()) {
      return clock.map(this::clock);
    } else if (clock.isPresent()
        && operands.size() == 1
        && operands.get(0) instanceof SqlNumericLiteral written
        && Constants.number(written) instanceof Long digits
        && digits >= 0
        && digits <= 9) {
      Expr now = clock(clock.get()).builder().build(List.of());
      return Optional.of(value(Functions.keepDigits(now, digits.intValue())));
    }
    return Functions.find(name, text.phoenixMode(), context.zone())
        .map(builder -> new Meaning(
            List.of(Functions.usualName(name)), operands, !Functions.isVolatile(name), builder));
  }

  private Optional<Meaning> javaFunction(SqlIdentifier name, List<SqlNode> operands) {
    return find(CatalogObject.Kind.FUNCTION, name)
        .map(found -> new Meaning(
            List.of(found),
            operands,
            !operands.isEmpty(),
            JavaCalls.of((JavaFunction) found, context)));
  }

  /** A name without a schema is looked for in the default schema, and then outside any. */
  private Optional<CatalogObject> find(CatalogObject.Kind kind, SqlIdentifier name) {
    return name.names.size() > 2
        ? Optional.empty()
        : context
            .object(kind, StatementParser.tableName(name, context.defaultSchema()))
            .or(() -> context.object(kind, StatementParser.tableName(name, "")));
  }

  private RuntimeException unknownFunction(String name, SqlCall call) {
    return SqlError.UNKNOWN_FUNCTION.with("Function " + name + text.at(call)
        + " does not exist. The SQL reference lists the functions that Bennu has.");
  }
}
