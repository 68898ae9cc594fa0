package io.bennu.conformance.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a server's process holds at one moment, on Linux.
 *
 * @param heapMb what a full collection leaves
 * @param objectsMb the same without arrays of primitives, which the cache and queries make swing
 * @param nativeMb what is resident beside the heap
 */
record Reading(long heapMb, long objectsMb, long nativeMb, long threads, long files, long diskMb) {
  /** @param heapMb the process's heap, all of which must be resident */
  static Reading of(long pid, long heapMb, Path data) throws IOException, InterruptedException {
    String histogram = output(
        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
        "-J-XX:TieredStopAtLevel=1",
        Long.toString(pid),
        "GC.class_histogram");
    Files.writeString(data.resolveSibling("histogram"), histogram);
    long heap = number(histogram, "Total +\\d+ +(\\d+)");
    long arrays = Pattern.compile("(\\d+) +\\[[BCSIJFDZ] ")
        .matcher(histogram)
        .results()
        .mapToLong(line -> Long.parseLong(line.group(1)))
        .sum();
    Path process = Path.of("/proc", Long.toString(pid));
    String status = Files.readString(process.resolve("status"));
    try (Stream<Path> files = Files.list(process.resolve("fd"))) {
      return new Reading(
          heap >> 20,
          (heap - arrays) >> 20,
          (number(status, "VmRSS:\\s+(\\d+)") >> 10) - heapMb,
          number(status, "Threads:\\s+(\\d+)"),
          files.count(),
          number(output("du", "-sm", data.toString()), "(?m)^(\\d+)\\s"));
    }
  }

  private static String output(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String text = new String(process.getInputStream().readAllBytes(), UTF_8);
    process.waitFor();
    return text;
  }

  private static long number(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
    return Long.parseLong(matcher.group(1));
  }
}
