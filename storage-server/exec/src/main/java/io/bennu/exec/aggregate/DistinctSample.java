package io.bennu.exec.aggregate;

import io.bennu.api.io.Bytes;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Run;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * APPROX_COUNT_DISTINCT by adaptive sampling. A group keeps the hashes that end in so many zero
 * bits, and asks for one more whenever they are too many. The order of the values plays no part.
 */
final class DistinctSample extends Summary implements Spillable {
  /** The standard error is at most the root of 2 divided by this: about 1%. */
  private static final int MAX_HASHES = 1 << 14;

  private static final int SAMPLE_BYTES = 48;

  /** Set in every hash, so that 0 marks a free slot. */
  private static final long USED = Long.MIN_VALUE;

  /** Of a spilled row: a group and one of its hashes. */
  private static final List<DataType> SPILLED = List.of(DataType.INTEGER, DataType.BIGINT);

  private final class Sample {
    long[] slots = Buffers.NO_LONGS;
    int size;
    int zeros;

    void add(long hash) {
      if (Long.numberOfTrailingZeros(hash) < zeros) {
        return;
      } else if (2 * size >= slots.length && size < MAX_HASHES) {
        refill(Math.max(4, 2 * slots.length));
      }
      int slot = (int) (hash >>> 40) & (slots.length - 1);
      for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
        if (slots[slot] == hash) {
          return;
        }
      }
      slots[slot] = hash;
      if (++size > MAX_HASHES) {
        zeros++;
        refill(slots.length);
      }
    }

    void refill(int length) {
      long[] old = slots;
      bytes += (long) Long.BYTES * (length - old.length);
      slots = new long[length];
      size = 0;
      addAll(old);
    }

    /** The size and the number of zeros stay. */
    void dropSlots() {
      bytes -= (long) Long.BYTES * slots.length;
      slots = Buffers.NO_LONGS;
    }

    void addAll(long[] hashes) {
      for (long hash : hashes) {
        if (hash != 0) {
          add(hash);
        }
      }
    }
  }

  private @Nullable Sample[] samples = {};
  private long bytes;
  private final SpilledState spilled = new SpilledState(0);

  @Override
  void grow(int groups) {
    samples = Arrays.copyOf(samples, groups);
  }

  private Sample sample(int group) {
    Sample sample = samples[group];
    if (sample == null) {
      sample = new Sample();
      samples[group] = sample;
    }
    return sample;
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    Sample sample = sample(group);
    for (int row = from; row < to; row++) {
      sample.add(Bytes.mix(Vectors.fingerprint(values, positions[row])) | USED);
    }
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    Sample given = ((DistinctSample) other).samples[otherGroup];
    if (given != null) {
      Sample sample = sample(group);
      if (given.zeros > sample.zeros) {
        sample.zeros = given.zeros;
        sample.refill(sample.slots.length);
      }
      sample.addAll(given.slots);
    }
  }

  @Override
  public SpilledState spilled() {
    return spilled;
  }

  @Override
  public long spillableBytes() {
    return bytes;
  }

  @Override
  public void spill(Run run) {
    BatchBuilder rows = new BatchBuilder(SPILLED, 0);
    for (int group = 0; group < samples.length; group++) {
      Sample sample = samples[group];
      if (sample != null) {
        for (long hash : sample.slots) {
          if (hash != 0) {
            ((LongVectorBuilder) rows.column(0)).append(group);
            ((LongVectorBuilder) rows.column(1)).append(hash);
            rows.endRow();
          }
        }
        sample.dropSlots();
        sample.size = 0;
      }
      if (rows.rowCount() >= (group == samples.length - 1 ? 1 : Batch.MAX_ROWS)) {
        spilled.add(run, rows.batch());
        rows.truncate(0);
      }
    }
  }

  @Override
  void complete() {
    if (spilled.run() != null) {
      spilled.readSorted(SPILLED, List.of(new Plan.SortKey(0, false, true)), this::countEachGroup);
    }
  }

  private void countEachGroup(BatchStream sorted) {
    int group = 0;
    for (Batch rows = sorted.next(); rows != null; rows = sorted.next()) {
      long[] groups = ((LongVector) rows.column(0)).values();
      long[] hashes = ((LongVector) rows.column(1)).values();
      for (int row = 0; row < rows.rowCount(); row++) {
        int position = rows.position(row);
        if (groups[position] != group) {
          sample(group).dropSlots();
          group = (int) groups[position];
        }
        sample(group).add(hashes[position]);
      }
    }
  }

  @Override
  Vector results(int from, int to) {
    long[] counts = new long[to - from];
    for (int group = from; group < to; group++) {
      Sample sample = samples[group];
      counts[group - from] = sample == null ? 0 : (long) sample.size << sample.zeros;
    }
    return new LongVector(counts, null);
  }

  @Override
  long byteSize() {
    return bytes + (long) SAMPLE_BYTES * samples.length;
  }
}
