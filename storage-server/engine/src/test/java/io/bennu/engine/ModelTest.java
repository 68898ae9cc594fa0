package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes, deletes, DDL, compactions and restarts in random order never change an answer. */
class ModelTest {
  private static final int STEPS = 250;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("bennu.seeds", 20));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void readsAsTheModelDoesWhileCommitsLandDuringCompactions(long seed) {
    Disk disk = new Disk();
    try (RandomHistory history = new RandomHistory(seed, disk::open)) {
      for (int step = 0; step < STEPS; step++) {
        history.step();
      }
      history.checkEveryTimestamp();
      disk.onBlobWrite = history::interleave;
      disk.onRead = history::failSomeReads;
      for (int step = 0; step < STEPS; step++) {
        history.step();
      }
      history.checkEveryTimestamp();
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void indexesAgreeWithTheirTableAndConstraintsHold(long seed) {
    try (IndexHistory history = new IndexHistory(seed)) {
      for (int step = 0; step < STEPS; step++) {
        history.step();
      }
      history.check();
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {2000, 2001, 2002})
  void readsAsTheModelDoesWhenTheLogOutgrowsTheHeapThatReplaysIt(long seed) {
    Disk disk = new Disk();
    Function<Resources, Engine> open = resources -> {
      try (Engine small = disk.open(Fixtures.withNoRoomForDeltas(resources))) {
        assertThat(small.parts().catalog().all())
            .flatExtracting(table -> table.tablets().list())
            .allMatch(tablet -> tablet.delta().byteSize() == 0);
      }
      return disk.open(resources);
    };
    try (RandomHistory history = new RandomHistory(seed, open)) {
      for (int step = 0; step < STEPS; step++) {
        history.step();
      }
      history.checkEveryTimestamp();
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1001, 1002, 1003, 1004})
  void readsAsTheModelDoesOnRealFiles(long seed, @TempDir Path folder) {
    try (RandomHistory history =
        new RandomHistory(seed, resources -> Engine.open(folder, resources))) {
      for (int step = 0; step < STEPS; step++) {
        history.step();
      }
      history.checkEveryTimestamp();
    }
  }
}
