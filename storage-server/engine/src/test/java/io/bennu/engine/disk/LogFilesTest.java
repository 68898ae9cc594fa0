package io.bennu.engine.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.io.ByteWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogFilesTest {
  private static final int COMMITS = 20;
  private static final String LIST = "list";

  /** Room for three records. */
  private static final int SEGMENT_BYTES = 3 * (Log.HEADER_BYTES + Long.BYTES);

  @TempDir
  Path folder;

  @ParameterizedTest
  @ValueSource(longs = {1, 3, 4, 5, 19, 20, 21})
  void trimmingKeepsEveryNeededCommitAndLittleElse(long firstNeeded, @TempDir Path copy)
      throws IOException {
    try (LogFiles log = open(folder)) {
      log.replay(record -> {});
      LongStream.rangeClosed(1, COMMITS)
          .forEach(commit -> log.append(List.of(record(commit)), commit % 2 == 0));
      log.trim(firstNeeded);
      LongStream.rangeClosed(COMMITS + 1, COMMITS + 2)
          .forEach(commit -> log.append(List.of(record(commit)), true));
      // As after a crash: the last segment is not finished, and may be a reused file.
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.copy(file, copy.resolve(file.getFileName()));
        }
      }
    }

    List<Long> kept = new ArrayList<>();
    try (LogFiles log = open(copy)) {
      log.replay(record -> kept.add(record.getLong()));
    }
    assertThat(kept.get(0)).isBetween(firstNeeded - 2, firstNeeded);
    assertThat(kept)
        .isEqualTo(LongStream.rangeClosed(kept.get(0), COMMITS + 2).boxed().toList());
  }

  @ParameterizedTest
  @CsvSource({"4, true", "10, true", "19, true", "4, false", "16, false"})
  void namesASegmentThatIsMissingOrEmptied(long firstCommit, boolean missing) throws IOException {
    try (LogFiles log = open(folder)) {
      log.replay(record -> {});
      LongStream.rangeClosed(1, COMMITS)
          .forEach(commit -> log.append(List.of(record(commit)), false));
      log.trim(5);
    }
    Path lost = folder.resolve("%016x.log".formatted(firstCommit));
    Files.delete(lost);
    if (!missing) {
      Files.createFile(lost);
    }

    try (LogFiles log = open(folder)) {
      assertThatThrownBy(() -> log.replay(record -> {}))
          .hasMessageContaining(lost + " is missing or cut short");
    }
  }

  /** A crash leaves a segment without its first commit, and the clock is then set back. */
  @Test
  void commitsKeepTheirOrderAfterAnEmptySegmentWithALaterName() throws IOException {
    Files.createFile(folder.resolve(LogFiles.fileName(1_000)));
    try (LogFiles log = open(folder)) {
      log.replay(record -> {});
      LongStream.rangeClosed(1, COMMITS)
          .forEach(commit -> log.append(List.of(record(commit)), true));
      log.trim(2);
    }

    List<Long> kept = new ArrayList<>();
    try (LogFiles log = open(folder)) {
      log.replay(record -> kept.add(record.getLong()));
    }
    assertThat(kept).isEqualTo(LongStream.rangeClosed(1, COMMITS).boxed().toList());
  }

  private static ByteWriter record(long commit) {
    ByteWriter record = new ByteWriter(0);
    record.reserve(Log.HEADER_BYTES);
    record.putLong(commit);
    return record;
  }

  private static LogFiles open(Path folder) {
    return new LogFiles(
        new Volume(folder, new SystemFiles()), folder, folder.resolve(LIST), SEGMENT_BYTES);
  }
}
