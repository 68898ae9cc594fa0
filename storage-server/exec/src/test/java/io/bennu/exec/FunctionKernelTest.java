package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.expr.RowExpr;
import io.bennu.functions.Library;
import io.bennu.functions.Signature;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Kernels give what the boxed code gives, with and without dictionaries, NULLs and selections. */
class FunctionKernelTest {
  private static final int ROWS = 40;
  private static final DataType CHAR = new DataType(TypeKind.CHAR, 5, 0);
  private static final List<DataType> NUMBERS = List.of(
      DataType.INTEGER,
      DataType.BIGINT,
      DataType.DOUBLE,
      DataType.DECIMAL,
      new DataType(TypeKind.DECIMAL, 12, 2),
      new DataType(TypeKind.DECIMAL, 30, 4));

  private final long seed = Long.getLong("seed", System.nanoTime());
  private final Random random = new Random(seed);

  @Test
  void onText() {
    for (int i = 0; i < 60; i++) {
      Expr text = new Expr.Field(0, pick(CHAR, DataType.VARCHAR));
      Expr size = whole(random.nextLong(-7, 8));
      Expr other = Build.text(text(3));
      check(function(pick("UPPER", "LOWER", "LENGTH", "TRIM", "REVERSE"), text));
      check(function(pick("SUBSTR", "SUBSTRING", "LEFT", "RIGHT", "LPAD"), text, size));
      check(function(pick("SUBSTR", "SUBSTRING"), text, size, whole(random.nextLong(-1, 7))));
      check(function(pick("INSTR", "STARTS_WITH", "LTRIM", "RTRIM", "REPLACE"), text, other));
      check(function("POSITION", other, text));
      check(function("TRANSLATE", text, Build.text(pick("a", "aZ", "aé")), other));
      check(function("TRANSLATE", text, Build.text(pick("a", " Z")), Build.text("{a")));
      check(
          Build.call(Operator.CONCAT, DataType.VARCHAR, text, new Expr.Field(1, DataType.VARCHAR)));
      check(function("SPLIT_PART", text, other, size));
      check(function("LEFT", function("UPPER", text), new Expr.Field(1, DataType.INTEGER)));
      check(Build.call(Operator.CONCAT, DataType.VARCHAR, text, other, number(1)));
    }
  }

  @Test
  void onJson() {
    Expr part = new Expr.Field(0, DataType.VARCHAR);
    for (int i = 0; i < 60; i++) {
      String scalar = pick("-0", "-0.0", "1.50", "1e3", "12345678901234567890", "true", "null");
      Expr document = Build.call(
          Operator.CONCAT,
          DataType.VARCHAR,
          Build.text("{\"a\": {\"b\": 1}, \"c\": [[], " + scalar + ", \"\\u00e9"),
          part,
          Build.text("\"]" + pick("}", ", \"a\": " + scalar + "}", ", \"a\": {}}", "} 1", "")));
      String path = pick("$", "$.a", "$.a.b", "$.a[0]", "$.c[0]", "$.c[1]", "$.c[2]", "$.c.b");
      check(function("JSON_VALUE", document, Build.text(path)));
    }
  }

  @Test
  void onDates() {
    for (int i = 0; i < 60; i++) {
      Expr date = new Expr.Field(0, pick(DataType.DATE, DataType.TIMESTAMP));
      Expr other = new Expr.Field(1, pick(DataType.DATE, DataType.TIMESTAMP));
      Expr unit = Build.text(pick("YEAR", "MONTH", "WEEK", "DAY", "MILLISECOND", "MICROSECOND"));
      String adding = pick("ADD_DAYS", "ADD_MILLIS", "ADD_NANOS", "ADD_MONTHS");
      check(function(pick("YEAR", "WEEK", "DOW", "HOUR", "SECOND", "LAST_DAY"), date));
      check(function(pick("FLOOR", "CEIL", "ROUND"), date, unit, whole(random.nextLong(1, 5))));
      check(
          function(adding, date, new Expr.Literal(random.nextInt(-40, 40) / 2.0, DataType.DOUBLE)));
      check(function(adding, date, new Expr.Field(1, DataType.INTEGER)));
      check(function("TIMESTAMPDIFF", unit, date, other));
      check(function("DAYS_BETWEEN", date, other));
      check(function("TO_CHAR", date, Build.text(pick("yyyy-MM", "d a", "HH:mm", "ss", "S"))));
      check(function("CONVERT_TZ", date, Build.text("UTC"), Build.text("Europe/Paris")));
      check(Build.call(
          Operator.CAST, pick(DataType.BIGINT, DataType.DATE, DataType.TIMESTAMP), date));
      check(Build.test(Operator.LESS, date, other));
      check(Build.test(
          Operator.AND,
          Build.test(pick(Operator.LESS, Operator.LESS_OR_EQUAL), date, time()),
          Build.test(pick(Operator.GREATER, Operator.GREATER_OR_EQUAL), date, time())));
    }
  }

