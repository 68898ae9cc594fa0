package io.bennu.avatica;

import java.io.IOException;
import org.apache.hc.core5.http.io.HttpServerConnection;

/**
 * Stops a request whose client has left. That is all the cancel that Python and Go have, and a
 * socket's own thread cannot notice it while it works.
 */
final class HangUpWatch {
  private final HttpServerConnection http;
  private final Runnable stop;
  private boolean working;
  private boolean seenWorking;

  HangUpWatch(HttpServerConnection http, Runnable stop) {
    this.http = http;
    this.stop = stop;
  }

  /** The request has been read. Until {@link #end}, its thread must leave the socket alone. */
  synchronized void begin() {
    working = true;
    seenWorking = false;
  }

  synchronized void end() {
    working = false;
  }

  /** Looks at the socket if the same request was running at the last check. */
  synchronized void check() {
    if (working && seenWorking && hasLeft()) {
      stop.run();
    }
    seenWorking = true;
  }

  private boolean hasLeft() {
    try {
      return http.isStale();
    } catch (IOException e) {
      return true;
    }
  }
}
