package io.bennu.rpc;

import java.time.Duration;

/**
 * What a server allows.
 *
 * @param requestBytes the heap that large requests may take, all sessions together
 * @param greeting how long a new connection has to say hello
 * @param shutdown how long closing waits for commits and DDL before it stops them
 */
record ServerLimits(int sessions, long requestBytes, Duration greeting, Duration shutdown) {
  static ServerLimits standard() {
    // The engine makes its own copies of a commit, and needs the rest for them and its caches.
    long requestBytes = Runtime.getRuntime().maxMemory() / 4;
    return new ServerLimits(2_000, requestBytes, Duration.ofSeconds(10), Duration.ofSeconds(30));
  }

  /** For sessions that are guests in a process with other work. */
  static ServerLimits carried() {
    long requestBytes = Runtime.getRuntime().maxMemory() / 8;
    return new ServerLimits(1_000, requestBytes, Duration.ofSeconds(10), Duration.ofSeconds(5));
  }

  /** More than the sessions, so that a full server still takes cancels and can say it is full. */
  int connections() {
    return sessions + 200;
  }
}