  @Test
  void onNumbers() {
    for (int i = 0; i < 100; i++) {
      Expr number = number(0);
      String rounding = pick("ROUND", "FLOOR", "CEIL", "TRUNCATE");
      Expr quotient =
          Build.call(Operator.DIVIDE, DataType.DECIMAL, number, pick(number(1), whole(8)));
      check(function(rounding, pick(number, quotient), whole(random.nextLong(-2, 4))));
      check(function(pick("ABS", "SIGN", "SQRT", "LOG", rounding), number));
      check(function(pick("GREATEST", "LEAST", "POWER"), number, new Expr.Field(1, number.type())));
      check(pick(quotient, Build.call(Operator.MULTIPLY, DataType.DECIMAL, quotient, whole(100))));
      check(Build.call(Operator.CAST, number(0).type(), number));
      check(Build.call(
          Operator.CAST, number(0).type(), Build.call(Operator.CAST, DataType.VARCHAR, number)));
      check(Build.call(
          pick(Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY),
          DataType.DECIMAL,
          Build.call(Operator.MULTIPLY, DataType.DECIMAL, number, pick(number, whole(1L << 30))),
          number(1)));
      check(Build.test(
          Operator.AND,
          Build.test(Operator.GREATER, number, whole(random.nextLong(-99, 9))),
          Build.test(Operator.LESS_OR_EQUAL, number, whole(random.nextLong(-9, 99)))));
      check(Build.call(
          Operator.CASE,
          pick(DataType.DECIMAL, number.type()),
          Build.test(Operator.LESS, number, whole(random.nextLong(-9, 9))),
          number,
          Build.test(Operator.IS_NULL, number(1)),
          number,
          whole(0)));
      check(Build.call(Operator.COALESCE, number.type(), number, whole(0)));
      check(Build.call(Operator.COALESCE, DataType.DECIMAL, number, number(1)));
      check(Build.test(pick(Operator.LESS, Operator.EQUAL), number, number(1)));
      check(Build.test(
          pick(Operator.LESS, Operator.EQUAL), number, function(rounding, number, whole(1))));
      check(Build.test(
          Operator.GREATER,
          new Expr.Field(0, number.type()),
          Build.call(Operator.DIVIDE, DataType.DECIMAL, number, whole(3))));
    }
  }

