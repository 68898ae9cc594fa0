package io.bennu.cli;

import io.bennu.api.error.SqlError;
import io.bennu.jdbc.BennuDriver;
import io.bennu.jdbc.session.StartUp;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Pattern;

/** Connects without {@code DriverManager}, which would first load every driver that it can find. */
public final class Connections {
  public static final String URL_FORMS =
      "jdbc:bennu:file:PATH, jdbc:bennu:mem:NAME or jdbc:bennu://HOST:PORT";

  private static final Pattern PHOENIX_MODE =
      Pattern.compile("(?i);\\s*Mode\\s*=\\s*phoenix\\s*(;|$)");

  private Connections() {}

  static boolean inPhoenixMode(String url) {
    return PHOENIX_MODE.matcher(url).find();
  }

  /** Starts to load what a command with these arguments will need, while they are being parsed. */
  static void prepareFor(String[] arguments) {
    String prefix = "jdbc:bennu:";
    if (arguments.length > 1 && arguments[1].startsWith(prefix)) {
      StartUp.begin(arguments[1].substring(prefix.length()));
    }
  }

  /** The connection is in auto-commit mode, whatever the URL asks for. */
  public static Connection open(String url) throws SQLException {
    return open(url, new Properties());
  }

  public static Connection open(String url, Properties login) throws SQLException {
    Connection connection = new BennuDriver().connect(url, login);
    if (connection == null) {
      throw SqlError.CANNOT_CONNECT.with("That is not a Bennu URL. Use " + URL_FORMS + ".");
    }
    connection.setAutoCommit(true);
    return connection;
  }
}
