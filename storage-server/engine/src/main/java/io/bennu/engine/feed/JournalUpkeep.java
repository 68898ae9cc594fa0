package io.bennu.engine.feed;

import io.bennu.api.key.Key;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.journal.Entries;
import io.bennu.engine.journal.JournalStore;
import io.bennu.engine.journal.KeyPage;
import io.bennu.engine.journal.Losses;
import io.bennu.engine.journal.Mark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Stores a table's journal, and gives up the entries whose HISTORY has run out. */
public final class JournalUpkeep {
  /** After this many entries that changed nothing, the next is taken for a change unread. */
  private static final int MOST_PASSED_OVER = 1000;

  private final JournalSource source;

  private int passedOver;

  private JournalUpkeep(JournalSource source) {
    this.source = source;
  }

  /**
   * Call before any of the table's tablets is written out or purged, on the thread that does so.
   * Returns the blobs to retire.
   *
   * @param expiredCommit the table will still answer a read at this commit, and at any later one
   */
  public static Set<Blob> run(
      Table table, long expiredCommit, JournalStore store, Timeline timeline) {
    Entries entries = timeline.locked(table.journal()::sealedEntries);
    Mark cut = entries.lastBy(expiredCommit);
    Losses losses = entries.losses();
    if (!cut.equals(losses.cut())) {
      losses = losses.then(
          cut,
          new JournalUpkeep(new JournalSource(table, table.tablets(), entries)).lastChanges(cut));
    }
    return store.save(table.id(), table.journal(), entries, losses);
  }

  /** Each tenant's last change among the entries up to the cut that are still kept. */
  private Map<Key, Mark> lastChanges(Mark cut) {
    Map<Key, Mark> last = new HashMap<>();
    Entries entries = source.entries();
    Entries.Place first = entries.first(mark -> true);
    Entries.Place end = entries.first(mark -> mark.position() >= cut.position());
    for (int page = end.page(); page >= first.page(); page--) {
      KeyPage keys = entries.page(page).read();
      int least = page == first.page() ? first.entry() : 0;
      for (int entry = page == end.page() ? end.entry() : keys.count() - 1;
          entry >= least;
          entry--) {
        Key tenant = source.tenantOf(keys.keys(), entry);
        if (!last.containsKey(tenant) && isChange(keys, entry)) {
          last.put(tenant, keys.mark(entry));
          if (tenant.equals(Losses.EVERYONE)) {
            return last;
          }
        }
      }
    }
    return last;
  }

  private boolean isChange(KeyPage keys, int entry) {
    if (passedOver == MOST_PASSED_OVER) {
      return true;
    }
    long commit = keys.mark(entry).commit();
    Rows row = source.find(keys.keys(), entry);
    boolean change = row != null && isChange(source.table(), row, commit);
    passedOver += change ? 0 : 1;
    return change;
  }

  /** Whether what a commit did to one row shows in the feed. */
  public static boolean isChange(Table table, Rows row, long commit) {
    RowReplay.Reading reading = new RowReplay.Reading(
        table.id(), List.of(), id -> null, table.definition().lifetimes());
    return new RowReplay(row, reading, commit, commit, commit).step(row, commit) != null;
  }
}
