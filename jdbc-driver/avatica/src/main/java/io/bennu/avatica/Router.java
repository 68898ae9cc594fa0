package io.bennu.avatica;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.avatica.stock.Client;
import io.bennu.avatica.stock.ClientKind;
import io.bennu.avatica.stock.Serialization;
import io.bennu.avatica.stock.StockService;
import io.bennu.avatica.thin.Call;
import java.io.IOException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.HttpRequestHandler;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.protocol.HttpContext;

/** Answers the HTTP requests of one socket, in the protocol and format that each came in. */
final class Router implements HttpRequestHandler {
  /** Reading and decoding a request takes several times its size. */
  private static final int MAX_BYTES =
      (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 12);

  private static final ContentType THIN = ContentType.create(Call.CONTENT_TYPE);
  private static final ContentType TEXT = ContentType.create("text/plain", UTF_8);

  private final ThinEndpoint thin;
  private final StockService stock;
  private final HangUpWatch watch;

  Router(ThinEndpoint thin, StockService stock, HangUpWatch watch) {
    this.thin = thin;
    this.stock = stock;
    this.watch = watch;
  }

  @Override
  public void handle(ClassicHttpRequest request, ClassicHttpResponse response, HttpContext context)
      throws IOException {
    if (!LocalOnly.allows(request)) {
      text(
          response,
          HttpStatus.SC_FORBIDDEN,
          "Bennu answers only requests for localhost or 127.0.0.1, and none from another origin");
    } else if (!request.getMethod().equals("POST")) {
      boolean looking = request.getMethod().matches("GET|HEAD");
      response.setHeader("Allow", "GET, HEAD, POST");
      text(
          response,
          looking ? HttpStatus.SC_OK : HttpStatus.SC_METHOD_NOT_ALLOWED,
          "This is Bennu's Avatica server. POST a request, in JSON or Protocol Buffers");
    } else {
      post(request, response);
    }
  }

  private void post(ClassicHttpRequest request, ClassicHttpResponse response) throws IOException {
    String inHeader = header(request, "request");
    byte[] body = inHeader.isEmpty() ? body(request) : inHeader.getBytes(ISO_8859_1);
    watch.begin();
    try {
      if (header(request, HttpHeaders.CONTENT_TYPE).equals(Call.CONTENT_TYPE)) {
        ByteWriter reply = thin.answer(() -> withinLimit(body));
        response.setEntity(new ByteArrayEntity(reply.array(), 0, reply.size(), THIN));
      } else {
        avatica(request, body, response);
      }
    } finally {
      watch.end();
    }
  }

  private void avatica(ClassicHttpRequest request, byte[] body, ClassicHttpResponse response) {
    Serialization format = Serialization.of(body);
    Client client = new Client(ClientKind.of(header(request, HttpHeaders.USER_AGENT)), format);
    byte[] reply;
    try {
      reply = format.write(stock.answer(format.read(withinLimit(body)), request.getPath(), client));
    } catch (RuntimeException | VirtualMachineError e) {
      // Never 503, after which clients send the request again, though it may have been a write.
      response.setCode(HttpStatus.SC_INTERNAL_SERVER_ERROR);
      reply = format.write(stock.error(e));
    }
    response.setEntity(new ByteArrayEntity(reply, format.contentType()));
  }

  private static String header(ClassicHttpRequest request, String name) {
    Header header = request.getFirstHeader(name);
    return header == null ? "" : header.getValue();
  }

  /** Of a body that is too large, it keeps one byte more than the limit. */
  private static byte[] body(ClassicHttpRequest request) throws IOException {
    HttpEntity entity = request.getEntity();
    if (entity == null) {
      return new byte[0];
    }
    long length = entity.getContentLength();
    return entity
        .getContent()
        .readNBytes(length < 0 || length > MAX_BYTES ? MAX_BYTES + 1 : (int) length);
  }

  private static byte[] withinLimit(byte[] body) {
    if (body.length > MAX_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A request can be at most %d MB. Send smaller batches, or raise the server's -Xmx."
              .formatted(MAX_BYTES >> 20));
    }
    return body;
  }

  private static void text(ClassicHttpResponse response, int status, String text) {
    response.setCode(status);
    response.setEntity(new StringEntity(text + "\n", TEXT));
  }
}
