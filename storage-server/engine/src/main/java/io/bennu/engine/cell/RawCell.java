package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.exec.expiry.Ttl;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one commit does to one cell of a raw table. Needs the commit lock.
 *
 * <p>Versions are ordered by timestamp, so a plain delete can neither hide one that is dated ahead
 * of it, nor single one out, nor let a later put with an earlier date show. In those cases the cell
 * is <em>erased</em>, and the versions that stay are put again.
 */
final class RawCell {
  /** A version. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Value(long timestamp, byte[] bytes) {}

  private final Companion companion;
  private final Stamp stamp;
  private final byte[] row;
  private final byte[] qualifier;
  private final @Nullable Rows stored;
  private final NavigableMap<Long, byte[]> puts = new TreeMap<>();

  /** Whether the stored versions are hidden by a delete at the commit's time, or by an erase. */
  private boolean deleted;

  private boolean erased;

  /** Whether the whole cell was deleted at some step, and the versions that were, one by one. */
  private boolean cleared;

  private Set<Long> named = Set.of();

  RawCell(Companion companion, Stamp stamp, byte[] row, byte[] qualifier, @Nullable Rows stored) {
    this.companion = companion;
    this.stamp = stamp;
    this.row = row;
    this.qualifier = qualifier;
    this.stored = stored;
  }

  /** Whether a put at this timestamp would lie under a delete. */
  static boolean isDeletedAfter(@Nullable Rows stored, long timestamp) {
    if (stored == null
        || !new VersionFinder(stored, Visibility.ALL).isDecidedAfter(stored.from(), timestamp)
        || !mayHaveDeleteAfter(stored, timestamp)) {
      return false;
    }
    RowVersions versions = new RowVersions(id -> null).load(stored, stored.from(), Visibility.ALL);
    return versions.endOfLife(versions.lastUpTo(timestamp) + 1) != Ttl.NEVER;
  }

  /** Much quicker than listing a cell's versions, which sorts them. */
  private static boolean mayHaveDeleteAfter(Rows stored, long timestamp) {
    Block block = stored.block();
    int row = stored.from();
    return hasDeleteAfter(stored.changes(), row, timestamp)
        || hasDeleteAfter(block.patch(), row, timestamp)
        || (block.versions().columnsSet(row) == null
            && hasDeleteAfter(block.history(row), row, timestamp))
        || block.archives(row).stream().anyMatch(archive -> archive.maxTimestamp() > timestamp);
  }

  private static boolean hasDeleteAfter(ChangeList changes, int row, long timestamp) {
    byte[] data = changes.data();
    for (int index = changes.last(row); index != ChangeList.NONE; index = changes.previous(index)) {
      int start = changes.start(index);
      if (Change.isDelete(data, start) && Change.timestamp(data, start) > timestamp) {
        return true;
      }
    }
    return false;
  }

  private Visibility visibility() {
    return Reading.newest(stamp.timestamp()).of(companion.table());
  }

  @Nullable
  Value newest() {
    Visibility visibility = visibility();
    Map.Entry<Long, byte[]> put = puts.lastEntry();
    Value own = put == null || visibility.hasExpired(put.getKey(), stamp.commit())
        ? null
        : new Value(put.getKey(), put.getValue());
    if (stored == null || deleted || erased) {
      return own;
    }
    VersionFinder finder = new VersionFinder(stored, visibility);
    if (!finder.exists(stored.from())
        || (own != null && own.timestamp >= finder.lastWrite(stored.from()))) {
      return own;
    }
    Vector value = new ResolvedRows(stored, visibility).read(companion.value(), new ColumnBuffer());
    return new Value(finder.lastWrite(stored.from()), bytesAt(value, 0));
  }

  void put(long timestamp, byte[] value) {
    if (!erased && (deleted ? timestamp < stamp.timestamp() : isDeletedAfter(stored, timestamp))) {
      erase();
    }
    putPlainly(timestamp, value);
  }

  /** A delete that is dated later hides it. */
  void putPlainly(long timestamp, byte[] value) {
    puts.put(timestamp, value);
  }

  void delete() {
    cleared = true;
    puts.clear();
    if (stored != null && !erased) {
      long newest = new VersionFinder(stored, Visibility.ALL).lastWrite(stored.from());
      erased = newest > stamp.timestamp();
      deleted = !erased && newest != VersionFinder.NO_VERSION;
    }
  }

  /** It hides no version that is dated later. */
  void deletePlainly() {
    puts.clear();
    deleted = true;
  }

  void deleteVersion(long timestamp) {
    if (shownVersions().stream().anyMatch(version -> version.timestamp() == timestamp)) {
      erase();
    }
    if (erased && puts.containsKey(timestamp)) {
      named = named.isEmpty() ? new HashSet<>() : named;
      named.add(timestamp);
    }
    puts.remove(timestamp);
  }

  private void erase() {
    BytesVectorBuilder values = new BytesVectorBuilder(4);
    for (Version version : shownVersions()) {
      version.appendValue(companion.value(), values);
      puts.putIfAbsent(version.timestamp(), bytesAt(values.vector(), 0));
      values.truncate(0);
    }
    erased = true;
    deleted = false;
  }

  private List<Version> shownVersions() {
    if (stored == null || deleted || erased) {
      return List.of();
    }
    Definition definition = companion.table().definition();
    Visibility visibility = visibility();
    return new ShownVersions(CellFilter.ALL)
        .of(
            new RowVersions(definition::column).load(stored, stored.from(), visibility),
            companion.value().id(),
            new Retentions(definition, TableOptions::retention, stamp::timestamp),
            visibility,
            true);
  }

  private static byte[] bytesAt(Vector values, int position) {
    return (byte[]) requireNonNull(values.box(DataType.VARBINARY, position));
  }

  /** Notes until when the past showed a version that an erase takes, though it was not named. */
  void addTo(LostPasts lost) {
    if (!erased || stored == null) {
      return;
    }
    RowVersions all = new RowVersions(id -> null).load(stored, stored.from(), Visibility.ALL);
    long until = -1;
    long next = Long.MAX_VALUE;
    for (int index = all.size() - 1; index >= 0 && until < 0; index--) {
      long from = all.get(index).timestamp();
      boolean delete = all.get(index).isDelete();
      if (delete || !named.contains(from)) {
        long to = cleared || next == Long.MAX_VALUE ? Math.min(next, stamp.timestamp()) : next;
        boolean stays = delete || (!cleared && puts.containsKey(from));
        until = stays || to <= from ? until : to;
        next = from;
      }
    }
    if (until >= 0) {
      lost.add(row, until);
    }
  }

  /** The three writes must be applied in this order. */
  void addTo(CompanionRows erases, CompanionRows deletes, CompanionRows values) {
    if (erased || deleted) {
      (erased ? erases : deletes).add(row, qualifier, erased ? 0 : Commit.CLOCK);
    }
    puts.forEach((timestamp, value) -> values.add(row, qualifier, timestamp).value(value));
  }
}
