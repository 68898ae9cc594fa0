package io.bennu.exec.aggregate;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Stage;
import io.bennu.exec.run.Workers;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Each thread groups the pieces that it reads. Then their tables are merged, in pairs. */
public final class AggregateNode implements Node {
  private final Node input;
  private final List<DataType> keyTypes;
  private final List<Kernel.Factory> keys;
  private final List<CompiledCall> calls;

  /** For each column of the result, the input column that it groups by, or -1. */
  private final int[] sources;

  public AggregateNode(Node input, Plan.Aggregate plan) {
    this.input = input;
    this.keyTypes = plan.keys().stream().map(Expr::type).toList();
    this.keys = plan.keys().stream().map(Kernel::compile).toList();
    this.calls = plan.calls().stream().map(CompiledCall::of).toList();
    this.sources = IntStream.range(0, keys.size() + calls.size())
        .map(i -> i < keys.size() ? Sieve.source(plan.keys().get(i)) : -1)
        .toArray();
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    MemoryAccount memory = run.memory();
    Supplier<Groups> newGroups =
        () -> new Groups(run.bindings(), keyTypes, keys, calls, memory.new Share("A grouping"));
    Sieve below = sieve.keysThrough(sources);
    List<Groups> tables = Workers.drain(run, input.open(run, ALL_ROWS, below), newGroups);
    while (tables.size() > 1) {
      List<Groups> round = tables;
      int kept = (round.size() + 1) / 2;
      Workers.forEach(run, round.size() - kept, i -> round.get(i).absorb(round.get(kept + i)));
      tables = List.copyOf(round.subList(0, kept));
    }
    Groups groups = tables.isEmpty() ? newGroups.get() : tables.get(0);
    KeyTable.Keys results = groups.results();
    TableScan rows = Slices.of(groups.size(), results);
    return below.keySets().isEmpty() ? rows : wantedOnly(run, rows, sieve);
  }

  /** An unwanted group may have lost only some of its rows, so its results must go no further. */
  private TableScan wantedOnly(Run run, TableScan groups, Sieve sieve) {
    int[] own =
        IntStream.range(0, sources.length).map(i -> sources[i] < 0 ? -1 : i).toArray();
    TableScan rows = groups;
    for (KeySet keys : sieve.keysThrough(own).keySets()) {
      MemoryAccount.Share memory = run.memory().new Share("A join");
      rows = Stage.filter(run, rows, keys.exactTest(memory::resize));
    }
    return rows;
  }
}
