package io.bennu.engine.journal;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.engine.blob.Part;
import java.util.Arrays;
import java.util.Objects;

/**
 * Consecutive entries of a journal, at least one. Those of one commit are a <em>run</em>.
 *
 * <pre>
 * page  entry count, run count, the first entry's position (8), then as {@link PackedLongs} each
 *       run's commit, each run's first entry, each key's length, and how many bytes it shares
 *       with the start and with the end of the key before; then what is left of the stored keys
 * </pre>
 */
public final class KeyPage implements Part, MarkedKeys {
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
    int count = in.getCountUpTo(OpenPage.MAX_ENTRIES);
    int runCount = in.getCountUpTo(count);
    long firstPosition = in.getLong();
    long[] commits = new long[runCount];
    long[] starts = new long[runCount];
    PackedLongs.read(in, runCount).unpack(0, runCount, commits);
    PackedLongs.read(in, runCount).unpack(0, runCount, starts);
    return new KeyPage(readKeys(in, count), firstPosition, commits, starts, runCount);
  }

  private static BytesVector readKeys(ByteReader in, int count) {
    PackedLongs lengths = PackedLongs.read(in, count);
    PackedLongs heads = PackedLongs.read(in, count);
    PackedLongs tails = PackedLongs.read(in, count);
    int[] offsets = new int[count + 1];
    for (int entry = 0; entry < count; entry++) {
      offsets[entry + 1] = offsets[entry] + (int) lengths.get(entry);
    }
    // Only the last key can overfill a page, and it borrows at most twice from the one before.
    byte[] data =
        new byte[Objects.checkIndex(offsets[count], in.array().length + 3 * OpenPage.FULL_BYTES)];
    for (int entry = 0; entry < count; entry++) {
      int start = offsets[entry];
      int head = (int) heads.get(entry);
      int tail = (int) tails.get(entry);
      int own = offsets[entry + 1] - start - head - tail;
      System.arraycopy(data, offsets[Math.max(0, entry - 1)], data, start, head);
      System.arraycopy(in.array(), in.skip(own), data, start + head, own);
      System.arraycopy(data, start - tail, data, start + head + own, tail);
    }
    return new BytesVector(data, offsets, count, null, null);
  }

  byte[] toBytes() {
    ByteWriter out = new ByteWriter(64 + count() + 10 * runCount + keys.end(count() - 1));
    out.putCount(count());
    out.putCount(runCount);
    out.putLong(firstPosition);
    PackedLongs.write(runCommits, runCount, out);
    PackedLongs.write(runStarts, runCount, out);
    writeKeys(out);
    return out.toArray();
  }

  private void writeKeys(ByteWriter out) {
    byte[] data = keys.data();
    int[] offsets = keys.offsets();
    long[] lengths = new long[count()];
    long[] heads = new long[lengths.length];
    long[] tails = new long[lengths.length];
    for (int entry = 0; entry < lengths.length; entry++) {
      int before = offsets[Math.max(0, entry - 1)];
      int start = offsets[entry];
      int end = offsets[entry + 1];
      int most = Math.min(start - before, end - start);
      int differing = Arrays.mismatch(data, before, before + most, data, start, start + most);
      int head = differing < 0 ? most : differing;
      int tail = 0;
      while (tail < most - head && data[start - 1 - tail] == data[end - 1 - tail]) {
        tail++;
      }
      lengths[entry] = (long) end - start;
      heads[entry] = head;
      tails[entry] = tail;
    }
    PackedLongs.write(lengths, lengths.length, out);
    PackedLongs.write(heads, lengths.length, out);
    PackedLongs.write(tails, lengths.length, out);
    for (int entry = 0; entry < lengths.length; entry++) {
      out.put(data, offsets[entry] + (int) heads[entry], offsets[entry + 1] - (int) tails[entry]);
    }
  }

  @Override
  public int count() {
    return keys.entryCount();
  }

  @Override
  public BytesVector keys() {
    return keys;
  }

  @Override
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
