package io.bennu.engine.blob;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Creates and deletes blobs. A blob is marked as garbage whenever no manifest names it, from its
 * writing until it is attached and from its detaching until it is deleted, so a crash leaks none.
 */
public final class BlobStore {
  private final KeyValueStore entries;
  private final PartCache cache;
  private final AtomicLong lastId;
  private final Set<Blob> drafts = ConcurrentHashMap.newKeySet();

  /** Deletes the garbage that the last process left. */
  public BlobStore(KeyValueStore entries, PartCache cache) {
    this.entries = entries;
    this.cache = cache;
    this.lastId = new AtomicLong();
    List<Blob> garbage = new ArrayList<>();
    entries.forEach(
        EntryKind.GARBAGE.prefix(),
        (key, reference) -> garbage.add(open(new ByteReader(reference))));
    delete(garbage);
  }

  private BlobStore(BlobStore shared) {
    this.entries = shared.entries;
    this.cache = shared.cache;
    this.lastId = shared.lastId;
  }

  /** The same store with drafts of its own, for work that goes on beside other work. */
  public BlobStore forJob() {
    return new BlobStore(this);
  }

  /** Every blob in a manifest must be opened before any is created. */
  public Blob open(ByteReader reference) {
    long id = reference.getLong();
    lastId.accumulateAndGet(id, Math::max);
    return new Blob(this, id, reference.getCount());
  }

  /** The blob is durable once a later forced write has {@link #attach attached} it. */
  public Blob create(List<byte[]> parts) {
    Blob blob = new Blob(this, lastId.incrementAndGet(), parts.size());
    drafts.add(blob);
    Edits edits = new Edits();
    detach(blob, edits);
    for (int part = 0; part < parts.size(); part++) {
      edits.put(EntryKind.PART.key(blob.id(), part), parts.get(part));
    }
    entries.write(edits, false);
    return blob;
  }

  public void attach(Blob blob, Edits edits) {
    blob.store().drafts.remove(blob);
    edits.delete(EntryKind.GARBAGE.key(blob.id()));
  }

  /** Deletes the blobs that were created and never attached, as by a compaction that failed. */
  public void deleteDrafts() {
    delete(drafts);
    drafts.clear();
  }

  public void detach(Blob blob, Edits edits) {
    ByteWriter reference = new ByteWriter(16);
    blob.writeReference(reference);
    edits.put(EntryKind.GARBAGE.key(blob.id()), reference.toArray());
  }

  /** The blobs must be detached, and beyond the reach of every reader. */
  public void delete(Collection<Blob> blobs) {
    if (blobs.isEmpty()) {
      return;
    }
    Edits edits = new Edits();
    for (Blob blob : blobs) {
      blob.uncache();
      for (int part = 0; part < blob.partCount(); part++) {
        edits.delete(EntryKind.PART.key(blob.id(), part));
      }
      edits.delete(EntryKind.GARBAGE.key(blob.id()));
    }
    entries.write(edits, false);
  }

  byte[] read(long id, int part) {
    byte[] bytes = entries.get(EntryKind.PART.key(id, part));
    if (bytes == null) {
      throw SqlError.DAMAGED_DATA.with(
          "Part " + part + " of blob " + id + " is missing. Restore the folder from a copy.");
    }
    return bytes;
  }

  public PartCache cache() {
    return cache;
  }
}
