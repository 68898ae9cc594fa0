package io.bennu.avatica;

import java.util.regex.Pattern;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;

/**
 * Keeps web pages away from a server that has no accounts. A page can have a browser post to
 * loopback, but the request then has the page's Origin, or the Host of a name that it controls.
 */
final class LocalOnly {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d{1,5})?");

  private LocalOnly() {}

  static boolean allows(ClassicHttpRequest request) {
    Header[] hosts = request.getHeaders(HttpHeaders.HOST);
    if (hosts.length != 1 || !LOOPBACK.matcher(hosts[0].getValue()).matches()) {
      return false;
    }
    for (Header origin : request.getHeaders("Origin")) {
      if (!origin.getValue().equalsIgnoreCase("http://" + hosts[0].getValue())) {
        return false;
      }
    }
    return true;
  }
}
