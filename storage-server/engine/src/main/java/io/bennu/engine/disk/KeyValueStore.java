package io.bennu.engine.disk;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Where pages, tablet manifests and the catalog lie. Any thread may call it. */
public interface KeyValueStore extends AutoCloseable {
  byte @Nullable [] get(byte[] key);

  /** Visits the entries whose key starts with this byte, in key order. */
  void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor);

  /**
   * Applies all of the edits or none. After a crash, the batches that survive are the oldest ones.
   *
   * @param force whether to wait until this batch and all before it are on the disk
   */
  void write(Edits edits, boolean force);

  /** Gives the space of deleted entries back now. */
  void reclaim();

  @Override
  void close();
}
