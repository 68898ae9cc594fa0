package io.bennu.rpc.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bennu.api.TlsChoice;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** A client's end of TLS. It always verifies the certificate and the host's name. Any thread. */
public final class ClientTls {
  /** Several times a system's whole list of authorities. */
  private static final int MAX_FILE_BYTES = 4 << 20;

  private static final int MAX_CONTEXTS = 16;

  /** By the text of their certificates. Connections that share one can resume its TLS sessions. */
  private static final Map<String, SSLContext> CONTEXTS = new ConcurrentHashMap<>();

  private final SSLContext context;
  private final String file;

  /** Reads the certificates now, so a new connection sees a file that was replaced. */
  public ClientTls(TlsChoice choice) {
    file = choice.serverCertificate();
    try {
      context = file.isEmpty() ? SSLContext.getDefault() : trusting(read(file));
    } catch (NoSuchFileException e) {
      throw unusable("there is no such file", e);
    } catch (CertificateException e) {
      throw unusable("it holds something other than certificates, or none", e);
    } catch (IOException | GeneralSecurityException | InvalidPathException e) {
      throw unusable(e.toString(), e);
    }
  }

  private BennuException unusable(String why, Exception cause) {
    return SqlError.CANNOT_CONNECT.with(
        "Cannot use %s (%s). Set serverCertificate to a copy of the server's tls/certificate.pem."
            .formatted(file.isEmpty() ? "the JVM's trust store" : file, why),
        cause);
  }

  /** A character for each byte, and without what comes before the first certificate, as a BOM. */
  private static String read(String file) throws IOException {
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      String text = new String(in.readNBytes(MAX_FILE_BYTES), ISO_8859_1);
      return text.substring(Math.max(0, text.indexOf("-----BEGIN CERTIFICATE")));
    }
  }

  private static SSLContext trusting(String pem) throws GeneralSecurityException, IOException {
    SSLContext known = CONTEXTS.get(pem);
    if (known != null) {
      return known;
    }
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (Certificate certificate : CertificateFactory.getInstance("X.509")
        .generateCertificates(new ByteArrayInputStream(pem.getBytes(ISO_8859_1)))) {
      store.setCertificateEntry(Integer.toString(store.size()), certificate);
    }
    if (store.size() == 0) {
      throw new CertificateException("No certificate");
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext made = SSLContext.getInstance("TLS");
    made.init(null, trust.getTrustManagers(), null);
    if (CONTEXTS.size() >= MAX_CONTEXTS) {
      CONTEXTS.clear();
    }
    CONTEXTS.put(pem, made);
    return made;
  }

  /**
   * Shakes hands over a connected socket. To end the connection from any thread, close that one.
   *
   * @param host as the user wrote it
   * @throws BennuException if the server is not the one that was asked for, or has no TLS
   */
  public Socket secure(Socket connected, String host) throws IOException {
    String name = host.replaceAll("^\\[|]$", "");
    SSLSocket socket = (SSLSocket)
        context.getSocketFactory().createSocket(connected, name, connected.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    try {
      socket.startHandshake();
      return socket;
    } catch (SSLException | SocketException e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot connect to %s:%d over TLS. %s"
              .formatted(host, connected.getPort(), explain(e, name)),
          e);
    }
  }

  private String explain(IOException failure, String host) {
    if (!(failure.getCause() instanceof CertificateException refusal)) {
      return "The handshake failed (%s). Check that the server has TLS, which bennu secure sets up."
          .formatted(failure.getMessage());
    } else if (String.valueOf(refusal.getMessage()).matches("No (subject alt|name match).*")) {
      return ("Its certificate is not for %s. Connect by a name that it has, or make another with"
              + " bennu secure --host %s.")
          .formatted(host, host);
    }
    Throwable reason = refusal;
    while (reason.getCause() != null) {
      reason = reason.getCause();
    }
    return ("%s does not vouch for its certificate (%s). Set serverCertificate to a copy of the"
            + " server's tls/certificate.pem, or of its authority's certificate.")
        .formatted(file.isEmpty() ? "The JVM's trust store" : file, reason.getMessage());
  }
}
