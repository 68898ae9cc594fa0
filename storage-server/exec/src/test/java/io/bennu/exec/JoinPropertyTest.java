package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.JoinStrategy;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every strategy gives the rows of nested loops, and reads no more than it needs. */
class JoinPropertyTest {
  private static Plan input(Dice dice) {
    List<Expr> parts = dice.fields().subList(0, dice.scan().table().key().size());
    Random random = dice.random();
    Expr keyFilter = switch (random.nextInt(5)) {
      case 0 -> dice.exprs().keyFilter(parts, random.nextInt(2));
      case 1 -> {
        DataType type = parts.get(0).type();
        yield Build.test(
            Operator.EQUAL, parts.get(0), new Expr.Literal(dice.values().of(type), type));
      }
      default -> null;
    };
    Plan scan = dice.scan()
        .withKeyFilter(keyFilter)
        .withDirection(random.nextInt(4) == 0 ? Plan.Direction.REVERSE : Plan.Direction.FORWARD);
    return random.nextInt(3) > 0
        ? scan
        : new Plan.Filter(scan, dice.exprs().condition(dice.fields(), 0));
  }

  private static Plan.Join join(Dice dice, Plan left, Plan right) {
    Random random = dice.random();
    List<Expr> lefts = RandomExprs.fields(left.types());
    List<Expr> rights = RandomExprs.fields(right.types());
    List<Plan.JoinKey> keys = new ArrayList<>();
    int first = random.nextInt(4) > 0 ? random.nextInt(3) / 2 : random.nextInt(rights.size());
    for (Expr own : rights.subList(first, Math.min(rights.size(), first + random.nextInt(4)))) {
      List<Expr> alike =
          lefts.stream().filter(field -> alike(field.type(), own.type())).toList();
      if (!alike.isEmpty()) {
        keys.add(new Plan.JoinKey(dice.values().pick(alike), own, random.nextBoolean()));
      }
    }
    Collections.shuffle(keys, random);
    List<Expr> both = RandomExprs.fields(
        Stream.concat(left.types().stream(), right.types().stream()).toList());
    return new Plan.Join(
        dice.pick(Plan.JoinType.values()),
        left,
        right,
        keys,
        random.nextInt(3) > 0 ? null : dice.exprs().condition(both, 0),
        dice.pick(JoinStrategy.values()));
  }

  private static boolean alike(DataType a, DataType b) {
    return a.equals(b) || (a.category() == Category.INTEGER && b.category() == Category.INTEGER);
  }

