package io.bennu.conformance.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.ServerProcess;
import io.bennu.conformance.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A server process as in production: with TLS, metrics, and a user who is not an admin. */
final class SecuredServer implements AutoCloseable {
  private static final String PASSWORD = "soak-password";
  private static final String LOGIN = ";user=app;password=" + PASSWORD;

  final ServerProcess process;
  private final Path passwordFile;
  private final Path trustFile;
  private final HttpClient http;

  SecuredServer(Path folder, List<String> jvmFlags)
      throws IOException, GeneralSecurityException, SQLException {
    Path data = ServerProcess.data(folder);
    passwordFile = Files.writeString(folder.resolve("password"), PASSWORD);
    ServerProcess.succeeds(
        "secure", "--data=" + data, "--host=localhost", "--password-file=" + passwordFile);
    trustFile = folder.resolve("trust.p12");
    http = HttpClient.newBuilder()
        .sslContext(trust(data.resolve("tls/certificate.pem")))
        .build();
    process = new ServerProcess(folder, jvmFlags, true);
    try (Connection admin = DriverManager.getConnection(process.url(), "admin", PASSWORD)) {
      Sql.run(
          admin,
          "CREATE USER app PASSWORD '" + PASSWORD + "'",
          "GRANT ALL ON DEFAULT SCHEMA TO app");
    }
  }

  /** Also writes the trust store of Avatica's own client. */
  private SSLContext trust(Path certificate) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    try (InputStream in = Files.newInputStream(certificate);
        OutputStream out = Files.newOutputStream(trustFile)) {
      store.setCertificateEntry(
          "bennu", CertificateFactory.getInstance("X.509").generateCertificate(in));
      store.store(out, PASSWORD.toCharArray());
    }
    TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
    managers.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers.getTrustManagers(), null);
    return context;
  }

  String directUrl() throws IOException {
    return process.url() + LOGIN;
  }

  String thinUrl() {
    return process.thinUrl() + LOGIN;
  }

  String stockUrl() {
    return "jdbc:avatica:remote:serialization=protobuf;url=%s;truststore=%s;truststore_password=%3$s;authentication=BASIC;avatica_user=app;avatica_password=%3$s"
        .formatted(process.thinUrl().replaceFirst(".*(https[^;]*).*", "$1"), trustFile, PASSWORD);
  }

  /** The sum of the series whose names start with the pattern. */
  long metric(String pattern) throws IOException, InterruptedException {
    String basic = Base64.getEncoder().encodeToString(("app:" + PASSWORD).getBytes(UTF_8));
    String page = http.send(
            HttpRequest.newBuilder(URI.create(process.httpUrl() + "/metrics"))
                .header("Authorization", "Basic " + basic)
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
    List<String> series =
        page.lines().filter(line -> line.matches("(" + pattern + ")\\b.*")).toList();
    assertThat(series).as(page).isNotEmpty();
    return series.stream()
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  void check() throws IOException {
    process.check("--user=admin", "--password-file=" + passwordFile);
  }

  @Override
  public void close() {
    process.close();
  }
}
