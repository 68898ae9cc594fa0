package io.bennu.engine.tablet;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.Rows;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One key range of a table: runs on disk, and the {@link Delta} of what was committed since they
 * were written. Compaction replaces the whole tablet, so a reader's tablet only ever grows.
 *
 * <p>Its blocks are numbered: 0 is the new rows, and the groups follow run by run.
 */
public final class Tablet {
  /** What {@link #locate} returns for a key that no group holds. */
  static final long NOT_FOUND = -1;

  private final long id;
  private final KeyRange range;
  private final List<Run> runs;
  private final long flushedCommit;
  private final long horizon;
  private final int[] firstBlocks;
  private final int blockCount;
  private final long storedRows;
  private final long storedBytes;
  private final Delta delta;

  /**
   * @param runs oldest first
   * @param flushedCommit the runs hold everything up to this commit
   * @param horizon reads with a bound up to this timestamp would miss versions that were dropped
   */
  public Tablet(long id, KeyRange range, List<Run> runs, long flushedCommit, long horizon) {
    this.id = id;
    this.range = range;
    this.runs = List.copyOf(runs);
    this.flushedCommit = flushedCommit;
    this.horizon = horizon;
    this.firstBlocks = new int[runs.size()];
    int block = 1;
    for (int run = 0; run < runs.size(); block += runs.get(run++).groupCount()) {
      firstBlocks[run] = block;
    }
    this.blockCount = block;
    this.storedRows = runs.stream().mapToLong(Run::rowCount).sum();
    this.storedBytes = runs.stream().mapToLong(Run::byteSize).sum();
    this.delta = new Delta(blockCount);
  }

  /** Only what is on disk, so that it keeps no delta in memory. */
  public Tablet stored() {
    return new Tablet(id, range, runs, flushedCommit, horizon);
  }

  public static Tablet fromManifest(long id, byte[] manifest, BlobStore blobs) {
    ByteReader in = new ByteReader(manifest);
    KeyRange range =
        new KeyRange(Key.wrap(in.getBytes()), in.getBoolean() ? Key.MAX : Key.wrap(in.getBytes()));
    return new Tablet(
        id, range, in.getList(run -> Run.read(run, blobs)), in.getLong(), in.getLong());
  }

  public byte[] manifest() {
    ByteWriter out = new ByteWriter(256);
    out.putBytes(range.start().bytes());
    out.putBoolean(range.end().isMax());
    if (!range.end().isMax()) {
      out.putBytes(range.end().bytes());
    }
    out.putCount(runs.size());
    runs.forEach(run -> run.write(out));
    out.putLong(flushedCommit);
    out.putLong(horizon);
    return out.toArray();
  }

  public long id() {
    return id;
  }

  public KeyRange range() {
    return range;
  }

  public List<Run> runs() {
    return runs;
  }

  public long flushedCommit() {
    return flushedCommit;
  }

  public long horizon() {
    return horizon;
  }

  public Delta delta() {
    return delta;
  }

  public Stream<Blob> blobs() {
    return runs.stream().flatMap(Run::blobs);
  }

  /** The live rows, but for the changes that no compaction has folded in yet. */
  public long estimateRows() {
    long deleted = runs.stream().mapToLong(Run::deletedRows).sum();
    return storedRows() - deleted + delta.newRows().rowCount();
  }

  public long storedRows() {
    return storedRows;
  }

  public long storedBytes() {
    return storedBytes;
  }

  int blockCount() {
    return blockCount;
  }

  Rows block(int block) {
    return Rows.all(block == 0 ? delta.newRows() : group(block), delta.changes(block));
  }

  Group group(int block) {
    int run = firstBlocks.length - 1;
    while (firstBlocks[run] > block) {
      run--;
    }
    return runs.get(run).groups().get(block - firstBlocks[run]);
  }

  /** In order of arrival. */
  public Rows newRows() {
    return block(0);
  }

  public Rows group(int run, int group) {
    return block(firstBlocks[run] + group);
  }

  /**
   * The one row that has this key, whether or not it exists for any read; null if there is none.
   */
  public @Nullable Rows find(byte[] key, int from, int to, long hash) {
    return find(key, from, to, hash, true);
  }

  /** The same for a key that may well be new: it asks every filter before it reads a group. */
  public @Nullable Rows probe(byte[] key, int from, int to, long hash) {
    return find(key, from, to, hash, false);
  }

  private @Nullable Rows find(byte[] key, int from, int to, long hash, boolean likely) {
    NewRows newRows = delta.newRows();
    int row = newRows.find(key, from, to, hash);
    if (row >= 0) {
      return new Rows(newRows, delta.changes(0), null, row, 1);
    }
    long place = locate(key, from, to, hash, likely);
    if (place == NOT_FOUND) {
      return null;
    }
    int block = (int) (place >> 32);
    return new Rows(group(block), delta.changes(block), null, (int) place, 1);
  }

  /**
   * The block number (high half) and row number of a key in the runs, or {@link #NOT_FOUND}.
   *
   * @param likely whether the key is expected, so that the last filter is not worth asking
   */
  long locate(byte[] key, int from, int to, long hash, boolean likely) {
    for (int index = firstBlocks.length - 1; index >= 0; index--) {
      if ((likely && index == 0) || runs.get(index).mayContain(hash)) {
        long place = locateIn(index, key, from, to, hash);
        if (place != NOT_FOUND) {
          return place;
        }
      }
    }
    return NOT_FOUND;
  }

  /**
   * For each hash, a bit for each run whose filter passes it. No key is below the least, so rows
   * that arrive in key order ask no filter.
   */
  int[] runsThatMayHold(long[] hashes, byte[] least, int from, int to) {
    int[] bits = new int[hashes.length];
    for (int index = 0; index < firstBlocks.length; index++) {
      Run run = runs.get(index);
      if (hashes.length == 1 || run.groupFrom(least, from, to) < run.groupCount()) {
        run.mark(hashes, bits, index);
      }
    }
    return bits;
  }

  /** As {@link #locate}, in the {@link #runsThatMayHold} the key. */
  long locateAmong(int runBits, byte[] key, int from, int to, long hash) {
    long place = NOT_FOUND;
    for (int bits = runBits; bits != 0 && place == NOT_FOUND; bits &= bits - 1) {
      place = locateIn(Integer.numberOfTrailingZeros(bits), key, from, to, hash);
    }
    return place;
  }

  private long locateIn(int index, byte[] key, int from, int to, long hash) {
    Run run = runs.get(index);
    int group = run.groupFrom(key, from, to);
    int row = group == run.groupCount() ? -1 : run.groups().get(group).find(key, from, to, hash);
    return row < 0 ? NOT_FOUND : (long) (firstBlocks[index] + group) << 32 | row;
  }
}
