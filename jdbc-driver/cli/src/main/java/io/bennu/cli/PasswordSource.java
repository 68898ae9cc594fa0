package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.access.Password;
import io.bennu.api.error.SqlError;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Properties;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Gets a password from a file, or else from the environment, or else from the keyboard. */
public final class PasswordSource {
  static final String VARIABLE = "BENNU_PASSWORD";
  static final String WAYS =
      "Give it with --password-file FILE, in " + VARIABLE + ", or at the prompt on a terminal";

  private final Streams streams;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Has the password as its first line. Without it, the password is " + VARIABLE
          + ", or is asked for.")
  @Nullable
  File file;

  public PasswordSource(Streams streams) {
    this.streams = streams;
  }

  /** The properties that log the user in. */
  public Properties logIn(String user) throws IOException {
    String given = given();
    Properties login = new Properties();
    login.setProperty("user", user);
    login.setProperty("password", given != null ? given : ask(user, "Password for %s: "));
    return login;
  }

  /** One that is typed is typed twice. */
  public String newOne(String user) throws IOException {
    String given = given();
    if (given != null) {
      return given;
    }
    String typed = ask(user, "New password for %s: ");
    if (!typed.equals(ask(user, "The same again: "))) {
      throw SqlError.BAD_ARGUMENT.with("The two passwords differ. Run the command again.");
    }
    return typed;
  }

  private @Nullable String given() throws IOException {
    if (file != null) {
      return firstLine(file);
    }
    String variable = System.getenv(VARIABLE);
    return variable == null || variable.isEmpty() ? null : variable;
  }

  /** Spaces belong to the password. */
  private static String firstLine(File file) throws IOException {
    StringBuilder line = new StringBuilder();
    try (BufferedReader text = Text.reader(new FileInputStream(file), UTF_8)) {
      for (int c = text.read();
          c >= 0 && c != '\n' && c != '\r' && line.length() <= Password.MAX_LENGTH;
          c = text.read()) {
        line.append((char) c);
      }
    }
    if (line.isEmpty() || line.length() > Password.MAX_LENGTH) {
      throw SqlError.BAD_ARGUMENT.with(
          "The first line of %s must be the password, of 1 to %d characters."
              .formatted(file, Password.MAX_LENGTH));
    }
    Text.requireDecoded(line.toString(), "Save " + file + " as UTF-8.");
    return line.toString();
  }

  private String ask(String user, String prompt) throws IOException {
    if (streams.inIsTerminal() && (streams.errIsTerminal() || streams.outIsTerminal())) {
      try (Terminal terminal = Streams.openTerminal()) {
        return LineReaderBuilder.builder()
            .terminal(terminal)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .build()
            .readLine(prompt.formatted(Text.visible(user)).replace("%", "%%"), '\0');
      } catch (UserInterruptException | EndOfFileException e) {
        throw SqlError.CANCELLED.with("No password was typed.");
      }
    }
    throw SqlError.LOGIN_FAILED.with("The user " + user + " needs a password. " + WAYS + ".");
  }
}
