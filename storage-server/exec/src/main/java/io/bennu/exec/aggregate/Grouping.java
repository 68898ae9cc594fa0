package io.bennu.exec.aggregate;

import io.bennu.api.Lists;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Workers;
import io.bennu.exec.spill.HashPartitions;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows of any number. Each thread fills a {@link GroupTable}, and the tables are merged in
 * pairs. The rows that no table had room for lie in partitions on disk, which are then grouped one
 * by one. Immutable.
 */
final class Grouping {
  static final String USER = "A grouping";

  final List<DataType> keyTypes;
  final List<Kernel.Factory> keys;
  final List<CompiledCall> calls;

  /** Whether some call copies its rows, and cares for their order. */
  final boolean collects;

  /**
   * Of a row on disk: the input columns that the calls read, then its keys, then its piece if the
   * order matters.
   */
  final List<DataType> spilledTypes = new ArrayList<>();

  private final int inputWidth;
  private final int[] columnsRead;

  Grouping(List<DataType> inputTypes, List<Expr> keys, List<AggregateCall> calls) {
    this(inputTypes, keys, Lists.map(calls, CompiledCall::of), expressionsOf(calls));
  }

  static List<Expr> expressionsOf(List<AggregateCall> calls) {
    return calls.stream().flatMap(call -> call.expressions().stream()).toList();
  }

  /** {@code values} are all that the calls read. */
  Grouping(
      List<DataType> inputTypes, List<Expr> keys, List<CompiledCall> calls, List<Expr> values) {
    this.keyTypes = keys.stream().map(Expr::type).toList();
    this.keys = keys.stream().map(Kernel::compile).toList();
    this.calls = calls;
    this.collects = this.calls.stream().anyMatch(call -> call.ordered() != null);
    this.inputWidth = inputTypes.size();
    BitSet read = new BitSet();
    values.forEach(value -> Exprs.addFields(value, read));
    this.columnsRead = read.stream().toArray();
    read.stream().forEach(field -> spilledTypes.add(inputTypes.get(field)));
    spilledTypes.addAll(keyTypes);
    if (collects) {
      spilledTypes.add(DataType.INTEGER);
    }
  }

  /** The keys and then the aggregates. Only while opening the run. */
  TableScan open(Run run, Function<Run, TableScan> input) {
    MemoryAccount memory = run.memory();
    Overflow overflow = new Overflow(0);
    List<GroupTable> tables = run.consume(part -> read(run, part, input.apply(part), overflow));
    GroupTable merged = merge(run, tables, overflow);
    if (overflow.partitions() == null && !merged.hasSpilledState()) {
      return merged.results();
    }
    SpilledRows results = new SpilledRows(memory.newFileInMemory());
    finish(run, merged, tables.size() > 1 || overflow.scatters(), overflow, results::append);
    return results;
  }

  /** Gives the results to an action, which several threads may call at once. At any time. */
  void forEach(Run run, TableScan input, Consumer<Batch> action) {
    Overflow overflow = new Overflow(0);
    List<GroupTable> tables = read(run, run, input, overflow);
    finish(
        run,
        merge(run, tables, overflow),
        tables.size() > 1 || overflow.scatters(),
        overflow,
        action);
  }

  private List<GroupTable> read(Run run, Run part, TableScan input, Overflow overflow) {
    return Workers.drain(part, input, () -> new GroupTable(this, run, overflow, input));
  }

  private GroupTable merge(Run run, List<GroupTable> all, Overflow overflow) {
    List<GroupTable> tables = all;
    while (tables.size() > 1) {
      List<GroupTable> round = tables;
      int kept = (round.size() + 1) / 2;
      Workers.forEach(run, round.size() - kept, i -> round.get(i).absorb(round.get(kept + i)));
      tables = round.subList(0, kept);
    }
    return tables.isEmpty() ? new GroupTable(this, run, overflow, Slices.NONE) : tables.get(0);
  }

  /** With {@code shared}, the overflow may have rows of the table's own groups. */
  private void finish(
      Run run, GroupTable table, boolean shared, Overflow overflow, Consumer<Batch> action) {
    HashPartitions partitions = overflow.partitions();
    if (!shared) {
      table.takeResults(action);
    }
    if (partitions != null) {
      Workers.forEach(run, partitions.count(), partition -> {
        List<Batch> chunks = partitions.get(partition).chunks();
        if (!chunks.isEmpty()) {
          groupSpilled(run, chunks, partitions.level() + 1, shared ? table : null, action);
          partitions.get(partition).forget();
        }
      });
      partitions.close();
    }
    if (shared) {
      table.takeResults(action);
    }
  }

  private void groupSpilled(
      Run run, List<Batch> chunks, int level, @Nullable GroupTable shared, Consumer<Batch> action) {
    Overflow overflow = new Overflow(level);
    GroupTable table = new GroupTable(this, run, overflow, Slices.NONE);
    GroupTable.Known known = shared == null ? null : shared.new Known();
    for (Batch spilled : chunks) {
      Batch rows = Batches.withColumns(
          spilled, inputWidth, column -> spilled.column(Arrays.binarySearch(columnsRead, column)));
      Batch spilledKeys = Batches.withColumns(
          spilled, keyTypes.size(), key -> spilled.column(columnsRead.length + key));
      long[] pieces = collects ? ((LongVector) spilled.column(spilled.width() - 1)).values() : null;
      for (int from = 0, to = 0; from < spilled.size(); from = to) {
        to = pieces == null ? spilled.size() : from;
        while (pieces != null && to < spilled.size() && pieces[to] == pieces[from]) {
          to++;
        }
        int piece = pieces == null ? 0 : (int) pieces[from];
        Batch some = Batches.slice(rows, from, to);
        Batch rest = known == null ? some : known.add(some, spilledKeys, piece);
        if (rest.rowCount() > 0) {
          table.add(rest, spilledKeys.select(rest.selection(), rest.rowCount()), piece);
        }
      }
    }
    table.finish();
    finish(run, table, false, overflow, action);
  }

  /** The rows in the form that they have on disk. */
  Batch toSpill(Batch rows, Batch keyValues, int piece) {
    return Batches.withColumns(rows, spilledTypes.size(), column -> {
      int key = column - columnsRead.length;
      if (key < 0) {
        return rows.column(columnsRead[column]);
      }
      return key < keyTypes.size()
          ? keyValues.column(key)
          : Gather.repeat(DataType.INTEGER, (long) piece, rows.size());
    });
  }
}
