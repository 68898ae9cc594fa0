package io.bennu.engine.image;

import io.bennu.api.key.Key;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An {@link Image} as a store that can only be read. */
record ImageEntries(Image image) implements KeyValueStore {
  @Override
  public byte @Nullable [] get(byte[] key) {
    return image.entries().get(Key.wrap(key));
  }

  @Override
  public Value open(byte[] key) {
    return image.blob(EntryKind.number(key, 0));
  }

  @Override
  public void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
    Key start = Key.wrap(new byte[] {prefix});
    image
        .entries()
        .subMap(start, start.afterPrefix())
        .forEach((key, value) -> visitor.accept(key.bytes(), value));
  }

  @Override
  public void write(Edits edits, boolean force) {
    throw new IllegalStateException("an image cannot be changed");
  }

  @Override
  public void close() {
    // The image has its own owner.
  }
}
