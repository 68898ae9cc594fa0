package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.VectorBuilder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A block's pages as they were between two of its versions, so that reading them costs what reading
 * stored pages does. It serves every read that sees all of the block's commits and whose bound lies
 * between those versions. A column is built when it is first read. Any thread may use it.
 */
final class Image {
  private final Images owner;
  private final long lastCommit;
  private final boolean rowsLapse;
  private final int rowCount;
  private final boolean @Nullable [] absent;
  private final boolean hasCorrections;
  private final Map<Integer, Block.Encoded> columns = new ConcurrentHashMap<>();

  /** The timestamps of the oldest and newest versions that decide rows. */
  private final long oldest;

  private final long newest;

  /** The timestamp just before the next version. */
  private final long validUpTo;

  /** Of all the rows of a block, whose greatest commit number is given. */
  Image(Images owner, Rows all, Visibility visibility, long lastCommit) {
    this.owner = owner;
    this.lastCommit = lastCommit;
    this.rowsLapse = visibility.lifetimes().rowsLapse();
    this.rowCount = all.count();
    CellSearch search = new CellSearch(all, visibility);
    boolean[] flags = new boolean[rowCount];
    boolean anyAbsent = false;
    boolean corrected = false;
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    Block.Versions versions = all.block().versions();
    for (int row = 0; row < rowCount; row++) {
      search.find(row, VersionFinder.MARKER);
      boolean stored = search.source == CellSearch.Source.STORED;
      long timestamp = stored ? versions.timestamp(row) : search.timestamp;
      greatest = Math.max(greatest, timestamp);
      if (search.foundLive(row)) {
        least = Math.min(least, timestamp);
        corrected |= !stored || search.metChange;
      } else {
        flags[row] = true;
        anyAbsent = true;
      }
    }
    this.absent = anyAbsent ? flags : null;
    this.hasCorrections = corrected;
    this.oldest = least;
    this.newest = greatest;
    this.validUpTo = search.sameUpTo;
  }

  /** Whether it differs from the stored pages in more than absent rows. */
  boolean hasCorrections() {
    return hasCorrections;
  }

  long lastCommit() {
    return lastCommit;
  }

  boolean isOf(long commit, Visibility read) {
    return commit == lastCommit
        && rowsLapse == read.lifetimes().rowsLapse()
        && newest <= read.upTo()
        && read.upTo() <= validUpTo;
  }

  boolean hasExpiredRows(Visibility read) {
    return oldest <= read.lifetimes().row().cutoff(read.now());
  }

  boolean @Nullable [] absent(Rows rows) {
    if (absent == null || rows.isWhole()) {
      return absent;
    }
    boolean[] some = new boolean[rows.count()];
    for (int index = 0; index < some.length; index++) {
      some[index] = absent[rows.row(index)];
    }
    return some;
  }

  /**
   * Null if the stored page is right.
   *
   * @param whole gives the read's own work on all of the block's rows, for several columns to share
   */
  Block.@Nullable Encoded column(
      Column column, Rows rows, Visibility visibility, @Nullable Supplier<Resolution> whole) {
    if (!hasCorrections || column.isKey()) {
      return null;
    }
    Block.Encoded built = columns.get(column.id());
    if (built == null) {
      built = columns.computeIfAbsent(
          column.id(),
          id -> build(column, Rows.all(rows.block(), rows.changes()), visibility, whole));
      owner.grew();
    }
    return built;
  }

  private Block.Encoded build(
      Column column, Rows all, Visibility visibility, @Nullable Supplier<Resolution> whole) {
    VectorBuilder values = VectorBuilder.of(column.type(), rowCount);
    ColumnBuffer buffer = new ColumnBuffer();
    for (int from = 0; from < rowCount; from += Batch.MAX_ROWS) {
      Rows some = all.slice(from, Math.min(rowCount, from + Batch.MAX_ROWS));
      Resolution resolved =
          whole != null && some.isWhole() ? whole.get() : new Resolution(some, visibility);
      values.append(resolved.read(column, buffer), null, some.count());
    }
    return all.block().encode(values);
  }

  long byteSize() {
    long bytes = 256L + rowCount;
    for (Block.Encoded column : columns.values()) {
      bytes += column.byteSize();
    }
    return bytes;
  }
}
