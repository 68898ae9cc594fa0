package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.hash.KeyTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups that one thread has seen, with the state of each aggregate. */
final class Groups {
  private record Call(CompiledCall.Reader reader, Accumulator state) {}

  private final int keyCount;
  private final @Nullable KeyTable table;
  private final KeyTable.@Nullable Lookup lookup;
  private final List<Call> calls = new ArrayList<>();
  private final List<Spillable> spillables = new ArrayList<>();
  private final GroupedRows all = new GroupedRows();
  private final GroupedRows some = new GroupedRows();

  Groups(Bindings bindings, List<DataType> keyTypes, List<CompiledCall> compiled) {
    this.keyCount = keyTypes.size();
    this.table = keyCount == 0 ? null : new KeyTable(keyTypes);
    this.lookup = table == null ? null : table.new Lookup(true);
    for (CompiledCall call : compiled) {
      Accumulator state = call.newAccumulator(bindings, table != null);
      calls.add(new Call(call.new Reader(bindings), state));
      if (state instanceof Spillable spillable) {
        spillables.add(spillable);
      }
    }
  }

  /** Without keys there is always one group. */
  int size() {
    return table == null ? 1 : table.size();
  }

  KeyTable keys() {
    return requireNonNull(table);
  }

  List<Spillable> spillables() {
    return spillables;
  }

  void add(Batch rows, Batch keys, int piece) {
    add(rows, lookup == null ? null : lookup.ids(keys), piece);
  }

  /** The ids of the groups are by position; null without keys. */
  void add(Batch rows, int @Nullable [] groups, int piece) {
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
    for (Call call : calls) {
      call.state.ensure(size());
    }
  }

  long byteSize() {
    long bytes = table == null ? 0 : table.byteSize();
    for (Call call : calls) {
      bytes += call.state.byteSize();
    }
    return bytes;
  }

  /** Adds the other's groups to these. It is of no use afterwards. */
  void absorb(Groups other) {
    int[] groupHere = table == null ? new int[1] : table.addAll(requireNonNull(other.table));
    makeRoom();
    other.makeRoom();
    for (int i = 0; i < calls.size(); i++) {
      calls.get(i).state.absorb(other.calls.get(i).state, groupHere);
    }
    for (int i = 0; i < spillables.size(); i++) {
      spillables.get(i).spilled().absorb(other.spillables.get(i).spilled(), groupHere);
    }
  }

  /** Ends the grouping, and gives each group's keys and then its aggregates. */
  KeyTable.Keys results() {
    makeRoom();
    calls.forEach(call -> call.state.complete());
    KeyTable.Keys groupKeys = table == null ? null : table.keys();
    return (from, to) -> Batch.lazy(
        keyCount + calls.size(),
        to - from,
        column -> column < keyCount
            ? requireNonNull(groupKeys).slice(from, to).column(column)
            : calls.get(column - keyCount).state.results(from, to));
  }
}
