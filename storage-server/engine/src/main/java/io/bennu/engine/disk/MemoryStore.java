package io.bennu.engine.disk;

import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Entries on the heap, for a database that has no files. */
public final class MemoryStore implements KeyValueStore {
  private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

  @Override
  public synchronized byte @Nullable [] get(byte[] key) {
    return entries.get(key);
  }

  @Override
  public synchronized void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
    entries.subMap(new byte[] {prefix}, new byte[] {(byte) (prefix + 1)}).forEach(visitor);
  }

  @Override
  public synchronized void write(Edits edits, boolean force) {
    for (int i = 0; i < edits.size(); i++) {
      byte[] value = edits.value(i);
      if (value == null) {
        entries.remove(edits.key(i));
      } else {
        entries.put(edits.key(i), value);
      }
    }
  }

  @Override
  public synchronized void close() {
    entries.clear();
  }
}
