package io.bennu.engine.disk;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Puts and deletes for a {@link KeyValueStore}, in order. */
public final class Edits {
  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte @Nullable []> values = new ArrayList<>();

  public void put(byte[] key, byte[] value) {
    keys.add(key);
    values.add(value);
  }

  public void delete(byte[] key) {
    keys.add(key);
    values.add(null);
  }

  void addAll(Edits later) {
    keys.addAll(later.keys);
    values.addAll(later.values);
  }

  /** In order; the value of a delete is null. */
  public void forEach(BiConsumer<byte[], byte @Nullable []> visitor) {
    for (int index = 0; index < size(); index++) {
      visitor.accept(key(index), value(index));
    }
  }

  public boolean isEmpty() {
    return keys.isEmpty();
  }

  int size() {
    return keys.size();
  }

  byte[] key(int index) {
    return keys.get(index);
  }

  /** Null for a delete. */
  byte @Nullable [] value(int index) {
    return values.get(index);
  }
}
