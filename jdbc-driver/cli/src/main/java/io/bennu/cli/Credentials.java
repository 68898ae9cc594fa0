package io.bennu.cli;

import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  public Credentials(Streams streams) {
    password = new PasswordSource(streams);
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

  <T> T open(String url, Opener<T> opener) throws IOException, SQLException {
    Matcher inUrl = USER_IN_URL.matcher(url);
    String name = inUrl.lookingAt() ? inUrl.group(1).strip() : user;
    if (!user.isEmpty() && !user.equalsIgnoreCase(name)) {
      throw SqlError.BAD_ARGUMENT.with("--user and the URL name different users. Leave one out.");
    } else if (name.isEmpty()) {
      return openWithoutUser(url, opener);
    }
    return opener.open(url, password.logIn(name));
  }

  private <T> T openWithoutUser(String url, Opener<T> opener) throws SQLException {
    if (password.file != null) {
      throw SqlError.BAD_ARGUMENT.with("--password-file needs a user. Add --user NAME.");
    }
    try {
      return opener.open(url, new Properties());
    } catch (SQLException e) {
      throw SqlError.LOGIN_FAILED.sqlState().equals(e.getSQLState())
          ? Failures.followedBy(e, "Add --user NAME.")
          : e;
    }
  }
}
