package io.bennu.engine.image;

import io.bennu.api.key.Key;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.disk.LogImage;
import java.util.EnumSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The entries and the log as they were between two commits. Until it is closed, the blobs that
 * those entries name are not deleted.
 */
public final class Image implements AutoCloseable {
  private final KeyValueStore live;
  private final Readers.Pins pins;
  private final LogImage log;
  private final NavigableMap<Key, byte[]> entries;
  private final Set<Long> garbage;
  private final long millis;

  /** Needs the commit lock, which keeps DDL from coming between the log and the entries. */
  private Image(EngineParts engine, Readers.Pins pins) {
    this.live = engine.entries();
    this.pins = pins;
    engine.timeline().settle(Long.MAX_VALUE);
    this.millis = engine.timeline().clock().nowMillis();
    // The log first: it is trimmed only once the entries no longer need what it loses.
    this.log = engine.log().image();
    try {
      this.entries = live.snapshot(EnumSet.complementOf(EnumSet.of(EntryKind.PART)));
    } catch (RuntimeException | Error e) {
      log.close();
      throw e;
    }
    NavigableMap<Key, byte[]> marks = ofKind(entries, EntryKind.GARBAGE);
    this.garbage = ids(marks);
    marks.clear();
  }

  /** Commits wait while the small entries are read, and no longer. */
  public static Image take(EngineParts engine) {
    Readers.Pins pins = engine.readers().newSession();
    try {
      var unused = pins.pinTablets(null);
      return engine.timeline().locked(() -> new Image(engine, pins));
    } catch (RuntimeException | Error e) {
      pins.close();
      throw e;
    }
  }

  /** A view of the entries of one kind, whose keys start with these numbers. */
  static NavigableMap<Key, byte[]> ofKind(
      NavigableMap<Key, byte[]> entries, EntryKind kind, long... numbers) {
    Key start = Key.wrap(kind.key(numbers));
    return entries.subMap(start, true, start.afterPrefix(), false);
  }

  /** The first number of each key. */
  public static Set<Long> ids(NavigableMap<Key, byte[]> entries) {
    return entries.keySet().stream()
        .map(key -> EntryKind.number(key.bytes(), 0))
        .collect(Collectors.toSet());
  }

  public long millis() {
    return millis;
  }

  public LogImage log() {
    return log;
  }

  /** All but those of single blobs. To read only. */
  public NavigableMap<Key, byte[]> entries() {
    return entries;
  }

  /** The ids of the blobs that recovery would delete. */
  public Set<Long> garbage() {
    return garbage;
  }

  /** A blob's bytes and then its seal, from the disk. */
  public KeyValueStore.Value blob(long id) {
    return live.open(EntryKind.PART.key(id));
  }

  @Override
  public void close() {
    pins.close();
    log.close();
  }
}
