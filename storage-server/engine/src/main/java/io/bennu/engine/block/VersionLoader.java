package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a row's kept versions from wherever they lie. They come oldest first: by timestamp, then
 * by commit, and everything that came before an erase before it. One thread at a time.
 */
public final class VersionLoader {
  private static final Comparator<Version> OLDEST_FIRST =
      Comparator.comparingLong(Version::timestamp).thenComparingLong(Version::commit);

  private final IntFunction<@Nullable Column> columns;
  private final List<Version> versions = new ArrayList<>();
  private final List<Column> stored = new ArrayList<>();
  private final ByteWriter storedUpsert = new ByteWriter(64);
  private final ColumnBuffer buffer = new ColumnBuffer();
  private boolean backdated;

  /** Versions may lack the cells of a column for whose id {@code columns} gives null. */
  public VersionLoader(IntFunction<@Nullable Column> columns) {
    this.columns = columns;
  }

  /**
   * Those of a row of the block that a read sees, expired or not, and every erase that its commit
   * sees. The caller may change the list, which is valid until the next call.
   *
   * @param archives those of the row's archives to read
   */
  public List<Version> load(Rows rows, int row, Visibility visibility, List<Archive> archives) {
    Block block = rows.block();
    versions.clear();
    for (int i = archives.size() - 1; i >= 0; i--) {
      if (visibility.sees(archives.get(i).minTimestamp(), archives.get(i).minCommit())) {
        collect(archives.get(i).versions(), Archive.ROW, visibility);
      }
    }
    Block.Versions stamps = block.versions();
    int[] columnsSet = stamps.columnsSet(row);
    if (columnsSet == null) {
      collect(block.history(row), row, visibility);
    } else if (visibility.sees(stamps.timestamp(row), stamps.commit(row))) {
      versions.add(asVersion(new Rows(block, ChangeList.EMPTY, null, row, 1), columnsSet));
    }
    backdated = false;
    collect(Patch.changesOf(rows), row, visibility);
    collect(rows.changes(), row, visibility);
    if (backdated || !archives.isEmpty()) {
      sortBetweenErases(versions);
    }
    return versions;
  }

  /** Whether the row last loaded has a back-dated change since its block was written. */
  public boolean metBackdated() {
    return backdated;
  }

  private void collect(ChangeList changes, int row, Visibility visibility) {
    int first = versions.size();
    byte[] data = changes.data();
    for (int index = changes.last(row); index != ChangeList.NONE; index = changes.previous(index)) {
      int start = changes.start(index);
      if (Change.isCommittedBy(data, start, visibility.commit())
          && (Change.timestamp(data, start) <= visibility.upTo() || Change.isErase(data, start))) {
        versions.add(new Version(data, start));
        backdated |= Change.isBackdated(data, start);
      }
    }
    if (versions.size() - first > 1) {
      Collections.reverse(versions.subList(first, versions.size()));
    }
  }

  /** Stable, so that the versions of one commit stay in their order. */
  public static void sortBetweenErases(List<Version> versions) {
    for (int from = 0, to = 0; to <= versions.size(); to++) {
      if (to == versions.size() || versions.get(to).isErase()) {
        versions.subList(from, to).sort(OLDEST_FIRST);
        from = to + 1;
      }
    }
  }

  private Version asVersion(Rows row, int[] columnsSet) {
    stored.clear();
    for (int id : columnsSet) {
      Column column = columns.apply(id);
      if (column != null) {
        stored.add(column);
      }
    }
    Block.Versions stamps = row.block().versions();
    Stamp stamp = new Stamp(stamps.timestamp(row.from()), stamps.commit(row.from()), false);
    Change.begin(storedUpsert, stamp, false, stored.size());
    for (int cell = 0; cell < stored.size(); cell++) {
      Column column = stored.get(cell);
      Change.putCell(storedUpsert, cell, column.id(), row.block().read(column, row, buffer), 0);
    }
    return new Version(storedUpsert.array(), 0);
  }

  /** Of the first of these rows. It passes over the upserts, so it is much quicker than a load. */
  public static boolean mayHaveDeleteAfter(Rows rows, long timestamp) {
    Block block = rows.block();
    int row = rows.from();
    ChangeList history =
        block.versions().columnsSet(row) == null ? block.history(row) : ChangeList.EMPTY;
    for (ChangeList changes : List.of(rows.changes(), Patch.changesOf(rows), history)) {
      for (int index = lastDelete(changes, changes.last(row));
          index != ChangeList.NONE;
          index = lastDelete(changes, changes.previous(index))) {
        Version delete = new Version(changes.data(), changes.start(index));
        if (delete.isErase() || delete.timestamp() > timestamp) {
          return !delete.isErase();
        }
      }
    }
    return block.archives(row).stream().anyMatch(archive -> archive.lastDelete() > timestamp);
  }

  private static int lastDelete(ChangeList changes, int from) {
    return changes.deciding(from, ChangeList.NO_COLUMN, Long.MAX_VALUE);
  }

  /** Removes the last erase that a commit sees, and all before it. Returns it, if there is one. */
  public static @Nullable Version applyErase(List<Version> oldestFirst, long commit) {
    for (int index = oldestFirst.size() - 1; index >= 0; index--) {
      Version version = oldestFirst.get(index);
      if (version.isErase() && version.commit() <= commit) {
        oldestFirst.subList(0, index + 1).clear();
        return version;
      }
    }
    return null;
  }
}
