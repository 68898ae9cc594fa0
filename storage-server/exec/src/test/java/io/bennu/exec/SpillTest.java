package io.bennu.exec;

import static io.bennu.exec.Build.field;
import static io.bennu.exec.Build.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Cursor;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.JoinStrategy;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpillFile;
import io.bennu.exec.spill.SpilledRows;
import io.bennu.exec.spill.Workspace;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Work that does not fit in memory. The property tests compare its rows on random plans. */
class SpillTest {
  private static final TableSchema NUMBERS = Build.table(Build.key(0, "N", DataType.BIGINT));
  private static final Plan SCAN = Build.scan(NUMBERS, null);
  private static final Expr N = field(SCAN, 0);
  private static final int ROWS = 600;
  private static final AggregateCall COUNT = Build.aggregate(Kind.COUNT, null, DataType.BIGINT);

  private final MemoryTable table =
      new MemoryTable(NUMBERS, LongStream.range(0, ROWS).mapToObj(Build::row).toList(), 40, 1);

  @TempDir
  Path folder;

  private Workspace workspace(long budgetBytes, long mostHeld) {
    return new Workspace(new MemoryBudget(budgetBytes), MemoryBudget.Use.QUERIES, folder, mostHeld);
  }

  private Cursor open(Plan plan, Workspace workspace, BooleanSupplier cancelled) {
    return CompiledPlan.of(plan).in(workspace).open(Build.NO_PARAMETERS, table, cancelled);
  }

  private List<List<Object>> run(Plan plan, Workspace workspace) {
    return Build.read(open(plan, workspace, () -> false), plan.types());
  }

  private static Expr apply(Operator operator, Expr left, Expr right) {
    return Build.call(operator, DataType.BIGINT, left, right);
  }

  private static Plan sort(Plan input) {
    return new Plan.Sort(input, List.of(new Plan.SortKey(0, true, true)));
  }

  private static Plan.Join join(Plan.JoinType type, Expr key) {
    return new Plan.Join(type, SCAN, SCAN, List.of(new Plan.JoinKey(N, key, false)), null);
  }

  private static Plan pairs(Plan right) {
    return new Plan.Join(Plan.JoinType.INNER, SCAN, right, List.of(), null);
  }

  private static Plan count(Plan input) {
    return new Plan.Aggregate(input, List.of(), List.of(COUNT));
  }

  private static Plan listed(Plan input) {
    return new Plan.Aggregate(
        input,
        List.of(),
        List.of(Build.aggregate(Kind.ARRAY_AGG, N, DataType.arrayOf(DataType.BIGINT))));
  }

  /** One plan for each way to spill. */
  private static List<Plan> spilling() {
    AggregateCall distinct = new AggregateCall(Kind.SUM, N, true, null, DataType.BIGINT);
    Plan previous = new WorkTable(0, SCAN.types());
    Plan halves = new Plan.Project(previous, List.of(apply(Operator.DIVIDE, N, number(2))));
    Frame widening = new Frame(
        Frame.Unit.ROWS,
        new Frame.Bound(Frame.Side.CURRENT_ROW, null),
        new Frame.Bound(Frame.Side.FOLLOWING, apply(Operator.MULTIPLY, N, number(20))),
        Frame.Exclusion.NO_OTHERS);
    return List.of(
        sort(SCAN),
        new Plan.Limit(sort(SCAN), number(500), number(10)),
        new Plan.Aggregate(SCAN, List.of(N), List.of(COUNT)),
        new Plan.Aggregate(SCAN, List.of(), List.of(distinct)),
        listed(SCAN),
        join(Plan.JoinType.LEFT, apply(Operator.MULTIPLY, N, number(2))),
        join(Plan.JoinType.ANTI, apply(Operator.MULTIPLY, N, number(2))),
        join(Plan.JoinType.FULL, number(7)),
        join(Plan.JoinType.INNER, number(7)).withStrategy(JoinStrategy.MERGE),
        new Plan.Limit(pairs(SCAN), null, number(2 * ROWS)),
        new Window(
            SCAN,
            List.of(),
            List.of(new OrderKey(N, false, true)),
            List.of(
                new WindowCall.Aggregate(Build.aggregate(Kind.SUM, N, DataType.BIGINT), widening))),
        new Recursive(0, SCAN, halves, true));
  }

  @Test
  void eachOperatorSpillsAndGivesTheSameRows() {
    for (Plan plan : spilling()) {
      long before = SpillFile.bytesWritten();
      List<List<Object>> expected = run(plan, workspace(1 << 30, Long.MAX_VALUE));
      assertThat(SpillFile.bytesWritten()).isEqualTo(before);

      assertThat(run(plan, workspace(1 << 30, 1000)).stream().map(Build::print).sorted())
          .isEqualTo(expected.stream().map(Build::print).sorted().toList());
      assertThat(SpillFile.bytesWritten()).as("%s", plan).isGreaterThan(before);
    }
  }

