package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.Part;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.stripe.Directory;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a group's keys, versions and columns: from the cache, where each is whole and ready for
 * scans, or else from just the stripes that hold the wanted rows. {@link Admission} decides when
 * one is loaded.
 */
final class GroupParts {
  private static final int DIRECTORY = 0;

  /**
   * Each entry of the directory has a slot after the directory's own. The first entries are those
   * of the versions, which are cached as one, so the keys can use the second.
   */
  private static final int VERSIONS = 0;

  private static final int KEYS = 1;
  private static final int FIRST_COLUMN = -Directory.COMMIT_MILLIS;

  /** Up to so many scattered rows are read one by one. */
  private static final int FEW_ROWS = 8;

  /** A small read counts once more for each so many bytes. */
  private static final int BYTES_PER_READ = 4096;

  /** About what a row's version takes in the cache. */
  private static final int VERSION_BYTES = 12;

  private static final int NEAR_ROWS = 100;

  private final Blob blob;
  private final int rowCount;
  private final int dataBytes;

  /** The directory's, so that a get of cached pages does not open it for each column. */
  private volatile int @Nullable [] columnIds;

  GroupParts(Blob blob, int rowCount, int dataBytes) {
    this.blob = blob;
    this.rowCount = rowCount;
    this.dataBytes = dataBytes;
  }

  Blob blob() {
    return blob;
  }

  Directory directory() {
    return blob.get(DIRECTORY, Directory::new);
  }

  private @Nullable Part cached(int entry, boolean largeUse) {
    return blob.cached(1 + entry, largeUse);
  }

  /** Counts a small read of so many rows, and returns whether it is time to load them all. */
  private boolean earnsPlace(Directory directory, int entry, int rows, Admission admission) {
    long fetched = ((rows - 1L) * dataBytes + directory.memoryBytes(entry)) / rowCount;
    int reads = directory.countSmallReads(entry, 1 + (int) (fetched / BYTES_PER_READ));
    int bytes = entry == KEYS
        ? GroupKeys.byteSize(directory.keyBytes(), rowCount)
        : entry == VERSIONS ? VERSION_BYTES * rowCount : directory.memoryBytes(entry);
    boolean earned = admission.admitsAfter(reads, bytes, blob.cache());
    if (earned) {
      directory.forgetSmallReads(entry);
    }
    return earned;
  }

  /** Loads a new group, whose rows were in memory until now, if the cache has ample room. */
  void warm() {
    if (blob.cache().isHalfEmpty()) {
      Directory directory = directory();
      loadKeys(directory);
      ColumnBuffer buffer = new ColumnBuffer();
      for (int entry = FIRST_COLUMN;
          entry < directory.entryCount() && dataBytes / rowCount < PartCache.HUGE_BYTES;
          entry++) {
        loadPage(directory, entry, buffer);
      }
    }
  }

  boolean storesOnly(IntPredicate columnId) {
    Directory directory = directory();
    return IntStream.range(FIRST_COLUMN, directory.entryCount())
        .map(directory::columnId)
        .allMatch(columnId);
  }

  /** Null if they are not cached, and one more small read has not earned them a place. */
  @Nullable
  GroupKeys keysIfHot() {
    if (cached(KEYS, false) instanceof GroupKeys keys) {
      return keys;
    }
    Directory directory = directory();
    return earnsPlace(directory, KEYS, 1, Admission.ALWAYS) ? loadKeys(directory) : null;
  }

  BytesVector keys() {
    return (cached(KEYS, false) instanceof GroupKeys keys ? keys : loadKeys(directory())).vector;
  }

  BytesVector keys(int from, int to) {
    if (2 * (to - from) > rowCount) {
      return keys();
    }
    GroupKeys keys = keysIfHot();
    return keys == null ? directory().keys(blob, from, to) : keys.vector;
  }

  private GroupKeys loadKeys(Directory directory) {
    return blob.cache(1 + KEYS, new GroupKeys(directory.keys(blob, 0, rowCount)));
  }

  /** As {@link Directory#search}. */
  int searchDisk(byte[] key, int from, int to) {
    return directory().search(blob, key, from, to);
  }

