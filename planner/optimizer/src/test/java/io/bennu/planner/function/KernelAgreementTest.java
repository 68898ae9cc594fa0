package io.bennu.planner.function;

import static io.bennu.planner.function.CalciteValue.BIGINT;
import static io.bennu.planner.function.CalciteValue.BOOLEAN;
import static io.bennu.planner.function.CalciteValue.DECIMAL;
import static io.bennu.planner.function.CalciteValue.DOUBLE;
import static io.bennu.planner.function.CalciteValue.TIMESTAMP;
import static io.bennu.planner.function.CalciteValue.VARBINARY;
import static io.bennu.planner.function.CalciteValue.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Cursor;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.exec.CompiledPlan;
import io.bennu.planner.calcite.CalciteSession;
import io.bennu.planner.calcite.CalciteTypes;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each kernel gives what Calcite's own implementation gives. The values keep to where their
 * meanings agree: no overflow, no zero divisor, and no NULL in a concatenation.
 */
class KernelAgreementTest {
  private static final long SEED = 5;
  private static final int ROWS = 300;

  /** A kernel over the fields A, B and C, all of one type, and the same in Calcite's SQL. */
  record Case(String sql, CalciteValue type, Expr.Call kernel) {
    @Override
    public String toString() {
      return sql + " over " + type;
    }
  }

