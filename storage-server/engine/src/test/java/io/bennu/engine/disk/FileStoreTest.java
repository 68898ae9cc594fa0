package io.bennu.engine.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStoreTest {
  private static final int FILE_BYTES = 1000;
  private static final int VALUE_BYTES = 100;

  private final MemoryStore index = new MemoryStore();
  private Path folder;
  private FileStore store;

  @BeforeEach
  void open(@TempDir Path temporary) {
    folder = temporary;
    store = new FileStore(index, new Volume(folder, new SystemFiles()), folder, FILE_BYTES);
  }

  @AfterEach
  void close() {
    store.close();
  }

  private static byte[] value(int id) {
    byte[] value = new byte[VALUE_BYTES];
    new Random(id).nextBytes(value);
    return value;
  }

  private void put(int id) {
    Edits edits = new Edits();
    edits.put(EntryKind.PART.key(id), value(id));
    store.write(edits, false);
  }

  private void delete(int id) {
    Edits edits = new Edits();
    edits.delete(EntryKind.PART.key(id));
    store.write(edits, false);
  }

  private long fileBytes() {
    return Arrays.stream(folder.toFile().listFiles()).mapToLong(File::length).sum();
  }

  private static byte[] read(KeyValueStore.Value value) {
    byte[] bytes = new byte[VALUE_BYTES];
    assertThat(value.read(0, VALUE_BYTES, bytes)).isTrue();
    return bytes;
  }

  @Test
  void aCrashKeepsWhatWasForcedAndLeaksNothingElse() {
    put(1);
    store.write(new Edits(), true);
    IntStream.range(2, 30).forEach(this::put);
    assertThat(store.get(EntryKind.PART.key(2))).isEqualTo(value(2));

    store = new FileStore(index, new Volume(folder, new SystemFiles()), folder, FILE_BYTES);
    store.reclaim();
    assertThat(store.get(EntryKind.PART.key(1))).isEqualTo(value(1));
    assertThat(store.get(EntryKind.PART.key(2))).isNull();
    assertThat(fileBytes()).isEqualTo(VALUE_BYTES);
  }

  @Test
  void workThatOutlastsClosingCannotOverwriteTheNextOpening() {
    FileStore closed = store;
    closed.close();
    store = new FileStore(index, new Volume(folder, new SystemFiles()), folder, FILE_BYTES);
    put(1);

    Edits late = new Edits();
    late.put(EntryKind.PART.key(2), value(2));
    Throwable refusal = catchThrowable(() -> closed.write(late, false));
    assertThat(store.get(EntryKind.PART.key(1))).isEqualTo(value(1));
    assertThat(refusal).hasMessageContaining("closed");
  }

  @Test
  void readersFollowValuesThatMoveAndOutlastInterrupts() throws InterruptedException {
    IntStream.range(0, 100).forEach(this::put);
    List<KeyValueStore.Value> kept = IntStream.range(0, 10)
        .mapToObj(id -> store.open(EntryKind.PART.key(10L * id)))
        .toList();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    Thread reader = new Thread(() -> outcome.completeAsync(
        () -> {
          for (int round = 0; round < 100 || !done.get(); round++) {
            assertThat(read(kept.get(round % 10))).isEqualTo(value(round % 10 * 10));
          }
          return null;
        },
        Runnable::run));
    reader.start();
    for (int id = 0; id < 100; id++) {
      if (id % 10 > 0) {
        delete(id);
      }
      reader.interrupt();
      assertThat(read(kept.get(id / 10))).isEqualTo(value(id / 10 * 10));
    }
    store.reclaim();
    done.set(true);
    reader.join();

    assertThat(outcome).isCompleted();
    assertThat(fileBytes()).isEqualTo(10 * VALUE_BYTES);
    Thread.currentThread().interrupt();
    byte[] read = read(kept.get(3));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(read).isEqualTo(value(30));
  }
}
