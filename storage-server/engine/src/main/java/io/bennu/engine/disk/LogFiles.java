package io.bennu.engine.disk;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.activity.Stopwatch;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The log as a row of {@link LogSegment} files. Each is named after its first commit number, or a
 * greater one, and the names ascend.
 */
public final class LogFiles implements Log {

  private static final int MAX_GATHERED_BYTES = 64 * 1024;
  /**
   * Trimmed segments are kept for reuse while writing goes on: overwriting is forced twice as fast.
   */
  private static final int MAX_SPARES = 6;

  private static final Pattern NAME = Pattern.compile("[0-9a-f]{16}\\.log");

  /** Larger writes are not preceded by zeros, which would double their cost. */
  private static final int SMALL_WRITE = 16 << 10;

  private final Volume volume;
  private final Stopwatch forces = new Stopwatch();
  private final Path folder;
  private final SegmentList list;
  private final long segmentBytes;

  /** The sizes of the segments, by first commit number. Only the last may be open. */
  private final NavigableMap<Long, Long> segments = new TreeMap<>();

  private final ByteWriter gathered = new ByteWriter(MAX_GATHERED_BYTES);
  private @Nullable LogSegment current;
  private int spares;
  private long lastCommit;

  /** What the open segment can still take without growing. */
  private volatile long room;

  /** Whether the file would not grow when it was last to, as under a quota. */
  private volatile boolean growthFailed;

  private final AtomicLong byteSize = new AtomicLong();

  /** While an image reads segments, none may become a spare and be overwritten. */
  private final AtomicInteger openImages = new AtomicInteger();

  public LogFiles(DataFolder data) {
    this(data.volume(), data.log(), data.segmentList(), data.sizes().segmentBytes());
  }

  LogFiles(Volume volume, Path folder, Path list, long segmentBytes) {
    this.volume = volume;
    this.folder = folder;
    this.list = new SegmentList(list, volume.files());
    this.segmentBytes = segmentBytes;
  }

  @Override
  public boolean keepsRecords() {
    return true;
  }

  @Override
  public synchronized void replay(Consumer<ByteReader> visitor) {
    try {
      deleteSpares();
      Map<Long, Long> listed = list.read();
      listed.forEach(this::requireSegment);
      List<String> names =
          DataFolder.names(folder).stream().filter(NAME.asMatchPredicate()).toList();
      for (int i = 0; i < names.size(); i++) {
        long number = HexFormat.fromHexDigitsToLong(names.get(i), 0, 16);
        replaySegment(number, listed.getOrDefault(number, 0L), i == names.size() - 1, visitor);
      }
      if (!listed.keySet().equals(segments.keySet())) {
        volume.forceNames(folder);
      }
      list.note(segments);
    } catch (IOException e) {
      throw DataFolder.failure(folder, e);
    }
  }

  private void requireSegment(long firstCommit, long leastBytes) {
    Path path = path(firstCommit);
    if (!Files.exists(path) || path.toFile().length() < leastBytes) {
      throw DataFolder.damaged(
          path + " is missing or cut short, and holds commits that no other file may have.");
    }
  }

  private void replaySegment(
      long firstCommit, long leastBytes, boolean last, Consumer<ByteReader> visitor)
      throws IOException {
    byte[] bytes = Files.readAllBytes(path(firstCommit));
    int end = LogSegment.wholeBytes(firstCommit, bytes);
    if (end < leastBytes
        || (end < bytes.length && (!last || LogSegment.wasForced(firstCommit, bytes, end)))) {
      throw DataFolder.damaged(path(firstCommit) + " is damaged at byte " + end + ".");
    }
    if (last) {
      // The visitor may write out what it is shown, which must not outlast the rest of its commit.
      resume(firstCommit, bytes, end);
    }
    segments.put(firstCommit, (long) end);
    LogSegment.visit(bytes, end, record -> {
      lastCommit = Bytes.getLong(record.array(), record.position());
      visitor.accept(record);
    });
    byteSize.addAndGet(end);
  }

  /**
   * Cuts the last segment after its whole records, and makes them durable. Those that may not be
   * are written again: if forcing them has failed, the system still shows them but will not try
   * again.
   */
  private void resume(long firstCommit, byte[] bytes, int end) throws IOException {
    try (FileAccess.OpenFile file = volume.files().open(path(firstCommit))) {
      int forced = LogSegment.forcedBefore(bytes, end);
      file.setLength(end);
      file.write(forced, bytes, forced, end - forced);
    }
    current = new LogSegment(volume, path(firstCommit), firstCommit, end);
  }

  private Path path(long firstCommit) {
    return folder.resolve(fileName(firstCommit));
  }

  static String fileName(long firstCommit) {
    return HexFormat.of().toHexDigits(firstCommit) + ".log";
  }

  private Path spare(int index) {
    return folder.resolve("spare-" + index);
  }

  private void deleteSpares() throws IOException {
    spares = 0;
    for (int index = 0; index < MAX_SPARES; index++) {
      volume.files().delete(spare(index));
    }
  }

  @Override
  public void requireRoom(long bytes) {
    volume.requireTrusted();
    if (bytes > room && (growthFailed || !volume.hasRoom(Volume.Purpose.COMMIT, bytes))) {
      findRoom(bytes);
    }
  }

  private synchronized void findRoom(long bytes) {
    try {
      if (spares > 0) {
        deleteSpares();
      }
      volume.requireRoom(Volume.Purpose.COMMIT, bytes);
      if (growthFailed && current != null) {
        current.makeRoom(bytes + zerosAhead());
      }
      growthFailed = false;
    } catch (IOException e) {
      throw DataFolder.failure(folder, e);
    }
  }

