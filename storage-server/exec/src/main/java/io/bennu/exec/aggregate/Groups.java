package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.run.MemoryAccount;
import io.bennu.exec.run.Workers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups that one thread has seen, with the state of each aggregate. */
final class Groups implements Workers.Sink {
  private static final Vector NO_ARGUMENT = new LongVector(Buffers.NO_LONGS, null);

  private record Call(
      @Nullable Kernel argument,
      @Nullable Condition filter,
      boolean skipsNulls,
      Accumulator state) {}

  private final Kernel[] keys;
  private final @Nullable KeyTable table;
  private final KeyTable.@Nullable Lookup lookup;
  private final List<Call> calls = new ArrayList<>();
  private final MemoryAccount.Share memory;
  private final GroupedRows all = new GroupedRows();
  private final GroupedRows some = new GroupedRows();
  private int[] selection = Buffers.NO_INTS;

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
      Kernel.Factory argument = call.argument();
      Condition.Factory filter = call.filter();
      calls.add(new Call(
          argument == null ? null : argument.bind(bindings),
          filter == null ? null : filter.bindLazily(bindings),
          call.skipsNulls(),
          call.accumulators().get()));
    }
  }

  /** Without keys there is always one group. */
  int size() {
    return table == null ? 1 : table.size();
  }

  @Override
  public void add(Batch rows, int piece) {
    int[] groups = lookup == null
        ? null
        : lookup.ids(Batches.withColumns(rows, keys.length, key -> keys[key].evaluate(rows)));
    makeRoom();
    all.set(rows, groups);
    for (Call call : calls) {
      Batch counted = rows;
      if (call.filter != null) {
        selection = Buffers.fit(selection, rows.rowCount());
        counted = call.filter.filter(rows, selection);
      }
      if (counted.rowCount() == 0) {
        continue;
      }
      Vector values = call.argument == null ? NO_ARGUMENT : call.argument.evaluate(counted);
      if (call.skipsNulls && values.nulls() != null) {
        selection = Buffers.fit(selection, rows.rowCount());
        counted = Batches.withoutNulls(counted, values, selection);
      }
      if (counted.rowCount() == rows.rowCount()) {
        all.addTo(call.state, values);
      } else if (counted.rowCount() > 0) {
        some.set(counted, groups);
        some.addTo(call.state, values);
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