  @Test
  void aCancelAfterTheFirstWriteLeavesNothing() {
    for (Plan plan : spilling()) {
      Workspace workspace = workspace(1 << 30, 1000);
      long before = SpillFile.bytesWritten();
      Cursor rows = open(plan, workspace, () -> SpillFile.bytesWritten() > before);

      Build.assertFails(SqlError.CANCELLED, () -> Build.read(rows, plan.types()));
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void closingAnAccountClosesItsFilesAndFreesItsMemory() {
    Workspace workspace = workspace(1 << 30, Long.MAX_VALUE);
    MemoryAccount memory = new MemoryAccount(workspace, () -> {});
    SpilledRows rows = new SpilledRows(memory.newFile());
    rows.append(new Batch(new Vector[0], 5));
    memory.new Share("A test").resize(1 << 20);
    assertThat(rows.chunks().get(0).rowCount()).isEqualTo(5);
    assertThat(workspace.budget().reserved(workspace.use())).isEqualTo(1 << 20);

    memory.close();
    assertThatThrownBy(() -> rows.chunks().get(0)).hasCauseInstanceOf(ClosedChannelException.class);
    assertThat(workspace.budget().reserved(workspace.use())).isZero();
  }

  @Test
  void aFolderThatTakesNoFileIsNamed() {
    Workspace missing =
        new Workspace(MemoryBudget.PROCESS, MemoryBudget.Use.QUERIES, folder.resolve("gone"), 1000);

    assertThatThrownBy(() -> run(sort(SCAN), missing))
        .hasMessageContaining("temporary file in " + missing.folder());
  }

  @Test
  void oneGroupThatCannotFitFailsAlone() {
    Workspace workspace = workspace(4 << 20, Long.MAX_VALUE);
    Plan many = pairs(new Plan.Limit(SCAN, null, number(150)));

    assertThatThrownBy(() -> run(listed(many), workspace))
        .hasMessageStartingWith("A grouping cannot spill any further, and takes the query to");
    assertThat(workspace.budget().reserved(workspace.use())).isZero();
  }

  @Test
  void aShortFrameOfLongValuesHoldsOnlyThatFrame() {
    String value = "x".repeat(20_000);
    Plan texts =
        pairs(new Plan.Rows(List.of(DataType.VARCHAR), List.of(List.of(Build.text(value)))));
    Frame lastThree = new Frame(
        Frame.Unit.ROWS,
        new Frame.Bound(Frame.Side.PRECEDING, number(2)),
        new Frame.Bound(Frame.Side.CURRENT_ROW, null),
        Frame.Exclusion.NO_OTHERS);
    AggregateCall greatest = Build.aggregate(Kind.MAX, field(texts, 1), DataType.VARCHAR);
    Plan window = new Window(
        texts,
        List.of(),
        List.of(new OrderKey(N, false, true)),
        List.of(new WindowCall.Aggregate(greatest, lastThree)));
    Plan results = new Plan.Project(window, List.of(field(window, 2)));

    assertThat(run(results, workspace(12 << 20, 1 << 20)))
        .hasSize(ROWS)
        .containsOnly(Build.row(value));
  }

  @Test
  void queriesFinishWhileOthersHoldTheWholeBudget() throws Exception {
    Workspace workspace = workspace(8 << 20, Long.MAX_VALUE);
    workspace.budget().reserve(workspace.use(), workspace.budget().total());
    Plan text =
        new Plan.Rows(List.of(DataType.VARCHAR), List.of(List.of(Build.text("x".repeat(5000)))));
    Plan wide = count(sort(pairs(text)));
    ExecutorService clients = Executors.newFixedThreadPool(4);
    try {
      for (Future<List<List<Object>>> rows : clients.invokeAll(
          Collections.<Callable<List<List<Object>>>>nCopies(4, () -> run(wide, workspace)))) {
        assertThat(rows.get()).containsExactly(Build.row((long) ROWS));
      }
    } finally {
      clients.shutdown();
    }
    assertThat(workspace.budget().reserved(workspace.use())).isEqualTo(8 << 20);
  }

  @Test
  void aJoinComputesAnOutsideKeyOnceForEachRow() {
    AtomicLong calls = new AtomicLong();
    Expr next = new Expr.External(
        "NEXT", arguments -> calls.getAndIncrement(), List.of(N), DataType.BIGINT);

    assertThat(run(join(Plan.JoinType.INNER, next), workspace(1 << 30, 1000)))
        .hasSize(ROWS)
        .allMatch(row -> row.size() == 2 && row.get(0).equals(row.get(1)));
    assertThat(calls).hasValue(ROWS);
  }

  @Test
  void scatteredKeysAreDividedAndEachCountedOnce() {
    Plan pairs = pairs(new Plan.Limit(SCAN, null, number(500)));
    Expr spread =
        apply(Operator.ADD, apply(Operator.MULTIPLY, field(pairs, 1), number(1_000_000_007)), N);
    Plan keys = new Plan.Project(pairs, List.of(spread));
    Plan again = new Plan.Limit(keys, null, number(20_000));
    Plan groups =
        new Plan.Aggregate(new Plan.Concat(List.of(keys, again)), List.of(N), List.of(COUNT));
    Plan sizes = new Plan.Aggregate(groups, List.of(field(groups, 1)), List.of(COUNT));

    assertThat(run(sizes, workspace(1 << 30, Long.MAX_VALUE)))
        .containsExactlyInAnyOrder(Build.row(1L, 280_000L), Build.row(2L, 20_000L));
  }
}
