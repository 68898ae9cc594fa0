package io.bennu.engine;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.disk.Log;
import io.bennu.engine.disk.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Entries and a log on the heap that outlive an engine, and can run a hook at each write of a blob.
 */
final class Disk {
  private final MemoryStore entries = new MemoryStore();
  private final List<byte[]> records = new ArrayList<>();
  private final AtomicInteger partsRead = new AtomicInteger();

  /** Runs in the middle of compactions, when they hold no lock. */
  volatile Runnable onBlobWrite = () -> {};

  /** Thrown by the next append to the log, if set. */
  volatile RuntimeException logFailure;

  Engine open(Resources resources) {
    return new Engine(new Entries(), new Records(), resources, () -> {});
  }

  int partsRead() {
    return partsRead.get();
  }

  long storedBytes() {
    AtomicLong bytes = new AtomicLong();
    entries.forEach(EntryKind.PART.prefix(), (key, value) -> bytes.addAndGet(value.length));
    return bytes.get();
  }

  synchronized int logRecords() {
    return records.size();
  }

  private final class Entries implements KeyValueStore {
    @Override
    public byte[] get(byte[] key) {
      partsRead.incrementAndGet();
      return entries.get(key);
    }

    @Override
    public void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
      entries.forEach(prefix, visitor);
    }

    @Override
    public void write(Edits edits, boolean force) {
      entries.write(edits, force);
      if (!force) {
        onBlobWrite.run();
      }
    }

    @Override
    public void reclaim() {}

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
      records.forEach(
          record -> visitor.accept(new ByteReader(record, HEADER_BYTES, record.length)));
    }

    @Override
    public void append(List<ByteWriter> added, boolean force) {
      if (logFailure != null) {
        throw logFailure;
      }
      synchronized (Disk.this) {
        added.forEach(record -> records.add(record.toArray()));
      }
    }

    @Override
    public void trim(long firstNeededCommit) {
      synchronized (Disk.this) {
        records.removeIf(record -> Bytes.getLong(record, HEADER_BYTES) < firstNeededCommit);
      }
    }

    @Override
    public long byteSize() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
