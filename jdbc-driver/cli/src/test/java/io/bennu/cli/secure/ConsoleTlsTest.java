package io.bennu.cli.secure;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.console.ConsoleServer;
import io.bennu.engine.Engine;
import io.bennu.rpc.net.Endpoint;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.KeyStore;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;

class ConsoleTlsTest {
  @Test
  void theCookieTravelsOnlyOverTls() throws Exception {
    Identity identity = SelfSigned.forHosts(List.of("127.0.0.1"), Instant.now());
    Endpoint endpoint = new Endpoint(Endpoint.loopback(0).address(), identity.context());
    try (Database database = Engine.inMemory();
        ConsoleServer console = ConsoleServer.start(database, endpoint)) {
      HttpResponse<String> reply = trusting(identity)
          .send(
              HttpRequest.newBuilder(URI.create(console.url() + "/api/login"))
                  .header("Content-Type", "application/json")
                  .header("Origin", console.url())
                  .POST(HttpRequest.BodyPublishers.ofString("{}"))
                  .build(),
              HttpResponse.BodyHandlers.ofString());

      assertThat(console.url()).startsWith("https://");
      assertThat(reply.headers().firstValue("Set-Cookie").orElseThrow())
          .startsWith("__Host-")
          .contains("; Path=/;", "; Secure");
    }
  }

  private static HttpClient trusting(Identity server) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry("server", server.certificate());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(context).build();
  }
}
