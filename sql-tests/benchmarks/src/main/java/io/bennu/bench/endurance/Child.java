package io.bennu.bench.endurance;

import io.bennu.bench.Workspace;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A JVM that does some of the work, and tells of it in lines of a name and some numbers. */
final class Child {
  private static final String MARK = "report\t";
  private static final String PEAK = "VmHWM:";
  private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** One line. */
  record Report(String name, List<Long> numbers) {
    long number(int index) {
      return numbers.get(index);
    }
  }

  private final Process process;
  private final BufferedReader output;
  private final CompletableFuture<Long> peakBytes;

  Child(Workspace space, ProcessBuilder command) throws IOException {
    process = space.start(command.redirectError(Redirect.INHERIT));
    output = process.inputReader();
    peakBytes = CompletableFuture.supplyAsync(this::watchMemory, work -> new Thread(work).start());
  }

  /** Called in the child. */
  static void report(String name, long... numbers) {
    System.out.println(MARK
        + name
        + Arrays.stream(numbers).mapToObj(number -> "\t" + number).collect(Collectors.joining()));
  }

  /** Called in the child, which ends with the error if the answer is not the right one. */
  static void require(boolean right, String what) {
    if (!right) {
      throw new IllegalStateException("Wrong answer: " + what);
    }
  }

  /** Null once the child has ended. Whatever else it prints goes to standard error. */
  @Nullable
  Report next() throws IOException {
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith(MARK)) {
        List<String> fields = List.of(line.substring(MARK.length()).split("\t", -1));
        return new Report(
            fields.get(0), fields.stream().skip(1).map(Long::valueOf).toList());
      }
      System.err.println(line);
    }
    return null;
  }

  /** As {@code kill -9}. */
  void kill() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  /** Waits for its end, and passes over what it still reports. */
  boolean succeeds() throws IOException, InterruptedException {
    for (Report report = next(); report != null; ) {
      report = next();
    }
    return process.waitFor() == 0;
  }

  /** Once it has ended, the most memory that it had resident; 0 where Linux does not tell. */
  long peakBytes() {
    return peakBytes.join();
  }

  private long watchMemory() {
    Path status = Path.of("/proc", Long.toString(process.pid()), "status");
    long peak = 0;
    try {
      for (; process.isAlive(); LockSupport.parkNanos(WATCH_NANOS)) {
        for (String line : Files.readAllLines(status)) {
          peak = line.startsWith(PEAK) ? 1024 * Long.parseLong(line.replaceAll("\\D", "")) : peak;
        }
      }
    } catch (IOException ignored) {
      // It has just ended, or this is not Linux.
    }
    return peak;
  }
}