  @Override
  public synchronized void append(List<ByteWriter> records, boolean force) {
    if (!records.isEmpty()) {
      volume.requireTrusted();
      try {
        write(segmentFor(commitOf(records.get(0))), records);
      } catch (IOException e) {
        throw DataFolder.failure(folder, e);
      }
      lastCommit = commitOf(records.get(records.size() - 1));
    }
    if (force && current != null) {
      long started = forces.start();
      current.force();
      forces.stop(started);
    }
  }

  @Override
  public Stopwatch forces() {
    return forces;
  }

  private static long commitOf(ByteWriter record) {
    return Bytes.getLong(record.array(), HEADER_BYTES);
  }

  private void write(LogSegment segment, List<ByteWriter> records) throws IOException {
    long before = segment.size();
    try {
      gatherAndWrite(segment, records);
    } catch (IOException e) {
      gathered.truncate(0);
      segment.rewind(before);
      throw e;
    }
    segments.put(segments.lastKey(), segment.size());
    byteSize.addAndGet(segment.size() - before);
    if (segment.size() - before < SMALL_WRITE && segment.room() < zerosAhead() / 8) {
      grow(segment);
    }
    room = Math.min(segment.room(), segmentBytes - segment.size());
  }

  /** Small records share one system call; a large one is not copied. */
  private void gatherAndWrite(LogSegment segment, List<ByteWriter> records) throws IOException {
    for (ByteWriter record : records) {
      segment.seal(record);
      if (gathered.size() > 0 && (long) gathered.size() + record.size() > MAX_GATHERED_BYTES) {
        writeGathered(segment);
      }
      if (record.size() > MAX_GATHERED_BYTES) {
        segment.write(record);
      } else {
        gathered.put(record.array(), 0, record.size());
      }
    }
    if (gathered.size() > 0) {
      writeGathered(segment);
    }
  }

  private void writeGathered(LogSegment segment) throws IOException {
    segment.write(gathered);
    gathered.truncate(0);
  }

  private long zerosAhead() {
    return segmentBytes / 16;
  }

  /** It grows before it must, so that a failure refuses a later commit and leaves none in doubt. */
  private void grow(LogSegment segment) {
    try {
      if (!growthFailed && volume.hasRoom(Volume.Purpose.COMMIT, zerosAhead())) {
        segment.makeRoom(zerosAhead());
      }
    } catch (IOException e) {
      growthFailed = true;
    }
  }

  private LogSegment segmentFor(long commit) throws IOException {
    if (current != null && current.size() >= segmentBytes) {
      finishCurrent();
    }
    if (current == null) {
      // A crash may have lost the commit that named the last, and the clock gone back since.
      long number = segments.isEmpty() ? commit : Math.max(commit, segments.lastKey() + 1);
      if (spares > 0) {
        volume.files().move(spare(spares - 1), path(number));
        spares--;
      }
      current = new LogSegment(volume, path(number), number, 0);
      segments.put(number, 0L);
      volume.forceNames(folder);
      list.note(segments);
    }
    return current;
  }

  /** If it fails, the segment stays the open one, as only the last may have a torn end. */
  private void finishCurrent() throws IOException {
    LogSegment segment = current;
    room = 0;
    if (segment != null) {
      segment.finish();
      current = null;
      segment.close();
    }
  }

  @Override
  public synchronized void trim(long firstNeededCommit) {
    try {
      long firstKept = lastCommit < firstNeededCommit
          ? Long.MAX_VALUE
          : requireNonNullElse(segments.floorKey(firstNeededCommit), Long.MIN_VALUE);
      if (segments.isEmpty() || segments.firstKey() >= firstKept) {
        return;
      }
      list.shorten(forcedSizes().tailMap(firstKept, true));
      while (!segments.isEmpty() && segments.firstKey() < firstKept) {
        boolean last = segments.size() == 1;
        if (last) {
          finishCurrent();
          deleteSpares();
        }
        if (!last && spares < MAX_SPARES && openImages.get() == 0) {
          volume.files().move(path(segments.firstKey()), spare(spares));
          spares++;
        } else {
          volume.files().delete(path(segments.firstKey()));
        }
        byteSize.addAndGet(-segments.pollFirstEntry().getValue());
      }
    } catch (IOException e) {
      throw DataFolder.failure(folder, e);
    }
  }

  @Override
  public synchronized void noteForced() {
    if (current != null) {
      list.note(forcedSizes());
    }
  }

  /** How much of each segment is on the disk for certain. */
  private NavigableMap<Long, Long> forcedSizes() {
    NavigableMap<Long, Long> sizes = new TreeMap<>(segments);
    if (current != null) {
      sizes.put(segments.lastKey(), current.forcedSize());
    }
    return sizes;
  }

  @Override
  public synchronized LogImage image() {
    openImages.incrementAndGet();
    LogImage image = new LogImage(openImages::decrementAndGet);
    segments.forEach((number, size) -> image.add(number, size, path(number)));
    return image;
  }

  @Override
  public long byteSize() {
    return byteSize.get();
  }

  @Override
  public synchronized void close() {
    try (LogSegment segment = current) {
      current = null;
      if (segment != null) {
        segment.finish();
        list.note(segments);
      }
      deleteSpares();
    } catch (IOException e) {
      throw DataFolder.failure(folder, e);
    }
  }
}
