package io.bennu.engine.blob;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Damage;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.engine.disk.KeyValueStore;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Numbered parts that were written together and never change, after any {@link Chunks} that their
 * writer reads for itself. It has a slot in the cache for each part, and perhaps further ones.
 */
public final class Blob {
  /** The cache is told of one small use in this many. */
  private static final int USE_SAMPLE = 16;

  private static final int LARGE_USE_SAMPLE = 2;
  private static final int SAMPLE_WITH_ROOM = 32;

  /** Far above the two that a group has for each column. */
  private static final int MOST_FURTHER_SLOTS = 1 << 18;

  private static final String CHUNK = "The chunk of blob ";

  private final BlobStore store;
  private final long id;
  private final int[] partBounds;
  private final AtomicReferenceArray<@Nullable Part> slots;
  private long heldBytes;
  private volatile KeyValueStore.@Nullable Value value;

  Blob(BlobStore store, long id, int[] partBounds, int slotCount) {
    this.store = store;
    this.id = id;
    this.partBounds = partBounds;
    this.slots = new AtomicReferenceArray<>(slotCount);
  }

  static Blob read(BlobStore store, ByteReader in) {
    long id = in.getLong();
    int[] bounds = new int[in.getItemCount()];
    Arrays.setAll(bounds, index -> in.getCount());
    return new Blob(store, id, bounds, in.getCountUpTo(bounds.length + MOST_FURTHER_SLOTS));
  }

  /** Writes the reference that {@link BlobStore#open} reads. */
  public void writeReference(ByteWriter out) {
    out.putLong(id);
    out.putCount(partBounds.length);
    Arrays.stream(partBounds).forEach(out::putCount);
    out.putCount(slots.length());
  }

  /** A part must always be read with the same decoder. */
  @SuppressWarnings("unchecked")
  public <T extends Part> T get(int part, Function<byte[], T> decoder) {
    Part cached = cached(part, false);
    return cached == null ? cache(part, decode(part, decoder)) : (T) cached;
  }

  /** What the decoder makes of a part's bytes, from the disk. */
  public <T> T decode(int part, Function<byte[], T> decoder) {
    try {
      return decoder.apply(read(part));
    } catch (RuntimeException e) {
      throw undecodable(e);
    }
  }

  /** What to throw for a failure to read or decode its chunks. */
  public RuntimeException undecodable(RuntimeException failure) {
    boolean named =
        failure instanceof BennuException known && known.getMessage().startsWith(CHUNK);
    return named ? failure : Damage.in("Blob " + id, failure);
  }

  /** What the slot holds. A large use, such as a scan's, counts for more in a full cache. */
  public @Nullable Part cached(int slot, boolean largeUse) {
    Part cached = slots.get(slot);
    if (cached != null) {
      int sample =
          store.cache().hasRoom() ? SAMPLE_WITH_ROOM : largeUse ? LARGE_USE_SAMPLE : USE_SAMPLE;
      if ((ThreadLocalRandom.current().nextInt() & (sample - 1)) == 0) {
        store.cache().touch(new PartCache.Slot(this, slot), sample);
      }
    }
    return cached;
  }

  /** A part's bytes, from the disk. */
  public byte[] read(int part) {
    int start = Objects.checkFromToIndex(partBounds[part], partBounds[part + 1], length());
    byte[] chunk = new byte[partBounds[part + 1] - start];
    fetch(index -> partBounds[index], part, part + 1, chunk);
    return Lz4.readAll(new ByteReader(chunk));
  }

  /** Reads the chunks from {@code first} up to {@code end}, given where each of them starts. */
  public Window readChunks(IntUnaryOperator starts, int first, int end) {
    int from = starts.applyAsInt(first);
    int to = starts.applyAsInt(end);
    Window window = Window.find(this, from, to);
    if (!window.shows(this, from, to)) {
      Objects.checkFromToIndex(from, to, length());
      fetch(starts, first, end, window.empty(to - from));
      window.show(this, from, to);
    }
    return window;
  }

  private void fetch(IntUnaryOperator starts, int first, int end, byte[] target) {
    KeyValueStore.Value stored = value;
    if (stored == null) {
      stored = store.valueOf(id);
      value = stored;
    }
    int origin = starts.applyAsInt(first);
    store.cache().countMiss(starts.applyAsInt(end) - origin);
    if (!stored.read(origin, starts.applyAsInt(end) - origin, target)) {
      throw damaged("is missing", stored.describe(origin));
    }
    for (int chunk = first, from = origin; chunk < end; chunk++) {
      int to = starts.applyAsInt(chunk + 1);
      if (!Chunks.isIntact(target, from - origin, to - origin, id, from)) {
        throw damaged("fails its checksum", stored.describe(from));
      }
      from = to;
    }
  }

  private BennuException damaged(String fault, String place) {
    return SqlError.DAMAGED_DATA.with(
        CHUNK + id + " at " + place + " " + fault + ". Restore the folder from a copy.");
  }

  /** Offers a part's decoded form to the cache, and returns it. */
  public <T extends Part> T cache(int slot, T decoded) {
    slots.set(slot, decoded);
    store.cache().add(new PartCache.Slot(this, slot), decoded.byteSize());
    return decoded;
  }

  /** Sets how much the budget counts for what was read of it and is kept outside the cache. */
  public synchronized void countAsHeld(long bytes) {
    store.cache().budget().reserve(MemoryBudget.Use.MANIFESTS, bytes - heldBytes);
    heldBytes = bytes;
  }

  /** Frees the cache and the budget of this blob. It can still be read. */
  public void uncache() {
    countAsHeld(0);
    for (int slot = 0; slot < slots.length(); slot++) {
      if (slots.getAndSet(slot, null) != null) {
        store.cache().remove(new PartCache.Slot(this, slot));
      }
    }
    store.cache().measure();
  }

  public PartCache cache() {
    return store.cache();
  }

  void evict(int slot) {
    slots.set(slot, null);
  }

  public BlobStore store() {
    return store;
  }

  public long id() {
    return id;
  }

  public int partCount() {
    return partBounds.length - 1;
  }

  /** Its size on the disk, without its {@link Seal}. */
  public int length() {
    return partBounds[partBounds.length - 1];
  }
}
