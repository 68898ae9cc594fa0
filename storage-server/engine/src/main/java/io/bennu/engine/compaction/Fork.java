package io.bennu.engine.compaction;

import io.bennu.api.error.BennuException;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionedRows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.journal.JournalDraft;
import io.bennu.engine.journal.JournalStore;
import io.bennu.engine.tablet.AdoptedRows;
import io.bennu.engine.tablet.Cut;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A private copy of a table's tablets, to which one commit of any size is applied with no log and
 * no lock. Its blobs are drafts until {@link Compactor#attach} puts it in the table's place, so a
 * failure or a crash leaves nothing to undo. Nobody else may write to the table meanwhile. One
 * thread at a time.
 */
public final class Fork implements AutoCloseable {
  private final Table table;
  private final Expiry expiry;
  private final Sizes sizes;
  private final BlobStore blobs;
  private final JournalDraft journal;

  /** For each private tablet, the one with the same runs that the table is to have. */
  private final Map<Tablet, Tablet> results = new HashMap<>();

  private Tablets tablets;
  private long lastId;
  private long commit;
  private long deltaBytes;

  /** The table has nothing in memory. */
  Fork(Table table, Expiry expiry, Sizes sizes, EngineParts engine) {
    this.table = table;
    this.expiry = expiry;
    this.sizes = sizes;
    this.blobs = engine.blobs().forJob();
    this.journal = new JournalDraft(new JournalStore(engine.entries(), blobs));
    this.tablets = new Tablets(writable(table.tablets().list()));
    this.lastId = tablets.list().stream().mapToLong(Tablet::id).max().orElseThrow();
    table.setForked(true);
  }

  /** Copies that take more of a commit, though their runs may hold a part of it. */
  private List<Tablet> writable(List<Tablet> originals) {
    List<Tablet> copies = new ArrayList<>();
    for (Tablet tablet : originals) {
      Tablet copy = new Tablet(tablet.id(), tablet.range(), tablet.runs(), 0, tablet.horizon());
      results.put(copy, tablet);
      copies.add(copy);
    }
    return copies;
  }

  /** Every write has the same commit number, and all writes to one key come between two flushes. */
  public void apply(KeyedWrite write, Stamp stamp) {
    commit = stamp.commit();
    tablets.apply(write, stamp, (tablet, bytes) -> deltaBytes += bytes);
    if (table.definition().isNamed()) {
      journal.add(write, commit);
    }
  }

  /** Adds rows that it has none of, with versions of any commits up to this one. */
  public void adopt(VersionedRows rows, long lastCommit) {
    commit = lastCommit;
    KeyedWrite keys = rows.keyed(table.rowKeys(), table.definition().current());
    deltaBytes += AdoptedRows.add(tablets, keys, rows.versions(), lastCommit);
  }

  /** The memory that a flush would free. */
  public long deltaBytes() {
    return deltaBytes;
  }

  /** Writes out all that was applied. */
  public void flush() {
    journal.flush();
    for (Tablet tablet : tablets.list()) {
      if (tablet.delta().firstCommit() != Delta.EMPTY) {
        Cut cut = new Cut(commit, tablet.delta().newRows());
        List<Tablet> successors = new TabletRewrite(
                tablet, cut, Depth.MINOR, expiry, sizes, blobs, () -> {})
            .hurried()
            .run(() -> ++lastId);
        results.remove(tablet);
        tablets = tablets.replace(tablet, writable(successors));
      }
    }
    deltaBytes = 0;
  }

  Table table() {
    return table;
  }

  BlobStore blobs() {
    return blobs;
  }

  JournalDraft journal() {
    return journal;
  }

  /** The table's tablets after the commit, as of the last flush. Those untouched are the same. */
  public List<Tablet> result() {
    return List.copyOf(results.values());
  }

  /** Deletes the blobs that were not attached, and lets compaction have the table again. */
  @Override
  public void close() {
    table.setForked(false);
    try {
      blobs.deleteDrafts();
    } catch (BennuException ignored) {
      // They are marked as garbage, so the next opening deletes them.
    }
  }
}
