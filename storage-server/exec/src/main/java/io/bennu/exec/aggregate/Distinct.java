package io.bennu.exec.aggregate;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.hash.KeyTable;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Collects the distinct pairs of group and value, and gives them to an aggregate at the end. */
final class Distinct extends Accumulator {
  private final Accumulator aggregate;
  private final KeyTable pairs;
  private final KeyTable.Lookup lookup;
  private final Gather picker = new Gather();
  private long[] groupIds = Buffers.NO_LONGS;

  Distinct(DataType type, Accumulator aggregate) {
    this.aggregate = aggregate;
    this.pairs = new KeyTable(List.of(DataType.INTEGER, type));
    this.lookup = pairs.new Lookup(true);
  }

  @Override
  void grow(int groups) {
    aggregate.ensure(groups);
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    add(position -> group, values, Arrays.copyOfRange(positions, from, to), to - from);
  }

  @Override
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    add(position -> groups[position], values, positions, count);
  }

  private void add(IntUnaryOperator groupAt, Vector values, int[] positions, int count) {
    groupIds = Buffers.fit(groupIds, count);
    for (int row = 0; row < count; row++) {
      groupIds[row] = groupAt.applyAsInt(positions[row]);
    }
    Vector[] columns = {new LongVector(groupIds, null), picker.pick(values, positions, count)};
    lookup.ids(new Batch(columns, count));
  }

  @Override
  void absorb(Accumulator other, int[] groupHere) {
    ((Distinct) other).feed(this, group -> groupHere[group]);
  }

  @Override
  void complete() {
    feed(aggregate, group -> group);
  }

  private void feed(Accumulator target, IntUnaryOperator groupThere) {
    KeyTable.Keys keys = pairs.keys();
    int[] groups = new int[Math.min(pairs.size(), Batch.MAX_ROWS)];
    for (int from = 0; from < pairs.size(); from += Batch.MAX_ROWS) {
      Batch slice = keys.slice(from, Math.min(pairs.size(), from + Batch.MAX_ROWS));
      long[] own = ((LongVector) slice.column(0)).values();
      for (int row = 0; row < slice.rowCount(); row++) {
        groups[row] = groupThere.applyAsInt((int) own[row]);
      }
      target.addEach(groups, slice.column(1), Batches.inOrder(), slice.rowCount());
    }
  }

  @Override
  Vector results(int from, int to) {
    return aggregate.results(from, to);
  }

  @Override
  long byteSize() {
    return pairs.byteSize() + aggregate.byteSize();
  }
}
