package io.bennu.engine.journal;

import io.bennu.engine.disk.Edits;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The entries of one commit that is too large for memory, written out as they come. They join the
 * table's journal all at once, which must have nothing in memory.
 */
public final class JournalDraft {
  private final Journal recent = new Journal();
  private final List<PageRef.Stored> written = new ArrayList<>();
  private final JournalStore store;

  public JournalDraft(JournalStore store) {
    this.store = store;
  }

  /** As {@link Journal#add}. */
  public void add(KeyedWrite write, long commit) {
    recent.add(write, commit);
  }

  /** Moves the entries so far to blobs that nothing names yet. */
  public void flush() {
    List<PageRef> pages = recent.sealedEntries().inMemory();
    written.addAll(store.write(pages));
    recent.replace(List.of(), pages.size(), Losses.NONE);
  }

  /** Adds the edits that store what was flushed. */
  public void attach(long tableId, Edits edits) {
    store.attach(tableId, written, edits);
  }

  /** Call once those edits are written. Needs the commit lock. */
  public void showIn(Journal journal) {
    Entries old = journal.entries();
    journal.replace(
        Stream.concat(old.stored().stream(), written.stream()).toList(), 0, old.losses());
  }
}
