package io.bennu.engine.compaction;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.GroupBuilder;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers all the versions of one row after another, and applies the table's retention to them. */
final class RowHistory {
  private static final int MARKER = -1;

  /** One {@link Change}. */
  @SuppressWarnings("ArrayRecordComponent") // A view, never compared.
  private record Version(byte[] data, int start) {
    long timestamp() {
      return Change.timestamp(data, start);
    }

    long commit() {
      return Change.commit(data, start);
    }

    boolean isDelete() {
      return Change.isDelete(data, start);
    }

    int[] columnIds() {
      int[] ids = new int[Change.cellCount(data, start)];
      Arrays.setAll(ids, cell -> Change.columnId(data, start, cell));
      return ids;
    }
  }

  /** What the walk from new to old has met of one cell. */
  private static final class CellTrail {
    int lastIndex = -1;
    int newerVersions;
  }

  private static final Comparator<Version> NEWEST_FIRST =
      Comparator.comparingLong(Version::timestamp).reversed();

  private final Expiry expiry;
  private final long cut;
  private final ByteWriter storedUpsert = new ByteWriter(256);
  private final ColumnBuffer buffer = new ColumnBuffer();
  private final Map<Integer, CellTrail> trails = new HashMap<>();

  /** Newest first. */
  private List<Version> versions = new ArrayList<>();

  /** Changes committed after {@code cut} are left out. */
  RowHistory(Expiry expiry, long cut) {
    this.expiry = expiry;
    this.cut = cut;
  }

  /** Returns false if nothing of the row is left. */
  boolean load(Rows rows, int row) {
    versions.clear();
    Block block = rows.block();
    collect(rows.changes(), row);
    collect(block.patch(), row);
    int[] columnsSet = block.versions().columnsSet(row);
    if (columnsSet == null) {
      collect(block.history(), row);
    } else {
      versions.add(asChange(Rows.all(block, ChangeList.EMPTY).slice(row, row + 1), columnsSet));
    }
    // Stable, so that the later commit stays first among equal timestamps.
    versions.sort(NEWEST_FIRST);
    for (Version version : versions) {
      if (expiry.hasExpired(version.commit())) {
        dropExpired();
        break;
      }
    }
    return !versions.isEmpty();
  }

  private void collect(ChangeList changes, int row) {
    for (int index = changes.last(row); index != ChangeList.NONE; index = changes.previous(index)) {
      if (Change.commit(changes.data(), changes.start(index)) <= cut) {
        versions.add(new Version(changes.data(), changes.start(index)));
      }
    }
  }

  private Version asChange(Rows row, int[] columnsSet) {
    List<Column> columns = new ArrayList<>(columnsSet.length);
    for (int id : columnsSet) {
      Column column = expiry.column(id);
      if (column != null) {
        columns.add(column);
      }
    }
    Block.Versions stored = row.block().versions();
    Change.begin(
        storedUpsert,
        new Stamp(stored.timestamp(row.from()), stored.commit(row.from()), false),
        false,
        columns.size());
    for (int cell = 0; cell < columns.size(); cell++) {
      Column column = columns.get(cell);
      Change.putCell(storedUpsert, cell, column.id(), row.block().read(column, row, buffer), 0);
    }
    return new Version(storedUpsert.array(), 0);
  }

  private void dropExpired() {
    trails.clear();
    List<Version> kept = new ArrayList<>();
    int lastDelete = -1;
    for (int index = 0; index < versions.size(); index++) {
      lastDelete = versions.get(index).isDelete() ? index : lastDelete;
      Version rest =
          lastDelete == index ? versions.get(index) : withoutExpiredCells(index, lastDelete);
      if (rest != null) {
        kept.add(rest);
      }
    }
    // A delete that hides nothing still hides what a backdated write might add.
    while (!kept.isEmpty()
        && kept.get(kept.size() - 1).isDelete()
        && expiry.hasExpired(kept.get(kept.size() - 1).commit())) {
      expiry.dropped(kept.remove(kept.size() - 1).timestamp());
    }
    versions = kept;
  }

  /** What is left of an upsert: null if neither a cell nor its marker is. */
  private @Nullable Version withoutExpiredCells(int index, int lastDelete) {
    Version upsert = versions.get(index);
    int[] ids = upsert.columnIds();
    int[] keptCells = new int[ids.length];
    int keptCount = 0;
    for (int cell = 0; cell < ids.length; cell++) {
      if (expiry.column(ids[cell]) != null) {
        Version replacer = expiredBy(ids[cell], index, lastDelete);
        if (replacer == null) {
          keptCells[keptCount++] = cell;
        } else {
          noteDropped(upsert, replacer);
        }
      }
    }
    Version markerReplacer = expiredBy(MARKER, index, lastDelete);
    if (keptCount == 0 && markerReplacer != null) {
      noteDropped(upsert, markerReplacer);
      return null;
    }
    if (keptCount == ids.length) {
      return upsert;
    }
    ByteWriter rest = new ByteWriter(64);
    Change.begin(rest, new Stamp(upsert.timestamp(), upsert.commit(), false), false, keptCount);
    for (int cell = 0; cell < keptCount; cell++) {
      Change.copyCell(rest, cell, upsert.data, upsert.start, keptCells[cell]);
    }
    return new Version(rest.array(), 0);
  }

  /**
   * The version that replaced a cell of the one at this index, if the cell may go; otherwise null.
   */
  private @Nullable Version expiredBy(int columnId, int index, int lastDelete) {
    CellTrail trail = trails.computeIfAbsent(columnId, id -> new CellTrail());
    int replacerIndex = Math.max(trail.lastIndex, lastDelete);
    trail.lastIndex = index;
    Version version = versions.get(index);
    Version replacer = replacerIndex < 0 ? null : versions.get(replacerIndex);
    boolean everVisible = replacer == null || replacer.timestamp() > version.timestamp();
    boolean counted = everVisible
        && trail.newerVersions++ < expiry.retention().versions()
        && (lastDelete < 0 || expiry.retention().keepDeleted());
    return replacer != null
            && !counted
            && expiry.hasExpired(Math.max(version.commit(), replacer.commit()))
        ? replacer
        : null;
  }

  private void noteDropped(Version version, Version replacer) {
    if (replacer.timestamp() > version.timestamp()) {
      expiry.dropped(replacer.timestamp());
    }
  }

  /** Adds the row that was last loaded, without its values. */
  void addTo(GroupBuilder group, BytesVector keys, int row) {
    Version newest = versions.get(0);
    boolean simple = versions.size() == 1 && !newest.isDelete();
    long commit = newest.commit();
    for (int i = versions.size() - 1; !simple && i >= 0; i--) {
      group.addHistory(versions.get(i).data, versions.get(i).start);
      commit = Math.max(commit, versions.get(i).commit());
    }
    group.addRow(
        keys,
        row,
        newest.timestamp(),
        commit,
        simple ? newest.columnIds() : null,
        !newest.isDelete());
  }
}
