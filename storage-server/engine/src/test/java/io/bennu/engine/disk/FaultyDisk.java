package io.bennu.engine.disk;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Real files, of which it knows what was forced. Each call that changes one is a step, and it can
 * fail at any step. RocksDB's files are reached only through the batches that are written to it.
 */
public final class FaultyDisk implements FileAccess {
  /** What happens at the chosen step. */
  public enum Fault {
    /** That call is cut short, and all later ones fail. */
    CRASH("The machine has stopped"),
    /** That one call fails, perhaps halfway. */
    ERROR("Input/output error"),
    /** From that call on, nothing grows. */
    FULL("No space left on device");

    private final String words;

    Fault(String words) {
      this.words = words;
    }
  }

  /** What it says its size is, so that commits leave 8 KB free and pages 4 KB. */
  private static final long TOTAL_BYTES = 64 << 10;

  private final SystemFiles real = new SystemFiles();
  private final ShadowNames names = new ShadowNames();
  private final Path folder;
  private final Random random;

  private Fault fault;
  private int stepsLeft;
  private String struckAt;
  private boolean tellsFreeSpace;
  private long roomForPages = Long.MAX_VALUE;
  private Predicate<String> skipsForce = step -> false;

  /** Where the bytes of RocksDB's log start that were not forced, if there are any. */
  private final Map<Path, Long> unforcedBatches = new TreeMap<>();

  public FaultyDisk(Path folder, long seed) {
    this.folder = folder;
    this.random = new Random(seed);
  }

  /** A few commits fill a segment of the log, and a few groups a page file. */
  public DataFolder openFolder() {
    return DataFolder.open(folder, this, new FileSizes(2 << 10, 4 << 10));
  }

  /** Lets so many steps pass first. Half of the full disks do not tell, as under a quota. */
  public synchronized void arm(Fault next, int steps) {
    fault = next;
    stepsLeft = steps;
    struckAt = null;
    tellsFreeSpace = random.nextBoolean();
  }

  /** Leaves no room from now on, and says so when it is asked. */
  public synchronized void fill() {
    fault = Fault.FULL;
    struckAt = "once";
    tellsFreeSpace = true;
  }

  /** Says that so much is free, less what the page files grow by. */
  public synchronized void leave(long freeBytes) {
    roomForPages = pageBytes() + freeBytes;
  }

  /** Fails every call from now on, and returns as {@link #heal} does. */
  public synchronized String stop() {
    String step = struckAt;
    fault = Fault.CRASH;
    struckAt = "once";
    return step;
  }

  /** Ends the fault, and returns the step that it struck, or null if it has not come to that. */
  public synchronized String heal() {
    String step = struckAt;
    fault = null;
    struckAt = null;
    return step;
  }

  public synchronized boolean hasStruck() {
    return struckAt != null;
  }

  /** Has these steps do nothing, as if the engine had left them out. */
  public synchronized void skipForces(Predicate<String> steps) {
    skipsForce = steps;
  }

