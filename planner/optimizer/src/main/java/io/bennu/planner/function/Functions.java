package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The functions that have a kernel, or that differ from Calcite's, or that Calcite lacks. */
public final class Functions {
  private static final DataType TIME = DataType.of(TypeKind.TIME);

  /** The functions that give the statement's start time, each in its type. */
  private static final Map<String, DataType> CLOCKS = Map.of(
      "NOW", DataType.DATE,
      "CURRENT_DATE", DataType.DATE,
      "CURRENT_TIME", TIME,
      "LOCALTIME", TIME,
      "CURRENT_TIMESTAMP", DataType.TIMESTAMP,
      "LOCALTIMESTAMP", DataType.TIMESTAMP);

  private static final Map<String, Operators.Builder> TABLE = new HashMap<>();

  static {
    define("COALESCE", 2, Integer.MAX_VALUE, x -> Operators.build(SqlKind.COALESCE, x));
    define("NULLIF", 2, 2, Functions::nullIf);
    define("MOD", 2, 2, x -> Operators.build(SqlKind.MOD, x));
    define("TO_DATE", 1, 3, x -> DateParsing.call("TO_DATE", DataType.DATE, x));
    define("TO_TIME", 1, 3, x -> DateParsing.call("TO_TIME", TIME, x));
    define("TO_TIMESTAMP", 1, 3, x -> DateParsing.call("TO_TIMESTAMP", DataType.TIMESTAMP, x));
    define(
        "LENGTH",
        1,
        1,
        x -> CalciteFunction.of(SqlStdOperatorTable.CHAR_LENGTH, 1).build(x));
    define("DAYOFWEEK", 1, 1, x -> extract(TimeUnit.ISODOW).build(x));
    define("LAST_DAY", 1, 1, x -> DateUnits.lastDay(x.get(0)));
    define("PI", 0, 0, x -> Literals.of(Math.PI));
    define("RAND", 0, 0, x -> random());
  }

  private Functions() {}

  public static Optional<Operators.Builder> find(String name) {
    return Optional.ofNullable(TABLE.get(name));
  }

  /** Whether the function's value can change within one execution. */
  public static boolean isVolatile(String name) {
    return name.equals("RAND");
  }

  /** The type in which the function gives the statement's start time, if that is what it does. */
  public static Optional<DataType> clockType(String name) {
    return Optional.ofNullable(CLOCKS.get(name));
  }

  /** LIKE over text, a pattern and an escape character. */
  public static Expr like(List<Expr> operands, boolean ignoreCase) {
    Expr text = likeOperand(operands.get(0), ignoreCase);
    Expr pattern = likeOperand(operands.get(1), ignoreCase);
    Expr escape = likeOperand(operands.get(2), ignoreCase);
    if (Exprs.isConstant(pattern) && Exprs.isConstant(escape)) {
      return Exprs.predicate(Operator.LIKE, text, pattern, escape);
    }
    return escape.equals(Literals.of(""))
        ? CalciteFunction.of(SqlStdOperatorTable.LIKE, 2).build(List.of(text, pattern))
        : CalciteFunction.of(SqlStdOperatorTable.LIKE, 3).build(List.of(text, pattern, escape));
  }

  private static Expr likeOperand(Expr operand, boolean ignoreCase) {
    Expr text = Types.require(operand, DataType.VARCHAR, "LIKE");
    if (!ignoreCase) {
      return text;
    }
    return CalciteFunction.of(SqlStdOperatorTable.LOWER, 1)
        .build(List.of(Types.convert(text, DataType.VARCHAR)));
  }

  private static void define(String name, int least, int most, Operators.Builder builder) {
    TABLE.put(name, operands -> {
      if (operands.size() < least || operands.size() > most) {
        throw SqlError.UNKNOWN_FUNCTION.with(
            "Function " + name + " does not take " + operands.size() + " arguments.");
      }
      return builder.build(operands);
    });
  }

  private static Expr nullIf(List<Expr> operands) {
    Expr equal = Comparisons.compare(Operator.EQUAL, operands.get(0), operands.get(1));
    Expr value = Types.settleLike(operands.get(0), operands.get(1).type());
    return Operators.build(SqlKind.CASE, List.of(equal, Literals.NULL, value));
  }

  private static Operators.Builder extract(TimeUnit unit) {
    return CalciteFunction.of(SqlStdOperatorTable.EXTRACT, 2)
        .withKeyword(0, new SqlIntervalQualifier(unit, null, SqlParserPos.ZERO));
  }

  private static Expr random() {
    Exprs.Volatile next = arguments -> ThreadLocalRandom.current().nextDouble();
    return new Expr.External("RAND", next, List.of(), DataType.DOUBLE);
  }
}
