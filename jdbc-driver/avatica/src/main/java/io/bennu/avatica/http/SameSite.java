package io.bennu.avatica.http;

import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;

/**
 * Keeps other sites' pages away. A page can have a browser post to the server, but the request then
 * has the page's Origin, or the Host of a name that the page controls. Such a name gets none of the
 * browser's credentials, so it matters only while the database lets anyone in.
 */
final class SameSite {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d{1,5})?");

  private SameSite() {}

  static boolean allows(HttpRequest request, boolean secure, BooleanSupplier hasUsers) {
    Header[] hosts = request.getHeaders(HttpHeaders.HOST);
    if (hosts.length != 1) {
      return false;
    }
    String host = hosts[0].getValue();
    for (Header header : request.getHeaders("Origin")) {
      String origin = header.getValue();
      // A proxy in front of a port without TLS may have added it.
      if (!origin.equalsIgnoreCase("https://" + host)
          && (secure || !origin.equalsIgnoreCase("http://" + host))) {
        return false;
      }
    }
    return hasUsers.getAsBoolean() || LOOPBACK.matcher(host).matches();
  }
}
