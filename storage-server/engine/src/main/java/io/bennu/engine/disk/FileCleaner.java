package io.bennu.engine.disk;

import io.bennu.api.error.BennuException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Gives the space of deleted values back. It deletes the page files that hold nothing, and empties
 * those that hold least by moving their values to the newest.
 */
final class FileCleaner {
  private static final System.Logger LOG = System.getLogger(FileCleaner.class.getName());

  /** The share of the files' bytes that the background leaves unused, rather than copy more. */
  private static final double TOLERATED_WASTE = 0.25;

  private static final double WASTE_ON_REQUEST = 0.02;

  /** On a full disk, each file is emptied that wastes this much of itself. */
  private static final double WASTE_WHEN_FULL = 0.1;

  /** A round reads all places, so it starts only once this fraction of the bytes has been freed. */
  private static final int FREED_FRACTION = 16;

  private final FileStore store;
  private final PageFiles files;
  private final Volume volume;
  private final int fileBytes;
  private final AtomicLong freedBytes = new AtomicLong();
  private final AtomicBoolean started = new AtomicBoolean();

  /** The first round comes at once, for what earlier processes have left. */
  private volatile long dueBytes = 1;

  /** Whether the last round found the disk full, and nothing has been freed since. */
  private volatile boolean squeezed;

  private volatile boolean closed;

  FileCleaner(FileStore store, PageFiles files, Volume volume, int fileBytes) {
    this.volume = volume;
    this.store = store;
    this.files = files;
    this.fileBytes = fileBytes;
  }

  void noteFreed(long bytes) {
    if (bytes > 0) {
      freedBytes.addAndGet(bytes);
      squeezed = false;
      startIfDue();
    }
  }

  private boolean isDue() {
    return !closed && (freedBytes.get() >= dueBytes || (!squeezed && volume.isFull()));
  }

  void startIfDue() {
    if (isDue() && !started.getAndSet(true)) {
      Thread thread = new Thread(this::cleanInBackground, "bennu-file-cleaner");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void cleanInBackground() {
    try {
      while (isDue()) {
        clean(TOLERATED_WASTE);
      }
    } catch (BennuException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          "Unused space in the page files was not freed. " + e.getMessage());
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.WARNING, "Unused space in the page files was not freed.", e);
    } finally {
      started.set(false);
    }
  }

  void cleanAll() {
    clean(WASTE_ON_REQUEST);
  }

  private synchronized void clean(double toleratedWaste) {
    freedBytes.set(0);
    boolean full = volume.isFull();
    squeezed = full;
    if (closed) {
      return;
    }
    int lastSealed;
    synchronized (store) {
      lastSealed = files.seal();
    }
    files.force();
    Map<Integer, Long> sizes = new HashMap<>(files.sizes());
    sizes.keySet().removeIf(file -> file > lastSealed);
    Map<Integer, Long> used = new HashMap<>();
    store.forEachPlace((key, place) -> used.merge(place.file(), (long) place.length(), Long::sum));
    dueBytes = Math.max(fileBytes / 2, sum(used) / FREED_FRACTION);
    sizes.keySet().stream().filter(file -> !used.containsKey(file)).forEach(files::delete);
    sizes.keySet().retainAll(used.keySet());
    used.keySet().retainAll(sizes.keySet());
    empty(
        full
            ? sparsest(sizes, used, 0).stream()
                .filter(file -> used.getOrDefault(file, 0L)
                    <= (1 - WASTE_WHEN_FULL) * sizes.getOrDefault(file, 0L))
                .toList()
            : sparsest(sizes, used, toleratedWaste));
  }

  /** The files without which the rest waste no more than this share. */
  private static List<Integer> sparsest(
      Map<Integer, Long> sizes, Map<Integer, Long> used, double toleratedWaste) {
    List<Integer> sparsest = new ArrayList<>(sizes.keySet());
    sparsest.sort(Comparator.comparingDouble(
        file -> (double) used.getOrDefault(file, 0L) / sizes.getOrDefault(file, 1L)));
    long usedBytes = sum(used);
    int count = 0;
    for (long all = sum(sizes); all - usedBytes > toleratedWaste * all; count++) {
      int file = sparsest.get(count);
      all -= sizes.getOrDefault(file, 0L) - used.getOrDefault(file, 0L);
    }
    return sparsest.subList(0, count);
  }

  private static long sum(Map<Integer, Long> bytes) {
    return bytes.values().stream().mapToLong(Long::longValue).sum();
  }

  /** One by one, so that it needs room for one more file only. */
  private void empty(List<Integer> doomed) {
    if (doomed.isEmpty()) {
      return;
    }
    Map<Integer, List<Map.Entry<byte[], Place>>> values = new LinkedHashMap<>();
    doomed.forEach(file -> values.put(file, new ArrayList<>()));
    store.forEachPlace((key, place) -> {
      List<Map.Entry<byte[], Place>> ofFile = values.get(place.file());
      if (ofFile != null) {
        ofFile.add(Map.entry(key, place));
      }
    });
    values.forEach((file, ofFile) -> {
      long bytes = ofFile.stream().mapToLong(value -> value.getValue().length()).sum();
      if (!closed && volume.hasRoom(Volume.Purpose.MOVE, bytes)) {
        ofFile.forEach(value -> store.move(value.getKey(), value.getValue()));
        store.force(new Edits());
        files.delete(file);
      }
    });
  }

  /** Waits for the file that is being emptied. */
  void close() {
    closed = true;
    cleanAll();
  }
}
