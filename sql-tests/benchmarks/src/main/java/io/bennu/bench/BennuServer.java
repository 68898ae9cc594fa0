package io.bennu.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;

/** Starts {@code bennu server} as a process of its own. */
final class BennuServer {
  static final String JAR = "bennu-jdbc.jar";

  private BennuServer() {}

  /** The {@code bennu} script, or before the jar is built, as in the tests, its main class. */
  static List<String> program(Jvm jvm) {
    return Jvm.jar(JAR)
        .map(built -> List.of(built.resolveSibling("../bennu").normalize().toString()))
        .orElseGet(() -> jvm.command("io.bennu.cli.Main").command());
  }

  /** Returns the JDBC URL, once the server is ready. */
  static String start(Workspace space, Jvm jvm) throws IOException {
    return addresses(space, command(space, jvm), "jdbc:bennu:").get(0);
  }

  /** Returns the JDBC URL, and the address of the Avatica server. */
  static List<String> startWithAvatica(Workspace space, Jvm jvm) throws IOException {
    ProcessBuilder command = command(space, jvm);
    command.command().add("--avatica-port=0");
    return addresses(space, command, "jdbc:bennu:", "http://");
  }

  private static ProcessBuilder command(Workspace space, Jvm jvm) {
    return onData(space, jvm, "server", "--port=0");
  }

  /** A subcommand that works on the workspace's database. */
  static ProcessBuilder onData(Workspace space, Jvm jvm, String subcommand, String option) {
    String data = space.folder().resolve("data").toString();
    ProcessBuilder command = new ProcessBuilder(new ArrayList<>(program(jvm)));
    command.command().addAll(List.of(subcommand, "--data", data, option));
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().put("BENNU_OPTS", String.join(" ", jvm.allFlags()));
    return command;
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
