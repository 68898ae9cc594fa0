package io.bennu.planner.expr;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlKind;

/** Maps Calcite's operators to kernels. */
public final class Operators {
  /** Checks the types of operands, and makes the expression over them. */
  public interface Builder {
    Expr build(List<Expr> operands);
  }

  private static final Map<SqlKind, Operator> COMPARISONS = Map.of(
      SqlKind.EQUALS, Operator.EQUAL,
      SqlKind.NOT_EQUALS, Operator.NOT_EQUAL,
      SqlKind.LESS_THAN, Operator.LESS,
      SqlKind.LESS_THAN_OR_EQUAL, Operator.LESS_OR_EQUAL,
      SqlKind.GREATER_THAN, Operator.GREATER,
      SqlKind.GREATER_THAN_OR_EQUAL, Operator.GREATER_OR_EQUAL);

  private static final Map<SqlKind, Builder> BUILDERS = new EnumMap<>(SqlKind.class);

  static {
    COMPARISONS.forEach((kind, operator) ->
        BUILDERS.put(kind, x -> Comparisons.compare(operator, x.get(0), x.get(1))));
    BUILDERS.put(SqlKind.AND, x -> Exprs.and(Lists.map(x, Operators::condition)));
    BUILDERS.put(SqlKind.OR, x -> Exprs.or(Lists.map(x, Operators::condition)));
    BUILDERS.put(SqlKind.NOT, x -> not(x.get(0)));
    BUILDERS.put(SqlKind.IS_NULL, x -> Exprs.predicate(Operator.IS_NULL, x.get(0)));
    BUILDERS.put(SqlKind.IS_NOT_NULL, x -> Exprs.predicate(Operator.IS_NOT_NULL, x.get(0)));
    truthTest(SqlKind.IS_TRUE, SqlKind.IS_NOT_TRUE, Operator.IS_TRUE);
    truthTest(SqlKind.IS_FALSE, SqlKind.IS_NOT_FALSE, Operator.IS_FALSE);
    arithmetic(SqlKind.PLUS, Operator.ADD, "+");
    arithmetic(SqlKind.MINUS, Operator.SUBTRACT, "-");
    arithmetic(SqlKind.TIMES, Operator.MULTIPLY, "*");
    arithmetic(SqlKind.DIVIDE, Operator.DIVIDE, "/");
    arithmetic(SqlKind.MOD, Operator.MODULO, "%");
    BUILDERS.put(SqlKind.MINUS_PREFIX, x -> Arithmetic.signed(true, x.get(0)));
    BUILDERS.put(SqlKind.PLUS_PREFIX, x -> Arithmetic.signed(false, x.get(0)));
    BUILDERS.put(SqlKind.CASE, x -> choice(Operator.CASE, x));
    BUILDERS.put(SqlKind.COALESCE, x -> choice(Operator.COALESCE, x));
    BUILDERS.put(SqlKind.LITERAL_CHAIN, Operators::concat);
  }

  private Operators() {}

  /** The operands of CASE are its condition and result pairs, then the ELSE result. */
  public static Optional<Builder> find(SqlKind kind) {
    return Optional.ofNullable(BUILDERS.get(kind));
  }

  public static Expr build(SqlKind kind, List<Expr> operands) {
    return find(kind).orElseThrow().build(operands);
  }

  public static Optional<Operator> comparison(SqlKind kind) {
    return Optional.ofNullable(COMPARISONS.get(kind));
  }

  public static Expr condition(Expr operand) {
    return Types.require(operand, DataType.BOOLEAN, "A condition");
  }

  public static Expr not(Expr operand) {
    return Exprs.predicate(Operator.NOT, condition(operand));
  }

  /** Joins arrays and their elements, or else bytes, or else anything as text. */
  public static Expr concat(List<Expr> operands) {
    if (Lists.any(operands, operand -> operand.type().isArray())) {
      return operands.stream().reduce(Operators::joinArrays).orElseThrow();
    } else if (Lists.any(operands, each -> each.type().category() == Category.BINARY)) {
      return LibraryCalls.find("CONCAT_BINARY", operands)
          .orElseThrow(() -> Types.mismatch("Operator ||", Types.of(operands)));
    }
    List<Expr> parts = Lists.map(operands, each -> Types.settle(each, DataType.VARCHAR));
    return new Expr.Call(Operator.CONCAT, parts, DataType.VARCHAR);
  }

  private static Expr joinArrays(Expr left, Expr right) {
    boolean first = left.type().isArray();
    boolean second = right.type().isArray();
    if (!first && !second) {
      return concat(List.of(left, right));
    }
    String name = first && second ? "ARRAY_CAT" : first ? "ARRAY_APPEND" : "ARRAY_PREPEND";
    return LibraryCalls.build(name, left, right);
  }

  private static void truthTest(SqlKind kind, SqlKind negated, Operator operator) {
    Builder test = x -> Exprs.predicate(operator, condition(x.get(0)));
    BUILDERS.put(kind, test);
    BUILDERS.put(negated, x -> not(test.build(x)));
  }

  private static void arithmetic(SqlKind kind, Operator operator, String symbol) {
    BUILDERS.put(kind, x -> Arithmetic.binary(operator, symbol, x.get(0), x.get(1)));
  }

  private static Expr choice(Operator operator, List<Expr> operands) {
    DataType known = Types.OPEN;
    for (int i = 0; i < operands.size(); i++) {
      if (isResult(operator, i, operands.size())) {
        known = Types.common(known, operands.get(i).type(), operator.name());
      }
    }
    DataType type = known;
    List<Expr> settled = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      Expr operand = operands.get(i);
      if (!isResult(operator, i, operands.size())) {
        settled.add(condition(operand));
      } else if (Exprs.isNull(operand)) {
        settled.add(Types.settle(operand, known));
      } else {
        settled.add(Types.settleLike(operand, known));
        type = Types.common(type, settled.get(i).type(), operator.name());
      }
    }
    return new Expr.Call(operator, List.copyOf(settled), type);
  }

  private static boolean isResult(Operator operator, int index, int count) {
    return operator == Operator.COALESCE || index % 2 == 1 || index == count - 1;
  }
}
