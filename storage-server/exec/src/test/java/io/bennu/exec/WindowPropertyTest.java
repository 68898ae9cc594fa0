package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random windows give the same rows as a naive evaluator. */
class WindowPropertyTest {
  @Test
  void windowsOfEveryType() {
    Dice.check(60, 50, false, dice -> {
      List<OrderKey> order = dice.upTo(2, () -> dice.orderKey(dice.value(0)));
      // The limit keeps the scan from being reversed, which would reorder peers.
      return new Window(
          new Plan.Limit(dice.filtered(), null, null),
          dice.upTo(2, () -> dice.value(0)),
          order,
          dice.upTo(3, () -> call(dice, order, 4)));
    });
  }

  @Test
  void windowsInTheOrderOfAnyKey() {
    Dice.check(30, 50, false, dice -> {
      List<Expr> key = dice.fields().subList(0, dice.scan().table().key().size());
      int split = dice.random().nextInt(key.size());
      List<OrderKey> order = key.stream().skip(split).map(dice::orderKey).toList();
      return new Window(
          dice.filtered(), key.subList(0, split), order, List.of(call(dice, order, 4)));
    });
  }

  @Test
  void theFirstFewOfEachPartition() {
    WindowCall.Kind[] ranks = {
      WindowCall.Kind.ROW_NUMBER, WindowCall.Kind.RANK, WindowCall.Kind.DENSE_RANK
    };
    Function<Dice, Plan> firstFew = dice -> {
      List<OrderKey> order = dice.upTo(3, () -> dice.orderKey(dice.value(0)));
      Supplier<WindowCall> rank = () -> new WindowCall.Function(
          dice.pick(ranks), List.of(), false, frame(dice, order, 4), DataType.BIGINT);
      Window window = new Window(
          new Plan.Limit(dice.filtered(), null, null),
          dice.upTo(2, () -> dice.value(0)),
          order,
          List.of(rank.get(), dice.random().nextInt(4) == 0 ? call(dice, order, 4) : rank.get()));
      Operator[] tests = {Operator.LESS_OR_EQUAL, Operator.LESS, Operator.EQUAL, Operator.GREATER};
      return new Plan.Filter(
          window,
          Build.test(
              dice.pick(tests),
              Build.field(window, dice.fields().size()),
              Build.number(dice.random().nextInt(5))));
    };
    Dice.check(10, 50, false, firstFew);
    Dice.check(10, random -> Dice.numbers(random, 100, 20), false, firstFew);
  }

  @Test
  void longFramesAndTheOrderOfTheKey() {
    Dice.check(8, random -> Dice.numbers(random, 300, 500), false, dice -> {
      boolean byKey = dice.random().nextBoolean();
      List<OrderKey> order = List.of(dice.orderKey(dice.fields().get(byKey ? 1 : 2)));
      return new Window(
          dice.scan(),
          byKey ? dice.fields().subList(0, 1) : List.of(),
          order,
          List.of(call(dice, order, 150)));
    });
  }

  @Test
  void framesTakeNoTimeForTheirLength() {
    int count = 100_000;
    Plan numbers = RecursiveTest.countingUpTo(count);
    Expr n = Build.field(numbers, 0);
    Frame half = new Frame(
        Frame.Unit.ROWS,
        new Frame.Bound(Frame.Side.PRECEDING, Build.number(count / 2)),
        new Frame.Bound(Frame.Side.CURRENT_ROW, null),
        Frame.Exclusion.NO_OTHERS);
    List<OrderKey> order = List.of(new OrderKey(n, false, true));
    List<Expr> median = List.of(n, new Expr.Literal(new BigDecimal("0.5"), DataType.DECIMAL));
    List<WindowCall> calls = Stream.of(
            new AggregateCall(Kind.MIN, n, false, null, DataType.BIGINT),
            new AggregateCall(Kind.COUNT, n, true, null, DataType.BIGINT),
            new AggregateCall(Kind.PERCENTILE_DISC, median, false, null, order, DataType.BIGINT))
        .<WindowCall>map(call -> new WindowCall.Aggregate(call, half))
        .toList();

    assertThat(Build.run(new Window(numbers, List.of(), order, calls), null))
        .hasSize(count)
        .contains(Build.row(100_000L, 50_000L, 50_001L, 75_000L));
  }

  private static WindowCall call(Dice dice, List<OrderKey> order, int reach) {
    Random random = dice.random();
    Frame frame = frame(dice, order, reach);
    if (random.nextInt(3) > 0) {
      return new WindowCall.Aggregate(dice.aggregate(), frame);
    }
    WindowCall.Kind kind = dice.pick(WindowCall.Kind.values());
    Expr value = dice.value(0);
    List<Expr> arguments = switch (kind) {
      case NTILE -> List.of(Build.number(random.nextInt(1, 9)));
      case LAG, LEAD ->
        List.of(
                value,
                Build.number(random.nextInt(-2, 4)),
                new Expr.Literal(dice.values().of(value.type()), value.type()))
            .subList(0, random.nextInt(1, 4));
      case FIRST_VALUE, LAST_VALUE -> List.of(value);
      case NTH_VALUE -> List.of(value, Build.number(random.nextInt(1, 4)));
      default -> List.of();
    };
    DataType type = switch (kind) {
      case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> DataType.BIGINT;
      case PERCENT_RANK, CUME_DIST -> DataType.DOUBLE;
      default -> value.type();
    };
    return new WindowCall.Function(kind, arguments, random.nextBoolean(), frame, type);
  }

  private static Frame frame(Dice dice, List<OrderKey> order, int reach) {
    Frame.Unit unit = dice.pick(Frame.Unit.values());
    return new Frame(
        unit,
        bound(dice, unit, order, reach, Frame.Side.PRECEDING),
        bound(dice, unit, order, reach, Frame.Side.FOLLOWING),
        dice.random().nextBoolean()
            ? Frame.Exclusion.NO_OTHERS
            : dice.pick(Frame.Exclusion.values()));
  }

  private static Frame.Bound bound(
      Dice dice, Frame.Unit unit, List<OrderKey> order, int reach, Frame.Side unbounded) {
    Random random = dice.random();
    Frame.Side side = random.nextBoolean() ? unbounded : dice.pick(Frame.Side.values());
    boolean byValue = unit == Frame.Unit.RANGE;
    if (side == Frame.Side.CURRENT_ROW) {
      return new Frame.Bound(side, null);
    } else if (random.nextInt(4) == 0
        || (byValue
            && (order.size() != 1 || order.get(0).value().type().category() != Category.INTEGER))) {
      return new Frame.Bound(unbounded, null);
    }
    Expr distance = Build.number(random.nextInt(reach));
    if (!byValue) {
      return new Frame.Bound(side, distance);
    }
    OrderKey key = order.get(0);
    Operator step =
        (side == Frame.Side.PRECEDING) == key.descending() ? Operator.ADD : Operator.SUBTRACT;
    DataType type = random.nextBoolean() ? DataType.BIGINT : DataType.DECIMAL;
    return new Frame.Bound(side, Build.call(step, type, key.value(), distance));
  }
}
