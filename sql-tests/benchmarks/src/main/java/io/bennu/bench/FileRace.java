package io.bennu.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.bench.client.FileSteps;
import io.bennu.bench.client.Job;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * Races {@code bennu load}, PostgreSQL's {@code COPY} and Phoenix's {@code psql.py} loader on one
 * CSV file, each into an empty table with the same key. Bennu and Phoenix are timed from the start
 * of their JVM to its end, and {@code COPY} from an open connection.
 */
record FileRace(Job job, Path dir) {
  private static final List<String> WITHOUT_LOADER = List.of("h2", "sqlite", "duckdb");

  /** Prints a Markdown table. A loader that fails or loses a row ends the race. */
  void run(List<Contestant> contestants, PrintWriter out) throws IOException, InterruptedException {
    try (Workspace shared = new Workspace(dir)) {
      Path file = shared.folder().resolve("rows.csv");
      String expected = FileSteps.write(job, file);
      out.printf(Locale.ROOT, "%,d rows, %,d MB of CSV.%n%n", job.rows(), Files.size(file) >> 20);
      out.println("| Loader | Seconds | Rows a second |\n|---|--:|--:|");
      for (Contestant contestant : contestants) {
        if (!WITHOUT_LOADER.contains(contestant.name())) {
          double seconds = time(contestant, file, expected) / 1e9;
          out.printf(
              Locale.ROOT,
              "| %s | %.2f | %,.0f |%n",
              contestant.name(),
              seconds,
              job.rows() / seconds);
          out.flush();
        }
      }
    }
  }

  private long time(Contestant contestant, Path file, String expected)
      throws IOException, InterruptedException {
    try (Workspace space = new Workspace(dir)) {
      String url = contestant.site().open(space, job);
      Entry entry = new Entry(space, contestant.client(), url, job.forced(), file.toString());
      entry.step("create");
      long nanos = entry.load();
      String found = entry.step("sum");
      if (!found.equals(expected)) {
        throw new IOException(
            "%s has the count and sum %s, not %s".formatted(contestant.name(), found, expected));
      }
      return nanos;
    }
  }

  private record Entry(Workspace space, Jvm jvm, String url, boolean forced, String file) {
    long load() throws IOException, InterruptedException {
      if (url.startsWith("jdbc:postgresql:")) {
        return Long.parseLong(step("copy"));
      }
      long start = System.nanoTime();
      if (url.startsWith("jdbc:bennu:")) {
        run("io.bennu.cli.Main", "load", url, FileSteps.TABLE, file);
      } else if (url.startsWith("jdbc:phoenix:")) {
        String table = FileSteps.TABLE.toUpperCase(Locale.ROOT);
        String quorum = url.substring("jdbc:phoenix:".length());
        run("org.apache.phoenix.util.PhoenixRuntime", "-t", table, "-h", "in-line", quorum, file);
      } else {
        throw new IOException("only Bennu, PostgreSQL and Phoenix have loaders in this race");
      }
      return System.nanoTime() - start;
    }

    String step(String name) throws IOException, InterruptedException {
      return run(FileSteps.class.getName(), name, url, Boolean.toString(forced), file)
          .lines()
          .filter(line -> line.startsWith(FileSteps.RESULT))
          .map(line -> line.substring(FileSteps.RESULT.length()))
          .findFirst()
          .orElseThrow();
    }

    private String run(String main, String... args) throws IOException, InterruptedException {
      Process process = space.start(jvm.command(main, args).redirectErrorStream(true));
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IOException(main + " failed: " + output.strip());
      }
      return output;
    }
  }
}
