package io.bennu.engine.shared;

import io.bennu.api.key.Key;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.KeyValueStore;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A copy of a cluster's entries. A write goes to the cluster, and comes back from there. */
public final class MirroredEntries implements KeyValueStore {
  private final Cluster cluster;
  private final ConcurrentNavigableMap<Key, byte[]> entries = new ConcurrentSkipListMap<>();

  public MirroredEntries(Cluster cluster) {
    this.cluster = cluster;
  }

  /**
   * Applies the cluster's edits, and returns the entries that differ now. One thread at a time.
   *
   * @param whole whether every other entry is gone
   */
  public NavigableMap<Key, Optional<byte[]>> follow(Edits edits, boolean whole) {
    NavigableMap<Key, Optional<byte[]>> changed = new TreeMap<>();
    if (whole) {
      entries.keySet().forEach(key -> changed.put(key, Optional.empty()));
    }
    edits.forEach((key, value) -> changed.put(Key.wrap(key), Optional.ofNullable(value)));
    changed
        .entrySet()
        .removeIf(
            each -> Arrays.equals(entries.get(each.getKey()), each.getValue().orElse(null)));
    changed.forEach((key, value) -> entries.compute(key, (same, old) -> value.orElse(null)));
    return changed;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return entries.get(Key.wrap(key));
  }

  @Override
  public void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
    Key first = Key.wrap(new byte[] {prefix});
    entries
        .subMap(first, first.afterPrefix())
        .forEach((key, value) -> visitor.accept(key.bytes(), value));
  }

  @Override
  public void write(Edits edits, boolean force) {
    cluster.write(edits);
  }

  @Override
  public void reclaim() {
    // The cluster's own compactions do it.
  }

  @Override
  public void close() {
    // It holds only memory.
  }
}
