package io.bennu.exec;

import static io.bennu.exec.Build.assertFails;
import static io.bennu.exec.Build.field;
import static io.bennu.exec.Build.number;
import static io.bennu.exec.Build.row;
import static io.bennu.exec.Build.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Cursor;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** How runs use their tables, threads and memory, on inputs of many full batches. */
class CompiledPlanTest {
  private static final int ROWS = 60_000;
  private static final TableSchema SCHEMA = Build.table(
      Build.key(0, "ID", DataType.BIGINT),
      Build.value(1, "N", DataType.BIGINT),
      Build.value(2, "S", DataType.VARCHAR));
  private static final Plan SCAN = Build.scan(SCHEMA, null);
  private static final Plan MATCHING = new Plan.Filter(SCAN, Build.like(field(SCAN, 2), "%77%"));
  private static final List<List<Object>> DATA = LongStream.range(0, ROWS)
      .mapToObj(i ->
          row(i, i * 7919 % 40_000 << 32, "s".repeat(i % 3 == 0 ? 300 : 1) + i * 31 % 35_000))
      .toList();

  private final MemoryTable table = new MemoryTable(SCHEMA, DATA, 2000, 2);

  private static Plan limit(Plan input, long fetch) {
    return new Plan.Limit(input, null, number(fetch));
  }

  private static Plan sort(Plan input, int field) {
    return new Plan.Sort(input, List.of(new Plan.SortKey(field, false, true)));
  }

  private static Plan crossJoin(Plan left, Plan right) {
    return new Plan.Join(Plan.JoinType.INNER, left, right, List.of(), null);
  }

  private void assertAsNaive(Plan plan, boolean ordered) {
    assertThat(NaivePlans.check(plan, table, Build.NO_PARAMETERS, ordered)).isTrue();
    Build.assertNoMemoryHeld();
  }

  @Test
  void groupsManyKeys() {
    for (int key = 1; key <= 2; key++) {
      AggregateCall sum = Build.aggregate(AggregateCall.Kind.SUM, field(SCAN, 0), DataType.BIGINT);
      assertAsNaive(new Plan.Aggregate(SCAN, List.of(field(SCAN, key)), List.of(sum)), false);
    }
  }

  @Test
  void groupsAndJoinsKeysOfEveryLayout() {
    Seeds.forEach(12, random -> {
      int run = random.nextBoolean() ? 1 : 1 + random.nextInt(200);
      int spread = 1 << random.nextInt(1, 14);
      long origin = random.nextBoolean() ? 0 : Long.MAX_VALUE - spread;
      List<List<Object>> rows = new ArrayList<>();
      while (rows.size() < 3000) {
        // Close together, but for a rare far value.
        long number =
            random.nextInt(2000) == 0 ? random.nextLong() : origin + random.nextInt(spread);
        Long nullable = random.nextInt(50) == 0 ? null : number;
        String text = "t".repeat(random.nextInt(3) * 7) + random.nextInt(3);
        for (int i = 0; i < run; i++) {
          rows.add(row((long) rows.size(), nullable, text));
        }
      }
      MemoryTable keyed = new MemoryTable(SCHEMA, rows, 1000, 1);
      Expr number = field(SCAN, 1);
      Expr text = field(SCAN, 2);
      Plan copied = new Plan.Filter(SCAN, Build.test(Operator.NOT_EQUAL, text, Build.text("1")));
      AggregateCall sum = Build.aggregate(AggregateCall.Kind.SUM, field(SCAN, 0), DataType.BIGINT);
      for (List<Expr> keys : List.of(List.of(number), List.of(text, number), List.of(text, text))) {
        Plan groups = new Plan.Aggregate(copied, keys, List.of(sum));
        List<Plan.JoinKey> on = IntStream.range(0, keys.size())
            .mapToObj(i -> new Plan.JoinKey(keys.get(i), field(groups, i), true))
            .toList();
        List<Plan.SortKey> everyColumn = IntStream.range(0, keys.size())
            .mapToObj(i -> new Plan.SortKey(i, false, true))
            .toList();
        Plan join = new Plan.Join(
            Plan.JoinType.LEFT, SCAN, limit(new Plan.Sort(groups, everyColumn), 10), on, null);
        assertThat(NaivePlans.check(groups, keyed, Build.NO_PARAMETERS, false)).isTrue();
        assertThat(NaivePlans.check(join, keyed, Build.NO_PARAMETERS, false)).isTrue();
      }
    });
  }

  @Test
  void delegatesAreNotReadAhead() {

    Plan both = new Plan.Concat(List.of(limit(SCAN, 5), limit(SCAN, 6), limit(SCAN, 7)));
    Plan plan = new Plan.Filter(both, Build.test(Operator.IS_NOT_NULL, field(SCAN, 0)));
    CompiledPlan compiled = CompiledPlan.of(plan, part -> part instanceof Plan.Limit);
    Cursor cursor = compiled.open(
        Build.NO_PARAMETERS,
        null,
        () -> false,
        index -> Build.open(compiled.delegatedPlans().get(index), table));
    assertThat(Build.read(cursor, plan.types())).hasSize(18);
    assertThat(table.threads).containsExactly(Thread.currentThread());
  }

  @Test
  void sortsInSeveralRuns() {
    assertAsNaive(sort(new Plan.Concat(List.of(SCAN, MATCHING)), 1), true);
  }

