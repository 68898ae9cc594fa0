package io.bennu.rpc.net;

import io.bennu.api.TlsChoice;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** A client's end of TLS. It always verifies the certificate and the host's name. Any thread. */
public final class ClientTls {
  private static final int MAX_CONTEXTS = 16;

  /** By the certificates that they trust. Connections that share one can resume TLS sessions. */
  private static final Map<List<X509Certificate>, SSLContext> CONTEXTS = new ConcurrentHashMap<>();

  private final SSLContext context;

  /** What says whom to trust, for errors. */
  private final String source;

  /** Reads the certificates now, so a new connection sees a file that was replaced. */
  public ClientTls(TlsChoice choice) {
    String file = choice.serverCertificate();
    source = file.isEmpty() ? "the JVM's trust store" : file;
    try {
      context = file.isEmpty()
          ? SSLContext.getDefault()
          : trusting(PemFile.read(Path.of(file)).certificates());
    } catch (IOException | GeneralSecurityException | InvalidPathException e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot use %s (%s). Set serverCertificate to a copy of the server's tls/certificate.pem."
              .formatted(source, e.getMessage()),
          e);
    }
  }

  private static SSLContext trusting(List<X509Certificate> certificates)
      throws GeneralSecurityException, IOException {
    SSLContext known = CONTEXTS.get(certificates);
    if (known != null) {
      return known;
    }
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate certificate : certificates) {
      store.setCertificateEntry(Integer.toString(store.size()), certificate);
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext made = SSLContext.getInstance("TLS");
    made.init(null, trust.getTrustManagers(), null);
    if (CONTEXTS.size() >= MAX_CONTEXTS) {
      CONTEXTS.clear();
    }
    CONTEXTS.put(certificates, made);
    return made;
  }

  /**
   * Shakes hands over a connected socket. To end the connection from any thread, close that one.
   *
   * @param host as the user wrote it
   * @throws BennuException if the server is not the one that was asked for, or has no TLS
   */
  public Socket secure(CarrierSocket connected, String host) throws IOException {
    String name = host.replaceAll("^\\[|]$", "");
    SSLSocket socket = (SSLSocket)
        context.getSocketFactory().createSocket(connected, name, connected.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    try {
      socket.startHandshake();
      // The JDK takes a certificate that is itself trusted, whatever its dates.
      ((X509Certificate) socket.getSession().getPeerCertificates()[0]).checkValidity();
      connected.readFar();
      return socket;
    } catch (SSLException | SocketException | CertificateException e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot connect to %s:%d over TLS. %s"
              .formatted(host, connected.getPort(), explain(e, name)),
          e);
    }
  }

  private String explain(Exception failure, String host) {
    Throwable reason = failure;
    while (reason.getCause() != null) {
      reason = reason.getCause();
    }
    if (reason instanceof CertificateExpiredException) {
      return "Its certificate has expired (%s). Renew it with bennu secure --replace."
          .formatted(reason.getMessage());
    } else if (reason instanceof CertificateNotYetValidException) {
      return "Its certificate is not valid yet (%s). Check both machines' clocks."
          .formatted(reason.getMessage());
    } else if (!(failure.getCause() instanceof CertificateException)) {
      return "The handshake failed (%s). Check that the server has TLS, which bennu secure sets up."
          .formatted(failure.getMessage());
    } else if (String.valueOf(reason.getMessage()).matches("No (subject alt|name match).*")) {
      return ("Its certificate is not for %1$s. Connect by a name that it has, or make another with"
              + " bennu secure --replace --host %1$s.")
          .formatted(host);
    }
    return ("Its certificate is not trusted by %s (%s). Set serverCertificate to a copy of the"
            + " server's tls/certificate.pem, or of its authority's certificate.")
        .formatted(source, reason.getMessage());
  }
}