  @Test
  void aCallIsRightAfterMoreValuesThanItRemembers() {
    Expr call = function(
        "REVERSE", Build.call(Operator.CAST, DataType.VARCHAR, new Expr.Field(0, DataType.BIGINT)));
    Kernel kernel = Kernel.compile(call).bind(new Bindings(null));
    for (long first = 0; first < 12L * Batch.MAX_ROWS; first += Batch.MAX_ROWS) {
      long[] values =
          LongStream.range(first, first + Batch.MAX_ROWS).map(i -> i / 2).toArray();
      Vector reversed =
          kernel.evaluate(new Batch(new Vector[] {new LongVector(values, null)}, values.length));
      assertThat(reversed.box(DataType.VARCHAR, 7))
          .isEqualTo(new StringBuilder().append(values[7]).reverse().toString());
    }
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private Expr number(int field) {
    return new Expr.Field(field, NUMBERS.get(random.nextInt(NUMBERS.size())));
  }

  private Expr time() {
    return new Expr.Literal(value(DataType.TIMESTAMP, random.nextBoolean()), DataType.TIMESTAMP);
  }

  private static Expr whole(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }

  private static Expr function(String name, Expr... given) {
    List<Expr> operands = List.of(given);
    Signature form = Library.overloads(name).stream()
        .filter(each -> each.parameter(0).accepts(given[0].type()))
        .findFirst()
        .orElseThrow();
    return new Expr.Function(name, operands, form.resultType(operands));
  }

  /** Rows that fail stay in the batch, and are selected at times. */
  private void check(Expr call) {
    DataType[] types = {DataType.INTEGER, DataType.INTEGER};
    findTypes(call, types);
    Bindings bindings = new Bindings(null);
    Kernel kernel = Kernel.compile(call).bind(bindings);
    RowExpr boxed = RowExpr.of(call);
    for (int batch = 0; batch < 3; batch++) {
      Batch all = new Batch(new Vector[] {column(types[0]), column(types[1])}, ROWS);
      VectorBuilder expected = VectorBuilder.of(call.type(), ROWS);
      int[] chosen = new int[ROWS];
      boolean some = random.nextBoolean();
      boolean fails = false;
      for (int position = 0; position < ROWS; position++) {
        try {
          if (!some || random.nextInt(4) > 0) {
            chosen[expected.size()] = position;
            expected.appendValue(call.type(), boxed.evaluate(bindings, all, position));
          }
        } catch (BennuException e) {
          fails = true;
        }
      }
      if (fails) {
        assertThatThrownBy(() -> kernel.evaluate(all), "seed %d: %s", seed, call)
            .isInstanceOf(BennuException.class);
      }
      Batch rows = Batches.keep(all, chosen, expected.size());
      if (rows.rowCount() > 0) {
        Vector actual = kernel.evaluate(rows);
        assertThat(IntStream.range(0, rows.rowCount())
                .filter(row -> !Vectors.same(actual, rows.position(row), expected.vector(), row))
                .mapToObj(row -> Arrays.asList(
                    all.column(0).box(types[0], chosen[row]),
                    all.column(1).box(types[1], chosen[row]),
                    actual.box(call.type(), chosen[row]))))
            .as("seed %d: %s", seed, call)
            .isEmpty();
      }
    }
  }

  private static void findTypes(Expr expr, DataType[] types) {
    if (expr instanceof Expr.Field field) {
      types[field.index()] = field.type();
    }
    expr.operands().forEach(operand -> findTypes(operand, types));
  }

  private Vector column(DataType type) {
    int entries = pick(ROWS, 5);
    boolean tame = random.nextInt(4) > 0;
    boolean nullable = random.nextInt(3) > 0;
    VectorBuilder built = VectorBuilder.of(type, entries);
    for (int i = 0; i < entries; i++) {
      built.appendValue(
          type, nullable && random.nextInt(8) == 0 ? null : Values.cast(type, value(type, tame)));
    }
    if (entries == ROWS && built.vector() instanceof LongVector longs && random.nextBoolean()) {
      return new LongVector(
          PackedLongs.of(longs.values(), ROWS), 0, ROWS, new long[ROWS], longs.nulls());
    }
    return entries == ROWS
        ? built.vector()
        : new Gather().pick(built.vector(), random.ints(ROWS, 0, entries).toArray(), ROWS);
  }

  private Object value(DataType type, boolean tame) {
    return switch (type.category()) {
      case TEXT -> text(tame ? 6 : 48);
      case TEMPORAL ->
        Instant.ofEpochMilli((random.nextLong() >> random.nextInt(24, 63)) * pick(1, 1, 10_800))
            .plusNanos(tame ? 0 : random.nextInt(1_000_000));
      case FLOATING -> {
        double brief = random.nextInt(-9999, 9999) / pick(1.0, 20.0, 100.0, 1000.0);
        yield tame
            ? pick(brief, Math.nextUp(brief), Math.nextDown(brief))
            : random.nextGaussian() * 1e14;
      }
      default -> {
        BigDecimal number =
            BigDecimal.valueOf(random.nextInt() >> random.nextInt(32), random.nextInt(5));
        yield tame
            ? number
            : number.divide(BigDecimal.valueOf(7), new MathContext(random.nextInt(10, 39)));
      }
    };
  }

  private String text(int longest) {
    List<String> letters = pick(List.of("a", " ", "é", "😀", "ß"), List.of("a", "Z", "{", " "));
    return random
        .ints(random.nextInt(longest), 0, letters.size())
        .mapToObj(letters::get)
        .collect(Collectors.joining());
  }
}
