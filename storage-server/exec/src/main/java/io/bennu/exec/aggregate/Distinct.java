package io.bennu.exec.aggregate;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Run;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Collects the distinct values of each group, and gives them to an aggregate at the end. */
final class Distinct extends Accumulator implements Spillable {
  private final Summary aggregate;

  private final int width;
  private final boolean grouped;

  /** The values and then, if there are groups, the group. */
  private final List<DataType> tupleTypes;

  private final SpilledState spilled;
  private KeyTable tuples;
  private KeyTable.Lookup lookup;
  private long[] groupIds = Buffers.NO_LONGS;

  Distinct(List<DataType> types, boolean grouped, Summary aggregate) {
    this.aggregate = aggregate;
    this.width = types.size();
    this.grouped = grouped;
    this.tupleTypes =
        grouped ? Stream.concat(types.stream(), Stream.of(DataType.INTEGER)).toList() : types;
    this.spilled = new SpilledState(grouped ? width : -1);
    this.tuples = new KeyTable(tupleTypes);
    this.lookup = tuples.new Lookup(true);
  }

  @Override
  void grow(int groups) {
    aggregate.ensure(groups);
  }

  @Override
  void add(GroupedRows rows, Batch inputs) {
    groupIds = Buffers.fit(groupIds, inputs.size());
    for (int row = 0; grouped && row < inputs.rowCount(); row++) {
      int position = inputs.position(row);
      groupIds[position] = rows.groupAt(position);
    }
    add(inputs);
  }

  private void add(Batch values) {
    Vector groups = new LongVector(groupIds, null);
    lookup.ids(Batches.withColumns(
        values, grouped ? width + 1 : width, i -> i < width ? values.column(i) : groups));
  }

  @Override
  void absorb(Accumulator other, int[] groupHere) {
    ((Distinct) other).forEach(slice -> {
      groupIds = Buffers.fit(groupIds, slice.size());
      if (grouped) {
        long[] groups = ((LongVector) slice.column(width)).values();
        for (int row = 0; row < slice.size(); row++) {
          groupIds[row] = groupHere[(int) groups[row]];
        }
      }
      add(slice);
    });
  }

  @Override
  public SpilledState spilled() {
    return spilled;
  }

  @Override
  public long spillableBytes() {
    return tuples.size() == 0 ? 0 : tuples.byteSize();
  }

  @Override
  public void spill(Run run) {
    forEach(slice -> spilled.add(run, slice));
    dropTuples();
  }

  private void dropTuples() {
    tuples = new KeyTable(tupleTypes);
    lookup = tuples.new Lookup(true);
  }

  @Override
  void complete() {
    Run run = spilled.run();
    if (run == null) {
      forEach(this::aggregate);
      dropTuples();
    } else {
      new Grouping(tupleTypes, Sieve.fieldsOf(tupleTypes), List.of())
          .forEach(run, spilled.scan(), this::aggregate);
      spilled.drop();
    }
  }

  /** The tuples have no selection, and were not given before. */
  private synchronized void aggregate(Batch slice) {
    if (!grouped) {
      aggregate.addRun(0, slice.column(0), Batches.inOrder(), 0, slice.size());
      return;
    }
    long[] ids = ((LongVector) slice.column(width)).values();
    int[] groups = new int[slice.size()];
    Arrays.setAll(groups, row -> (int) ids[row]);
    aggregate.addEach(groups, slice.column(0), Batches.inOrder(), slice.size());
  }

  private void forEach(Consumer<Batch> action) {
    KeyTable.Keys keys = tuples.keys();
    for (int from = 0; from < tuples.size(); from += Batch.MAX_ROWS) {
      action.accept(keys.slice(from, Math.min(tuples.size(), from + Batch.MAX_ROWS)));
    }
  }

  @Override
  Vector results(int from, int to) {
    return aggregate.results(from, to);
  }

  @Override
  long byteSize() {
    return tuples.byteSize() + aggregate.byteSize();
  }
}
