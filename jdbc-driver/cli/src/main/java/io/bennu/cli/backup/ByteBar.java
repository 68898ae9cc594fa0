package io.bennu.cli.backup;

import io.bennu.cli.files.Progress;
import io.bennu.engine.backup.Watcher;
import org.jspecify.annotations.Nullable;

/** A progress bar that appears once the size of the work is known. */
final class ByteBar implements Watcher, AutoCloseable {
  private final Progress progress;
  private final String task;
  private Progress.@Nullable Bar bar;

  ByteBar(Progress progress, String task) {
    this.progress = progress;
    this.task = task;
  }

  @Override
  public void progress(long doneBytes, long allBytes) {
    if (bar == null) {
      bar = progress.bytes(task, allBytes);
    }
    bar.stepTo(doneBytes);
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
