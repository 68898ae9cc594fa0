package io.bennu.cli;

import io.bennu.api.error.SqlError;
import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that connects to a URL. */
public final class Credentials {
  /** The last one counts, as it does in the driver. */
  private static final Pattern USER_IN_URL = Pattern.compile("(?is).*;\\s*user\\s*=([^;]*)");

  @Option(names = "--user", paramLabel = "NAME", description = "Who logs in.")
  String user = "";

  @Mixin
  PasswordSource password;

  private final String optionStart;

  public Credentials(Streams streams) {
    this(streams, "--", "", null);
  }

  /** For a second database, whose options are the command's own and start otherwise. */
  public Credentials(Streams streams, String optionStart, String user, @Nullable File file) {
    this.optionStart = optionStart;
    this.user = user;
    password = new PasswordSource(streams);
    password.file = file;
  }

  interface Opener<T> {
    T open(String url, Properties login) throws SQLException;
  }

  boolean isGiven() {
    return !user.isEmpty() || password.file != null;
  }

  /** As {@link Connections#open(String)}, and asks for a password if there is a user. */
  public Connection open(String url) throws IOException, SQLException {
    return open(url, Connections::open);
  }

  /** The properties that log in to a URL, which it tries. */
  public Properties logIn(String url) throws IOException, SQLException {
    return open(url, (same, login) -> {
      Connections.open(url, login).close();
      return login;
    });
  }

  <T> T open(String url, Opener<T> opener) throws IOException, SQLException {
    Matcher inUrl = USER_IN_URL.matcher(url);
    String name = inUrl.lookingAt() ? inUrl.group(1).strip() : user;
    if (!user.isEmpty() && !user.equalsIgnoreCase(name)) {
      throw SqlError.BAD_ARGUMENT.with(
          optionStart + "user and the URL name different users. Leave one out.");
    } else if (name.isEmpty()) {
      return openWithoutUser(url, opener);
    }
    return opener.open(url, password.logIn(name));
  }

  private <T> T openWithoutUser(String url, Opener<T> opener) throws SQLException {
    String advice = "Add " + optionStart + "user NAME.";
    if (password.file != null) {
      throw SqlError.BAD_ARGUMENT.with(optionStart + "password-file needs a user. " + advice);
    }
    try {
      return opener.open(url, new Properties());
    } catch (SQLException e) {
      throw SqlError.LOGIN_FAILED.sqlState().equals(e.getSQLState())
          ? Failures.followedBy(e, advice)
          : e;
    }
  }
}