  /** Drops a random part of what was not forced. The folder must be closed. */
  public synchronized void losePower() {
    try {
      for (Path path : names.seen().keySet()) {
        Files.delete(path);
      }
      names.losePower(random);
      for (Map.Entry<Path, ShadowFile> file : names.seen().entrySet()) {
        Files.write(file.getKey(), file.getValue().afterPowerLoss(random));
      }
      for (Map.Entry<Path, Long> log : unforcedBatches.entrySet()) {
        tear(log.getKey(), log.getValue().intValue());
      }
      unforcedBatches.clear();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A log that RocksDB has deleted was first copied to a file that it forced. */
  private void tear(Path log, int forced) throws IOException {
    if (Files.exists(log)) {
      byte[] bytes = Files.readAllBytes(log);
      ShadowFile file = new ShadowFile();
      file.write(0, Arrays.copyOf(bytes, forced));
      file.force();
      file.write(forced, Arrays.copyOfRange(bytes, forced, bytes.length));
      Files.write(log, file.afterPowerLoss(random));
    }
  }

  /** Returns whether the call is to fail halfway, and throws if it is not to start. */
  private boolean step(String name, boolean needsRoom) throws IOException {
    if (fault != null && struckAt == null && stepsLeft-- == 0) {
      struckAt = name;
      return fault != Fault.FULL || needsRoom;
    } else if (struckAt != null && (fault == Fault.CRASH || (fault == Fault.FULL && needsRoom))) {
      throw failure();
    }
    return false;
  }

  private void wholeStep(String name, boolean needsRoom) throws IOException {
    if (step(name, needsRoom)) {
      throw failure();
    }
  }

  private IOException failure() {
    return new IOException(fault.words);
  }

  /** The name of the file, or of the folder that holds those of its kind. */
  private String kindOf(Path path) {
    return path.startsWith(folder) && !path.equals(folder)
        ? folder.relativize(path).getName(0).toString()
        : "folder";
  }

  @Override
  public synchronized OpenFile open(Path path) throws IOException {
    wholeStep("open " + kindOf(path), !Files.exists(path));
    return new Opened(kindOf(path), new RandomAccessFile(path.toFile(), "rw"), names.open(path));
  }

  @Override
  public synchronized void move(Path from, Path to) throws IOException {
    wholeStep("rename " + kindOf(from), false);
    real.move(from, to);
    names.move(from, to);
  }

  @Override
  public synchronized void delete(Path file) throws IOException {
    if (Files.exists(file)) {
      wholeStep("delete " + kindOf(file), false);
      real.delete(file);
      names.move(file, null);
    }
  }

  @Override
  public synchronized void forceNames(Path parent) throws IOException {
    if (parent.startsWith(folder)) {
      String name = "force names of " + kindOf(parent);
      wholeStep(name, false);
      if (!skipsForce.test(name)) {
        names.force(parent);
      }
    }
  }

  @Override
  public synchronized void write(RocksDB db, WriteOptions options, WriteBatch batch)
      throws RocksDBException {
    try (WriteOptions quick = new WriteOptions()) {
      boolean fails = step("write entries", true);
      Path log = newestRocksLog();
      if (!fails || (fault != Fault.FULL && random.nextInt(4) > 0)) {
        unforcedBatches.putIfAbsent(log, Files.size(log));
        db.write(quick, batch);
      }
      if (fails) {
        throw failure();
      } else if (options.sync() && !skipsForce.test("force entries")) {
        unforcedBatches.remove(log);
      }
    } catch (IOException e) {
      throw new RocksDBException(e.getMessage());
    }
  }

  private Path newestRocksLog() {
    Path entries = folder.resolve("entries");
    return entries.resolve(DataFolder.names(entries).stream()
        .filter(name -> name.endsWith(".log"))
        .max(String::compareTo)
        .orElseThrow());
  }

  @Override
  public long totalBytes(Path any) {
    return TOTAL_BYTES;
  }

  /** After a crash it is none, which keeps RocksDB from being opened to write. */
  @Override
  public synchronized long freeBytes(Path any) {
    boolean none =
        struckAt != null && (fault == Fault.CRASH || (fault == Fault.FULL && tellsFreeSpace));
    return none ? 0 : roomForPages == Long.MAX_VALUE ? roomForPages : roomForPages - pageBytes();
  }

  private long pageBytes() {
    return names.seen().keySet().stream()
        .filter(path -> kindOf(path).equals("pages"))
        .mapToLong(path -> path.toFile().length())
        .sum();
  }

  private final class Opened implements OpenFile {
    private final String kind;
    private final RandomAccessFile file;
    private final ShadowFile shadow;

    Opened(String kind, RandomAccessFile file, ShadowFile shadow) {
      this.kind = kind;
      this.file = file;
      this.shadow = shadow;
    }

    @Override
    public void write(long position, byte[] bytes, int from, int length) throws IOException {
      synchronized (FaultyDisk.this) {
        boolean fails = step("write " + kind, position + length > file.length());
        int done = fails ? random.nextInt(length + 1) : length;
        file.seek(position);
        file.write(bytes, from, done);
        shadow.write(position, Arrays.copyOfRange(bytes, from, from + done));
        if (fails) {
          throw failure();
        }
      }
    }

    @Override
    public long length() throws IOException {
      return file.length();
    }

    @Override
    public void setLength(long length) throws IOException {
      synchronized (FaultyDisk.this) {
        wholeStep("cut " + kind, false);
        file.setLength(length);
        shadow.setLength(length);
      }
    }

    @Override
    public void force() throws IOException {
      // Other writers get ahead meanwhile, as they would during a real one.
      LockSupport.parkNanos(50_000);
      synchronized (FaultyDisk.this) {
        if (step("force " + kind, false)) {
          if (fault == Fault.ERROR) {
            shadow.failToForce(random);
          }
          throw failure();
        } else if (!skipsForce.test("force " + kind)) {
          shadow.force();
        }
      }
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
