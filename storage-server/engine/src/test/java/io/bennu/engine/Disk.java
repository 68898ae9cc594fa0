package io.bennu.engine;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.disk.Log;
import io.bennu.engine.disk.MemoryStore;
import io.bennu.engine.tablet.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Entries and a log on the heap that outlive an engine, and can run a hook at each write of a blob.
 */
final class Disk {
  private final MemoryStore entries = new MemoryStore();
  private final List<Edits> written = new ArrayList<>();
  private int forcedEdits;
  private long forcedCommit;
  private final List<byte[]> records = new ArrayList<>();
  private final AtomicInteger partsRead = new AtomicInteger();
  private final Set<Long> blobsRead = ConcurrentHashMap.newKeySet();

  /** Runs in the middle of compactions, when they hold no lock. */
  volatile Runnable onBlobWrite = () -> {};

  /** Runs before and after each forced write of entries. */
  volatile Runnable onForcedWrite = () -> {};

  /** Runs at each read of a part. */
  volatile Runnable onRead = () -> {};

  /** Runs at the start of each append to the log. */
  volatile Runnable onAppend = () -> {};

  /** Thrown by the next append to the log, if set. */
  volatile RuntimeException logFailure;

  Engine open(Resources resources) {
    return new Engine(new Entries(), new Records(), resources, () -> {});
  }

  /** A disk with only what had been forced to this one. */
  synchronized Disk afterPowerLoss() {
    Disk survivor = new Disk();
    written.subList(0, forcedEdits).forEach(edits -> survivor.new Entries().write(edits, true));
    records.stream()
        .filter(record -> Bytes.getLong(record, Log.HEADER_BYTES) <= forcedCommit)
        .forEach(survivor.records::add);
    survivor.forcedCommit = forcedCommit;
    return survivor;
  }

  int partsRead() {
    return partsRead.get();
  }

  /** How many blobs have had a part read since {@link #forgetBlobsRead}. */
  int blobsRead() {
    return blobsRead.size();
  }

  void forgetBlobsRead() {
    blobsRead.clear();
  }

  /** The same, after the engine has read its runs' lists of groups. */
  void forgetBlobsRead(Engine engine) {
    for (Table table : engine.parts().catalog().all()) {
      table.tablets().list().forEach(tablet -> tablet.runs().forEach(Run::groups));
    }
    forgetBlobsRead();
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
      onRead.run();
      partsRead.incrementAndGet();
      if (key[0] == EntryKind.PART.prefix()) {
        blobsRead.add(EntryKind.number(key, 0));
      }
      return entries.get(key);
    }

    @Override
    public void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
      entries.forEach(prefix, visitor);
    }

    @Override
    public void write(Edits edits, boolean force) {
      if (force) {
        onForcedWrite.run();
      }
      synchronized (Disk.this) {
        entries.write(edits, force);
        written.add(edits);
        forcedEdits = force ? written.size() : forcedEdits;
      }
      (force ? onForcedWrite : onBlobWrite).run();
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
      records.forEach(
          record -> visitor.accept(new ByteReader(record, HEADER_BYTES, record.length)));
    }

    @Override
    public void append(List<ByteWriter> added, boolean force) {
      onAppend.run();
      if (logFailure != null) {
        throw logFailure;
      }
      synchronized (Disk.this) {
        added.forEach(record -> records.add(record.toArray()));
        if (force && !records.isEmpty()) {
          forcedCommit = Bytes.getLong(records.get(records.size() - 1), HEADER_BYTES);
        }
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
