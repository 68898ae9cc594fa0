package io.bennu.hbase.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Durability;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("hbase")
class LogForcingTest {
  private final LogForcing log = new LogForcing();
  private final AtomicInteger unforced = new AtomicInteger();

  @Test
  void noUnforcedWriteOverlapsAForcedOne() throws Exception {
    List<Callable<Void>> writers = IntStream.range(0, 4)
        .<Callable<Void>>mapToObj(writer -> () -> {
          for (int i = 0; i < 300; i++) {
            write(writer == 0 && i % 3 == 0);
          }
          return null;
        })
        .toList();
    ExecutorService threads = Executors.newCachedThreadPool();
    for (var done : threads.invokeAll(writers)) {
      done.get();
    }
    threads.shutdown();
    log.write(false, durability -> assertThat(durability).isEqualTo(Durability.USE_DEFAULT));
  }

  private void write(boolean force) throws Exception {
    log.write(force, durability -> {
      int plain = durability == Durability.FSYNC_WAL ? 0 : 1;
      unforced.addAndGet(plain);
      LockSupport.parkNanos(20_000);
      if (force) {
        assertThat(unforced).hasValue(0);
      }
      unforced.addAndGet(-plain);
    });
  }
}
