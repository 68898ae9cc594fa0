package io.bennu.engine.disk;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.ByteWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogImageTest {
  private static final int SEGMENT_BYTES = 3 * (Log.HEADER_BYTES + Long.BYTES);

  @Test
  void itKeepsItsRecordsWhileTheLogGrowsAndIsTrimmed(@TempDir Path folder) {
    Volume volume = new Volume(folder, new SystemFiles());
    try (LogFiles log = new LogFiles(volume, folder, folder.resolve("list"), SEGMENT_BYTES)) {
      log.replay(record -> {});
      append(log, 1, 10);
      try (LogImage image = log.image()) {
        append(log, 11, 20);
        log.trim(19);
        append(log, 21, 40);

        List<Long> commits = new ArrayList<>();
        for (LogImage.Segment segment : image.segments()) {
          LogSegment.read(
              segment.number(), segment.readVerified(), record -> commits.add(record.getLong()));
        }
        assertThat(commits).isEqualTo(LongStream.rangeClosed(1, 10).boxed().toList());
      }
    }
  }

  private static void append(Log log, long first, long last) {
    for (long commit = first; commit <= last; commit++) {
      ByteWriter record = new ByteWriter(SEGMENT_BYTES);
      record.reserve(Log.HEADER_BYTES);
      record.putLong(commit);
      log.append(List.of(record), false);
    }
  }
}
