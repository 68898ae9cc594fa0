package io.bennu.bench;

import io.bennu.bench.client.Client;
import io.bennu.bench.client.Job;
import io.bennu.bench.client.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;

/**
 * A database in the race.
 *
 * @param embedded whether it runs in its client's JVM, and so races embedded Bennu
 */
record Contestant(String name, boolean embedded, Jvm client, Site site) {
  /** Makes a database ready. What it starts, it leaves to the workspace to stop. */
  interface Site {
    /** Returns the JDBC URL. */
    String open(Workspace space, Job job) throws IOException, InterruptedException;
  }

  /** Runs the job in a new JVM and a new folder under {@code dir}, and leaves nothing behind. */
  Outcome run(Job job, Path dir, PrintWriter progress) throws IOException, InterruptedException {
    try (Workspace space = new Workspace(dir)) {
      String url = site.open(space, job);
      Path order = space.folder().resolve("order");
      Path outcome = space.folder().resolve("outcome");
      Client.write(order, new Client.Order(name, url, job));
      Process process = space.start(client
          .command(Client.class.getName(), order.toString(), outcome.toString())
          .redirectErrorStream(true));
      try (BufferedReader output = process.inputReader()) {
        output.lines().forEach(progress::println);
      }
      if (process.waitFor() != 0) {
        throw new IOException("its client ended with status " + process.exitValue());
      }
      return Client.read(outcome, Outcome.class);
    }
  }
}
