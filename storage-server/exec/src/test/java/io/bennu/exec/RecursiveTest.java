package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.JoinStrategy;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.type.DataType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Recursion, and the other operators that make several rows of one. */
class RecursiveTest {
  private static final List<DataType> ONE_NUMBER = List.of(DataType.BIGINT);
  private static final Plan ONE = new Plan.Rows(ONE_NUMBER, List.of(List.of(Build.number(1))));
  private static final Plan PREVIOUS = new WorkTable(0, ONE_NUMBER);
  private static final Expr N = Build.field(PREVIOUS, 0);

  private static Plan repeating(Plan input, Operator operator, long operand) {
    Expr next = Build.call(operator, DataType.BIGINT, N, Build.number(operand));
    return new Recursive(0, ONE, new Plan.Project(input, List.of(next)), false);
  }

  static Plan countingUpTo(long last) {
    return repeating(
        new Plan.Filter(PREVIOUS, Build.test(Operator.LESS, N, Build.number(last))),
        Operator.ADD,
        1);
  }

  /** The values of column D that are reached from 1 by going from a matching column to D. */
  private static Plan reachable(Dice dice) {
    Plan edges = dice.filtered();
    Expr from = dice.fields().get(dice.random().nextInt(3));
    JoinStrategy strategy = dice.pick(JoinStrategy.values());
    boolean edgesFirst = dice.random().nextBoolean();
    Plan join = new Plan.Join(
        Plan.JoinType.INNER,
        edgesFirst ? edges : PREVIOUS,
        edgesFirst ? PREVIOUS : edges,
        List.of(new Plan.JoinKey(edgesFirst ? from : N, edgesFirst ? N : from, false)),
        null,
        strategy);
    return new Recursive(
        0, ONE, new Plan.Project(join, List.of(Build.field(join, edgesFirst ? 3 : 4))), true);
  }

  @Test
  void walksGraphsWithCycles() {
    Dice.check(40, random -> Dice.numbers(random, 150, 80), false, RecursiveTest::reachable);
  }

  @Test
  void opensEachDelegateOnce() {
    Seeds.forEach(150, random -> {
      MemoryTable table = Dice.numbers(random, 150, 80);
      Plan.Scan scan = Build.scan(table.schema, null);
      RandomExprs exprs = new RandomExprs(random);
      Plan plan = reachable(new Dice(
          random, new RandomValues(random), exprs, scan, RandomExprs.fields(scan.types())));
      CompiledPlan compiled = CompiledPlan.of(plan, part -> !(part instanceof Recursive));
      Set<Integer> opened = new HashSet<>();
      Cursor cursor = compiled.open(exprs.parameters(), null, () -> false, index -> {
        assertThat(opened.add(index)).isTrue();
        return Build.open(compiled.delegatedPlans().get(index), table, exprs.parameters());
      });

      assertThat(Build.read(cursor, ONE_NUMBER))
          .containsExactlyInAnyOrderElementsOf(Build.run(plan, table, exprs.parameters()));
    });
  }

  @Test
  void aLimitEndsARecursionBeforeItsErrors() {
    Plan doubling = repeating(PREVIOUS, Operator.MULTIPLY, 2);

    assertThat(Build.run(new Plan.Limit(doubling, Build.number(61), Build.number(2)), null))
        .containsExactly(Build.row(1L << 61), Build.row(1L << 62));
    Build.assertFails(SqlError.OUT_OF_RANGE, () -> Build.run(doubling, null));
  }

  @Test
  void anEndlessRecursionCanBeCancelledAndElseFails() {
    Plan count = new Plan.Aggregate(
        new Recursive(0, ONE, PREVIOUS, false),
        List.of(),
        List.of(Build.aggregate(AggregateCall.Kind.COUNT, null, DataType.BIGINT)));
    AtomicInteger polls = new AtomicInteger();
    Cursor cursor = CompiledPlan.of(count)
        .open(Build.NO_PARAMETERS, null, () -> polls.incrementAndGet() > 1000);

    Build.assertFails(SqlError.CANCELLED, cursor::next);
    Build.assertFails(SqlError.LIMIT_EXCEEDED, () -> Build.run(count, null));
  }

  @Test
  void explainsEachOperator() {
    Frame frame = new Frame(
        Frame.Unit.ROWS,
        new Frame.Bound(Frame.Side.PRECEDING, Build.number(2)),
        new Frame.Bound(Frame.Side.FOLLOWING, null),
        Frame.Exclusion.TIES);
    AggregateCall list =
        Build.aggregate(AggregateCall.Kind.ARRAY_AGG, N, DataType.arrayOf(DataType.BIGINT));
    Plan window = new Window(
        new Expand(
            new Recursive(0, ONE, PREVIOUS, true), List.of(List.of(N), List.of(Build.number(0)))),
        List.of(N),
        List.of(new OrderKey(N, true, false)),
        List.of(new WindowCall.Aggregate(list, frame)));
    Plan plan = new Unnest(window, List.of(Build.field(window, 1)), ONE_NUMBER, true);

    assertThat(PlanText.describe(plan, ReadView.UNBOUNDED, null))
        .containsExactly(
            "OUTER UNNEST ARRAY_AGG(COLUMN1) [store]",
            "  WINDOW ARRAY_AGG(COLUMN1) ROWS BETWEEN 2 PRECEDING AND UNBOUNDED FOLLOWING"
                + " EXCLUDE TIES PARTITION BY COLUMN1 ORDER BY COLUMN1 DESC NULLS LAST [store]",
            "    EXPAND (COLUMN1), (0) [store]",
            "      RECURSIVE UNION [store]",
            "        VALUES (1) [store]",
            "        ROWS OF THE ROUND BEFORE [store]");
  }

  @Test
  void expandsRows() {
    Dice.check(20, 60, false, dice -> {
      List<Expr> masked = dice.fields().stream()
          .map(field -> dice.random().nextBoolean() ? field : new Expr.Literal(null, field.type()))
          .toList();
      return new Expand(dice.filtered(), List.of(masked, dice.fields(), masked));
    });
  }

  @Test
  void unnestsArrays() {
    Dice.check(6, random -> Dice.numbers(random, 5000, 5000), false, dice -> {
      List<AggregateCall> calls = Stream.of(dice.fields().get(2), dice.fields().get(3))
          .map(value -> new AggregateCall(
              AggregateCall.Kind.ARRAY_AGG,
              value,
              false,
              dice.exprs().condition(dice.fields(), 0),
              DataType.arrayOf(value.type())))
          .toList();
      Plan arrays = new Plan.Aggregate(dice.scan(), dice.fields().subList(0, 1), calls);
      Plan elements = new Unnest(
          arrays,
          List.of(Build.field(arrays, 1), Build.field(arrays, 2)),
          List.of(DataType.INTEGER, DataType.BIGINT),
          dice.random().nextBoolean());
      return new Plan.Project(
          elements,
          IntStream.of(0, 3, 4, 5).mapToObj(i -> Build.field(elements, i)).toList());
    });
  }
}
