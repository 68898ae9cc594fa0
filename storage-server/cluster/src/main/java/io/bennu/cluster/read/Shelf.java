package io.bennu.cluster.read;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.row.State;
import io.bennu.engine.block.Rows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that long scans of one region have decoded. A block is kept only if all of its cells
 * had been decided, and goes when a cell is stored among its keys, which is before that can commit.
 * So it is right for every snapshot from its own on. Any thread may call it.
 */
final class Shelf {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 16;

  /** Each write looks through all of them. */
  private static final int MAX_SHAPES = 16;

  /** What the rows were decoded for: a version of the table's schema, and a state. */
  record Shape(int version, State state) {}

  /** All the rows of a range, as of a commit. */
  record Kept(KeyRange range, long commit, Rows rows, int bytes) {}

  private record Place(Shelf shelf, Shape shape, Key start) {}

  /** Chooses what stays, for the whole process. It is never called under a shelf's monitor. */
  private static final Cache<Place, Kept> ROOM = Caffeine.newBuilder()
      .maximumWeight(MAX_BYTES)
      .<Place, Kept>weigher((place, kept) -> kept.bytes)
      .<Place, Kept>removalListener(
          (place, kept, cause) -> requireNonNull(place).shelf.remove(place, requireNonNull(kept)))
      .executor(Runnable::run)
      .build();

  /** The least recently used first. */
  private final Map<Shape, TreeMap<Key, Kept>> shapes = new LinkedHashMap<>(4, 0.75f, true);

  private final Set<Watch> watches = new HashSet<>();

  /** Notes the keys that are written while a scan is open, which may not have seen them. */
  final class Watch implements AutoCloseable {
    private final TreeSet<Key> written = new TreeSet<>();

    void keep(Shape shape, Kept block) {
      List<Place> gone = new ArrayList<>();
      synchronized (Shelf.this) {
        KeyRange range = block.range;
        Kept next = from(shape, range.start());
        if (!written.subSet(range.start(), range.end()).isEmpty()
            || (next != null && next.range.within(range) != null)) {
          return;
        }
        shapes.computeIfAbsent(shape, unused -> new TreeMap<>()).put(range.start(), block);
        if (shapes.size() > MAX_SHAPES) {
          drop(shapes.keySet().iterator().next(), gone);
        }
      }
      ROOM.put(new Place(Shelf.this, shape, block.range.start()), block);
      ROOM.invalidateAll(gone);
    }

    @Override
    public void close() {
      synchronized (Shelf.this) {
        watches.remove(this);
      }
    }
  }

  /** Call it before the scan opens. */
  synchronized Watch watch() {
    Watch watch = new Watch();
    watches.add(watch);
    return watch;
  }

  /** The first block that ends after a key, or null. */
  synchronized @Nullable Kept from(Shape shape, Key key) {
    TreeMap<Key, Kept> blocks = shapes.get(shape);
    if (blocks == null) {
      return null;
    }
    Kept holding = holding(blocks, key);
    Map.Entry<Key, Kept> later = blocks.higherEntry(key);
    return holding != null || later == null ? holding : later.getValue();
  }

  private static @Nullable Kept holding(NavigableMap<Key, Kept> blocks, Key key) {
    Map.Entry<Key, Kept> below = blocks.floorEntry(key);
    return below != null && below.getValue().range.end().compareTo(key) > 0
        ? below.getValue()
        : null;
  }

  void noteUsed(Shape shape, Kept block) {
    Kept unused = ROOM.getIfPresent(new Place(this, shape, block.range.start()));
  }

  void written(List<Key> keys) {
    List<Place> gone = new ArrayList<>();
    synchronized (this) {
      watches.forEach(watch -> watch.written.addAll(keys));
      shapes.forEach((shape, blocks) -> {
        for (int i = 0; i < keys.size() && !blocks.isEmpty(); i++) {
          Kept block = holding(blocks, keys.get(i));
          if (block != null) {
            blocks.remove(block.range.start());
            gone.add(new Place(this, shape, block.range.start()));
          }
        }
      });
    }
    ROOM.invalidateAll(gone);
  }

  void clear() {
    List<Place> gone = new ArrayList<>();
    synchronized (this) {
      List.copyOf(shapes.keySet()).forEach(shape -> drop(shape, gone));
    }
    ROOM.invalidateAll(gone);
  }

  private void drop(Shape shape, List<Place> gone) {
    requireNonNull(shapes.remove(shape))
        .keySet()
        .forEach(start -> gone.add(new Place(this, shape, start)));
  }

  private synchronized void remove(Place place, Kept block) {
    TreeMap<Key, Kept> blocks = shapes.get(place.shape);
    if (blocks != null) {
      blocks.remove(place.start, block);
    }
  }
}
