package io.bennu.planner.function;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.calcite.CalciteSession;
import io.bennu.planner.calcite.CalciteTypes;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.StrictFunction;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A call to one of Calcite's strict scalar functions. Calcite checks its operands' types and gives
 * its result's type, once for each combination of types.
 */
public final class CalciteFunction implements Operators.Builder {
  /** The types that a question mark is tried as, in order. */
  private static final List<DataType> CANDIDATES =
      List.of(DataType.VARCHAR, DataType.DECIMAL, DataType.INTEGER, DataType.TIMESTAMP);

  /** Functions whose whole numbers after the first operand are positions, which must be ints. */
  private static final Set<String> POSITIONAL =
      Set.of("SUBSTRING", "OVERLAY", "POSITION", "ROUND", "TRUNCATE");

  /** Functions that would wrap around in a long, and so are given integers as decimals. */
  private static final Set<String> GROWING = Set.of("ABS", "ROUND", "TRUNCATE");

  /** Functions that would take a character outside the Basic Multilingual Plane for two. */
  private static final Set<String> COUNTING =
      Set.of("CHAR_LENGTH", "CHARACTER_LENGTH", "SUBSTRING", "OVERLAY", "POSITION", "TRIM");

  private static final int MOST_OPERANDS = 5;

  private static final Cache<List<Object>, Optional<CompiledCall>> CHECKED =
      CacheBuilder.newBuilder().maximumSize(2_000).build();

  private final SqlOperator operator;
  private final int operandCount;
  private final Map<Integer, SqlNode> keywords = new TreeMap<>();

  private CalciteFunction(SqlOperator operator, int operandCount) {
    this.operator = operator;
    this.operandCount = operandCount;
  }

  /** The count includes operands that are keywords. */
  public static CalciteFunction of(SqlOperator operator, int operandCount) {
    if (operandCount > MOST_OPERANDS) {
      throw SqlError.UNKNOWN_FUNCTION.with(
          "Function " + operator.getName() + " does not take " + operandCount + " arguments.");
    }
    return new CalciteFunction(operator, operandCount);
  }

  /** Fixes an operand that is no value, such as the unit of EXTRACT. */
  public CalciteFunction withKeyword(int position, SqlNode keyword) {
    keywords.put(position, keyword);
    return this;
  }

  /** The function's name and keywords, which together say what it computes. */
  public String name() {
    StringBuilder name = new StringBuilder(operator.getName());
    for (SqlNode keyword : keywords.values()) {
      name.append('_')
          .append(
              keyword instanceof SqlIntervalQualifier unit
                  ? (unit.timeFrameName == null ? unit.timeUnitRange : unit.timeFrameName)
                  : ((SqlLiteral) keyword).getValue());
    }
    return name.toString();
  }

  @Override
  public Expr build(List<Expr> operands) {
    return resolve(new ArrayList<>(operands), 0)
        .orElseThrow(() -> Types.mismatch("Function " + operator.getName(), Types.of(operands)));
  }

  /** Tries types for the open operands from {@code index} on, and text as a date. */
  private Optional<Expr> resolve(List<Expr> operands, int index) {
    if (index == operands.size()) {
      return checked(operands).map(call -> external(call, operands));
    }
    Expr given = operands.get(index);
    for (Expr candidate : candidates(given, index)) {
      operands.set(index, candidate);
      Optional<Expr> call = resolve(operands, index + 1);
      operands.set(index, given);
      if (call.isPresent()) {
        return call;
      }
    }
    return Optional.empty();
  }

  private List<Expr> candidates(Expr operand, int index) {
    boolean position = index > 0 && POSITIONAL.contains(operator.getName());
    if (Types.isOpen(operand)) {
      return CANDIDATES.stream()
          .filter(type -> !position || !type.equals(DataType.DECIMAL))
          .map(type -> Types.settle(operand, type))
          .toList();
    }
    Category category = operand.type().category();
    if (category == Category.TEXT) {
      return List.of(padded(operand), Types.cast(operand, DataType.TIMESTAMP));
    }
    return List.of(
        position && category == Category.INTEGER
            ? Types.convert(operand, DataType.INTEGER)
            : operand);
  }

  private static Expr padded(Expr text) {
    return text.type().kind() == TypeKind.CHAR ? Operators.concat(List.of(text)) : text;
  }

  private Optional<CompiledCall> checked(List<Expr> operands) {
    List<CalciteValue> inputs = new ArrayList<>();
    for (Expr operand : operands) {
      boolean grows = inputs.isEmpty()
          && GROWING.contains(operator.getName())
          && operand.type().category() == Category.INTEGER;
      inputs.add(grows ? CalciteValue.DECIMAL : CalciteValue.of(operand.type()));
    }
    return CHECKED.asMap().computeIfAbsent(List.of(name(), inputs), key -> check(inputs));
  }

  private Optional<CompiledCall> check(List<CalciteValue> inputs) {
    RelDataTypeFactory.Builder fields = CalciteTypes.FACTORY.builder();
    SqlNode[] operands = new SqlNode[operandCount];
    int next = 0;
    for (int i = 0; i < operandCount; i++) {
      if (keywords.containsKey(i)) {
        operands[i] = keywords.get(i);
      } else {
        fields.add("$" + next, inputs.get(next).type());
        operands[i] = new SqlIdentifier("$" + next++, SqlParserPos.ZERO);
      }
    }
    RelDataType row = fields.build();
    try {
      SqlNode call = operator.createCall(SqlParserPos.ZERO, operands);
      return Optional.of(new CompiledCall(
          operator.getName(),
          new CalciteSession(Map.of()).convertExpression(call, row),
          row,
          inputs));
    } catch (CalciteException e) {
      return Optional.empty();
    }
  }

  private Expr external(CompiledCall call, List<Expr> operands) {
    DataType type = GROWING.contains(operator.getName())
        ? Types.unbounded(operands.get(0).type())
        : call.resultType();
    StrictFunction code =
        COUNTING.contains(operator.getName()) ? new WholeCharacters(call::apply) : call::apply;
    return StrictFunction.call(name(), type, List.copyOf(operands), code);
  }
}
