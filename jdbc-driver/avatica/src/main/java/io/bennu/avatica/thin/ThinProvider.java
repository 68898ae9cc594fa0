package io.bennu.avatica.thin;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.RemoteBackend;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Opens {@code avatica:http://HOST:PORT}, and the same with {@code https}. */
public final class ThinProvider implements RemoteBackend.Provider {
  private static final String PREFIX = "avatica:";
  private static final int DEFAULT_PORT = 8765;

  @Override
  public boolean accepts(String address) {
    return address.startsWith(PREFIX);
  }

  @Override
  public RemoteBackend connect(String address, Map<String, String> properties, Duration timeout) {
    return new ThinBackend(server(address.substring(PREFIX.length())), properties, timeout);
  }

  private static URI server(String text) {
    try {
      URI uri = new URI(text);
      String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
      if (scheme.matches("https?")
          && uri.getHost() != null
          && uri.getPort() <= 0xFFFF
          && uri.getRawUserInfo() == null
          && uri.getRawQuery() == null
          && uri.getRawFragment() == null
          && uri.getRawPath().matches("/?")) {
        int port = uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort();
        return new URI(scheme, null, uri.getHost(), port, null, null, null);
      }
    } catch (URISyntaxException e) {
      throw malformed();
    }
    throw malformed();
  }

  /** It does not repeat the URL, which may hold a password. */
  private static BennuException malformed() {
    return SqlError.CANNOT_CONNECT.with(
        "The thin driver's URL is jdbc:bennu:avatica:http://HOST:PORT or https://HOST:PORT, with properties after ';'.");
  }
}