  static Stream<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (CalciteValue type :
        List.of(BIGINT, DOUBLE, DECIMAL, VARCHAR, VARBINARY, TIMESTAMP, BOOLEAN)) {
      List<Expr> f = Exprs.fields(List.of(type.dataType(), type.dataType(), type.dataType()));
      Map.of(
              "=",
              Operator.EQUAL,
              "<>",
              Operator.NOT_EQUAL,
              "<",
              Operator.LESS,
              "<=",
              Operator.LESS_OR_EQUAL,
              ">",
              Operator.GREATER,
              ">=",
              Operator.GREATER_OR_EQUAL)
          .forEach((symbol, operator) ->
              cases.add(test("a " + symbol + " b", type, operator, f.get(0), f.get(1))));
      cases.add(test("a IS NULL", type, Operator.IS_NULL, f.get(0)));
      cases.add(test("a IS NOT NULL", type, Operator.IS_NOT_NULL, f.get(0)));
      cases.add(value("COALESCE(a, b)", type, Operator.COALESCE, f.get(0), f.get(1)));
      Expr less = Exprs.predicate(Operator.LESS, f.get(0), f.get(1));
      cases.add(value(
          "CASE WHEN a < b THEN c ELSE a END", type, Operator.CASE, less, f.get(2), f.get(0)));
      if (type.dataType().kind().isNumeric()) {
        cases.add(value("a + b", type, Operator.ADD, f.get(0), f.get(1)));
        cases.add(value("a - b", type, Operator.SUBTRACT, f.get(0), f.get(1)));
        cases.add(value("a * b", type, Operator.MULTIPLY, f.get(0), f.get(1)));
        cases.add(value("a / b", type, Operator.DIVIDE, f.get(0), f.get(1)));
        cases.add(value("-a", type, Operator.NEGATE, f.get(0)));
      }
    }
    Expr whole = new Expr.Field(0, DataType.BIGINT);
    cases.add(
        value("MOD(a, b)", BIGINT, Operator.MODULO, whole, new Expr.Field(1, DataType.BIGINT)));
    cases.add(
        test("a = 1 OR a = -2", BIGINT, Operator.IN, whole, Literals.of(1L), Literals.of(-2L)));
    cases.add(
        new Case("CAST(a AS VARCHAR)", BIGINT, (Expr.Call) Types.cast(whole, DataType.VARCHAR)));
    cases.add(
        new Case("CAST(a AS DOUBLE)", BIGINT, (Expr.Call) Types.cast(whole, DataType.DOUBLE)));
    List<Expr> truths = Exprs.fields(List.of(DataType.BOOLEAN, DataType.BOOLEAN, DataType.BOOLEAN));
    cases.add(test("a AND b AND c", BOOLEAN, Operator.AND, truths.toArray(Expr[]::new)));
    cases.add(test("a OR b OR c", BOOLEAN, Operator.OR, truths.toArray(Expr[]::new)));
    cases.add(test("NOT a", BOOLEAN, Operator.NOT, truths.get(0)));
    cases.add(test("a IS TRUE", BOOLEAN, Operator.IS_TRUE, truths.get(0)));
    cases.add(test("a IS FALSE", BOOLEAN, Operator.IS_FALSE, truths.get(0)));
    Expr text = new Expr.Field(0, DataType.VARCHAR);
    cases.add(value("a || a", VARCHAR, Operator.CONCAT, text, text));
    for (String pattern : List.of("a%", "%b", "%a_%", "_", "%!%%", "a%b%a", "%é_")) {
      String sql = "a LIKE '" + pattern + "' ESCAPE '!'";
      cases.add(test(sql, VARCHAR, Operator.LIKE, text, Literals.of(pattern), Literals.of("!")));
    }
    return cases.stream();
  }

  @Test
  void everyKernelHasACase() {
    assertThat(cases().map(c -> c.kernel.operator())).contains(Operator.values());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesWithCalcite(Case tested) throws SqlParseException {
    RelDataTypeFactory.Builder fields = CalciteTypes.FACTORY.builder();
    List.of("A", "B", "C")
        .forEach(name -> fields.add(name, CalciteTypes.nullable(tested.type.type())));
    RelDataType row = fields.build();
    CompiledCall calcite = new CompiledCall(
        tested.sql,
        new CalciteSession(Map.of())
            .convertExpression(SqlParser.create(tested.sql).parseExpression(), row),
        row,
        List.of(tested.type, tested.type, tested.type));

    Random random = new Random(SEED);
    DataType type = tested.type.dataType();
    List<List<Expr>> rows = new ArrayList<>();
    List<Object> expected = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      Object[] values = {
        next(tested.type, random), next(tested.type, random), next(tested.type, random)
      };
      rows.add(
          Stream.of(values).<Expr>map(value -> new Expr.Literal(value, type)).toList());
      expected.add(comparable(calcite.apply(values)));
    }
    Plan plan =
        new Plan.Project(new Plan.Rows(List.of(type, type, type), rows), List.of(tested.kernel));
    List<Object> actual = new ArrayList<>();
    try (Cursor cursor = CompiledPlan.of(plan).open(new Object[0], null, () -> false)) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        for (int i = 0; i < batch.rowCount(); i++) {
          actual.add(comparable(batch.column(0).box(tested.kernel.type(), batch.position(i))));
        }
      }
    }
    assertThat(actual).as("seed " + SEED).isEqualTo(expected);
  }

  private static Case test(String sql, CalciteValue type, Operator operator, Expr... operands) {
    return new Case(sql, type, new Expr.Call(operator, List.of(operands), DataType.BOOLEAN));
  }

  private static Case value(String sql, CalciteValue type, Operator operator, Expr... operands) {
    return new Case(sql, type, new Expr.Call(operator, List.of(operands), type.dataType()));
  }

  private static Object next(CalciteValue type, Random random) {
    if (random.nextInt(6) == 0) {
      return null;
    }
    long sign = random.nextBoolean() ? 1 : -1;
    long number = sign * (1 + random.nextInt(random.nextBoolean() ? 3 : 1_000_000));
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(5), 0, 4).forEach(i -> text.append("ab%é".charAt(i)));
    return switch (type) {
      case BOOLEAN -> Boolean.valueOf(sign > 0);
      case DOUBLE -> Double.valueOf(number / 7.0);
      // Quotients of these end within the digits that Calcite keeps.
      case DECIMAL -> BigDecimal.valueOf(sign << random.nextInt(6), random.nextInt(3));
      case VARCHAR -> text.toString();
      case VARBINARY -> Values.assign(DataType.VARBINARY, text.toString());
      case TIMESTAMP -> Instant.ofEpochMilli(number);
      default -> Long.valueOf(number);
    };
  }

  private static String comparable(Object value) {
    return Values.toSql(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
  }
}
