package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.stripe.ColumnSizes;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A block on disk: up to {@link Batch#MAX_ROWS} rows in key order. This object holds what stays in
 * memory; the rest is in the {@link GroupParts parts} of a blob, read as needed.
 */
public final class Group implements Block {
  /**
   * What is known of a group without reading it.
   *
   * @param minTimestamp among all kept versions
   * @param deleted the rows whose marker is absent
   * @param dataBytes about the size of its parts in memory, without the history
   */
  public record Summary(
      int rowCount,
      Key firstKey,
      Key lastKey,
      long minTimestamp,
      long maxTimestamp,
      long maxCommit,
      BitSet deleted,
      int dataBytes,
      History history,
      Shedding shedding) {
    /** Without the archives. */
    public long historyBytes() {
      return history.byteSize();
    }
  }

  private final GroupParts parts;
  private final Summary summary;
  private final KeyColumnBounds keyBounds;
  private final Patch patch;
  private final boolean allLive;

  Group(Blob blob, Summary summary, KeyColumnBounds keyBounds, Patch patch) {
    this.keyBounds = keyBounds;
    this.parts = new GroupParts(blob, summary.rowCount, summary.dataBytes);
    this.summary = summary;
    this.patch = patch;
    this.allLive = summary.deleted.isEmpty();
  }

  /** Reads what {@link #write} put in a manifest. */
  public static Group read(ByteReader in, BlobStore blobs) {
    Blob blob = blobs.open(in);
    Summary summary = new Summary(
        in.getCountUpTo(Batch.MAX_ROWS),
        Key.wrap(in.getBytes()),
        Key.wrap(in.getBytes()),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        BitSet.valueOf(in.getBytes()),
        in.getCount(),
        History.read(in, blobs),
        Shedding.read(in));
    return new Group(blob, summary, KeyColumnBounds.read(in), Patch.read(in, blobs));
  }

  public void write(ByteWriter out) {
    parts.blob().writeReference(out);
    out.putCount(summary.rowCount);
    out.putBytes(summary.firstKey.bytes());
    out.putBytes(summary.lastKey.bytes());
    out.putLong(summary.minTimestamp);
    out.putLong(summary.maxTimestamp);
    out.putLong(summary.maxCommit);
    out.putBytes(summary.deleted.toByteArray());
    out.putCount(summary.dataBytes);
    summary.history.write(out);
    summary.shedding.write(out);
    keyBounds.write(out);
    patch.write(out);
  }

  /** The same rows with other {@link #patches}. */
  public Group withPatch(Patch next) {
    return new Group(parts.blob(), summary, keyBounds, next);
  }

  public Summary summary() {
    return summary;
  }

  public Stream<Blob> blobs() {
    return Stream.concat(
        Stream.concat(Stream.of(parts.blob()), patch.blobs()), summary.history.blobs());
  }

  /** Tells what its columns' newest stored values take on disk. */
  public void forEachColumnSize(ColumnSizes sizes) {
    parts.directory().forEachColumnSize(sizes);
  }

  /** How many changes its patch has. */
  public int patchCount() {
    return patch.count();
  }

  @Override
  public Patch patches() {
    return patch;
  }

  @Override
  public boolean storesOnly(IntPredicate columnId) {
    return parts.storesOnly(columnId);
  }

  /** Bounds on what a read sees of these columns, given the group's changes in memory. */
  public BlockFilter.Statistics statistics(
      List<Column> columns, ChangeList changes, Visibility read) {
    return new GroupBounds(Rows.all(this, changes), parts, keyBounds, columns, read);
  }

  /** The row with this key, or -1. The key must not lie after the last. */
  public int find(byte[] key, int from, int to, long hash) {
    if (summary.firstKey.compareTo(key, from, to) > 0) {
      return -1;
    }
    GroupKeys keys = parts.keysIfHot();
    return keys == null
        ? Math.max(-1, parts.searchDisk(key, from, to))
        : keys.find(key, from, to, hash);
  }

  /** The first of some rows whose key is not below the bound, or their end. */
  int search(Key bound, int fromRow, int toRow) {
    byte[] key = bound.bytes();
    GroupKeys keys = parts.keysIfHot();
    if (keys != null) {
      return keys.lowerBound(fromRow, toRow, key, 0, key.length);
    } else if (bound.compareTo(summary.firstKey) <= 0) {
      return fromRow;
    } else if (bound.compareTo(summary.lastKey) > 0) {
      return toRow;
    }
    int row = parts.searchDisk(key, 0, key.length);
    return Math.max(fromRow, Math.min(toRow, row < 0 ? ~row : row));
  }

  /** Its keys, of which only those of these rows need be right. */
  BytesVector keys(int fromRow, int toRow) {
    return parts.keys(fromRow, toRow);
  }

  /** Null for a column that it stores no values of. */
  @Nullable
  FoldedSlot foldedSlot(Column column) {
    int entry = parts.entryOf(column);
    return entry < 0 ? null : new FoldedSlot(parts.blob(), parts.directory(), entry);
  }

  void warm() {
    parts.warm();
  }

  @Override
  public int rowCount() {
    return summary.rowCount;
  }

  @Override
  public BytesVector keys() {
    return parts.keys();
  }

  @Override
  public Vector read(Column column, Rows rows, ColumnBuffer buffer) {
    return parts.read(column, rows, buffer);
  }

  @Override
  public boolean isLive(int row) {
    return allLive || !summary.deleted.get(row);
  }

  @Override
  public boolean allLive() {
    return allLive;
  }

  @Override
  public long minTimestamp() {
    return summary.minTimestamp;
  }

  @Override
  public long maxTimestamp() {
    return summary.maxTimestamp;
  }

  @Override
  public long maxCommit() {
    return summary.maxCommit;
  }

  @Override
  public List<Layers> layers() {
    return summary.history.layers();
  }

  @Override
  public Versions versions() {
    return parts.versions();
  }

  @Override
  public ChangeList history(int row) {
    return summary.history.of(row, false);
  }

  @Override
  public List<Archive> archives(int row) {
    return summary.history.archives(row);
  }

  @Override
  public int bytesPerRow() {
    return summary.dataBytes / summary.rowCount;
  }
}
