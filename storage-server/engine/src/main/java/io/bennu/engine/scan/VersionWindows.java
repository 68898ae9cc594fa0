package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.engine.block.Archive;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionLoader;
import io.bennu.engine.block.Visibility;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads a row's versions one span of time after another, so that a history larger than memory can
 * be walked. Most rows have one such window. One thread at a time.
 */
final class VersionWindows {
  private static final int ARCHIVES_PER_WINDOW = 16;
  private static final long[] NO_CUTS = {};

  private final VersionLoader loader;
  private final RowVersions versions;

  /** The timestamp at which each window but the first starts. */
  private long[] cuts = NO_CUTS;

  /** What is loaded of the row: a window, as a read sees it. Null if nothing is. */
  private @Nullable Visibility loadedFor;

  private int loadedWindow;
  private int start;
  private int end;

  VersionWindows(IntFunction<@Nullable Column> columns) {
    this.loader = new VersionLoader(columns);
    this.versions = new RowVersions(columns);
  }

  /** Moves to a row, and returns how many windows it has. */
  int open(Rows rows, int row) {
    List<Archive> archives = rows.block().archives(row);
    loadedFor = null;
    cuts = NO_CUTS;
    if (archives.size() > ARCHIVES_PER_WINDOW) {
      long[] starts =
          archives.stream().mapToLong(Archive::minTimestamp).sorted().toArray();
      cuts = IntStream.rangeClosed(1, (starts.length - 1) / ARCHIVES_PER_WINDOW)
          .mapToLong(window -> starts[window * ARCHIVES_PER_WINDOW])
          .distinct()
          .toArray();
    }
    return cuts.length + 1;
  }

  /**
   * Those from {@link #start} to {@link #end} are the window's. The one after them is right too.
   */
  RowVersions load(Rows rows, int row, int window, Visibility seen) {
    if (window == loadedWindow && seen.equals(loadedFor)) {
      return versions;
    }
    loadedFor = seen;
    loadedWindow = window;
    long from = window == 0 ? 0 : cuts[window - 1];
    long to = window == cuts.length ? Long.MAX_VALUE : cuts[window];
    List<Archive> archives = rows.block().archives(row);
    if (cuts.length > 0) {
      archives = archives.stream()
          .filter(archive -> archive.maxTimestamp() >= from && archive.minTimestamp() <= to)
          .toList();
    }
    List<Version> loaded = loader.load(rows, row, seen, archives);
    VersionLoader.applyErase(loaded, seen.commit());
    versions.over(loaded, seen.lifetimes());
    start = window == 0 ? 0 : versions.lastUpTo(from - 1) + 1;
    end = window == cuts.length ? versions.size() : versions.lastUpTo(to - 1) + 1;
    return versions;
  }

  /** What was loaded last. */
  RowVersions versions() {
    return versions;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }
}
