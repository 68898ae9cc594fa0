package io.bennu.cli.copy;

import static java.util.stream.Collectors.joining;

import io.bennu.api.copy.Tally;
import io.bennu.api.error.SqlError;
import io.bennu.cli.StopSignals;
import io.bennu.cli.Streams;
import io.bennu.cli.Text;
import io.bennu.cli.files.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a copy tells its user, and whether the user has asked it to stop. */
final class Report implements AutoCloseable {
  private final Streams streams;
  private final Progress progress;
  private final Map<String, Long> copiedByKind = new LinkedHashMap<>();
  private @Nullable StopSignals stop;
  private int leftOut;
  private int mismatches;

  Report(Streams streams, Progress progress) {
    this.streams = streams;
    this.progress = progress;
  }

  /** Counts rows, and fails at the next step once the user has asked to stop. */
  Progress.Bar bar(String task, long total) {
    Progress.Bar shown = progress.rows(Text.visible(task), total);
    return new Progress.Bar() {
      @Override
      public void stepTo(long done) {
        requireGoingOn();
        shown.stepTo(done);
      }

      @Override
      public void close() {
        shown.close();
      }
    };
  }

  /** Until its first call there is nothing to take back, and a signal ends the process. */
  void requireGoingOn() {
    stop = stop == null ? new StopSignals() : stop;
    if (stop.came()) {
      throw SqlError.CANCELLED.with("Interrupted.");
    }
  }

  void note(String text) {
    progress.println("Note: " + text);
  }

  /** Names something that was chosen and cannot be copied. The command then ends as failed. */
  void leaveOut(String text) {
    leftOut++;
    progress.println("Not copied: " + text);
  }

  /** Each list has the tally of rows, and may go on with that of their versions. */
  void compare(String what, List<Tally> source, List<Tally> copy) throws IOException {
    if (source.equals(copy)) {
      println(what + ": " + describe(copy));
    } else {
      mismatches++;
      println("%s: MISMATCH. The source has %s. The copy has %s."
          .formatted(what, describe(source), describe(copy)));
    }
  }

  private static String describe(List<Tally> tallies) {
    return IntStream.range(0, tallies.size())
        .mapToObj(index -> "%s, checksum %016x"
            .formatted(
                Text.count(tallies.get(index).count(), index == 0 ? "row" : "version"),
                tallies.get(index).checksum()))
        .collect(joining("; "));
  }

  /** Call before anything shows in the target. */
  void requireVerified() {
    requireGoingOn();
    if (mismatches > 0) {
      throw SqlError.DAMAGED_DATA.with(
          "The copy differs from the source in " + Text.count(mismatches, "table") + ".");
    }
  }

  /** @param kind in the singular and in lower case */
  void copied(String kind) {
    copiedByKind.merge(kind, 1L, Long::sum);
  }

  void finish() throws IOException {
    List<String> counts = new ArrayList<>();
    copiedByKind.forEach(
        (kind, count) -> counts.add(Text.count(count, kind).replace("indexs", "indexes")));
    println(
        counts.isEmpty()
            ? "Copied nothing."
            : "Copied and verified " + String.join(", ", counts) + ".");
    if (leftOut > 0) {
      throw SqlError.UNSUPPORTED.with(
          "The copy lacks " + Text.count(leftOut, "thing") + ", named above. The rest is whole.");
    }
  }

  private void println(String line) throws IOException {
    streams.out().append(Text.visible(line)).append('\n').flush();
  }

  @Override
  public void close() {
    if (stop != null) {
      stop.close();
    }
  }
}
