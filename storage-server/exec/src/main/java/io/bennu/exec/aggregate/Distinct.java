package io.bennu.exec.aggregate;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.hash.KeyTable;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Collects the distinct values of each group, and gives them to an aggregate at the end. */
final class Distinct extends Accumulator {
  private final Summary aggregate;

  private final int width;
  private final boolean grouped;

  /** The values and then, if there are groups, the group. */
  private final KeyTable tuples;

  private final KeyTable.Lookup lookup;
  private long[] groupIds = Buffers.NO_LONGS;

  Distinct(List<DataType> types, boolean grouped, Summary aggregate) {
    this.aggregate = aggregate;
    this.width = types.size();
    this.grouped = grouped;
    this.tuples = new KeyTable(
        grouped ? Stream.concat(types.stream(), Stream.of(DataType.INTEGER)).toList() : types);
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
    ((Distinct) other).forEach((slice, groups) -> {
      groupIds = Buffers.fit(groupIds, slice.size());
      for (int row = 0; row < slice.size(); row++) {
        groupIds[row] = groupHere[groups[row]];
      }
      add(slice);
    });
  }

  @Override
  void complete() {
    forEach((slice, groups) ->
        aggregate.addEach(groups, slice.column(0), Batches.inOrder(), slice.rowCount()));
  }

  private void forEach(BiConsumer<Batch, int[]> action) {
    KeyTable.Keys keys = tuples.keys();
    int[] groups = new int[Math.min(tuples.size(), Batch.MAX_ROWS)];
    for (int from = 0; from < tuples.size(); from += Batch.MAX_ROWS) {
      Batch slice = keys.slice(from, Math.min(tuples.size(), from + Batch.MAX_ROWS));
      for (int row = 0; grouped && row < slice.rowCount(); row++) {
        groups[row] = (int) ((LongVector) slice.column(width)).values()[row];
      }
      action.accept(slice, groups);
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
