package io.bennu.exec.aggregate;

import io.bennu.api.io.ByteReader;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;

/**
 * How much of an aggregate a grouping does. Between the two steps a group's state is a VARBINARY,
 * with all of its digits, so only the last step rounds or finds a result out of range.
 */
enum Step {
  WHOLE,
  /** From values to states. */
  FIRST,
  /** From states to results. */
  LAST;

  /** Does a {@link #FIRST} or a {@link #LAST} step with a summary. */
  final class Of extends Accumulator {
    private final PortableSummary summary;

    Of(PortableSummary summary) {
      this.summary = summary;
    }

    @Override
    void grow(int groups) {
      summary.ensure(groups);
    }

    @Override
    void add(GroupedRows rows, Batch inputs) {
      if (Step.this == FIRST) {
        summary.add(rows, inputs);
        return;
      }
      BytesVector states = (BytesVector) inputs.column(0);
      for (int row = 0; row < inputs.rowCount(); row++) {
        int position = inputs.position(row);
        summary.addExported(
            rows.groupAt(position),
            new ByteReader(states.data(), states.start(position), states.end(position)));
      }
    }

    @Override
    void absorb(Accumulator other, int[] groupHere) {
      summary.absorb(((Of) other).summary, groupHere);
    }

    @Override
    Vector results(int from, int to) {
      if (Step.this == LAST) {
        return summary.results(from, to);
      }
      BytesVectorBuilder states = new BytesVectorBuilder(to - from);
      for (int group = from; group < to; group++) {
        summary.export(group, states.nextValue());
        states.endValue();
      }
      return states.vector();
    }

    @Override
    long byteSize() {
      return summary.byteSize();
    }
  }
}
