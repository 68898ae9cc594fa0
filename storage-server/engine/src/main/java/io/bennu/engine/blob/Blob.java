package io.bennu.engine.blob;

import io.bennu.api.io.ByteWriter;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Numbered parts that were written together and never change. Each is read and cached alone. */
public final class Blob {
  /** The cache is told of one use in this many. */
  private static final int USE_SAMPLE = 16;

  private final BlobStore store;
  private final long id;
  private final AtomicReferenceArray<@Nullable Part> slots;

  Blob(BlobStore store, long id, int partCount) {
    this.store = store;
    this.id = id;
    this.slots = new AtomicReferenceArray<>(partCount);
  }

  /** A part must always be read with the same decoder. */
  @SuppressWarnings("unchecked")
  public <T extends Part> T get(int part, Function<byte[], T> decoder) {
    Part cached = slots.get(part);
    if (cached == null) {
      return cache(part, decoder.apply(store.read(id, part)));
    }
    noteUse(part);
    return (T) cached;
  }

  /** The stored bytes of a part, past the cache. */
  public byte[] read(int part) {
    return store.read(id, part);
  }

  private void noteUse(int part) {
    if ((ThreadLocalRandom.current().nextInt() & (USE_SAMPLE - 1)) == 0) {
      store.cache().touch(new PartCache.Slot(this, part));
    }
  }

  /** Offers a part's decoded form to the cache, and returns it. */
  public <T extends Part> T cache(int part, T decoded) {
    slots.set(part, decoded);
    store.cache().add(new PartCache.Slot(this, part), decoded.byteSize());
    return decoded;
  }

  /** Frees the cache of this blob. It can still be read. */
  public void uncache() {
    for (int part = 0; part < slots.length(); part++) {
      store.cache().remove(new PartCache.Slot(this, part));
      evict(part);
    }
  }

  void evict(int part) {
    slots.set(part, null);
  }

  BlobStore store() {
    return store;
  }

  long id() {
    return id;
  }

  int partCount() {
    return slots.length();
  }

  /** Writes the reference that {@link BlobStore#open} reads. */
  public void writeReference(ByteWriter out) {
    out.putLong(id);
    out.putCount(partCount());
  }
}
