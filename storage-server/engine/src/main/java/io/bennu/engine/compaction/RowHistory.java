package io.bennu.engine.compaction;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Archive;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.GroupBuilder;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers all the versions of one row after another, and applies the table's retention to them. */
final class RowHistory {
  /** A row's history goes to archives once it takes this fraction of a group. */
  private static final int ARCHIVE_FRACTION = 16;

  private static final Comparator<Version> NEWEST_FIRST =
      Comparator.comparingLong(Version::timestamp).reversed();

  private final Expiry expiry;
  private final long cut;
  private final Sizes sizes;
  private final BlobStore blobs;
  private final ByteWriter storedUpsert = new ByteWriter(256);
  private final ColumnBuffer buffer = new ColumnBuffer();

  /** Both newest first. */
  private List<Version> versions = new ArrayList<>();

  private final List<Archive> archives = new ArrayList<>();

  /** Changes committed after {@code cut} are left out. */
  RowHistory(Expiry expiry, long cut, Sizes sizes, BlobStore blobs) {
    this.expiry = expiry;
    this.cut = cut;
    this.sizes = sizes;
    this.blobs = blobs;
  }

  /** Adds what is kept of a row to a group, without its values. Returns false if nothing is. */
  boolean addKept(Rows rows, int row, GroupBuilder group) {
    load(rows, row);
    boolean anyExpired = false;
    long bytes = 0;
    for (Version version : versions) {
      anyExpired |= expiry.hasExpired(version.commit());
      bytes += version.byteSize();
    }
    if (anyExpired) {
      dropExpired();
    }
    if (bytes > sizes.groupBytes() / ARCHIVE_FRACTION) {
      Archiver archiver = new Archiver(versions, expiry.retention(), sizes.groupBytes(), blobs);
      versions = archiver.remaining();
      archives.addAll(0, archiver.archives());
    }
    if (!versions.isEmpty()) {
      addTo(group, rows.block().keys(), row);
    }
    return !versions.isEmpty();
  }

  private void load(Rows rows, int row) {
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
    archives.clear();
    for (Archive archive : block.archives(row)) {
      if (expiry.hasExpired(archive.replacedBy())) {
        expiry.dropped(archive.replacedAt());
      } else {
        archives.add(archive);
      }
    }
  }

  private void collect(ChangeList changes, int row) {
    for (int index = changes.last(row); index != ChangeList.NONE; index = changes.previous(index)) {
      if (Change.isCommittedBy(changes.data(), changes.start(index), cut)) {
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
    Succession succession = new Succession(versions, expiry.retention());
    List<Version> kept = new ArrayList<>();
    for (int index = 0; index < versions.size(); index++) {
      Version version = versions.get(index);
      Version rest = version.isDelete()
          ? (drops(version, succession.passDelete(index)) ? null : version)
          : withoutExpiredCells(succession, index);
      if (rest != null) {
        kept.add(rest);
      }
    }

    for (int last = kept.size() - 1; archives.isEmpty() && last >= 0; last--) {
      Version oldest = kept.get(last);
      if (!oldest.isDelete()
          || !expiry.hasExpired(oldest.commit())
          || !expiry.dropsDelete(oldest.timestamp())) {
        break;
      }
      kept.remove(last);
    }
    versions = kept;
  }

  /** What is left of an upsert: null if neither a cell nor its marker is. */
  private @Nullable Version withoutExpiredCells(Succession succession, int index) {
    Version upsert = versions.get(index);
    int[] ids = upsert.columnIds();
    int[] keptCells = new int[ids.length];
    int keptCount = 0;
    for (int cell = 0; cell < ids.length; cell++) {
      if (expiry.column(ids[cell]) != null
          && !drops(upsert, succession.passCell(index, ids[cell]))) {
        keptCells[keptCount++] = cell;
      }
    }
    Version markerReplacer = succession.passCell(index, Succession.MARKER);
    if (keptCount == 0 && drops(upsert, markerReplacer)) {
      return null;
    }
    return keptCount == ids.length ? upsert : upsert.withCells(keptCells, keptCount);
  }

  /**
   * Whether what this replacer, if any, replaced of a version has expired. If so it counts as
   * dropped.
   */
  private boolean drops(Version version, @Nullable Version replacer) {
    if (replacer == null || !expiry.hasExpired(Math.max(version.commit(), replacer.commit()))) {
      return false;
    }
    if (replacer.timestamp() > version.timestamp()) {
      expiry.dropped(replacer.timestamp());
    }
    return true;
  }

  private void addTo(GroupBuilder group, BytesVector keys, int row) {
    Version newest = versions.get(0);
    boolean simple = versions.size() == 1 && !newest.isDelete() && archives.isEmpty();
    long commit = newest.commit();
    for (int i = versions.size() - 1; !simple && i >= 0; i--) {
      group.addHistory(versions.get(i).data(), versions.get(i).start());
      commit = Math.max(commit, versions.get(i).commit());
    }
    for (Archive archive : archives) {
      group.addArchive(archive);
      commit = Math.max(commit, archive.replacedBy());
    }
    if (!simple
        && (!expiry.hasExpired(commit) || versions.get(versions.size() - 1).isDelete())) {
      group.markExpiring();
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
