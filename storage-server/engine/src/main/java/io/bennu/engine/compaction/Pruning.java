package io.bennu.engine.compaction;

import io.bennu.engine.block.FetchedRows;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionLoader;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One compaction's retention, for rows that lie in a cluster. Its clock stands at the oldest read,
 * so no open read finds gone what was kept when it began. One thread.
 */
public final class Pruning {
  /** What would be left of a row. It counts only once it is {@link #accept accepted}. */
  public static final class Rests {
    private final List<@Nullable Version> versions;
    private final Expiry.Dropped dropped;

    private Rests(List<@Nullable Version> versions, Expiry.Dropped dropped) {
      this.versions = versions;
      this.dropped = dropped;
    }

    /** For each version in turn: itself if it stays as it is, what is left of it, or null. */
    public List<@Nullable Version> versions() {
      return versions;
    }
  }

  private final Table table;
  private final boolean dropsExpired;
  private final Expiry expiry;
  private final RowRetention retention;
  private final RowVersions view = new RowVersions(id -> null);

  /** @param dropsExpired whether what a TTL has ended may go */
  public Pruning(Table table, long oldestRead, boolean dropsExpired) {
    this.table = table;
    this.dropsExpired = dropsExpired;
    this.expiry = new Expiry(table, oldestRead, CommitClock.millisOf(oldestRead), dropsExpired);
    this.retention =
        new RowRetention(expiry, new Succession(expiry), RowRetention.Forecast.UNHEARD);
  }

  /** Whether a dropped table's rows may go. If so, FLASHBACK no longer brings them back. */
  public static boolean claimPurge(Catalog catalog, Table table, long oldestRead) {
    return Sweeper.claimPurge(catalog, table, oldestRead, CommitClock.millisOf(oldestRead));
  }

  /**
   * Takes a row's versions in the order of their commits. Null if all stay as they are.
   *
   * @param fixed those that cannot be changed. If one should be, the others lose only what later
   *     versions hide, as a delete or an expiry must outlast all that is older
   */
  public @Nullable Rests judge(List<Version> committed, Set<Version> fixed) {
    Rests all = judge(committed, fixed, false);
    for (int index = 0; all != null && !fixed.isEmpty() && index < committed.size(); index++) {
      Version version = committed.get(index);
      if (fixed.contains(version) && !version.equals(all.versions.get(index))) {
        return judge(committed, fixed, true);
      }
    }
    return all;
  }

  /**
   * Likewise for only some of a row's versions, which lose what others of them hide. Under a TTL
   * they lose nothing, as any of them may be what kept the row alive.
   */
  public @Nullable Rests judgeSome(List<Version> committed) {
    return expiry.lifetimes().rowsLapse() ? null : judge(committed, Set.of(), true);
  }

  private @Nullable Rests judge(List<Version> committed, Set<Version> fixed, boolean inPart) {
    expiry.setDropsExpired(dropsExpired && !inPart);
    List<Version> sorted = new ArrayList<>(committed);
    if (FetchedRows.ordersByDate(table)) {
      VersionLoader.sortBetweenErases(sorted);
    }
    VersionLoader.applyErase(sorted, expiry.oldestReadCommit());
    if (inPart && committed.stream().anyMatch(Version::isErase)) {
      return null;
    }
    Expiry.Dropped before = expiry.dropped();
    @Nullable Version[] rests = sorted.toArray(Version[]::new);
    if (sorted.stream().noneMatch(Version::isErase)) {
      view.over(new ArrayList<>(sorted), expiry.lifetimes()).noteLives(lastExpiredCommit());
      rests = retention.rests(view, true);
      if (inPart) {
        putBack(sorted, fixed, rests);
      }
    }
    Expiry.Dropped after = expiry.dropped();
    expiry.reset(before);
    Map<Version, Version> kept = kept(sorted, rests);
    return committed.stream().allMatch(version -> version.equals(kept.get(version)))
        ? null
        : new Rests(committed.stream().<@Nullable Version>map(kept::get).toList(), after);
  }

  /** Keeps the deletes, the fixed versions, and whatever keeps one of those from needing a note. */
  private void putBack(List<Version> versions, Set<Version> fixed, @Nullable Version[] rests) {
    for (int index = 0; index < rests.length; index++) {
      Version version = versions.get(index);
      if (version.isDelete() || fixed.contains(version)) {
        rests[index] = version;
      } else if (rests[index] == null
          && expiry.lifetimes().rowsLapse()
          && index + 1 < rests.length
          && fixed.contains(versions.get(index + 1))) {
        rests[index] = view.get(index);
      }
    }
  }

  /** A version needs a new note of the row's life only where it ends a gap. */
  private static Map<Version, Version> kept(List<Version> versions, @Nullable Version[] rests) {
    Map<Version, Version> kept = new HashMap<>();
    for (int index = 0; index < rests.length; index++) {
      Version version = versions.get(index);
      Version rest = rests[index];
      if (rest != null) {
        boolean endsGap = !kept.isEmpty() && rests[index - 1] == null;
        kept.put(version, endsGap || rest.cellCount() < version.cellCount() ? rest : version);
      }
    }
    return kept;
  }

  /** Takes what was judged last. */
  public void accept(Rests rests) {
    expiry.reset(rests.dropped);
  }

  public long horizon() {
    return expiry.horizon();
  }

  /** The feed's changes after this commit stay whole. */
  public long lastExpiredCommit() {
    return expiry.lastExpiredCommit();
  }

  /** Whether it has dropped what a back-dated write could have kept from expiring. */
  public boolean mayBeUndone() {
    return expiry.mayBeUndone();
  }

  /** Whether a version that it has not judged is such a write. */
  public boolean isUndoneBy(Version later) {
    return expiry.isUndoneBy(later);
  }
}
