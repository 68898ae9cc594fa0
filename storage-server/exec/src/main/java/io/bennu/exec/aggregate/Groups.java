package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.run.Workers;
import io.bennu.exec.spill.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups that one thread has seen, with the state of each aggregate. */
final class Groups implements Workers.Sink {
  private record Call(CompiledCall.Reader reader, Accumulator state) {}

  private final Kernel[] keys;
  private final @Nullable KeyTable table;
  private final KeyTable.@Nullable Lookup lookup;
  private final List<Call> calls = new ArrayList<>();
  private final MemoryAccount.Share memory;
  private final GroupedRows all = new GroupedRows();
  private final GroupedRows some = new GroupedRows();

  Groups(
      Bindings bindings,
      List<DataType> keyTypes,
      List<Kernel.Factory> keys,
      List<CompiledCall> compiled,
      MemoryAccount.Share memory) {
    this.keys = Kernel.bindAll(keys, bindings);
    this.table = keys.isEmpty() ? null : new KeyTable(keyTypes);
    this.lookup = table == null ? null : table.new Lookup(true);
    this.memory = memory;
    for (CompiledCall call : compiled) {
      calls.add(new Call(call.new Reader(bindings), call.newAccumulator(bindings, table != null)));
    }
  }

  /** Without keys there is always one group. */
  int size() {
    return table == null ? 1 : table.size();
  }

  @Override
  public void add(Batch rows, int piece) {
    int[] groups = lookup == null ? null : lookup.ids(Batches.computed(rows, keys));
    makeRoom();
    all.set(rows, groups, piece);
    if (calls.size() > 2) {
      all.gatherRuns(size());
    }
    for (Call call : calls) {
      Batch inputs = call.reader.read(rows);
      if (inputs.rowCount() == rows.rowCount()) {
        call.state.add(all, inputs);
      } else if (inputs.rowCount() > 0) {
        some.set(inputs, groups, piece);
        call.state.add(some, inputs);
      }
    }
  }

  private void makeRoom() {
    long bytes = table == null ? 0 : table.byteSize();
    for (Call call : calls) {
      call.state.ensure(size());
      bytes += call.state.byteSize();
    }
    memory.resize(bytes);
  }

  /** Adds the other's groups to these. It is of no use afterwards. */
  void absorb(Groups other) {
    int[] groupHere = table == null ? new int[1] : table.addAll(requireNonNull(other.table));
    makeRoom();
    other.makeRoom();
    for (int i = 0; i < calls.size(); i++) {
      calls.get(i).state.absorb(other.calls.get(i).state, groupHere);
    }
    other.memory.resize(0);
    makeRoom();
  }

  /** Ends the grouping, and gives each group's keys and then its aggregates. */
  KeyTable.Keys results() {
    makeRoom();
    calls.forEach(call -> call.state.complete());
    KeyTable.Keys groupKeys = table == null ? null : table.keys();
    return (from, to) -> Batch.lazy(
        keys.length + calls.size(),
        to - from,
        column -> column < keys.length
            ? requireNonNull(groupKeys).slice(from, to).column(column)
            : calls.get(column - keys.length).state.results(from, to));
  }
}
