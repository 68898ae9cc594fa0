package io.bennu.exec.aggregate;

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
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a {@link Grouping} over its input, which the keys of a join above it narrow. */
public final class AggregateNode implements Node {
  private static final int TABLE_BYTES_PER_BYTE = 4;

  private final Node input;
  private final Grouping grouping;

  /** For each column of the result, the input column that it groups by, or -1. */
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
    AggregateCall call = plan.calls().size() == 1 ? plan.calls().get(0) : null;
    if (call == null
        || call.kind() != AggregateCall.Kind.COUNT
        || !call.distinct()
        || call.arguments().size() != 1
        || call.filter() != null) {
      return new AggregateNode(input, plan);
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
        new AggregateNode(input, values),
        new Plan.Aggregate(values, fields.subList(0, keyCount), List.of(count)));
  }

  private AggregateNode(Node input, Plan.Aggregate plan) {
    this.input = input;
    this.grouping = new Grouping(plan.input().types(), plan.keys(), plan.calls());
    this.sources = IntStream.range(0, plan.keys().size() + plan.calls().size())
        .map(i -> i < plan.keys().size() ? Sieve.source(plan.keys().get(i)) : -1)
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
