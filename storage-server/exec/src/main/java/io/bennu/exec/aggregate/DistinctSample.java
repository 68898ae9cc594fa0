package io.bennu.exec.aggregate;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Vectors;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * APPROX_COUNT_DISTINCT by adaptive sampling. A group keeps the hashes that end in so many zero
 * bits, and asks for one more whenever they are too many. The order of the values plays no part.
 */
final class DistinctSample extends Summary {
  /** The standard error is at most the root of 2 divided by this: about 1%. */
  private static final int MAX_HASHES = 1 << 14;

  private static final int SAMPLE_BYTES = 48;

  /** Set in every hash, so that 0 marks a free slot. */
  private static final long USED = Long.MIN_VALUE;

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
