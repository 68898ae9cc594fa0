package io.bennu.engine.tablet;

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

/** Groups in key order that do not overlap, with a filter of their keys. Immutable, never empty. */
public final class Run {
  private final List<Group> groups;
  private final BloomFilter filter;
  private final BytesVector lastKeys;
  private final long rowCount;
  private final long byteSize;

  private Run(List<Group> groups, BloomFilter filter) {
    this.groups = List.copyOf(groups);
    this.filter = filter;
    BytesVectorBuilder keys = new BytesVectorBuilder(groups.size());
    for (Group group : groups) {
      byte[] key = group.summary().lastKey().bytes();
      keys.append(key, 0, key.length);
    }
    this.lastKeys = keys.vector();
    this.rowCount = groups.stream().mapToLong(Group::rowCount).sum();
    this.byteSize = groups.stream().mapToLong(Run::byteSize).sum();
  }

  /** Writes the filter from {@code hashes[from .. to)}, the hashes of the groups' keys. */
  public static Run create(List<Group> groups, long[] hashes, int from, int to, BlobStore blobs) {
    return new Run(groups, BloomFilter.create(hashes, from, to, blobs));
  }

  /** A run of groups that hold no key that this one lacks. */
  public Run withGroups(List<Group> replacements) {
    return new Run(replacements, filter);
  }

  static Run read(ByteReader in, BlobStore blobs) {
    return new Run(in.getList(group -> Group.read(group, blobs)), BloomFilter.read(in, blobs));
  }

  void write(ByteWriter out) {
    out.putCount(groups.size());
    groups.forEach(group -> group.write(out));
    filter.write(out);
  }

  /** The size of a group's parts, with its history. */
  public static long byteSize(Group group) {
    return group.summary().dataBytes() + group.summary().historyBytes();
  }

  public List<Group> groups() {
    return groups;
  }

  public int groupCount() {
    return groups.size();
  }

  public long rowCount() {
    return rowCount;
  }

  public long byteSize() {
    return byteSize;
  }

  Stream<Blob> blobs() {
    return Stream.concat(Stream.of(filter.blob()), groups.stream().flatMap(Group::blobs));
  }

  boolean mayContain(long hash) {
    return filter.mayContain(hash);
  }

  /** The index of the first group that has a key at or after this one; the group count if none. */
  int groupFrom(byte[] key, int from, int to) {
    return KeySearch.lowerBound(lastKeys, groups.size(), key, from, to);
  }

  public int groupFrom(Key key) {
    return key.isMax() ? groups.size() : groupFrom(key.bytes(), 0, key.bytes().length);
  }

  /** The index after the last group that has a key before this one. */
  public int groupsBefore(Key key) {
    int index = groupFrom(key);
    return index < groups.size() && groups.get(index).summary().firstKey().compareTo(key) < 0
        ? index + 1
        : index;
  }
}
