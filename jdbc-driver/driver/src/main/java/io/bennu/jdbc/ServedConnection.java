package io.bennu.jdbc;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Parameters;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.jdbc.session.Session;
import io.bennu.jdbc.session.SessionOptions;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A connection that a server holds for a remote client. It reaches one database, whatever its
 * properties say, and runs no Java function. Its methods throw {@link BennuException}.
 */
public final class ServedConnection {
  private static final List<Method> METADATA_CALLS = Arrays.stream(
          DatabaseMetaData.class.getMethods())
      .filter(RemoteMetaData::isRemote)
      .toList();

  private final BennuConnection connection;

  /** Work that is done through JDBC. */
  public interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  /**
   * Logs in, which may take seconds.
   *
   * @param login names its client. Its user, password and any tenant replace the properties'
   * @param zone the one in which the client reads the clock
   */
  public ServedConnection(
      Database database, Login login, Map<String, String> properties, ZoneId zone) {
    if (login.isEmbedded()) {
      throw new IllegalArgumentException("A login without a client would be the owner's");
    }
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(properties);
    all.put("user", login.user());
    all.remove("password");
    if (!login.tenant().isEmpty()) {
      all.put("TenantId", login.tenant());
    }
    ConnectionSettings settings = settings(all);
    SessionOptions asked = settings.options();
    Session session = new Session(
        database.connect(new Login(login.user(), login.password(), asked.tenant(), login.client())),
        new SessionOptions(
            asked.before(), asked.phoenixMode(), asked.tenant(), asked.insertIsUpsert(), zone));
    connection = new BennuConnection(settings.applyTo(session), settings);
  }

  /** Who these properties say that the client at this address is. */
  public static Login login(Map<String, String> properties, String client) {
    return settings(properties).login().from(client);
  }

  private static ConnectionSettings settings(Map<String, String> properties) {
    Properties info = new Properties();
    properties.forEach((name, value) -> info.put(name, Objects.requireNonNullElse(value, "")));
    return ConnectionSettings.parse(ConnectionSettings.PREFIX, info);
  }

  /** Refuses what is no property. Elsewhere than in a URL, that would be ignored. */
  public static void checkInUrl(String name, boolean hasValue) {
    ConnectionSettings.checkInUrl(name, hasValue);
  }

  public Backend session() {
    return connection.session();
  }

  public boolean phoenixMode() {
    return connection.phoenixMode();
  }

  public <T> T jdbc(Work<T> work) {
    try {
      return work.on(connection);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** The other end of {@link RemoteBackend#metadata}. */
  public Object metadata(String name, List<@Nullable Object> values) {
    Method method = METADATA_CALLS.stream()
        .filter(each -> each.getName().equals(name) && each.getParameterCount() == values.size())
        .findFirst()
        .orElseThrow(() -> badCall(name));
    Class<?>[] types = method.getParameterTypes();
    @Nullable Object[] arguments = new Object[types.length];
    try {
      for (int i = 0; i < types.length; i++) {
        arguments[i] = argument(types[i], values.get(i));
      }
      Object answer = method.invoke(jdbc(Connection::getMetaData), arguments);
      return answer instanceof BennuResultSet result ? result.rows() : answer;
    } catch (InvocationTargetException e) {
      throw failure(e.getTargetException());
    } catch (IllegalAccessException | IllegalArgumentException e) {
      throw badCall(name);
    }
  }

  private static BennuException badCall(String name) {
    return SqlError.BAD_ARGUMENT.with("No metadata call " + name + " takes these arguments.");
  }

  private static @Nullable Object argument(Class<?> type, @Nullable Object value) {
    if (value instanceof List<?> items) {
      return type == int[].class
          ? items.stream()
              .mapToInt(item -> Integer.parseInt(String.valueOf(item)))
              .toArray()
          : items.stream().map(item -> Objects.toString(item, null)).toArray(String[]::new);
    }
    return value instanceof Number number ? Integer.valueOf(number.intValue()) : value;
  }

  public static ResultSetMetaData describe(ResultShape shape) {
    return new BennuResultSetMetaData(shape);
  }

  /** Any failure, as the main driver would report it. */
  public static BennuException failure(Throwable thrown) {
    if (thrown instanceof BennuException known) {
      return known;
    }
    SQLException reported = thrown instanceof SQLException sql ? sql : Errors.translate(thrown);
    return Arrays.stream(SqlError.values())
        .filter(error -> error.sqlState().equals(reported.getSQLState()))
        .findFirst()
        .orElse(SqlError.UNSUPPORTED)
        .with(String.valueOf(reported.getMessage()), thrown);
  }

  /** Parameters of these canonical values, which lie row after row. A single row may be short. */
  public static Parameters parameters(int width, int rows, List<@Nullable Object> values) {
    Parameters row = new Parameters(width);
    Parameters all = rows == 1 ? row : Parameters.batch(width, rows);
    for (int first = 0, done = 0; done < rows; first += width, done++) {
      for (int i = 0; i < width && first + i < values.size(); i++) {
        set(row, i, values.get(first + i));
      }
      if (rows > 1) {
        all.addRow(row);
      }
    }
    return all;
  }

  private static void set(Parameters row, int index, @Nullable Object value) {
    if (value instanceof Long integer) {
      row.setLong(index, integer);
    } else if (value instanceof Double floating) {
      row.setDouble(index, floating);
    } else {
      row.set(index, value);
    }
  }
}
