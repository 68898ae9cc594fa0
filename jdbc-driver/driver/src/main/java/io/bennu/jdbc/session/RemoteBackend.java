package io.bennu.jdbc.session;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A backend whose statements are planned in a server, which also describes the database. */
public interface RemoteBackend extends Backend {
  /** Opens those of one kind of address. Found by {@link ServiceLoader}. */
  interface Provider {
    /** The address is a JDBC URL without {@code jdbc:bennu:} and properties. */
    boolean accepts(String address);

    /** The properties have been checked, and the server is to connect with them. */
    RemoteBackend connect(String address, Map<String, String> properties, Duration timeout);
  }

  /**
   * Calls a method of the server's DatabaseMetaData.
   *
   * @param arguments canonical values
   * @return its {@link Rows}, or its text
   */
  Object metadata(String method, List<@Nullable Object> arguments);
}
