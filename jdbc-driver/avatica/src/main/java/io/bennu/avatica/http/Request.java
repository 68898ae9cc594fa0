package io.bennu.avatica.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.access.Login;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/** A request that has been read to its end. It is valid until its handler returns. */
public final class Request {
  private static final String BASIC = "Basic ";

  private final HttpRequest message;
  private final Body body;
  private final HttpSocket socket;

  Request(HttpRequest message, Body body, HttpSocket socket) {
    this.message = message;
    this.body = body;
    this.socket = socket;
  }

  public String method() {
    return message.getMethod();
  }

  /** The path and query, as they were sent. */
  public String target() {
    return message.getPath();
  }

  /** The target without its query. It is not decoded. */
  public String path() {
    int query = target().indexOf('?');
    return query < 0 ? target() : target().substring(0, query);
  }

  /** The first header of this name, or empty. */
  public String header(String name) {
    Header header = message.getFirstHeader(name);
    return header == null ? "" : header.getValue();
  }

  /** Fails if the body was dropped, as too large for the limit or for the memory. */
  public byte[] body() {
    return body.bytes();
  }

  /** Its first few bytes, which tell its format even if it was dropped. */
  public byte[] bodyStart() {
    return body.start();
  }

  /** The peer's IP address. */
  public String client() {
    return socket.client();
  }

  /** Whether it came over TLS. */
  public boolean isSecure() {
    return socket.isSecure();
  }

  /** What HTTP Basic says, unchecked. The user is empty if it says nothing, or is malformed. */
  public Login basicLogin() {
    String pair = basicPair();
    int colon = pair == null ? -1 : pair.indexOf(':');
    return pair == null || colon < 0
        ? new Login("", "", "", client())
        : new Login(pair.substring(0, colon), pair.substring(colon + 1), "", client());
  }

  private @Nullable String basicPair() {
    String value = header(HttpHeaders.AUTHORIZATION);
    if (!value.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      return null;
    }
    try {
      return text(Base64.getDecoder().decode(value.substring(BASIC.length()).strip()));
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** Browsers, curl and Go send UTF-8, and Python's requests sends Latin-1. */
  private static String text(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, ISO_8859_1);
    }
  }

  /**
   * If the client leaves before it is answered, another thread runs this, four times a second until
   * the handler returns. It must not block.
   */
  public void onHangUp(Runnable stop) {
    socket.onHangUp(stop);
  }

  /**
   * Call it when a client has logged in. Until one has, its host can send only small requests to a
   * database that has users.
   */
  public void trustHost() {
    socket.trustHost();
  }

  /**
   * Trusts the host, and lets the socket be idle for any time from now on. Call it only for a
   * client that has logged in: other sockets are closed when they are idle, or when the server
   * needs their room.
   */
  public void keepSocket() {
    socket.keep();
  }
}
