package io.bennu.engine;

import io.bennu.api.Database;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.disk.Log;
import io.bennu.engine.disk.MemoryStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What a database has on disk, held on the heap so that it is quick to copy, alter and open. Its
 * engines have a clock that stands still, and compact only when asked.
 */
public final class DiskImage {
  private static final long NOW = 1_700_000_000_000L;
  private static final Resources RESOURCES = new Resources(
      new PartCache(1 << 24),
      new Maintenance(1L << 30),
      Sizes.DEFAULT,
      new CommitMemory.Pool(1 << 26),
      () -> NOW);

  private final MemoryStore entries = new MemoryStore();
  private final List<byte[]> records = new ArrayList<>();
  private volatile boolean written;

  /** The database writes to this image. */
  public Database open() {
    Engine engine = new Engine(new Entries(), new Records(), RESOURCES, () -> {});
    RESOURCES.maintenance().leave(engine.compactor());
    written = false;
    return engine;
  }

  public static void compact(Database opened, Depth depth) {
    Engine engine = (Engine) opened;
    List.copyOf(engine.parts().catalog().all())
        .forEach(table -> engine.compactor().compact(table, depth));
  }

  /** What a crash would leave now. The copy shares this image's arrays. */
  public DiskImage copy() {
    DiskImage copy = new DiskImage();
    Edits all = new Edits();
    for (EntryKind kind : EntryKind.values()) {
      entries.forEach(kind.prefix(), all::put);
    }
    copy.entries.write(all, true);
    copy.records.addAll(records);
    return copy;
  }

  /** A copy in which one entry has another value. */
  public DiskImage with(byte[] key, byte[] value) {
    DiskImage copy = copy();
    Edits edits = new Edits();
    edits.put(key, value);
    copy.entries.write(edits, true);
    return copy;
  }

  /** Whether anything was stored since it was opened. */
  public boolean wasWritten() {
    return written;
  }

  /** The log, to read or alter: each record from its commit number on. */
  public List<byte[]> records() {
    return records;
  }

  public KeyValueStore entries() {
    return entries;
  }

  private final class Entries implements KeyValueStore {
    @Override
    public byte[] get(byte[] key) {
      return entries.get(key);
    }

    @Override
    public void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
      entries.forEach(prefix, visitor);
    }

    @Override
    public void write(Edits edits, boolean force) {
      written = true;
      entries.write(edits, force);
    }

    @Override
    public void close() {}
  }

  private final class Records implements Log {
    @Override
    public boolean keepsRecords() {
      return true;
    }

    @Override
    public void replay(Consumer<ByteReader> visitor) {
      records.forEach(record -> visitor.accept(new ByteReader(record)));
    }

    @Override
    public void append(List<ByteWriter> added, boolean force) {
      written = true;
      added.forEach(
          each -> records.add(Arrays.copyOfRange(each.array(), HEADER_BYTES, each.size())));
    }

    @Override
    public void trim(long firstNeededCommit) {
      records.removeIf(record -> new ByteReader(record).getLong() < firstNeededCommit);
    }

    @Override
    public long byteSize() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