  /** A tree of operators that a join's keys pass through. */
  private static Plan tree(Dice dice, int depth) {
    Random random = dice.random();
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 0, 1 -> input(dice);
      case 2 -> new Plan.Limit(input(dice), null, Build.number(random.nextInt(6)));
      case 3 -> new Plan.Concat(List.of(input(dice), input(dice)));
      case 4 ->
        new Plan.Aggregate(
            input(dice),
            dice.fields().subList(0, random.nextInt(1, 4)),
            List.of(Build.aggregate(AggregateCall.Kind.COUNT, null, DataType.BIGINT)));
      default -> join(dice, tree(dice, depth - 1), tree(dice, depth - 1));
    };
  }

  @Test
  void treesOfJoins() {
    Dice.check(150, 25, false, dice -> join(dice, tree(dice, 1), tree(dice, 1)));
  }

  @Test
  void hashesAndLookupsKeepTheOrderOfTheLeft() {
    Dice.check(60, 120, true, dice -> {
      Plan.Join join;
      do {
        join = join(dice, input(dice), input(dice));
      } while (join.strategy() == JoinStrategy.MERGE
          // Candidates come in an order of their own.
          || (join.keys().isEmpty() && join.residual() != null)
          || join.type() == Plan.JoinType.RIGHT
          || join.type() == Plan.JoinType.FULL);
      return new Plan.Limit(join, null, Build.number(dice.random().nextInt(1, 300)));
    });
  }

  @Test
  void keysWithManyRows() {
    Dice.check(
        4,
        random -> Dice.numbers(random, 300, 200),
        false,
        dice -> join(dice, input(dice), input(dice)));
  }

  /** Comparisons across the sides under ANDs and ORs, which give a join its candidates. */
  private static Plan withoutKeys(Dice dice) {
    Plan.Scan side = dice.scan();
    List<Expr> both = RandomExprs.fields(Lists.concat(side.types(), side.types()));
    Random random = dice.random();
    List<Expr> alternatives = new ArrayList<>();
    for (int more = random.nextInt(3); more >= 0; more--) {
      Expr first = across(dice, both);
      alternatives.add(
          random.nextBoolean() ? first : Build.test(Operator.AND, first, across(dice, both)));
    }
    Expr on = alternatives.size() == 1
        ? alternatives.get(0)
        : new Expr.Call(Operator.OR, alternatives, DataType.BOOLEAN);
    return new Plan.Join(dice.pick(Plan.JoinType.values()), side, side, List.of(), on);
  }

  private static Expr across(Dice dice, List<Expr> both) {
    int width = both.size() / 2;
    Expr left = dice.values().pick(both.subList(0, width));
    Expr right = dice.values()
        .pick(Lists.filter(both.subList(width, 2 * width), own -> alike(left.type(), own.type())));
    Operator operator = dice.values()
        .pick(List.of(Operator.EQUAL, Operator.EQUAL, Operator.LESS, Operator.GREATER_OR_EQUAL));
    return dice.random().nextBoolean()
        ? Build.test(operator, left, right)
        : Build.test(operator, right, left);
  }

  @Test
  void joinsWithoutKeysMissNoPair() {
    Dice.check(15, 80, false, JoinPropertyTest::withoutKeys);
  }

  @Test
  void aBandJoinSearchesMoreThanOneBatchOfRows() {
    Plan.Scan side = ALL_PAIRS;
    Expr left = Build.field(side, 0);
    Expr right = new Expr.Field(2, DataType.BIGINT);
    Expr on = Build.test(
        Operator.AND,
        Build.test(Operator.GREATER_OR_EQUAL, right, left),
        Build.test(
            Operator.LESS,
            right,
            new Expr.Call(Operator.ADD, List.of(left, Build.number(2)), DataType.BIGINT)));
    Plan join = new Plan.Join(Plan.JoinType.INNER, side, side, List.of(), on);
    assertThat(Build.run(join, pairs(5000, 1)))
        .hasSize(2 * 5000 - 1)
        .allMatch(row -> (Long) row.get(2) - (Long) row.get(0) < 2);
  }

  private static final TableSchema PAIRS =
      Build.table(Build.key(0, "A", DataType.BIGINT), Build.key(1, "B", DataType.BIGINT));
  private static final Plan.Scan ALL_PAIRS = Build.scan(PAIRS, null);

  private static MemoryTable pairs(int firsts, int seconds) {
    return new MemoryTable(
        PAIRS,
        LongStream.range(0, (long) firsts * seconds)
            .mapToObj(i -> Build.row(i / seconds, i % seconds))
            .toList(),
        100,
        4);
  }

  private static Plan.Join onFirst(Plan.JoinType type, Plan left, Plan right) {
    Plan.JoinKey key = new Plan.JoinKey(Build.field(left, 0), Build.field(right, 0), false);
    return new Plan.Join(type, left, right, List.of(key), null);
  }

  private static Plan numbers(long... values) {
    return new Plan.Rows(
        List.of(DataType.BIGINT),
        LongStream.of(values).mapToObj(value -> List.of(Build.number(value))).toList());
  }

  @Test
  void aSmallSideBecomesRangesOfTheLargeOne() {
    MemoryTable table = pairs(1000, 5);
    Plan grouped = new Plan.Aggregate(ALL_PAIRS, List.of(Build.field(ALL_PAIRS, 0)), List.of());

    assertThat(Build.run(onFirst(Plan.JoinType.SEMI, ALL_PAIRS, numbers(7, 900)), table))
        .hasSize(10);
    assertThat(table.rowsSelected).isEqualTo(10);
    Plan.Join join = onFirst(Plan.JoinType.LEFT, numbers(3, -1, 3), grouped);
    assertThat(Build.run(join.withStrategy(JoinStrategy.LOOKUP), table))
        .containsExactly(Build.row(3L, 3L), Build.row(-1L, null), Build.row(3L, 3L));
    assertThat(table.rowsSelected).isEqualTo(5);
  }

  @Test
  void theKeyFilterLimitsWhatIsSought() {
    MemoryTable table = pairs(10, 100);
    Plan some = ALL_PAIRS.withKeyFilter(Build.test(
        Operator.AND,
        Build.test(Operator.LESS, Build.field(ALL_PAIRS, 0), Build.number(3)),
        Build.test(Operator.GREATER, Build.field(ALL_PAIRS, 1), Build.number(97))));

    assertThat(Build.run(onFirst(Plan.JoinType.SEMI, some, numbers(2, 5, 7)), table))
        .containsExactly(Build.row(2L, 98L), Build.row(2L, 99L));
    assertThat(table.rowsSelected).isEqualTo(2);
  }

  @Test
  void aLookupUnderALimitReadsLittle() {
    MemoryTable table = pairs(4, 5000);
    Plan join = onFirst(Plan.JoinType.INNER, numbers(0, 1, 2, 3), ALL_PAIRS)
        .withStrategy(JoinStrategy.LOOKUP);

    assertThat(Build.run(new Plan.Limit(join, null, Build.number(10)), table)).hasSize(10);
    assertThat(table.batchesRead).hasValueLessThan(6);
  }

  @Test
  void aLookupCanSeekThroughAnother() {
    MemoryTable table = pairs(3000, 1);
    Plan inner =
        onFirst(Plan.JoinType.INNER, ALL_PAIRS, ALL_PAIRS).withStrategy(JoinStrategy.LOOKUP);
    Plan outer = onFirst(Plan.JoinType.LEFT, ALL_PAIRS, inner).withStrategy(JoinStrategy.LOOKUP);

    assertThat(Build.run(new Plan.Limit(outer, null, Build.number(2)), table))
        .containsExactly(Build.row(0L, 0L, 0L, 0L, 0L, 0L), Build.row(1L, 0L, 1L, 0L, 1L, 0L));
    assertThat(table.batchesRead).hasValue(3);
    assertThat(PlanText.describe(outer, ReadView.UNBOUNDED, null))
        .filteredOn(line -> line.contains("KEY LOOKUP OVER T"))
        .hasSize(2);
  }

  @Test
  void aMergeCarriesAKeyFromBatchToBatch() {
    Plan few = new Plan.Filter(
        ALL_PAIRS, Build.test(Operator.LESS, Build.field(ALL_PAIRS, 1), Build.number(2)));
    for (Plan.Join join : List.of(
        onFirst(Plan.JoinType.INNER, ALL_PAIRS, few),
        onFirst(Plan.JoinType.INNER, numbers(0, 0, 1, 1, 2, 2, 3, 3), ALL_PAIRS))) {
      assertThat(Build.run(join.withStrategy(JoinStrategy.MERGE), pairs(4, 5050)))
          .hasSize(2 * 4 * 5050)
          .allMatch(row -> row.get(0).equals(row.get(row.size() - 2)));
    }
  }
}
