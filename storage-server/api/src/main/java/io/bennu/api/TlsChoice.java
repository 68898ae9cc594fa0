package io.bennu.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client's properties say about TLS.
 *
 * @param wanted null if they leave it to the address
 * @param serverCertificate a PEM file of the only certificates to trust, or empty for the JVM's
 */
public record TlsChoice(@Nullable Boolean wanted, String serverCertificate) {
  public static final String TLS = "tls";
  public static final String SERVER_CERTIFICATE = "serverCertificate";
  public static final TlsChoice BY_ADDRESS = new TlsChoice(null, "");

  /** From checked properties. To name a certificate is to want TLS. */
  public static TlsChoice of(Map<String, String> properties) {
    String certificate = properties.getOrDefault(SERVER_CERTIFICATE, "");
    String wanted = certificate.isEmpty() ? properties.get(TLS) : "true";
    return new TlsChoice(wanted == null ? null : Boolean.valueOf(wanted), certificate);
  }
}
