package io.bennu.engine.tablet;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.KeySearch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups in key order that do not overlap, with a filter of their keys. Immutable, never empty. The
 * list of groups is a blob, which is read when first needed and then stays in memory, so opening a
 * database reads next to nothing of a run.
 */
public final class Run {
  /** A group's objects take about this much, and this multiple of its size in the list. */
  private static final int BYTES_PER_GROUP = 400;

  private static final int LIST_EXPANSION = 2;

  private record Totals(int groups, long rows, long bytes, long deletedRows, long patchedChanges) {}

  private record Loaded(List<Group> groups, BytesVector lastKeys) {}

  private final Totals totals;
  private final Blob list;
  private final BloomFilter filter;
  private volatile @Nullable Loaded loaded;

  private Run(Totals totals, Blob list, BloomFilter filter) {
    this.totals = totals;
    this.list = list;
    this.filter = filter;
  }

  /** Writes the filter from {@code hashes[from .. to)}, the hashes of the groups' keys. */
  public static Run create(List<Group> groups, long[] hashes, int from, int to, BlobStore blobs) {
    return create(groups, BloomFilter.create(hashes, from, to, blobs), blobs);
  }

  /** A run of groups that hold no key that this one lacks. */
  public Run withGroups(List<Group> replacements, BlobStore blobs) {
    return replacements.equals(groups()) ? this : create(replacements, filter, blobs);
  }

  private static Run create(List<Group> groups, BloomFilter filter, BlobStore blobs) {
    ByteWriter out = new ByteWriter(256);
    out.putCount(groups.size());
    groups.forEach(group -> group.write(out));
    Totals totals = new Totals(
        groups.size(),
        groups.stream().mapToLong(Group::rowCount).sum(),
        groups.stream().mapToLong(Run::byteSize).sum(),
        groups.stream()
            .mapToLong(group -> group.summary().deleted().cardinality())
            .sum(),
        groups.stream().mapToLong(Group::patchCount).sum());
    Run run = new Run(totals, blobs.create(List.of(out.toArray())), filter);
    run.keep(List.copyOf(groups), out.size());
    return run;
  }

  static Run read(ByteReader in, BlobStore blobs) {
    Totals totals =
        new Totals(in.getCount(), in.getLong(), in.getLong(), in.getLong(), in.getLong());
    return new Run(totals, blobs.open(in), BloomFilter.read(in, blobs));
  }

  void write(ByteWriter out) {
    out.putCount(totals.groups);
    out.putLong(totals.rows);
    out.putLong(totals.bytes);
    out.putLong(totals.deletedRows);
    out.putLong(totals.patchedChanges);
    list.writeReference(out);
    filter.write(out);
  }

  private Loaded loaded() {
    Loaded known = loaded;
    return known == null ? load() : known;
  }

  private synchronized Loaded load() {
    if (loaded == null) {
      try {
        byte[] bytes = list.read(0);
        keep(new ByteReader(bytes).getList(group -> Group.read(group, list.store())), bytes.length);
      } catch (RuntimeException e) {
        throw list.undecodable(e);
      }
    }
    return requireNonNull(loaded);
  }

  private void keep(List<Group> groups, int listBytes) {
    BytesVectorBuilder keys = new BytesVectorBuilder(groups.size());
    for (Group group : groups) {
      byte[] key = group.summary().lastKey().bytes();
      keys.append(key, 0, key.length);
    }
    list.countAsHeld((long) BYTES_PER_GROUP * groups.size() + (long) LIST_EXPANSION * listBytes);
    loaded = new Loaded(groups, keys.vector());
  }

  /** The size of a group's parts, with its history. */
  public static long byteSize(Group group) {
    return group.summary().dataBytes() + group.summary().historyBytes();
  }

  public List<Group> groups() {
    return loaded().groups;
  }

  public int groupCount() {
    return totals.groups;
  }

  public long rowCount() {
    return totals.rows;
  }

  public long byteSize() {
    return totals.bytes;
  }

  /** Those whose stored state is deleted. */
  public long deletedRows() {
    return totals.deletedRows;
  }

  /** How many changes the groups' patches have. */
  public long patchedChanges() {
    return totals.patchedChanges;
  }

  /** Frees the cache of it, and reads nothing to do so. */
  public void uncache() {
    blobsInMemory().forEach(Blob::uncache);
  }

  /** As {@link #uncache}, but its list of groups stays counted, as the run is still held. */
  public void uncachePages() {
    blobsInMemory().filter(blob -> !blob.equals(list)).forEach(Blob::uncache);
  }

  private Stream<Blob> blobsInMemory() {
    return loaded == null ? Stream.of(filter.blob()) : blobs();
  }

  Stream<Blob> blobs() {
    return Stream.concat(Stream.of(list, filter.blob()), groups().stream().flatMap(Group::blobs));
  }

  boolean mayContain(long hash) {
    return filter.mayContain(hash);
  }

  /** Sets a bit beside each hash that it {@link #mayContain}. */
  void mark(long[] hashes, int[] marks, int bit) {
    filter.mark(hashes, marks, bit);
  }

  /** The index of the first group that has a key at or after this one; the group count if none. */
  int groupFrom(byte[] key, int from, int to) {
    return KeySearch.lowerBound(loaded().lastKeys, groupCount(), key, from, to);
  }

  public int groupFrom(Key key) {
    return key.isMax() ? groupCount() : groupFrom(key.bytes(), 0, key.bytes().length);
  }

  /** The index after the last group that has a key before this one. */
  public int groupsBefore(Key key) {
    int index = groupFrom(key);
    return index < groupCount() && groups().get(index).summary().firstKey().compareTo(key) < 0
        ? index + 1
        : index;
  }
}
