package io.bennu.exec.aggregate;

import io.bennu.api.Lists;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import io.bennu.exec.spill.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Grouping} over its input, which the keys of a join above it narrow. */
public final class AggregateNode implements Node {
  private static final int TABLE_BYTES_PER_BYTE = 4;

  private final Node input;
  private final Grouping grouping;

  private final int[] sources;

  /**
   * The same grouping by longs, where keys are dates cast to TIMESTAMP, as DATE_TRUNC's are. Its
   * columns must be cast to the given one's types.
   */
  public static Plan.Aggregate byLongs(Plan.Aggregate plan) {
    List<Expr> keys = new ArrayList<>(plan.keys());
    keys.replaceAll(key -> key instanceof Expr.Call cast
            && cast.operator() == Operator.CAST
            && cast.type().equals(DataType.TIMESTAMP)
            && cast.operands().get(0).type().equals(DataType.DATE)
        ? cast.operands().get(0)
        : key);
    return new Plan.Aggregate(plan.input(), keys, plan.calls());
  }

  /** For a lone COUNT(DISTINCT) a grouping of its own finds the values, since that can scatter. */
  public static Node of(Node input, Plan.Aggregate plan) {
    return of(plan, lowest -> new AggregateNode(input, lowest));
  }

  private static Node of(Plan.Aggregate plan, Function<Plan.Aggregate, Node> lowest) {
    AggregateCall call = loneDistinctCount(plan);
    if (call == null) {
      return lowest.apply(plan);
    }
    int keyCount = plan.keys().size();
    Plan.Aggregate values = new Plan.Aggregate(
        plan.input(),
        Stream.concat(plan.keys().stream(), call.arguments().stream()).toList(),
        List.of());
    List<Expr> fields = Sieve.fieldsOf(values.types());
    AggregateCall count =
        new AggregateCall(call.kind(), fields.get(keyCount), false, null, call.type());
    return new AggregateNode(
        lowest.apply(values),
        new Plan.Aggregate(values, fields.subList(0, keyCount), List.of(count)));
  }

  private static @Nullable AggregateCall loneDistinctCount(Plan.Aggregate plan) {
    AggregateCall call = plan.calls().size() == 1 ? plan.calls().get(0) : null;
    return call != null
            && call.kind() == AggregateCall.Kind.COUNT
            && call.distinct()
            && call.arguments().size() == 1
            && call.filter() == null
        ? call
        : null;
  }

  /** Whether parts of its input can be grouped apart, and their groups be combined. */
  public static boolean splits(Plan.Aggregate plan) {
    return loneDistinctCount(plan) != null || splitsAsItIs(plan);
  }

  /** Whether it has a {@link #firstStep}. */
  public static boolean splitsAsItIs(Plan.Aggregate plan) {
    return Lists.all(plan.calls(), call -> CompiledCall.of(call).splits());
  }

  /**
   * The result of an aggregate that {@link #splits}.
   *
   * @param parts gives the rows of a grouping's {@link #firstStep} over each part of its input
   */
  public static Node ofParts(Plan.Aggregate plan, Function<Plan.Aggregate, Node> parts) {
    return of(plan, lowest -> lastStep(parts.apply(lowest), lowest));
  }

  /** Gives the keys of each group, and then the state of each call. */
  public static Node firstStep(Node input, Plan.Aggregate plan) {
    List<CompiledCall> calls =
        Lists.map(plan.calls(), call -> CompiledCall.of(call).firstStep());
    List<Expr> values = Grouping.expressionsOf(plan.calls());
    return new AggregateNode(
        input, new Grouping(plan.input().types(), plan.keys(), calls, values), plan.keys());
  }

  private static Node lastStep(Node input, Plan.Aggregate plan) {
    List<DataType> types = Lists.concat(
        Lists.map(plan.keys(), Expr::type), Lists.map(plan.calls(), call -> DataType.VARBINARY));
    List<Expr> keys = Sieve.fieldsOf(types).subList(0, plan.keys().size());
    List<Expr> states = Sieve.fieldsOf(types).subList(keys.size(), types.size());
    List<CompiledCall> calls = IntStream.range(0, states.size())
        .mapToObj(i -> CompiledCall.of(plan.calls().get(i)).lastStep(states.get(i)))
        .toList();
    return new AggregateNode(input, new Grouping(types, keys, calls, states), keys);
  }

  private AggregateNode(Node input, Plan.Aggregate plan) {
    this(input, new Grouping(plan.input().types(), plan.keys(), plan.calls()), plan.keys());
  }

  private AggregateNode(Node input, Grouping grouping, List<Expr> keys) {
    this.input = input;
    this.grouping = grouping;
    this.sources = sources(keys, grouping.calls.size());
  }

  /** For each column of a grouping's result, the input column that it groups by, or -1. */
  public static int[] sources(List<Expr> keys, int calls) {
    return IntStream.range(0, keys.size() + calls)
        .map(i -> i < keys.size() ? Sieve.source(keys.get(i)) : -1)
        .toArray();
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    if (sieve.keySets().isEmpty()) {
      return grouping.open(run, part -> input.open(part, ALL_ROWS, Sieve.NONE));
    }
    int[] own =
        IntStream.range(0, sources.length).map(i -> sources[i] < 0 ? -1 : i).toArray();
    List<KeySet> used = new ArrayList<>();
    List<Condition.Factory> tests = new ArrayList<>();
    for (KeySet keys : sieve.keysThrough(own).keySets()) {
      MemoryAccount.Share memory = run.memory().new Share("A join");
      if (keys.count() <= Batch.MAX_ROWS || memory.tryResize(sizeOfTable(keys))) {
        used.add(keys);
        tests.add(keys.exactTest(memory::resize));
      }
    }
    Sieve below = new Sieve(null, used).keysThrough(sources);
    TableScan rows = grouping.open(run, part -> input.open(part, ALL_ROWS, below));
    // An unwanted group may have lost only some of its rows, so its results must go no further.
    for (Condition.Factory test : tests) {
      rows = Stage.filter(run, rows, test);
    }
    return rows;
  }

  private static long sizeOfTable(KeySet keys) {
    long[] bytes = {0};
    keys.forEach(some -> bytes[0] += some.byteSize());
    return TABLE_BYTES_PER_BYTE * bytes[0];
  }
}
