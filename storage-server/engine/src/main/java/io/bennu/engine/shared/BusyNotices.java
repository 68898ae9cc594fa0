package io.bennu.engine.shared;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.RecordCodec;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Tells a cluster's other processes which tables this one is busy with. A notice is an entry of the
 * catalog, and counts for as long as its process lives. Any thread may call it.
 */
public final class BusyNotices {

  private final KeyValueStore entries;
  private final SharedWork work;
  private final BackgroundRetries retries;
  private final RecordCodec<Occupation> codec = RecordCodec.of(Occupation.class);
  private final AtomicLong lastNumber = new AtomicLong();

  public BusyNotices(KeyValueStore entries, SharedWork work, BackgroundRetries retries) {
    this.entries = entries;
    this.work = work;
    this.retries = retries;
  }

  /** Needs the lock of DDL. */
  public Notice post(Occupation occupation) {
    Notice notice = new Notice(work.processId(), lastNumber.incrementAndGet());
    Edits edits = new Edits();
    edits.put(notice.key(), codec.toBytes(occupation));
    try {
      entries.write(edits, true);
    } catch (BennuException e) {
      notice.withdraw();
      throw e;
    }
    return notice;
  }

  /** Whether a living process has such a one. */
  public boolean anyLive(Predicate<Occupation> wanted) {
    return all().entrySet().stream()
        .anyMatch(each -> wanted.test(each.getValue()) && each.getKey().counts());
  }

  /** The greatest id that any of them has set aside. */
  public long lastId() {
    return all().values().stream().mapToLong(Occupation::lastId).max().orElse(0);
  }

  public void removeDead() {
    all().keySet().stream().filter(notice -> !notice.counts()).forEach(Notice::withdraw);
  }

  private Map<Notice, Occupation> all() {
    Map<Notice, Occupation> all = new HashMap<>();
    entries.forEach(
        EntryKind.BUSY.prefix(),
        (key, value) -> all.put(
            new Notice(EntryKind.number(key, 0), EntryKind.number(key, 1)),
            codec.fromBytes(value)));
    return all;
  }

  /** One of them. */
  public final class Notice {
    private final long processId;
    private final long number;

    private Notice(long processId, long number) {
      this.processId = processId;
      this.number = number;
    }

    private byte[] key() {
      return EntryKind.BUSY.key(processId, number);
    }

    /** If it does, no process has passed it over so far. */
    public boolean counts() {
      return work.isAlive(processId);
    }

    /** If the cluster is out of reach, this goes on in the background. */
    public void withdraw() {
      Edits edits = new Edits();
      edits.delete(key());
      retries.nowOrLater(() -> {
        entries.write(edits, true);
        return true;
      });
    }
  }
}
