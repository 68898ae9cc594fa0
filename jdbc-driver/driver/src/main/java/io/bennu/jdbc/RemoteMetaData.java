package io.bennu.jdbc;

import io.bennu.jdbc.session.RemoteBackend;
import io.bennu.jdbc.session.Rows;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has a server answer the metadata calls that depend on its catalog or on its SQL. */
final class RemoteMetaData implements InvocationHandler {
  private final DatabaseMetaData own;
  private final BennuConnection connection;
  private final RemoteBackend server;

  private RemoteMetaData(DatabaseMetaData own, BennuConnection connection, RemoteBackend server) {
    this.own = own;
    this.connection = connection;
    this.server = server;
  }

  static DatabaseMetaData over(
      DatabaseMetaData own, BennuConnection connection, RemoteBackend server) {
    return (DatabaseMetaData) Proxy.newProxyInstance(
        RemoteMetaData.class.getClassLoader(),
        new Class<?>[] {DatabaseMetaData.class},
        new RemoteMetaData(own, connection, server));
  }

  /** The listings, what depends on the user, and the texts that list keywords and functions. */
  static boolean isRemote(Method method) {
    return method.getReturnType() == ResultSet.class
        || method
            .getName()
            .matches("get\\w+Functions|getSQLKeywords|getUserName|allTablesAreSelectable");
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    @Nullable Object[] arguments = given == null ? new Object[0] : given;
    if (isRemote(method)) {
      connection.checkOpen();
      List<@Nullable Object> values = new ArrayList<>();
      for (Object argument : arguments) {
        values.add(canonical(argument));
      }
      Object answer = connection.call(() -> server.metadata(method.getName(), values));
      return answer instanceof Rows rows ? new ForwardResultSet(connection, rows) : answer;
    } else if (method.getName().equals("equals")) {
      return proxy == arguments[0];
    }
    try {
      Object answer = method.invoke(own, arguments);
      return answer == own ? proxy : answer;
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private static @Nullable Object canonical(@Nullable Object argument) {
    if (argument instanceof Integer number) {
      return number.longValue();
    } else if (argument instanceof int[] numbers) {
      return Arrays.stream(numbers).asLongStream().boxed().toList();
    }
    return argument instanceof String[] texts ? Arrays.asList(texts) : argument;
  }
}