  Block.Versions versions() {
    return cached(VERSIONS, false) instanceof GroupVersions all ? all : new UnreadVersions();
  }

  /** Reads the first row that it is asked about alone, then the rows near it, and then all. */
  private final class UnreadVersions implements Block.Versions {
    private @Nullable GroupVersions read;
    private int from;
    private int to;

    private GroupVersions of(int row) {
      if (read == null || row < from || row >= to) {
        Directory directory = directory();
        boolean all = to - from > 1 || earnsPlace(directory, VERSIONS, 1, Admission.ALWAYS);
        int reach = all ? rowCount : read == null ? 0 : NEAR_ROWS;
        int first = Math.max(0, row - reach);
        int end = Math.min(rowCount, row + reach + 1);
        GroupVersions stretch = new GroupVersions(blob, directory, first, end);
        read = all ? blob.cache(1 + VERSIONS, stretch) : stretch;
        from = first;
        to = end;
      }
      return read;
    }

    @Override
    public long timestamp(int row) {
      return of(row).timestamp(row);
    }

    @Override
    public long commit(int row) {
      return of(row).commit(row);
    }

    @Override
    public int @Nullable [] columnsSet(int row) {
      return of(row).columnsSet(row);
    }
  }

  /** The column's entry in the directory, or a negative number. */
  int entryOf(Column column) {
    int[] ids = columnIds;
    if (ids == null) {
      ids = directory().columnIds();
      columnIds = ids;
    }
    return Directory.find(ids, column.id());
  }

  Vector read(Column column, Rows rows, ColumnBuffer buffer) {
    int entry = entryOf(column);
    if (entry < 0 || rows.count() == 0) {
      return buffer.defaults(column, rows.count());
    }
    boolean small = rows.count() <= FEW_ROWS && rowCount > 2 * FEW_ROWS;
    return small && cached(entry, false) instanceof Page page
        ? page.read(rows, buffer)
        : read(column, entry, rows, buffer);
  }

  private Vector read(Column column, int entry, Rows rows, ColumnBuffer buffer) {
    Directory directory = directory();
    Admission admission = buffer.admission();
    boolean large = rows.count() > 1 && 2 * rows.count() > rowCount;
    if (rows.count() > FEW_ROWS || rowCount <= FEW_ROWS) {
      int bytes = directory.memoryBytes(entry);
      admission.read(rows.numbers() == null ? (long) bytes * rows.count() / rowCount : bytes);
    }
    if (cached(entry, large && admission.competes(blob.cache())) instanceof Page page) {
      return page.read(rows, buffer);
    }
    int first = rows.first();
    int end = rows.last() + 1;
    boolean few = rows.numbers() == null ? !large : rows.count() <= FEW_ROWS;
    if (!few && 2 * (end - first) > rowCount) {
      if (admission.admits(blob.cache())) {
        return loadPage(directory, entry, buffer).read(rows, buffer);
      }
    } else if (earnsPlace(directory, entry, few ? rows.count() : end - first, admission)) {
      return loadPage(directory, entry, new ColumnBuffer()).read(rows, buffer);
    }
    return rows.numbers() == null
        ? directory.read(blob, entry, first, end, buffer)
        : readListed(column, entry, rows, buffer);
  }

  private Vector readListed(Column column, int entry, Rows rows, ColumnBuffer buffer) {
    Directory directory = directory();
    VectorBuilder values = VectorBuilder.of(column.type(), rows.count());
    if (rows.count() <= FEW_ROWS) {
      for (int index = 0; index < rows.count(); index++) {
        values.append(directory.read(blob, entry, rows.row(index), rows.row(index) + 1, buffer), 0);
      }
    } else {
      int first = rows.first();
      int[] positions = new int[rows.count()];
      Arrays.setAll(positions, index -> rows.row(index) - first);
      values.append(
          directory.read(blob, entry, first, rows.last() + 1, buffer), positions, positions.length);
    }
    return values.vector();
  }

  private Page loadPage(Directory directory, int entry, ColumnBuffer buffer) {
    Vector all = directory.read(blob, entry, 0, rowCount, buffer);
    return blob.cache(1 + entry, new Page(all, rowCount, buffer.longs(rowCount)));
  }
}
