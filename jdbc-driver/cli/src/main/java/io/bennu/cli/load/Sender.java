package io.bennu.cli.load;

import io.bennu.jdbc.ColumnBatches;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Adds blocks to a stream on a thread of its own, while the next one is being converted. */
final class Sender implements AutoCloseable {
  private final ColumnBatches.Stream stream;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private CompletableFuture<@Nullable SQLException> last = CompletableFuture.completedFuture(null);

  Sender(ColumnBatches.Stream stream) {
    this.stream = stream;
  }

  /** May fail for the block before. */
  void send(Block block) throws SQLException {
    awaitLast();
    last = CompletableFuture.supplyAsync(() -> add(block), thread);
  }

  private @Nullable SQLException add(Block block) {
    try {
      stream.add(block.values(0, block.size()));
      return null;
    } catch (SQLException e) {
      return e;
    }
  }

  private void awaitLast() throws SQLException {
    SQLException failure = last.join();
    if (failure != null) {
      throw failure;
    }
  }

  void commit() throws SQLException {
    awaitLast();
    stream.commit();
  }

  @Override
  public void close() {
    thread.shutdown();
    try (stream) {
      last.join();
    }
  }
}
