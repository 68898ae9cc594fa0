package io.bennu.cli;

import io.bennu.api.error.BennuException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReader.Option;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** The interactive loop of {@code bennu sql}: an error or Ctrl-C leads back to the prompt. */
final class Shell {
  private static final int HISTORY_ENTRIES = 5_000;
  private static final int SECONDS_TO_ANSWER = 5;

  private final ScriptRunner runner;
  private final Streams streams;

  private Shell(ScriptRunner runner, Streams streams) {
    this.runner = runner;
    this.streams = streams;
  }

  /** Returns when the user leaves. It throws if the connection is lost. */
  static void open(ScriptRunner runner, Streams streams) throws IOException, SQLException {
    try (Terminal terminal = Streams.openTerminal()) {
      new Shell(runner, streams).converse(terminal);
    }
  }

  private void converse(Terminal terminal) throws IOException, SQLException {
    LineReader reader = reader(terminal);
    terminal.handle(Terminal.Signal.INT, signal -> cancel());
    runner.setTiming(true);
    DatabaseMetaData about = runner.connection().getMetaData();
    runner.say("%s %s. End a statement with a semicolon. \\help lists the commands.\n"
        .formatted(about.getDatabaseProductName(), about.getDatabaseProductVersion()));
    while (!runner.hasQuit()) {
      try {
        run(reader.readLine(runner.connection().getAutoCommit() ? "bennu> " : "bennu*> "));
      } catch (UserInterruptException e) {
        // Ctrl-C at the prompt drops what was typed.
      } catch (EndOfFileException e) {
        runner.quit();
      }
    }
    if (runner.hasUncommittedWrites()) {
      streams.err().println("The open transaction was rolled back.");
    }
  }

  private void run(String typed) throws SQLException {
    try {
      runner.runTyped(TypedInput.isBareCommand(typed) ? "\\" + typed.strip() : typed);
    } catch (IOException | SQLException | BennuException e) {
      if (e instanceof SQLException failure && !runner.connection().isValid(SECONDS_TO_ANSWER)) {
        throw failure;
      }
      report(e);
    }
  }

  private void cancel() {
    try {
      runner.cancel();
    } catch (SQLException e) {
      report(e);
    }
  }

  private void report(Exception failure) {
    streams.err().println("Error: " + Failures.describe(failure));
  }

  private LineReader reader(Terminal terminal) {
    LineReader reader = LineReaderBuilder.builder()
        .terminal(terminal)
        .appName("bennu")
        .history(new DiscreetHistory())
        .parser(new TypedInput(runner.inPhoenixMode()))
        .completer(new NameCompleter(runner.connection()))
        .option(Option.DISABLE_EVENT_EXPANSION, true)
        .option(Option.HISTORY_REDUCE_BLANKS, false)
        .option(Option.CASE_INSENSITIVE, true)
        .option(Option.CASE_INSENSITIVE_SEARCH, true)
        .option(Option.COMPLETE_MATCHER_TYPO, false)
        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P -> ")
        .variable(LineReader.HISTORY_SIZE, HISTORY_ENTRIES)
        .variable(LineReader.HISTORY_FILE_SIZE, HISTORY_ENTRIES)
        .build();
    try {
      reader.setVariable(LineReader.HISTORY_FILE, historyFile());
    } catch (IOException e) {
      streams.err().println("History will not be saved: " + Failures.describe(e));
    }
    return reader;
  }

  /** Statements hold users' data, so only its owner may enter the folder. */
  private static Path historyFile() throws IOException {
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    Path folder = Path.of(home, ".bennu");
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    return folder.resolve("history");
  }
}
