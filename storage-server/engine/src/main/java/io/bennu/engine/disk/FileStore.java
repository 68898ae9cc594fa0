package io.bennu.engine.disk;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.key.Key;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Entries on a disk. The values of {@link EntryKind#PART} lie in {@link PageFiles}, and an index
 * holds their {@link Place}s and all other entries. Writes reach the index only when one is forced,
 * after the files, so it never names bytes that a crash can lose.
 */
public final class FileStore implements KeyValueStore {

  /** More edits than this are forced, to bound their memory. */
  private static final int MAX_PENDING = 10_000;

  /** Stands for a delete among the pending edits, by its identity. */
  private static final byte[] DELETED = new byte[0];

  private final KeyValueStore index;
  private final Volume volume;
  private final PageFiles files;
  private final FileCleaner cleaner;
  private final Map<Key, byte[]> pending = new ConcurrentHashMap<>();
  private final Object forcing = new Object();

  /** Takes over the index. */
  public FileStore(KeyValueStore index, DataFolder data) {
    this(index, data.volume(), data.pages(), data.sizes().pageFileBytes());
  }

  FileStore(KeyValueStore index, Volume volume, Path folder, int fileBytes) {
    this.index = index;
    this.volume = volume;
    this.files = new PageFiles(volume, folder, fileBytes);
    this.cleaner = new FileCleaner(this, files, volume, fileBytes);
  }

  private static boolean isInFile(byte[] key) {
    return key[0] == EntryKind.PART.prefix();
  }

  private byte @Nullable [] indexed(byte[] key) {
    byte[] value = pending.get(Key.wrap(key));
    return value == null ? index.get(key) : isDelete(value) ? null : value;
  }

  private static boolean isDelete(byte[] value) {
    return value == DELETED;
  }

  private @Nullable Place place(byte[] key) {
    byte[] bytes = indexed(key);
    return bytes == null ? null : Place.fromBytes(bytes);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    if (!isInFile(key)) {
      return indexed(key);
    }
    Place place = place(key);
    byte[] value = new byte[place == null ? 0 : place.length()];
    return open(key).read(0, value.length, value) ? value : null;
  }

  @Override
  public Value open(byte[] key) {
    return isInFile(key) ? new InFile(key) : KeyValueStore.super.open(key);
  }

  /** It remembers its place until that file is gone, which means that the value has moved. */
  private final class InFile implements Value {
    private final byte[] key;
    private @Nullable Place known;

    InFile(byte[] key) {
      this.key = key;
    }

    @Override
    public boolean read(int from, int length, byte[] target) {
      for (Place tried = known; tried == null || !files.read(tried, from, length, target); ) {
        Place found = place(key);
        if (found == null || found.equals(tried)) {
          return false;
        }
        known = found;
        tried = found;
      }
      return true;
    }

    @Override
    public boolean isUnlinked() {
      Place place = place(key);
      return place != null && Files.notExists(files.path(place.file())) && place.equals(place(key));
    }

    @Override
    public String describe(int position) {
      Place place = known;
      return place == null
          ? "no file"
          : "byte " + ((long) place.start() + position) + " of " + files.path(place.file());
    }
  }

  @Override
  public void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
    // Opening a database lists much, and must work on a full disk.
    if (pending.keySet().stream().anyMatch(key -> key.bytes()[0] == prefix)) {
      force(new Edits());
    }
    index.forEach(
        prefix,
        (key, value) -> visitor.accept(key, isInFile(key) ? requireNonNull(get(key)) : value));
  }

  @Override
  public NavigableMap<Key, byte[]> snapshot(Set<EntryKind> kinds) {
    synchronized (forcing) {
      NavigableMap<Key, byte[]> found = index.snapshot(kinds);
      synchronized (this) {
        pending.forEach((key, value) -> {
          if (isDelete(value)) {
            found.remove(key);
          } else if (kinds.stream().anyMatch(kind -> kind.prefix() == key.bytes()[0])) {
            found.put(key, value);
          }
        });
      }
      return found;
    }
  }

  /** Forces what is pending, and visits the place of every value that lies in a file. */
  void forEachPlace(BiConsumer<byte[], Place> visitor) {
    force(new Edits());
    index.forEach(
        EntryKind.PART.prefix(), (key, value) -> visitor.accept(key, Place.fromBytes(value)));
  }

  @Override
  public void write(Edits edits, boolean force) {
    Edits forced = new Edits();
    long freed = 0;
    synchronized (this) {
      Map<Key, byte[]> held = new HashMap<>();
      for (int i = 0; i < edits.size(); i++) {
        byte[] key = edits.key(i);
        byte[] value = edits.value(i) == null ? DELETED : requireNonNull(edits.value(i));
        if (!isInFile(key) && force) {
          add(key, value, forced);
        } else if (!isInFile(key)) {
          held.put(Key.wrap(key), value);
        } else if (isDelete(value)) {
          Place place = place(key);
          freed += place == null ? 0 : place.length();
          held.put(Key.wrap(key), value);
        } else {
          volume.requireRoom(Volume.Purpose.PAGES, value.length);
          held.put(Key.wrap(key), files.append(value).toBytes());
        }
      }
      pending.putAll(held);
    }
    if (force) {
      force(forced);
    } else if (pending.size() > MAX_PENDING) {
      tryToForce();
    }
    cleaner.noteFreed(freed);
  }

  private void tryToForce() {
    try {
      force(new Edits());
    } catch (BennuException ignored) {
      // The edits were applied, so their write must not fail. The next forced one will.
    }
  }

  private static void add(byte[] key, byte[] value, Edits edits) {
    if (isDelete(value)) {
      edits.delete(key);
    } else {
      edits.put(key, value);
    }
  }

  /** Makes the pending edits durable, and then these. Unforced writes go on meanwhile. */
  void force(Edits last) {
    synchronized (forcing) {
      Map<Key, byte[]> due;
      synchronized (this) {
        due = new HashMap<>(pending);
      }
      Edits batch = new Edits();
      due.forEach((key, value) -> add(key.bytes(), value, batch));
      batch.addAll(last);
      if (due.keySet().stream().anyMatch(key -> isInFile(key.bytes()))) {
        files.force();
      }
      if (!batch.isEmpty()) {
        index.write(batch, true);
      }
      due.forEach(pending::remove);
    }
  }

  /** Copies a value to the newest file, unless it is no longer at this place. */
  void move(byte[] key, Place from) {
    byte[] value = new byte[from.length()];
    if (!files.read(from, 0, value.length, value)) {
      throw DataFolder.damaged(files.path(from.file()) + " is missing or cut short.");
    }
    synchronized (this) {
      if (from.equals(place(key))) {
        pending.put(Key.wrap(key), files.append(value).toBytes());
      }
    }
  }

  @Override
  public void reclaimIfDue() {
    cleaner.startIfDue();
  }

  @Override
  public void reclaim() {
    cleaner.cleanAll();
    index.reclaim();
  }

  @Override
  public void close() {
    try (index;
        files) {
      cleaner.close();
      force(new Edits());
    }
  }
}