  @Test
  void aFilteredStreamKeepsItsOrderWhenPiecesOutgrowTheirBuffers() {
    MemoryTable largePieces = new MemoryTable(
        SCHEMA,
        LongStream.range(0, 600).mapToObj(i -> row(i, i, "77".repeat(20_000))).toList(),
        10,
        10);
    assertThat(run(MATCHING, largePieces).stream().map(row -> row.get(0)))
        .isEqualTo(LongStream.range(0, 600).boxed().toList());
  }

  @Test
  void aSmallLimitReadsOneBatchOnTheCallersThread() {
    assertThat(run(limit(MATCHING, 10), table)).hasSize(10);
    assertThat(table.batchesRead).hasValue(1);
    assertThat(table.lastRowGoal).isEqualTo(10);
    assertThat(table.threads).containsExactly(Thread.currentThread());
    assertFails(SqlError.BAD_ARGUMENT, () -> run(limit(SCAN, -1), table));
  }

  @Test
  void filtersAndTopNsPassOverBlocks() {
    Expr small = Build.test(Operator.LESS, field(SCAN, 0), number(100));
    assertThat(run(new Plan.Filter(SCAN, small), table)).hasSize(100);
    assertThat(table.batchesRead).hasValue(1);
    MemoryTable onePiece = new MemoryTable(SCHEMA, DATA, 2000, 100);
    assertThat(run(limit(sort(SCAN, 0), 3), onePiece)).isEqualTo(DATA.subList(0, 3));
    assertThat(onePiece.batchesRead).hasValue(1);
  }

  @Test
  void aTopNLoadsOtherColumnsOnlyForCandidates() {
    MemoryTable onePiece = new MemoryTable(SCHEMA, DATA, 2000, 100);
    Plan computed = new Plan.Project(
        SCAN,
        List.of(
            Build.call(Operator.ADD, DataType.BIGINT, field(SCAN, 0), number(1)), field(SCAN, 2)));
    assertThat(run(limit(sort(computed, 0), 3), onePiece)).hasSize(3);
    assertThat(onePiece.columnsLoaded).hasValue(ROWS / 2000 + 1);
  }

  @Test
  void anErrorAheadOfTheLimitIsNotRaised() {
    Expr distance = Build.call(Operator.SUBTRACT, DataType.BIGINT, number(12_500), field(SCAN, 0));
    Plan dividing = new Plan.Project(
        SCAN, List.of(Build.call(Operator.DIVIDE, DataType.BIGINT, number(1), distance)));
    assertThat(run(limit(dividing, 12_000), table)).hasSize(12_000);
    assertFails(SqlError.DIVISION_BY_ZERO, () -> run(dividing, table));
    assertFails(SqlError.DIVISION_BY_ZERO, () -> run(sort(dividing, 0), table));
  }

  @Test
  void nothingIsReadAfterClosing() {
    Cursor cursor = Build.open(MATCHING, table);
    for (int i = 0; i < 3; i++) {
      assertThat(cursor.next()).isNotNull();
    }
    cursor.close();
    int read = table.batchesRead.get();
    // Any helper still at work would be done before the pool had served this run.
    assertThat(run(MATCHING, new MemoryTable(SCHEMA, DATA, 2000, 2))).isNotEmpty();
    assertThat(table.batchesRead).hasValue(read);
    assertThat(cursor.next()).isNull();
  }

  @Test
  void cancellingStopsEveryThread() {
    Plan endless = new Plan.Aggregate(crossJoin(crossJoin(SCAN, SCAN), SCAN), List.of(), List.of());
    AtomicInteger polls = new AtomicInteger();
    Cursor cursor = CompiledPlan.of(endless)
        .open(Build.NO_PARAMETERS, table, () -> polls.incrementAndGet() > 500);
    assertFails(SqlError.CANCELLED, cursor::next);
    Build.assertNoMemoryHeld();
  }

  private static Plan longText(int length) {
    return new Plan.Rows(
        List.of(DataType.VARCHAR), List.of(List.of(Build.text("x".repeat(length)))));
  }

  @Test
  void longValuesComeInSmallBatches() {
    try (Cursor cursor = Build.open(crossJoin(SCAN, longText(100_000)), table)) {
      assertThat(cursor.next().rowCount()).isEqualTo(11);
      Batch second = cursor.next();
      assertThat(second.column(0).box(DataType.BIGINT, second.position(0))).isEqualTo(11L);
    }
  }

  @Test
  void delegatedPartsAreOpenedAndClosed() {
    Expr twice = new Expr.External(
        "TWICE", arguments -> 2 * (Long) arguments[0], List.of(field(SCAN, 0)), DataType.BIGINT);
    Plan plan = limit(new Plan.Project(MATCHING, List.of(twice)), 2);
    CompiledPlan compiled = CompiledPlan.of(plan, Plan::portable);
    assertThat(compiled.delegatedPlans()).containsExactly(MATCHING);
    Cursor delegate = Build.open(MATCHING, table);
    Cursor cursor = compiled.open(Build.NO_PARAMETERS, null, () -> false, index -> delegate);
    assertThat(Build.read(cursor, plan.types())).containsExactly(row(50L), row(134L));
    assertThat(delegate.next()).isNull();
  }

  @Test
  void parametersMayBeReusedAfterOpening() {
    Object[] parameters = {2L};
    Plan plan = new Plan.Limit(SCAN, null, new Expr.Parameter(0, DataType.BIGINT));
    Cursor cursor = Build.open(plan, table, parameters);
    parameters[0] = 5L;
    assertThat(Build.read(cursor, plan.types())).hasSize(2);
  }
}
