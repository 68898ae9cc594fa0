package io.bennu.engine.journal;

import io.bennu.api.vector.BytesVector;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.List;

/**
 * The keys that each commit wrote to one table, each once. Like a delta, the newest lie in memory
 * and are recovered from the log, so {@link JournalStore} must store them before any tablet is
 * written out. Any thread may read it.
 *
 * <p>A commit that was taken back, or lost with the power, may leave entries. No row has a version
 * of that commit, which is how readers tell.
 */
public final class Journal {
  private List<PageRef.Stored> stored = List.of();
  private final List<PageRef> sealed = new ArrayList<>();
  private OpenPage open = new OpenPage();
  private Losses losses = Losses.NONE;
  private long storedCommit;
  private long lastPosition;
  private long lastCommit;

  /**
   * Adds the keys of a write that has been applied, unless they are stored already. Needs the
   * commit lock.
   */
  public synchronized void add(KeyedWrite write, long commit) {
    if (commit <= storedCommit) {
      return;
    }
    BytesVector keys = write.keys();
    for (int from = 0; from < keys.entryCount(); ) {
      int to = write.nextRepeat(from);
      while (from < to) {
        if (open.isFull()) {
          seal(new OpenPage(open));
        }
        long position = commit == lastCommit ? lastPosition + 1 : commit;
        int added = open.add(keys, from, to, commit, position);
        lastPosition = position + added - 1;
        lastCommit = commit;
        from += added;
      }
      from++;
    }
  }

  private void seal(OpenPage next) {
    sealed.add(new PageRef.InMemory(open.view()));
    open = next;
  }

  /** No later commit may have a number up to this. */
  public synchronized long lastPosition() {
    return lastPosition;
  }

  public synchronized Entries entries() {
    List<PageRef> inMemory = new ArrayList<>(sealed);
    if (!open.isEmpty()) {
      inMemory.add(new PageRef.InMemory(open.view()));
    }
    return new Entries(stored, inMemory, losses);
  }

  /** The entries, in pages that will grow no more. Needs the commit lock. */
  public synchronized Entries sealedEntries() {
    if (!open.isEmpty()) {
      seal(new OpenPage());
    }
    return entries();
  }

  /**
   * Space can be given back once this commit has expired: the first blob, or failing that the pages
   * in memory. The greatest long if there is next to none.
   */
  public synchronized long firstFreeingCommit() {
    if (stored.isEmpty()) {
      return sealed.isEmpty() ? Long.MAX_VALUE : lastCommit;
    }
    int last = 0;
    while (last + 1 < stored.size() && stored.get(last + 1).part() > 0) {
      last++;
    }
    return stored.get(last).last().commit();
  }

  /** Takes these pages in the place of the stored ones and of so many of the sealed ones. */
  synchronized void replace(List<PageRef.Stored> pages, int sealedCount, Losses lost) {
    stored = pages;
    sealed.subList(0, sealedCount).clear();
    losses = lost;
    Mark last = pages.isEmpty() ? lost.cut() : pages.get(pages.size() - 1).last();
    storedCommit = last.commit();
    lastPosition = Math.max(lastPosition, last.position());
  }
}
