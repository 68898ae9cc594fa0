package io.bennu.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;

/** A temporary folder and the processes that use it. They end on close, and on Ctrl-C too. */
public final class Workspace implements AutoCloseable {
  /** One step of clearing up. */
  public interface Cleanup {
    void run() throws IOException, InterruptedException;
  }

  private static final int SECONDS_TO_STOP = 60;

  private final Path folder;
  private final Deque<Cleanup> cleanups = new ConcurrentLinkedDeque<>();

  public Workspace(Path parent) throws IOException {
    folder = Files.createTempDirectory(parent.toAbsolutePath(), "bennu-bench-");
    onClose(() -> PathUtils.deleteDirectory(folder));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  public Path folder() {
    return folder;
  }

  /** Steps run last first. */
  public void onClose(Cleanup cleanup) {
    cleanups.push(cleanup);
  }

  public Process start(ProcessBuilder command) throws IOException {
    Process process = command.start();
    onClose(() -> {
      process.toHandle().destroy();
      if (!process.waitFor(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
        process.destroyForcibly().waitFor();
      }
    });
    return process;
  }

  @Override
  public synchronized void close() {
    for (Cleanup cleanup = cleanups.poll(); cleanup != null; cleanup = cleanups.poll()) {
      try {
        cleanup.run();
      } catch (IOException | InterruptedException e) {
        System.err.println("Could not clear up " + folder + ": " + e);
      }
    }
  }
}
