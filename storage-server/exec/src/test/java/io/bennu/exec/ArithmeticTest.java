package io.bennu.exec;

import static io.bennu.exec.Build.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sums and scalars at the edges of their types. */
class ArithmeticTest {
  private static Object aggregate(
      AggregateCall.Kind kind, DataType type, int batchRows, Object... values) {
    TableSchema schema =
        Build.table(Build.key(0, "ID", DataType.BIGINT), Build.value(1, "V", type));
    List<List<Object>> rows = IntStream.range(0, values.length)
        .mapToObj(i -> Build.row((long) i, values[i]))
        .toList();
    Plan scan = Build.scan(schema, null);
    Plan plan = new Plan.Aggregate(
        scan, List.of(), List.of(Build.aggregate(kind, Build.field(scan, 1), type)));
    return Build.run(plan, new MemoryTable(schema, rows, batchRows, 1)).get(0).get(0);
  }

  private static Object sum(DataType type, int batchRows, Object... values) {
    return aggregate(AggregateCall.Kind.SUM, type, batchRows, values);
  }

  @Test
  void onlyTheFinalSumCanOverflow() {
    long max = Long.MAX_VALUE;
    double huge = Double.MAX_VALUE;
    for (int batchRows : new int[] {1, 2, 100}) {
      assertThat(sum(DataType.BIGINT, batchRows, max, max, 5L, -max, -max)).isEqualTo(5L);
      assertThat(sum(DataType.DOUBLE, batchRows, huge, huge, 5.0, -huge, -huge)).isEqualTo(5.0);
      assertFails(SqlError.OUT_OF_RANGE, () -> sum(DataType.BIGINT, batchRows, max, 1L));
      assertFails(SqlError.OUT_OF_RANGE, () -> sum(DataType.DOUBLE, batchRows, huge, huge));
    }
    assertThat(aggregate(AggregateCall.Kind.AVG, DataType.DOUBLE, 1, huge, huge))
        .isEqualTo(huge);
  }

  @Test
  void aSumOfDoublesIsTheRoundedExactSumInAnyOrder() {
    Seeds.forEach(10, random -> {
      List<Double> values =
          new ArrayList<>(random.doubles(3000, -1e6, 1e6).boxed().toList());
      double exact = values.stream()
          .map(BigDecimal::new)
          .reduce(BigDecimal.ZERO, BigDecimal::add)
          .doubleValue();
      Collections.shuffle(values, random);
      assertThat(sum(DataType.DOUBLE, 1 + random.nextInt(500), values.toArray()))
          .isEqualTo(exact);
    });
  }

  @Test
  void aSingleValueIsTheOnlyRowEvenIfNull() {
    AggregateCall.Kind single = AggregateCall.Kind.SINGLE_VALUE;
    assertThat(aggregate(single, DataType.VARCHAR, 1)).isNull();
    assertThat(aggregate(single, DataType.VARCHAR, 1, "a")).isEqualTo("a");
    assertFails(
        SqlError.MORE_THAN_ONE_ROW, () -> aggregate(single, DataType.VARCHAR, 1, null, "a"));
    assertFails(
        SqlError.MORE_THAN_ONE_ROW, () -> aggregate(single, DataType.BIGINT, 9, null, null));
  }

  @Test
  void scalarsConvertTheirParameters() {
    Expr parameter = new Expr.Parameter(0, DataType.BIGINT);
    Scalar quotient = Scalar.of(
        Build.call(Operator.DIVIDE, DataType.BIGINT, Build.number(Long.MIN_VALUE), parameter));
    assertThat(quotient.evaluate(new Object[] {"3"})).isEqualTo(-3074457345618258602L);
    assertThat(quotient.evaluate(new Object[] {null})).isNull();
    assertFails(SqlError.OUT_OF_RANGE, () -> quotient.evaluate(new Object[] {-1L}));
    assertFails(SqlError.DIVISION_BY_ZERO, () -> quotient.evaluate(new Object[] {0L}));
  }
}
