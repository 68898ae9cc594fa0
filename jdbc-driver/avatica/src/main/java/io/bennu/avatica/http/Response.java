package io.bennu.avatica.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;

/** The answer to one request. It is sent once, and without its body if the method was HEAD. */
public final class Response {
  final ClassicHttpResponse message;

  private Response(int status) {
    message = new BasicClassicHttpResponse(status);
  }

  public static Response empty(int status) {
    return new Response(status);
  }

  public static Response of(int status, String contentType, byte[] body) {
    return of(status, contentType, body, body.length);
  }

  /** The body is the array's first bytes, and is not copied. */
  public static Response of(int status, String contentType, byte[] body, int length) {
    Response response = new Response(status);
    response.message.setEntity(new ByteArrayEntity(body, 0, length, (ContentType) null));
    return response.header(HttpHeaders.CONTENT_TYPE, contentType);
  }

  /** One line of plain text. */
  public static Response text(int status, String line) {
    return of(status, "text/plain; charset=UTF-8", (line + "\n").getBytes(UTF_8))
        .header("X-Content-Type-Options", "nosniff");
  }

  /** Asks for the credentials that {@link Request#basicLogin} reads. */
  public Response askingForLogin() {
    message.setCode(HttpStatus.SC_UNAUTHORIZED);
    return header(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"Bennu\", charset=\"UTF-8\"");
  }

  /** Adds a header. A line break in the value is sent as a space. */
  public Response header(String name, String value) {
    message.addHeader(name, value);
    return this;
  }

  long length() {
    return message.getEntity() == null ? 0 : message.getEntity().getContentLength();
  }
}
