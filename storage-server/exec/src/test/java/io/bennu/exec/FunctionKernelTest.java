package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.expr.RowExpr;
import io.bennu.functions.Library;
import io.bennu.functions.Signature;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Kernels give what the boxed functions give, with and without dictionaries and selections. */
class FunctionKernelTest {
  private static final int ROWS = 40;
  private static final DataType CHAR = new DataType(TypeKind.CHAR, 5, 0);

  private final long seed = Long.getLong("seed", System.nanoTime());
  private final Random random = new Random(seed);

  @Test
  void onText() {
    for (int i = 0; i < 600; i++) {
      DataType type = random.nextBoolean() ? CHAR : DataType.VARCHAR;
      List<Expr> operands = new ArrayList<>(List.of(new Expr.Field(0, type)));
      String name = List.of("SUBSTR", "SUBSTRING", "LPAD").get(random.nextInt(3));
      operands.add(whole(random.nextLong(name.equals("LPAD") ? 0 : -7, 8)));
      if (!name.equals("LPAD") && random.nextBoolean()) {
        operands.add(whole(random.nextLong(7)));
      }
      check(
          name,
          operands,
          () -> random
              .ints(random.nextInt(6), 0, 4)
              .mapToObj(List.of("a", " ", "é", "😀")::get)
              .collect(Collectors.joining()));
    }
  }

  @Test
  void onDates() {
    for (int i = 0; i < 300; i++) {
      Expr date = new Expr.Field(0, random.nextBoolean() ? DataType.DATE : DataType.TIMESTAMP);
      Supplier<Object> dates =
          () -> Instant.ofEpochMilli(random.nextLong() >> random.nextInt(12, 60))
              .plusNanos(random.nextInt(1_000_000));
      Expr unit = new Expr.Literal(
          List.of("YEAR", "MONTH", "WEEK", "HOUR", "MICROSECOND").get(random.nextInt(5)),
          DataType.VARCHAR);
      check(List.of("YEAR", "WEEK", "SECOND").get(random.nextInt(3)), List.of(date), dates);
      check("FLOOR", List.of(date, unit, whole(random.nextLong(1, 5))), dates);
      check(
          "ADD_DAYS",
          List.of(date, new Expr.Literal(random.nextDouble(-9, 9), DataType.DOUBLE)),
          dates);
    }
  }

  private static Expr whole(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }

  private void check(String name, List<Expr> operands, Supplier<Object> values) {
    DataType type = operands.get(0).type();
    Signature form = Library.overloads(name).stream()
        .filter(each -> each.parameter(0).accepts(type))
        .findFirst()
        .orElseThrow();
    Expr call = new Expr.Function(name, operands, form.resultType(operands));
    Bindings bindings = new Bindings(null);
    Kernel kernel = Kernel.compile(call).bind(bindings);
    for (int batch = 0; batch < 2; batch++) {
      Batch rows = batch(type, values);
      Vector actual = kernel.evaluate(rows);
      for (int row = 0; row < rows.rowCount(); row++) {
        assertThat(actual.box(call.type(), rows.position(row)))
            .as("seed %d: %s", seed, call)
            .isEqualTo(RowExpr.of(call).evaluate(bindings, rows, rows.position(row)));
      }
    }
  }

  private Batch batch(DataType type, Supplier<Object> values) {
    int entries = random.nextBoolean() ? ROWS : 5;
    VectorBuilder built = VectorBuilder.of(type, entries);
    for (int i = 0; i < entries; i++) {
      built.appendValue(type, random.nextInt(6) == 0 ? null : Values.assign(type, values.get()));
    }
    Vector column = entries == ROWS
        ? built.vector()
        : new Gather().pick(built.vector(), random.ints(ROWS, 0, entries).toArray(), ROWS);
    Batch rows = new Batch(new Vector[] {column}, ROWS);
    int[] chosen =
        IntStream.range(0, ROWS).filter(i -> i == 7 || random.nextBoolean()).toArray();
    return random.nextBoolean() ? rows : rows.select(chosen, chosen.length);
  }
}
