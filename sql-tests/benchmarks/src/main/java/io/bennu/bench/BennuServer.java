package io.bennu.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;

/** Starts {@code bennu server} as a process of its own. */
public final class BennuServer {
  static final String MAIN = "io.bennu.cli.Main";

  private BennuServer() {}

  /** Returns the JDBC URL, once the server is ready. */
  public static String start(Workspace space, Jvm jvm) throws IOException {
    return addresses(space, command(space, jvm), "jdbc:bennu:").get(0);
  }

  /** Returns the JDBC URL, and the address of the Avatica server. */
  static List<String> startWithAvatica(Workspace space, Jvm jvm) throws IOException {
    ProcessBuilder command = command(space, jvm);
    command.command().add("--avatica-port=0");
    return addresses(space, command, "jdbc:bennu:", "http://");
  }

  private static ProcessBuilder command(Workspace space, Jvm jvm) {
    String data = space.folder().resolve("data").toString();
    return jvm.command(MAIN, "server", "--data", data, "--port", "0");
  }

  /** Starts a server, and waits for lines that end in addresses with these starts. */
  static List<String> addresses(Workspace space, ProcessBuilder command, String... starts)
      throws IOException {
    BufferedReader output = space.start(command.redirectError(Redirect.INHERIT)).inputReader();
    List<String> addresses = new ArrayList<>();
    // A profiler's flags can make the JVM print first, and go on printing.
    while (addresses.size() < starts.length) {
      String line = output.readLine();
      if (line == null) {
        throw new IOException("the server did not start");
      }
      int start = line.indexOf(starts[addresses.size()]);
      if (start >= 0) {
        addresses.add(line.substring(start));
      } else {
        System.err.println(line);
      }
    }
    new Thread(() -> output.lines().forEach(System.err::println)).start();
    return addresses;
  }
}
