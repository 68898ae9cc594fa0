package io.bennu.engine.blob;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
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
  /** The bits of an id above these count the openings of the database, so none is used twice. */
  private static final int SERIAL_BITS = 40;

  private final KeyValueStore entries;
  private final PartCache cache;
  private final AtomicLong lastId;
  private final Set<Blob> drafts = ConcurrentHashMap.newKeySet();

  /** Deletes the garbage that the last process left. */
  public BlobStore(KeyValueStore entries, PartCache cache) {
    this.entries = entries;
    this.cache = cache;
    byte[] epoch = entries.get(EntryKind.BLOB_EPOCH.key());
    this.lastId = new AtomicLong(epoch == null ? 0 : (Bytes.getLong(epoch, 0) + 1) << SERIAL_BITS);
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

  public Blob open(ByteReader reference) {
    return Blob.read(this, reference);
  }

  /** The blob is durable once a later forced write has {@link #attach attached} it. */
  public Blob create(List<byte[]> parts) {
    return create(newBlob(new ByteWriter(0)), parts, 0);
  }

  /** Starts a blob that has chunks of the caller's before its parts. It empties the buffer. */
  public Chunks newBlob(ByteWriter buffer) {
    return new Chunks(lastId.incrementAndGet(), buffer);
  }

  /** Ends a blob with its parts. The further slots are for what the caller makes of its chunks. */
  public Blob create(Chunks chunks, List<byte[]> parts, int furtherSlots) {
    int[] bounds = new int[parts.size() + 1];
    bounds[0] = chunks.out().size();
    for (int part = 0; part < parts.size(); part++) {
      Lz4.write(parts.get(part), 0, parts.get(part).length, chunks.out());
      bounds[part + 1] = chunks.endChunk();
    }
    Seal.append(chunks.out());
    Blob blob = new Blob(this, chunks.blobId(), bounds, parts.size() + furtherSlots);
    drafts.add(blob);
    Edits edits = new Edits();
    detach(blob, edits);
    byte[] epoch = new byte[Long.BYTES];
    Bytes.setLong(epoch, 0, blob.id() >>> SERIAL_BITS);
    edits.put(EntryKind.BLOB_EPOCH.key(), epoch);
    edits.put(EntryKind.PART.key(blob.id()), chunks.out().toArray());
    entries.write(edits, false);
    return blob;
  }

  public void attach(Blob blob, Edits edits) {
    blob.store().drafts.remove(blob);
    edits.delete(EntryKind.GARBAGE.key(blob.id()));
  }

  /**
   * Returns what makes today's drafts drafts again, should the edits that attach them be refused.
   */
  public Runnable keepDrafts() {
    List<Blob> kept = List.copyOf(drafts);
    return () -> drafts.addAll(kept);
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
      edits.delete(EntryKind.PART.key(blob.id()));
      edits.delete(EntryKind.GARBAGE.key(blob.id()));
    }
    entries.write(edits, false);
  }

  KeyValueStore.Value valueOf(long id) {
    return entries.open(EntryKind.PART.key(id));
  }

  public PartCache cache() {
    return cache;
  }
}
