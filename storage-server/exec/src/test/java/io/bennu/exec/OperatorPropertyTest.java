package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random plans give the same rows as a naive evaluator. */
class OperatorPropertyTest {
  @Test
  void filters() {
    Dice.check(
        120,
        150,
        true,
        dice -> new Plan.Filter(
            dice.scan(), dice.exprs().condition(dice.fields(), dice.random().nextInt(4))));
  }

  @Test
  void projections() {
    Dice.check(
        200,
        30,
        true,
        dice -> new Plan.Project(
            dice.filtered(), dice.upTo(2, () -> dice.value(dice.random().nextInt(3)))));
  }

  @Test
  void arithmeticFailsExactlyWhenItShould() {
    Seeds.forEach(3000, random -> {
      RandomValues values = new RandomValues(random);
      List<DataType> types =
          Stream.generate(() -> values.relative(DataType.BIGINT)).limit(3).toList();
      List<Expr> row = types.stream()
          .<Expr>map(type -> new Expr.Literal(values.of(type), type))
          .toList();
      RandomExprs exprs = new RandomExprs(random);
      Supplier<Expr> field = () -> values.pick(RandomExprs.fields(types));
      Expr sum =
          exprs.arithmetic(() -> random.nextBoolean() ? field.get() : exprs.arithmetic(field));
      Plan plan = new Plan.Project(new Plan.Rows(types, List.of(row)), List.of(sum));
      if (!NaivePlans.check(plan, null, Build.NO_PARAMETERS, true)) {
        assertThatThrownBy(() -> Build.run(plan, null)).isInstanceOf(BennuException.class);
      }
    });
  }

  @Test
  void aggregates() {
    Dice.check(
        100,
        400,
        false,
        dice -> new Plan.Aggregate(
            dice.filtered(), dice.upTo(3, () -> dice.value(0)), dice.upTo(3, dice::aggregate)));
  }

  @Test
  void aggregatesOfManyRows() {
    Dice.check(
        2,
        random -> Dice.numbers(random, 12_000, 10_000),
        false,
        dice -> new Plan.Aggregate(
            dice.scan(), dice.upTo(1, () -> dice.value(0)), List.of(dice.aggregate())));
  }

  @Test
  void sumsOfCloseNumbersThatOverflowOrCancel() {
    Function<Random, MemoryTable> close = random -> {
      long base = random.nextBoolean() ? (1L << 52) - 300 : 0;
      long groups = base == 0 ? 2000 : 2;
      return new MemoryTable(
          Build.table(
              Build.key(0, "K", DataType.INTEGER),
              Build.value(1, "G", DataType.INTEGER),
              Build.value(2, "N", DataType.BIGINT)),
          LongStream.range(0, 4400)
              .mapToObj(key -> Build.row(key, key % groups, base + random.nextLong(-1, 2)))
              .toList(),
          100,
          50);
    };
    Seeds.forEach(4, random -> {
      MemoryTable table = close.apply(random);
      Plan scan = Build.scan(table.schema, null);
      Expr value = Build.field(scan, 2);
      Expr product = Build.call(Operator.MULTIPLY, DataType.DECIMAL, value, Build.field(scan, 0));
      List<AggregateCall> sums = Stream.of(value, product)
          .map(each -> new AggregateCall(Kind.SUM, each, false, null, DataType.DECIMAL))
          .toList();
      Plan plan = new Plan.Aggregate(scan, List.of(Build.field(scan, 1)), sums);
      assertThat(NaivePlans.check(plan, table, Build.NO_PARAMETERS, false)).isTrue();
    });
  }

  @Test
  void sumsOfDecimalsOfAnyScaleAndLength() {
    Function<Random, MemoryTable> decimals = random -> {
      int bits = 4 << random.nextInt(6);
      int scales = 1 << random.nextInt(8);
      return new MemoryTable(
          Build.table(
              Build.key(0, "K", DataType.INTEGER),
              Build.value(1, "G", DataType.INTEGER),
              Build.value(2, "D", DataType.DECIMAL)),
          LongStream.range(0, 200)
              .mapToObj(key -> Build.row(
                  key,
                  random.nextLong(4),
                  Values.cast(
                      DataType.DECIMAL,
                      new BigDecimal(
                          new BigInteger(bits, random).subtract(BigInteger.ONE.shiftLeft(bits - 1)),
                          random.nextInt(1 + (int) key * scales / 200)))))
              .toList(),
          50,
          1);
    };
    Dice.check(
        12,
        decimals,
        false,
        dice -> new Plan.Aggregate(
            dice.scan(),
            dice.fields().subList(1, 1 + dice.random().nextInt(2)),
            List.of(Build.aggregate(
                dice.random().nextBoolean() ? Kind.SUM : Kind.AVG,
                dice.fields().get(2),
                DataType.DECIMAL))));
  }

