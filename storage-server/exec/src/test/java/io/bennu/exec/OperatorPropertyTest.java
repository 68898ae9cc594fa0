package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.exec.run.MemoryAccount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random plans give the same rows as a naive evaluator. */
class OperatorPropertyTest {
  /** What one random case is made from. */
  private record Dice(
      Random random, RandomValues values, RandomExprs exprs, Plan scan, List<Expr> fields) {
    Expr value(int depth) {
      return exprs.value(values.pick(fields).type(), fields, depth);
    }

    Plan filtered() {
      return random.nextBoolean() ? scan : new Plan.Filter(scan, exprs.condition(fields, 0));
    }

    <T> List<T> upTo(int max, Supplier<T> maker) {
      return Stream.generate(maker).limit(random.nextInt(max + 1)).toList();
    }
  }

  private static void check(int tables, int rows, boolean ordered, Function<Dice, Plan> plans) {
    AtomicInteger checked = new AtomicInteger();
    Seeds.forEach(tables, random -> {
      RandomValues values = new RandomValues(random);
      MemoryTable table = values.table(4, random.nextInt(rows));
      Plan scan = Build.scan(table.schema, null);
      for (int i = 0; i < 10; i++) {
        RandomExprs exprs = new RandomExprs(random);
        Plan plan =
            plans.apply(new Dice(random, values, exprs, scan, RandomExprs.fields(scan.types())));
        checked.addAndGet(NaivePlans.check(plan, table, exprs.parameters(), ordered) ? 1 : 0);
      }
    });
    assertThat(checked).as("cases that raised no error").hasValueGreaterThan(3 * tables);
    assertThat(MemoryAccount.inUse()).isZero();
  }

  @Test
  void filters() {
    check(
        120,
        150,
        true,
        dice ->
            new Plan.Filter(dice.scan, dice.exprs.condition(dice.fields, dice.random.nextInt(4))));
  }

  @Test
  void projections() {
    check(
        200,
        30,
        true,
        dice -> new Plan.Project(
            dice.filtered(), dice.upTo(2, () -> dice.value(dice.random.nextInt(3)))));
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
    check(
        100,
        400,
        false,
        dice -> new Plan.Aggregate(
            dice.filtered(),
            dice.upTo(3, () -> dice.value(0)),
            dice.upTo(3, () -> aggregate(dice))));
  }

  private static AggregateCall aggregate(Dice dice) {
    Expr argument = dice.value(dice.random.nextInt(4) / 3);
    Expr filter = dice.random.nextInt(4) == 0 ? dice.exprs.condition(dice.fields, 0) : null;
    DataType type = argument.type();
    AggregateCall.Kind kind = dice.values.pick(
        type.kind().isNumeric() && dice.random.nextInt(3) > 0
            ? List.of(AggregateCall.Kind.SUM, AggregateCall.Kind.AVG)
            : List.of(AggregateCall.Kind.COUNT, AggregateCall.Kind.MIN, AggregateCall.Kind.MAX));
    DataType decimal = dice.values.pick(List.of(
        DataType.DECIMAL,
        new DataType(TypeKind.DECIMAL, 38, 4),
        new DataType(TypeKind.DECIMAL, 18, 2)));
    DataType result = switch (kind) {
      case COUNT -> DataType.BIGINT;
      case SUM, AVG ->
        type.category() == Category.FLOATING
            ? DataType.DOUBLE
            : type.category() == Category.INTEGER && kind == AggregateCall.Kind.SUM
                ? DataType.BIGINT
                : decimal;
      default -> type;
    };
    return kind == AggregateCall.Kind.COUNT && dice.random.nextBoolean()
        ? new AggregateCall(kind, null, false, filter, result)
        : new AggregateCall(kind, argument, dice.random.nextInt(3) == 0, filter, result);
  }

  @Test
  void sortsAreStableAndLimitsCutThem() {
    check(80, 400, true, dice -> {
      Random random = dice.random;
      List<Expr> columns = new ArrayList<>(dice.fields);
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
    check(60, 80, false, dice -> {
      Random random = dice.random;
      List<Plan.JoinKey> keys = dice.upTo(2, () -> {
        Expr left = dice.values.pick(dice.fields);
        List<Expr> alike = dice.fields.stream()
            .filter(field -> field.type().equals(left.type()))
            .toList();
        return new Plan.JoinKey(left, dice.values.pick(alike), random.nextBoolean());
      });
      Plan right = new Plan.Limit(
          dice.filtered(), null, Build.number(random.nextInt(random.nextBoolean() ? 4 : 40)));
      List<DataType> both =
          Stream.concat(dice.scan.types().stream(), right.types().stream()).toList();
      Plan join = new Plan.Join(
          dice.values.pick(List.of(Plan.JoinType.values())),
          dice.filtered(),
          right,
          keys,
          random.nextBoolean() ? null : dice.exprs.condition(RandomExprs.fields(both), 0));
      List<Expr> joined = RandomExprs.fields(join.types());
      return switch (random.nextInt(4)) {
        case 0 -> new Plan.Filter(join, dice.exprs.condition(joined, 1));
        case 1 ->
          new Plan.Aggregate(
              join,
              List.of(dice.values.pick(joined)),
              List.of(Build.aggregate(
                  AggregateCall.Kind.COUNT, dice.values.pick(joined), DataType.BIGINT)));
        default -> join;
      };
    });
  }
}
