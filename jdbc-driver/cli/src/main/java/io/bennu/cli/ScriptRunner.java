package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Pattern;

/** Runs statements and commands on one connection, and prints what they give. */
final class ScriptRunner implements AutoCloseable {
  private static final int DEEPEST_FILE = 32;
  private static final Pattern WRITE =
      Pattern.compile("(?i)(INSERT|UPSERT|UPDATE|DELETE|MERGE)\\b");
  private static final Pattern END_OF_TRANSACTION =
      Pattern.compile("(?is)(COMMIT|ROLLBACK)\\b(?!.*\\bTO\\b)");

  private final Connection connection;
  private final Statement statement;
  private final boolean phoenixMode;
  private final Streams streams;
  private final Deque<File> openFiles = new ArrayDeque<>();
  private Format format = Format.TABLE;
  private boolean timing;
  private boolean uncommittedWrites;
  private boolean quit;
  private volatile boolean cancelled;

  ScriptRunner(Connection connection, boolean phoenixMode, Streams streams) throws SQLException {
    this.connection = connection;
    this.statement = connection.createStatement();
    this.phoenixMode = phoenixMode;
    this.streams = streams;
  }

  /** A file that another one names is looked for beside it, and then in the working folder. */
  void run(File named) throws IOException, SQLException {
    if (openFiles.size() == DEEPEST_FILE) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "Files run each other " + DEEPEST_FILE + " deep. Does " + named + " run itself?");
    }
    File beside = openFiles.isEmpty() || named.isAbsolute()
        ? named
        : new File(openFiles.peek().getParentFile(), named.getPath());
    File file = beside.exists() ? beside : named;
    openFiles.push(file);
    try (InputStream in = new FileInputStream(file)) {
      run(file.getPath(), Text.reader(in, UTF_8));
    } finally {
      openFiles.pop();
    }
  }

  /** Stops at the first error, which then names the place in the text. */
  void run(String name, BufferedReader text) throws IOException, SQLException {
    Script script = new Script(text, phoenixMode);
    while (!quit) {
      Script.Entry entry = script.next().orElse(null);
      if (entry == null) {
        return;
      }
      try {
        run(entry);
      } catch (IOException | SQLException | BennuException e) {
        throw Failures.inScript(name, entry.line(), entry.column(), e);
      }
    }
  }

  /** Runs what was typed at a prompt, up to its first error. */
  void runTyped(String text) throws IOException, SQLException {
    cancelled = false;
    Script script = new Script(text, phoenixMode);
    for (var entry = script.next(); entry.isPresent() && !quit; entry = script.next()) {
      run(entry.get());
    }
  }

  private void run(Script.Entry entry) throws IOException, SQLException {
    if (cancelled) {
      throw SqlError.CANCELLED.with("Cancelled. The remaining statements were not run.");
    }
    Text.requireDecoded(entry.sql(), "Save it as UTF-8.");
    if (entry.isCommand()) {
      ShellCommand.run(entry.sql(), this);
      return;
    }
    long start = System.nanoTime();
    execute(entry.sql());
    if (timing) {
      streams.err().printf(Locale.ROOT, "Time: %,.1f ms%n", (System.nanoTime() - start) / 1e6);
    }
  }

  void execute(String sql) throws IOException, SQLException {
    if (END_OF_TRANSACTION.matcher(sql).lookingAt()) {
      // A commit that fails ends the transaction too.
      uncommittedWrites = false;
    }
    boolean wrote;
    if (statement.execute(sql)) {
      wrote = WRITE.matcher(sql).lookingAt();
      try (ResultSet result = statement.getResultSet()) {
        format.print(result, streams.out());
      } finally {
        streams.out().flush();
      }
    } else {
      int count = statement.getUpdateCount();
      wrote = count > 0;
      if (wrote && format == Format.TABLE) {
        streams.err().println(Text.count(count, "row") + " changed");
      }
    }
    uncommittedWrites |= wrote && !connection.getAutoCommit();
  }

  /** Stops the running statement, and those after it. Any thread may call it. */
  void cancel() throws SQLException {
    cancelled = true;
    statement.cancel();
  }

  void say(String text) throws IOException {
    streams.out().write(text);
    streams.out().flush();
  }

  /** Turning it on commits. */
  void setAutoCommit(boolean on) throws SQLException {
    uncommittedWrites &= !on;
    connection.setAutoCommit(on);
  }

  void setFormat(Format format) {
    this.format = format;
  }

  void setTiming(boolean timing) {
    this.timing = timing;
  }

  /** Nothing runs after this. */
  void quit() {
    quit = true;
  }

  boolean hasQuit() {
    return quit;
  }

  boolean isTiming() {
    return timing;
  }

  boolean inPhoenixMode() {
    return phoenixMode;
  }

  boolean hasUncommittedWrites() {
    return uncommittedWrites;
  }

  Connection connection() {
    return connection;
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }
}
