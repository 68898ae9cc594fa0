package io.bennu.avatica.http;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The hosts that logged in most lately. An Avatica client may send any request on a new socket, and
 * only its body says whose it is, so the host is all that is known before that is read. Any thread.
 */
final class TrustedHosts {
  private static final int MAX_HOSTS = 20_000;

  private final Set<String> hosts = new LinkedHashSet<>();

  synchronized void add(String host) {
    hosts.remove(host);
    hosts.add(host);
    if (hosts.size() > MAX_HOSTS) {
      hosts.remove(hosts.iterator().next());
    }
  }

  synchronized boolean contains(String host) {
    return hosts.contains(host);
  }
}
