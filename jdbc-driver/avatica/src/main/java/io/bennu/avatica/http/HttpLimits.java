package io.bennu.avatica.http;

import java.time.Duration;

/**
 * What a front allows.
 *
 * @param sockets how many may be open, each with a thread
 * @param bodyBytes the size of one request's body
 * @param patience how long a request or response may make no headway, and a socket that is not
 *     {@linkplain Request#keepSocket kept} may be idle
 */
public record HttpLimits(int sockets, int bodyBytes, Duration patience) {
  public static HttpLimits withBodiesOf(int bytes) {
    return new HttpLimits(4_096, bytes, Duration.ofSeconds(30));
  }
}
