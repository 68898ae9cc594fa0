package io.bennu.engine.compaction;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Retention;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Archive;
import io.bennu.engine.block.GroupBuilder;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Shedding;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.VersionLoader;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.commit.CommitClock;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers all the versions of one row after another, and applies the table's retention to them. */
final class RowHistory implements RowRetention.Forecast {
  /** A row's history goes to archives once it takes this fraction of a group. */
  private static final int ARCHIVE_FRACTION = 16;

  private static final int MARKER = VersionFinder.MARKER;

  private final Expiry expiry;
  private final Visibility cut;
  private final Sizes sizes;
  private final BlobStore blobs;
  private final GroupBuilder group;
  private final Shedding.Builder shedding;
  private final VersionLoader loader;
  private final RowVersions view = new RowVersions(id -> null);
  private final Succession succession;
  private final RowRetention retention;
  private final long lastRetentionChange;
  private final long settledCommit;

  /**
   * An index whose entries carry their rows' timestamps is ordered by commit, and archives are not.
   */
  private final boolean mayArchive;

  /** Oldest first. */
  private List<Version> versions = new ArrayList<>();

  /** Newest first. */
  private final List<Archive> archives = new ArrayList<>();

  private final BitSet lostColumns = new BitSet();

  /** When the row's stored state loses something. */
  private long stateDue;

  /** Changes committed after {@code cut} are left out. */
  RowHistory(Expiry expiry, long cut, Sizes sizes, BlobStore blobs, GroupBuilder group) {
    this.expiry = expiry;
    this.cut = new Visibility(cut, ReadView.UNBOUNDED);
    this.sizes = sizes;
    this.blobs = blobs;
    this.group = group;
    this.shedding = group.shedding();
    this.loader = new VersionLoader(expiry::column);
    this.succession = new Succession(expiry);
    this.retention = new RowRetention(expiry, succession, this);
    this.lastRetentionChange = Surplus.lastRetentionChange(expiry.definition()).commit();
    this.settledCommit = expiry.lastExpiredCommit();
    this.mayArchive = !(expiry.definition().isStorage() && expiry.lifetimes().areSet());
  }

  /** Adds what is kept of a row to the group, without its values. Returns false if nothing is. */
  boolean addKept(Rows rows, int row) {
    load(rows, row);
    lostColumns.clear();
    stateDue = Retention.FOREVER;
    VersionLoader.applyErase(versions, expiry.oldestReadCommit());
    Version erase = lastErase();
    boolean hasLapsed = false;
    if (erase != null) {
      shedding.addRow(CommitClock.millisOf(erase.commit()));
    } else {
      boolean noted = view.over(versions, expiry.lifetimes()).noteLives(settledCommit);
      hasLapsed = view.hasLapsed();
      dropEnded();

      if (noted) {
        archiveIfLong();
      }
    }
    if (versions.isEmpty()) {
      archives.forEach(archive -> expiry.dropped(archive.replacedAt()));
      return false;
    }
    shedding.addRow(stateDue);
    for (Archive archive : archives) {
      long due = retention.dueOf(new End(0, archive.replacedBy(), false), MARKER);
      // A read from before it was made may still count its versions among the newest.
      shedding.addBytes(Math.max(due, CommitClock.millisOf(archive.madeAt())), sizes.groupBytes());
    }
    group.addRow(rows.block().keys(), row, versions, archives, lostColumns, hasLapsed);
    return true;
  }

  private void load(Rows rows, int row) {
    archives.clear();
    versions = loader.load(rows, row, cut, List.of());
    List<Archive> all = rows.block().archives(row);
    if (all.isEmpty()) {
      return;
    } else if (needsArchivedVersions(all)) {
      versions = loader.load(rows, row, cut, all);
      return;
    }
    for (Archive archive : all) {
      if (expiry.isPast(archive.replacedBy()) && archive.madeAt() <= expiry.oldestReadCommit()) {
        expiry.dropped(archive.replacedAt());
      } else {
        archives.add(archive);
      }
    }
  }

  /** Whether what was known of the versions when they were archived may no longer hold. */
  private boolean needsArchivedVersions(List<Archive> all) {
    return lastErase() != null
        || (loader.metBackdated() && expiry.lifetimes().areSet())
        || all.stream()
            .anyMatch(archive ->
                archive.madeAt() < lastRetentionChange && expiry.isPast(archive.replacedBy()));
  }

  private @Nullable Version lastErase() {
    Version last = null;
    for (Version version : versions) {
      last = version.isErase() ? version : last;
    }
    return last;
  }

  private void dropEnded() {
    List<Version> kept = new ArrayList<>(versions.size());
    for (Version rest : retention.rests(view, archives.isEmpty())) {
      if (rest != null) {
        kept.add(rest);
      }
    }
    versions = kept;
  }

  @Override
  public void historyGoes(long due, long bytes) {
    shedding.addBytes(due, bytes);
  }

  @Override
  public void stateGoes(long due) {
    stateDue = Math.min(stateDue, due);
  }

  @Override
  public void rowGoes(long due) {
    stateDue = due;
  }

  @Override
  public void stateLost(int columnId) {
    lostColumns.set(columnId);
  }

  private void archiveIfLong() {
    long bytes = 0;
    for (Version version : versions) {
      bytes += version.byteSize();
    }
    if (mayArchive && bytes > sizes.groupBytes() / ARCHIVE_FRACTION) {
      Archiver archiver = new Archiver(
          view.over(versions, expiry.lifetimes()),
          succession,
          sizes.groupBytes(),
          cut.commit(),
          blobs);
      versions = archiver.remaining();
      archives.addAll(0, archiver.archives());
    }
  }
}
