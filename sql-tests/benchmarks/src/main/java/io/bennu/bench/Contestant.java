package io.bennu.bench;

import io.bennu.bench.client.Client;
import io.bennu.bench.client.FirstQuery;
import io.bennu.bench.client.Job;
import io.bennu.bench.client.Journal;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Order;
import io.bennu.bench.results.Status;
import io.bennu.bench.workload.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A database in the race, through one interface.
 *
 * @param alone starts a JVM that has its driver and no other, for a first query
 * @param bennu starts Bennu's command line
 */
record Contestant(
    String name,
    Order.Access access,
    Subset subset,
    Jvm client,
    Jvm alone,
    List<String> bennu,
    Site site) {
  /** Makes a database ready. What it starts, it leaves to the workspace to stop. */
  interface Site {
    Urls open(Workspace space, Job job) throws IOException, InterruptedException;
  }

  /**
   * The URL that is timed, and the one of the database's own driver.
   *
   * @param password of a Bennu user that they name, or empty. It travels in the environment
   */
  record Urls(String timed, String direct, String password) {
    static Urls of(String url) {
      return new Urls(url, url, "");
    }
  }

  /** All that it reports. */
  record Outcome(String product, Map<String, Measurement> measurements) {}

  /** If its JVM ends early, what was under way fails, and a new JVM and database run the rest. */
  Outcome run(Job job, Set<String> operations, Path dir, PrintWriter progress)
      throws InterruptedException {
    Map<String, Measurement> measurements = new LinkedHashMap<>();
    Set<String> left = new HashSet<>(operations);
    String product = "";
    while (!left.isEmpty()) {
      Collection<String> lost = left;
      String why = "its JVM ended, or hung";
      try {
        Journal.Contents journal = attempt(job, left, dir, progress);
        product = journal.product();
        measurements.putAll(journal.measurements());
        if (!journal.measurements().isEmpty() || !journal.interrupted().isEmpty()) {
          lost = journal.interrupted();
        }
      } catch (IOException e) {
        why = e.toString();
      }
      for (String title : lost) {
        measurements.put(title, Measurement.missing(Status.FAILED, why));
      }
      left.removeAll(measurements.keySet());
    }
    return new Outcome(product, measurements);
  }

  /** Uses a new JVM and a new folder under {@code dir}, and leaves nothing behind. */
  private Journal.Contents attempt(Job job, Set<String> operations, Path dir, PrintWriter progress)
      throws IOException, InterruptedException {
    try (Workspace space = new Workspace(dir)) {
      Urls urls = site.open(space, job);
      String folder = space.folder().toString();
      Path order = space.folder().resolve("order");
      Path journal = space.folder().resolve("journal");
      Client.write(
          order,
          new Order(
              name,
              access,
              urls.timed(),
              urls.direct(),
              folder,
              alone.java(),
              bennu,
              job,
              operations));
      ProcessBuilder command =
          client.command(Workload.class.getName(), order.toString(), journal.toString());
      command.environment().put(FirstQuery.PASSWORD, urls.password());
      Process process = space.start(command.redirectErrorStream(true));
      try (BufferedReader output = process.inputReader()) {
        output.lines().forEach(progress::println);
      }
      process.waitFor();
      return Journal.read(journal);
    }
  }
}
