package io.bennu.engine.journal;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.engine.blob.Part;
import java.util.Arrays;

/**
 * Consecutive entries of a journal, at least one. Those of one commit are a <em>run</em>.
 *
 * <pre>
 * page  entry count, run count, the first entry's position (8), then as {@link PackedLongs} each
 *       run's commit, each run's first entry and each key's length, then the stored keys
 * </pre>
 */
public final class KeyPage implements Part {
  private final BytesVector keys;
  private final long firstPosition;
  private final long[] runCommits;
  private final long[] runStarts;
  private final int runCount;

  KeyPage(BytesVector keys, long firstPosition, long[] runCommits, long[] runStarts, int runCount) {
    this.keys = keys;
    this.firstPosition = firstPosition;
    this.runCommits = runCommits;
    this.runStarts = runStarts;
    this.runCount = runCount;
  }

  static KeyPage fromBytes(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    int count = in.getCount();
    int runCount = in.getCount();
    long firstPosition = in.getLong();
    long[] commits = new long[runCount];
    long[] starts = new long[runCount];
    PackedLongs.read(in, runCount).unpack(0, runCount, commits);
    PackedLongs.read(in, runCount).unpack(0, runCount, starts);
    PackedLongs lengths = PackedLongs.read(in, count);
    int[] offsets = new int[count + 1];
    offsets[0] = in.position();
    for (int entry = 0; entry < count; entry++) {
      offsets[entry + 1] = offsets[entry] + (int) lengths.get(entry);
    }
    return new KeyPage(
        new BytesVector(bytes, offsets, count, null, null),
        firstPosition,
        commits,
        starts,
        runCount);
  }

  byte[] toBytes() {
    ByteWriter out = new ByteWriter(64 + count() + 10 * runCount + keys.end(count() - 1));
    out.putCount(count());
    out.putCount(runCount);
    out.putLong(firstPosition);
    PackedLongs.write(runCommits, runCount, out);
    PackedLongs.write(runStarts, runCount, out);
    long[] lengths = new long[count()];
    for (int entry = 0; entry < lengths.length; entry++) {
      lengths[entry] = (long) keys.end(entry) - keys.start(entry);
    }
    PackedLongs.write(lengths, lengths.length, out);
    out.put(keys.data(), keys.start(0), keys.end(count() - 1));
    return out.toArray();
  }

  public int count() {
    return keys.entryCount();
  }

  /** As they are stored, salt included. */
  public BytesVector keys() {
    return keys;
  }

  public Mark mark(int entry) {
    int found = Arrays.binarySearch(runStarts, 0, runCount, entry);
    int run = found < 0 ? -found - 2 : found;
    long first = run == 0 ? firstPosition : runCommits[run];
    return new Mark(first + entry - runStarts[run], runCommits[run]);
  }

  @Override
  public long byteSize() {
    return 128L + keys.data().length + 4L * keys.offsets().length + 16L * runStarts.length;
  }
}
