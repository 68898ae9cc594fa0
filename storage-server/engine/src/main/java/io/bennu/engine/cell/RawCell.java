package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.VersionLoader;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.exec.expiry.Ttl;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one commit does to one cell of a raw table. Needs the commit lock.
 *
 * <p>Versions are ordered by timestamp, so a plain delete can neither hide one that is dated ahead
 * of it, nor single one out, nor let a later put with an earlier date show. Nor can an expiry. In
 * those cases the cell is <em>erased</em>, and the versions that stay are put again.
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

  /** For those of the puts that an erase has saved, when they were first committed. */
  private Map<Long, Long> saved = Map.of();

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

  /** Whether a put at this timestamp would lie under a delete, or outlive a version above it. */
  static boolean wouldBeHidden(
      Table companion, @Nullable Rows stored, long timestamp, Stamp stamp) {
    if (stored == null
        || !new VersionFinder(stored, Visibility.ALL).isDecidedAfter(stored.from(), timestamp)) {
      return false;
    }
    Ttl ttl = companion.definition().lifetimes().row();
    boolean mayOutlive = ttl.hasChanged() && timestamp < ttl.cutoff(stamp.timestamp());
    if (!mayOutlive && !VersionLoader.mayHaveDeleteAfter(stored, timestamp)) {
      return false;
    }
    long expiry = ttl.expiresAt(timestamp, stamp.commit());
    RowVersions versions = new RowVersions(id -> null).load(stored, stored.from(), Visibility.ALL);
    return IntStream.range(versions.lastUpTo(timestamp) + 1, versions.size())
        .mapToObj(versions::get)
        .anyMatch(
            above -> above.isDelete() || ttl.expiresAt(above.timestamp(), above.commit()) < expiry);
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
    if (!erased
        && (deleted
            ? timestamp < stamp.timestamp()
            : wouldBeHidden(companion.table(), stored, timestamp, stamp))) {
      erase();
    }
    putPlainly(timestamp, value);
  }

  /** A delete that is dated later hides it. */
  void putPlainly(long timestamp, byte[] value) {
    puts.put(timestamp, value);
    if (!saved.isEmpty()) {
      saved.remove(timestamp);
    }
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
    Retentions retentions = retentions();
    saved = saved.isEmpty() ? new HashMap<>() : saved;
    for (Version version : shownVersions()) {
      version.appendValue(companion.value(), values);
      if (puts.putIfAbsent(version.timestamp(), bytesAt(values.vector(), 0)) == null) {
        saved.put(version.timestamp(), retentions.timeOf(version));
      }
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
            retentions(),
            visibility,
            true);
  }

  private Retentions retentions() {
    return new Retentions(
        companion.table().definition(), TableOptions::retention, stamp::timestamp);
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
    Ttl ttl = companion.table().definition().lifetimes().row();
    long until = -1;
    long deletedAt = cleared ? stamp.timestamp() : Ttl.NEVER;
    long replacedAt = Ttl.NEVER;
    for (int index = all.size() - 1; index >= 0; index--) {
      Version version = all.get(index);
      long from = version.timestamp();
      if (version.isDelete()) {
        deletedAt = Math.min(deletedAt, from);
      } else if (!named.contains(from) && (cleared || !puts.containsKey(from))) {
        // If it was neither deleted nor expired, retention has let it go, and it is listed no more.
        long ended = Math.min(deletedAt, ttl.expiresAt(from, version.commit()));
        long to = ended <= stamp.timestamp() ? ended : replacedAt;
        until = to > from ? Math.max(until, to) : until;
      }
      replacedAt = from;
    }
    if (until >= 0) {
      lost.add(row, until);
    }
  }

  /** The writes must be applied in this order. */
  void addTo(
      CompanionRows erases, CompanionRows deletes, CompanionRows again, CompanionRows values) {
    if (erased || deleted) {
      (erased ? erases : deletes).add(row, qualifier, erased ? 0 : Commit.CLOCK);
    }
    puts.forEach((timestamp, value) -> {
      Long firstCommitted = saved.get(timestamp);
      if (firstCommitted == null) {
        values.add(row, qualifier, timestamp).value(value);
      } else {
        again.add(row, qualifier, timestamp).valueAgain(value, firstCommitted);
      }
    });
  }
}
