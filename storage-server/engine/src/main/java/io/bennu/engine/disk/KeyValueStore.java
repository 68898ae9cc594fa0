package io.bennu.engine.disk;

import io.bennu.api.key.Key;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Where pages, tablet manifests and the catalog lie. Any thread may call it. */
public interface KeyValueStore extends AutoCloseable {
  /** One entry's value, to be read a stretch at a time for as long as the entry exists. */
  interface Value {
    /** Copies to the start of the target. Returns false if the value lacks those bytes. */
    boolean read(int from, int length, byte[] target);

    /** Whether someone has deleted its file, which can be read only for as long as it is open. */
    default boolean isUnlinked() {
      return false;
    }

    /** Names the place of a byte, for an error. */
    default String describe(int position) {
      return "byte " + position;
    }
  }

  byte @Nullable [] get(byte[] key);

  default Value open(byte[] key) {
    return (from, length, target) -> {
      byte[] value = get(key);
      if (value == null || value.length < from + length) {
        return false;
      }
      System.arraycopy(value, from, target, 0, length);
      return true;
    };
  }

  /** Visits the entries whose key starts with this byte, in key order. */
  void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor);

  /**
   * The entries of these kinds at one moment, forced or not. It writes nothing. The value of a
   * {@link EntryKind#PART} means nothing. The default is for a store that writes under its monitor.
   */
  default NavigableMap<Key, byte[]> snapshot(Set<EntryKind> kinds) {
    NavigableMap<Key, byte[]> found = new TreeMap<>();
    synchronized (this) {
      for (EntryKind kind : kinds) {
        forEach(kind.prefix(), (key, value) -> found.put(Key.wrap(key), value));
      }
    }
    return found;
  }

  /**
   * Applies all of the edits or none. After a crash, the batches that survive are the oldest ones.
   * If it throws, it has applied none; but after {@code COMMIT_OUTCOME_UNKNOWN} the next opening
   * may find them, and nothing more is written until then. An unforced write fails only for a new
   * part.
   *
   * @param force whether to wait until this batch and all before it are on the disk
   */
  void write(Edits edits, boolean force);

  /** Gives the space of deleted entries back now. */
  default void reclaim() {}

  /** Starts to do so in the background if that is worth it, as it is once the disk is full. */
  default void reclaimIfDue() {}

  @Override
  void close();
}
