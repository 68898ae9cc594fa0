package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a scan leaves unread changes no answer. */
class SkippingTest {
  private static final Instant START = Instant.parse("2019-11-20T00:00:00Z");

  @Test
  void distinctPrefixesOfAnyKey() {
    Seeds.forEach(100, random -> {
      MemoryTable table = new RandomValues(random).table(1, 60);
      List<Column> key = table.schema.key().stream().map(KeyPart::column).toList();
      RandomExprs exprs = new RandomExprs(random);
      Expr filter =
          exprs.keyFilter(RandomExprs.fields(key.stream().map(Column::type).toList()), 1);
      int end = 1 + random.nextInt(key.size());
      Plan scan = new Plan.Scan(
          table.schema,
          key.subList(random.nextInt(end), end),
          random.nextBoolean() ? null : filter,
          Plan.Direction.ANY);
      Plan distinct = new Plan.Aggregate(scan, RandomExprs.fields(scan.types()), List.of());
      assertThat(NaivePlans.check(distinct, table, exprs.parameters(), false)).isTrue();
    });
  }

  @Test
  void eachPrefixCostsOneBatch() {
    MemoryTable table = days();
    Plan scan =
        new Plan.Scan(table.schema, table.schema.columns().subList(0, 1), null, Plan.Direction.ANY);
    Plan distinct = new Plan.Aggregate(scan, List.of(Build.field(scan, 0)), List.of());
    assertThat(Build.run(distinct, table)).hasSize(2);
    assertThat(table.batchesRead).hasValue(2);
  }

  @Test
  void testsOfTimesTextAndNullsSkipBlocks() {
    Expr time = new Expr.Field(2, DataType.TIMESTAMP);
    Expr year = new Expr.Function("YEAR", List.of(time), DataType.INTEGER);
    Expr day = new Expr.Function("FLOOR", List.of(time, Build.text("DAY")), DataType.DATE);
    Expr note = new Expr.Field(3, DataType.VARCHAR);
    Expr tenthDay = new Expr.Literal(START.plus(Duration.ofDays(10)), DataType.DATE);
    assertReads(Build.test(Operator.LESS, year, Build.number(2020)), 42, 5);
    assertReads(Build.test(Operator.GREATER_OR_EQUAL, year, Build.number(2020)), 58, 6);
    assertReads(Build.test(Operator.EQUAL, day, tenthDay), 1, 2);
    assertReads(
        Build.test(Operator.LESS, Build.call(Operator.CAST, DataType.DATE, time), tenthDay), 10, 1);
    assertReads(Build.like(note, "n2%"), 10, 1);
    assertReads(Build.test(Operator.IS_NULL, note), 30, 3);
    assertReads(Build.test(Operator.IS_NOT_NULL, note), 70, 7);
  }

  private static void assertReads(Expr condition, int rows, int blocks) {
    MemoryTable table = days();
    assertThat(Build.run(new Plan.Filter(Build.scan(table.schema, null), condition), table))
        .hasSize(rows);
    assertThat(table.batchesRead).hasValue(blocks);
  }

  /** The last nanosecond of each of 100 days, in blocks of ten. */
  private static MemoryTable days() {
    return new MemoryTable(
        Build.table(
            Build.key(0, "HALF", DataType.INTEGER),
            Build.key(1, "DAY", DataType.INTEGER),
            Build.value(2, "AT", DataType.TIMESTAMP),
            Build.value(3, "NOTE", DataType.VARCHAR)),
        LongStream.range(0, 100)
            .mapToObj(day -> Build.row(
                day / 50,
                day,
                START.plus(Duration.ofDays(day + 1)).minusNanos(1),
                day < 70 ? "n%02d".formatted(day) : null))
            .toList(),
        10,
        2);
  }
}
