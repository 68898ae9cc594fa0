package io.bennu.avatica.stock;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.ServedConnection;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.avatica.remote.Service;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.net.URIBuilder;

/**
 * Reads connection properties from the query of the server's address, which is the only part of a
 * JDBC or SQLAlchemy URL that Avatica's clients pass on.
 */
final class UrlProperties {
  /** What Python adds for a user's name, and a habit from JDBC URLs. */
  private static final String IGNORED = "(?i)doAs|serialization";

  private UrlProperties() {}

  /** If the request opens a connection, the properties of its target replace its own. */
  static Service.Request added(Service.Request request, String target) {
    if (!(request instanceof Service.OpenConnectionRequest open)) {
      return request;
    }
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (open.info != null) {
      all.putAll(open.info);
    }
    for (NameValuePair property : parse(target).getQueryParams()) {
      if (!property.getName().matches(IGNORED)) {
        check(property, target);
        all.put(property.getName(), property.getValue());
      }
    }
    return new Service.OpenConnectionRequest(open.connectionId, all);
  }

  private static void check(NameValuePair property, String target) {
    try {
      ServedConnection.checkInUrl(property.getName(), property.getValue() != null);
    } catch (BennuException quotingIt) {
      // It may be the rest of a password that has an '&'.
      throw target.toLowerCase(Locale.ROOT).contains("password") ? misplaced() : quotingIt;
    }
  }

  private static URIBuilder parse(String target) {
    try {
      URIBuilder uri = new URIBuilder(target.replace("+", "%20"));
      if (uri.getPathSegments().stream().noneMatch(segment -> segment.contains("="))) {
        return uri;
      }
    } catch (URISyntaxException e) {
      throw misplaced();
    }
    throw misplaced();
  }

  private static RuntimeException misplaced() {
    return SqlError.CANNOT_CONNECT.with(
        "Write properties in the address as http://HOST:PORT/?NAME=VALUE&NAME=VALUE, percent-encoded.");
  }
}
