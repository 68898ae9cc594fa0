package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What one random plan over one random table is made from. */
record Dice(
    Random random, RandomValues values, RandomExprs exprs, Plan.Scan scan, List<Expr> fields) {
  /** Asserts that ten plans on each of some tables give the rows of a naive evaluator. */
  static void check(int tables, int rows, boolean ordered, Function<Dice, Plan> plans) {
    check(
        tables, random -> new RandomValues(random).table(4, random.nextInt(rows)), ordered, plans);
  }

  static void check(
      int count,
      Function<Random, MemoryTable> tables,
      boolean ordered,
      Function<Dice, Plan> plans) {
    AtomicInteger checked = new AtomicInteger();
    Seeds.forEach(count, random -> {
      RandomValues values = new RandomValues(random);
      MemoryTable table = tables.apply(random);
      Plan.Scan scan = Build.scan(table.schema, null);
      for (int i = 0; i < 10; i++) {
        RandomExprs exprs = new RandomExprs(random);
        Plan plan =
            plans.apply(new Dice(random, values, exprs, scan, RandomExprs.fields(scan.types())));
        checked.addAndGet(NaivePlans.check(plan, table, exprs.parameters(), ordered) ? 1 : 0);
      }
    });
    assertThat(checked).as("cases that raised no error").hasValueGreaterThan(3 * count);
    Build.assertNoMemoryHeld();
  }

  /** A table of whole numbers below a bound, whose first two columns are its key. */
  static MemoryTable numbers(Random random, int rows, int bound) {
    TableSchema schema = Build.table(
        Build.key(0, "A", DataType.INTEGER),
        Build.key(1, "B", DataType.BIGINT),
        Build.value(2, "C", DataType.INTEGER),
        Build.value(3, "D", DataType.BIGINT));
    Supplier<Object> nullable = () -> random.nextInt(6) == 0 ? null : random.nextLong(bound);
    long prefixes = random.nextLong(1, 6);
    return new MemoryTable(
        schema,
        Stream.generate(() -> Build.row(
                random.nextLong(prefixes), random.nextLong(bound), nullable.get(), nullable.get()))
            .limit(rows)
            .toList(),
        random.nextBoolean() ? 30 : Batch.MAX_ROWS,
        2);
  }

  Expr value(int depth) {
    return exprs.value(values.pick(fields).type(), fields, depth);
  }

  Plan filtered() {
    return random.nextBoolean() ? scan : new Plan.Filter(scan, exprs.condition(fields, 0));
  }

  <T> List<T> upTo(int max, Supplier<T> maker) {
    return Stream.generate(maker).limit(random.nextInt(max + 1)).toList();
  }

  <T> T pick(T[] choices) {
    return values.pick(List.of(choices));
  }

  OrderKey orderKey(Expr value) {
    return new OrderKey(value, random.nextBoolean(), random.nextBoolean());
  }

  /** Any aggregate but SINGLE_VALUE, with arguments that suit it. */
  AggregateCall aggregate() {
    Expr value = value(random.nextInt(4) / 3);
    DataType type = value.type();
    Kind kind = pick(Kind.values());
    boolean floating = type.category() == Category.FLOATING;
    boolean exact = type.kind().isNumeric() && !floating;
    DataType decimal = values.pick(List.of(
        DataType.DECIMAL,
        new DataType(TypeKind.DECIMAL, 38, 4),
        new DataType(TypeKind.DECIMAL, 18, 2)));
    DataType result = switch (kind) {
      case COUNT, APPROX_COUNT_DISTINCT -> DataType.BIGINT;
      case SUM, AVG ->
        floating
            ? DataType.DOUBLE
            : type.category() == Category.INTEGER && kind == Kind.SUM
                ? DataType.BIGINT
                : exact ? decimal : null;
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, PERCENTILE_CONT ->
        exact ? new DataType(TypeKind.DECIMAL, 30, 4) : null;
      case BOOL_AND, BOOL_OR -> type.equals(DataType.BOOLEAN) ? type : null;
      case PERCENT_RANK -> DataType.DOUBLE;
      case LISTAGG -> type.kind() == TypeKind.VARCHAR ? DataType.VARCHAR : null;
      case FIRST_VALUES, LAST_VALUES, ARRAY_AGG -> DataType.arrayOf(type);
      case SINGLE_VALUE -> null;
      default -> type;
    };
    if (result == null) {
      return aggregate();
    }
    List<Expr> arguments = switch (kind) {
      case COUNT -> upTo(2, () -> value(0));
      case PERCENTILE_CONT, PERCENTILE_DISC ->
        List.of(
            value,
            new Expr.Literal(BigDecimal.valueOf(125L * random.nextInt(9), 3), DataType.DECIMAL));
      case PERCENT_RANK -> List.of(value, new Expr.Literal(values.of(type), type));
      case NTH_VALUE, FIRST_VALUES, LAST_VALUES ->
        List.of(value, Build.number(random.nextInt(1, 4)));
      case LISTAGG -> List.of(value, Build.text(","));
      default -> List.of(value);
    };
    boolean distinct = !arguments.isEmpty() && kind != Kind.PERCENT_RANK && random.nextInt(3) == 0;
    List<OrderKey> order = switch (kind) {
      case PERCENTILE_CONT, PERCENTILE_DISC, PERCENT_RANK -> List.of(orderKey(value));
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE, FIRST_VALUES, LAST_VALUES, LISTAGG, ARRAY_AGG ->
        upTo(2, () -> orderKey(distinct ? value : value(0)));
      default -> List.of();
    };
    Expr filter = random.nextInt(4) == 0 ? exprs.condition(fields, 0) : null;
    return new AggregateCall(kind, arguments, distinct, filter, order, result);
  }
}
