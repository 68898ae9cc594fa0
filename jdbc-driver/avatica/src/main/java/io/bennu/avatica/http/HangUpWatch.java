package io.bennu.avatica.http;

import java.io.IOException;
import org.apache.hc.core5.http.io.HttpServerConnection;
import org.jspecify.annotations.Nullable;

/**
 * Stops a request whose client has left. That is all the cancel that Python and Go have, and a
 * socket's own thread cannot notice it while it works.
 */
final class HangUpWatch {
  private final HttpServerConnection http;
  private @Nullable Runnable stop;
  private boolean seenWorking;

  HangUpWatch(HttpServerConnection http) {
    this.http = http;
  }

  /** The request has been read. Until {@link #end}, its thread must leave the socket alone. */
  synchronized void begin(Runnable stop) {
    this.stop = stop;
    seenWorking = false;
  }

  synchronized void end() {
    stop = null;
  }

  /** Looks at the socket if the same request was running at the last check. */
  synchronized void check() {
    if (stop != null && seenWorking && hasLeft()) {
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