  @Test
  void firstValuesOutlastTheDroppingOfOtherRows() {
    Dice.check(1, random -> Dice.numbers(random, 30_000, 8000), false, dice -> {
      List<OrderKey> order = List.of(dice.orderKey(dice.fields().get(0)));
      List<Expr> second = List.of(dice.fields().get(2), Build.number(2));
      return new Plan.Aggregate(
          dice.scan(),
          dice.fields().subList(1, 2),
          List.of(
              new AggregateCall(
                  dice.values().pick(List.of(Kind.FIRST_VALUE, Kind.LAST_VALUE)),
                  second.subList(0, 1),
                  false,
                  null,
                  order,
                  DataType.INTEGER),
              new AggregateCall(Kind.NTH_VALUE, second, false, null, order, DataType.INTEGER)));
    });
  }

  @Test
  void percentilesOfManyRows() {
    Dice.check(3, random -> Dice.numbers(random, 1500, 300), false, dice -> {
      Expr value = dice.values().pick(dice.fields().subList(1, 3));
      List<AggregateCall> calls = Stream.of("0", "0.37", "0.5", "1")
          .map(fraction -> new AggregateCall(
              Kind.PERCENTILE_DISC,
              List.of(value, new Expr.Literal(new BigDecimal(fraction), DataType.DECIMAL)),
              false,
              null,
              List.of(dice.orderKey(value)),
              value.type()))
          .toList();
      return new Plan.Aggregate(dice.scan(), dice.upTo(1, () -> dice.value(0)), calls);
    });
  }

  @Test
  void estimatesManyDistinctValues() {
    Plan numbers = RecursiveTest.countingUpTo(200_000);
    AggregateCall call =
        Build.aggregate(Kind.APPROX_COUNT_DISTINCT, Build.field(numbers, 0), DataType.BIGINT);
    Plan twice = new Plan.Concat(List.of(numbers, numbers));

    assertThat((Long) Build.run(new Plan.Aggregate(twice, List.of(), List.of(call)), null)
            .get(0)
            .get(0))
        .isBetween(194_000L, 206_000L);
  }

  @Test
  void theSpreadOfDoublesSurvivesALargeMean() {
    assertThat(deviation(1e15, 1e15 + 1000, 1e15 + 2000)).isEqualTo(1000.0);
    assertThat(deviation(0.1, 0.1, 0.1)).isEqualTo(0.0);
    assertThat(deviation(-0x1p1000, 0.0, 0x1p1000)).isEqualTo(0x1p1000);
    assertThat(deviation(1.0, Double.POSITIVE_INFINITY)).isEqualTo(Double.NaN);
    assertThat(deviation(1.0)).isNull();
  }

  private static Object deviation(Double... values) {
    Plan rows = new Plan.Rows(
        List.of(DataType.DOUBLE),
        Stream.of(values)
            .map(v -> List.<Expr>of(new Expr.Literal(v, DataType.DOUBLE)))
            .toList());
    AggregateCall call = Build.aggregate(Kind.STDDEV_SAMP, Build.field(rows, 0), DataType.DOUBLE);
    return Build.run(new Plan.Aggregate(rows, List.of(), List.of(call)), null)
        .get(0)
        .get(0);
  }

  @Test
  void sortsAreStableAndLimitsCutThem() {
    Dice.check(80, 400, true, dice -> {
      Random random = dice.random();
      List<Expr> columns = new ArrayList<>(dice.fields());
      Collections.shuffle(columns, random);
      Plan input =
          new Plan.Project(new Plan.Concat(List.of(dice.filtered(), dice.filtered())), columns);
      List<Plan.SortKey> keys = dice.upTo(
          3,
          () -> new Plan.SortKey(
              random.nextInt(columns.size()), random.nextBoolean(), random.nextBoolean()));
      return new Plan.Limit(
          new Plan.Sort(input, keys),
          random.nextBoolean() ? null : Build.number(random.nextInt(20)),
          random.nextInt(4) == 0
              ? null
              : Build.number(random.nextInt(random.nextBoolean() ? 5 : 100)));
    });
  }

  @Test
  void joins() {
    Dice.check(60, 80, false, dice -> {
      Random random = dice.random();
      List<Plan.JoinKey> keys = dice.upTo(2, () -> {
        Expr left = dice.values().pick(dice.fields());
        List<Expr> alike = dice.fields().stream()
            .filter(field -> field.type().equals(left.type()))
            .toList();
        return new Plan.JoinKey(left, dice.values().pick(alike), random.nextBoolean());
      });
      Plan right = new Plan.Limit(
          dice.filtered(), null, Build.number(random.nextInt(random.nextBoolean() ? 4 : 40)));
      List<DataType> both =
          Stream.concat(dice.scan().types().stream(), right.types().stream()).toList();
      Plan join = new Plan.Join(
          dice.values().pick(List.of(Plan.JoinType.values())),
          dice.filtered(),
          right,
          keys,
          random.nextBoolean() ? null : dice.exprs().condition(RandomExprs.fields(both), 0));
      List<Expr> joined = RandomExprs.fields(join.types());
      return switch (random.nextInt(4)) {
        case 0 -> new Plan.Filter(join, dice.exprs().condition(joined, 1));
        case 1 ->
          new Plan.Aggregate(
              join,
              List.of(dice.values().pick(joined)),
              List.of(Build.aggregate(Kind.COUNT, dice.values().pick(joined), DataType.BIGINT)));
        default -> join;
      };
    });
  }
}
