package io.bennu.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;

/** Starts {@code bennu server} as a process of its own. */
public final class BennuServer {
  private BennuServer() {}

  /** Returns the JDBC URL, once the server is ready. */
  public static String start(Workspace space, Jvm jvm) throws IOException {
    String data = space.folder().resolve("data").toString();
    ProcessBuilder command =
        jvm.command("io.bennu.cli.Main", "server", "--data", data, "--port", "0");
    BufferedReader output = space.start(command.redirectError(Redirect.INHERIT)).inputReader();
    // A profiler's flags can make the JVM print first, and go on printing.
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      int url = line.indexOf("jdbc:bennu:");
      if (url >= 0) {
        new Thread(() -> output.lines().forEach(System.err::println)).start();
        return line.substring(url);
      }
      System.err.println(line);
    }
    throw new IOException("the server did not start");
  }
}
